// A game draws its own pointer, and one that was left on a caption spoils the reading of that caption.
import { contains, grow } from '../../core/geometry.ts';
import { type Item, isRegion, textReadIn } from '../../core/look/look.ts';
import { isNearMiss, squash } from '../../core/look/text-match.ts';
import { has } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import { movePointer, pointAside } from './evidence.ts';
import type { InWindow } from './holding.ts';

/**
 * Moves the pointer away if it rests on a region that may be a misreading of `text`, so that the caller can look again.
 * Returns a function that moves it back, or undefined if it was not moved.
 */
export async function uncoverCaption(
  { session }: EngineContext,
  { op, initial: { now } }: InWindow,
  text: string | undefined,
): Promise<(() => Promise<void>) | undefined> {
  const { pointer, window } = now;
  // With a button down, the move would be a drag.
  if (!text || !pointer || !session.settings.policy.pointer || session.held.names().length > 0) return undefined;
  const mayBeSpoilt = (item: Item): boolean =>
    has(item, 'doubtful') || isNearMiss(text, textReadIn(item)) || squash(text).includes(squash(textReadIn(item)));
  const covered = now.items
    .filter(isRegion)
    .find((item) => contains(grow(item.bounds, item.bounds.height), pointer) && mayBeSpoilt(item));
  if (!covered) return undefined;
  await movePointer(op, window, pointAside(window, { bounds: covered.bounds, point: pointer }));
  return () => movePointer(op, window, pointer);
}
