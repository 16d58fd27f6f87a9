// What an action changed, told apart from what moves by itself.
import { type Rect, sameSize } from '../geometry.ts';
import { type Item, isElement, isRegion, type Look } from '../look/look.ts';
import { squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has, oneOf } from '../vocabulary.ts';
import { differsOnlyInDigits } from './clocks.ts';
import type { InitialState } from './initial-state.ts';
import { type Changed, compareLists, differs, type ListChanges, statesOf } from './list-changes.ts';
import { regionChanges } from './region-changes.ts';
import type { Pictures } from './scenery.ts';

const advancesByItself = oneOf('progressbar', 'meter');

export interface Changes extends ListChanges {
  /** Parts of the window that were redrawn with no item to show for it. */
  readonly repainted: readonly Rect[];
  /** Changed items that were changing before the action too. They are no sign of a reaction. */
  readonly ambient: ReadonlySet<Item>;
}

/** Both looks must have been numbered by one tracker. */
export function findChanges(
  vision: Vision,
  initial: Omit<InitialState, 'takenAt'>,
  after: Look,
  { previous, later }: Pick<Pictures, 'previous' | 'later'>,
): Changes {
  const { now: before, lastSeen, earlier, ticking } = initial;
  const isComplete = after.unknown === undefined;
  const compared = (kind: (item: Item) => boolean): ListChanges =>
    compareLists(before.items.filter(kind), after.items.filter(kind), isComplete);
  const elements = compared(isElement);
  const [from, to] = [before.picture, after.picture];
  const usesPixels = before.silent.length + after.silent.length > 0;
  const fitting = (picture: Picture | undefined): Picture | undefined =>
    picture && to && sameSize(picture, to) ? picture : undefined;
  // Where the pictures cannot be laid over each other, the lists alone have to do.
  const regions =
    usesPixels && to && from && sameSize(from, to)
      ? regionChanges(vision, before, after, {
          lastSeen,
          earlier,
          before: from,
          previous: fitting(previous),
          after: to,
          later: fitting(later),
        })
      : { ...compared(isRegion), repainted: [], ambient: [] };

  const motion = earlier && from && elements.changed.length > 0 ? vision.difference(earlier, from) : undefined;
  const wasCounting = ({ item, was }: Changed): boolean =>
    ticking?.has(item.number) === true && differsOnlyInDigits(item.name, was.name);
  const wasMoving = ({ item, was }: Changed): boolean =>
    advancesByItself(item) ||
    (item.role === 'text' && was.visible !== undefined && Boolean(motion?.share(was.visible)));
  const changed = [...elements.changed, ...regions.changed];
  const ambient = [...elements.changed.filter(wasMoving), ...changed.filter(wasCounting)];
  const appeared = new Set([...elements.appeared, ...regions.appeared]);
  return {
    appeared: after.items.filter((item) => appeared.has(item)),
    disappeared: [...elements.disappeared, ...regions.disappeared],
    changed,
    repainted: regions.repainted,
    ambient: new Set([...regions.ambient, ...ambient.map(({ item }) => item)]),
  };
}

/**
 * The reaction as a list of facts, for comparing one look with the next. It is empty when the app has not reacted. A
 * change of focus does not count, since any click causes one.
 */
export function reactionOf({ appeared, disappeared, changed, repainted, ambient }: Changes): string[] {
  // A region's bounds and a doubtful reading vary from frame to frame, so they are left out.
  const key = (item: Item): string => {
    if (isElement(item)) return JSON.stringify([item.name, item.value, statesOf(item), item.bounds]);
    return has(item, 'doubtful') ? '' : squash(item.name);
  };
  const real = changed.filter(
    ({ item, was, isReordered }) => !ambient.has(item) && (isRegion(item) || isReordered || differs(item, was)),
  );
  return [
    ...appeared.map((item) => `+${key(item)}`),
    ...disappeared.map((item) => `-${item.number}`),
    ...real.map(({ item }) => `~${key(item)}`),
    ...repainted.map((patch) => JSON.stringify(patch)),
  ];
}
