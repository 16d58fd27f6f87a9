// Which drawn field has the focus, told by its caret.
import { type Rect, sameSize } from '../geometry.ts';
import { isRegion, type Look, type RegionItem } from '../look/look.ts';
import type { Operation } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { BLINK_MS, FRAME_INTERVAL_MS, isCaretShaped } from './drawn-field.ts';
import { looksLikeField } from './place.ts';

/** Where capture is slow, fewer frames could all fall in the same phase of a blink. */
const LEAST_FRAMES = 6;

/** The regions of a look that could be a text field. */
export const fieldsIn = ({ vision }: Operation, { items, picture }: Look): RegionItem[] =>
  items.filter(isRegion).filter((item) => picture && looksLikeField(vision, picture, item));

/** A caret that has moved changes two bars and nothing between them, so only the ink can show it. */
function hasNewCaret({ vision }: Operation, before: Picture, after: Picture, box: Rect): boolean {
  const change = vision.changeIn(before, after, box);
  if (!change) return false;
  return isCaretShaped(change) || (vision.inkIn(after, box).caret !== undefined && !vision.inkIn(before, box).caret);
}

/**
 * The one of `boxes` in which a caret blinks. A caret in `clicked` goes before any other, since a caret that goes out
 * elsewhere may only have lost the focus to it.
 */
export async function watchForCaret(
  op: Operation,
  seen: Look,
  boxes: readonly Rect[],
  clicked?: Rect,
): Promise<Rect | undefined> {
  const end = performance.now() + BLINK_MS;
  let previous: Picture | undefined;
  const [blinked, redrawn] = [new Set<Rect>(), new Set<Rect>()];
  for (let frames = 0; frames < LEAST_FRAMES || performance.now() < end; frames += 1) {
    const picture = await op.frames.after(seen.window, performance.now() + (previous ? FRAME_INTERVAL_MS : 0));
    if (!seen.picture || !sameSize(picture, seen.picture)) return undefined;
    const earlier = previous;
    if (clicked && [seen.picture, earlier].some((old) => old && hasNewCaret(op, old, picture, clicked))) return clicked;
    for (const box of boxes) {
      const change = earlier && op.vision.changeIn(earlier, picture, box);
      if (change) (isCaretShaped(change) ? blinked : redrawn).add(box);
    }
    if (blinked.size > 0 && !clicked) break;
    previous = picture;
  }
  // The edge of a cloud behind a text is shaped like a caret for one frame.
  return [...blinked].find((box) => !redrawn.has(box));
}

/** The only field whose text ends in a caret. A bar with no text may be a slider's, and one after Hangul a stroke. */
export function steadyCaretIn(op: Operation, seen: Look): Rect | undefined {
  const [only, ...others] = fieldsIn(op, seen).filter(({ name, bounds }) => {
    const ink = seen.picture && op.vision.inkIn(seen.picture, bounds);
    return ink?.text && ink.caret && name !== '' && !/\p{Script=Hangul}/u.test(name);
  });
  return others.length === 0 ? only?.bounds : undefined;
}
