// The last check on a screen that says "Tap to continue".
import type { Target } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import type { Frame } from '../../core/frames/frames.ts';
import { grow, sameSize } from '../../core/geometry.ts';
import type { Aim, PixelLook } from '../../core/guard/aim.ts';
import { hasNewShapeAt, sameWordsIn } from '../../core/guard/anywhere.ts';
import type { Piece } from '../../core/layout/pieces.ts';
import type { Look } from '../../core/look/look.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import { movePointer, pixelsOf, readFrame } from './evidence.ts';
import { requireSameFrame, requireUncovered, stale } from './refusals.ts';

/** A prompt that blinks or fades is back within this time. */
const BLINK_MS = 3000;
/** Even slow scenery has moved by a few pixels in this time. */
const MOTION_MS = 200;
/** In pixels: the largest pointer that a game draws. */
const POINTER_SIZE = 40;

export interface Prompted {
  readonly before: PixelLook;
  readonly aim: Aim;
}

/** Waits for a frame with the screen's words, the prompt among them, and returns its time. The press must follow at once. */
export async function hoverAndReadAgain(
  op: Operation,
  window: Window,
  target: Target,
  like: Look,
  { before, aim }: Prompted,
): Promise<number> {
  let fresh = like;
  let why = "the screen's text has changed";
  let { pointer } = like;
  async function attempt(): Promise<number | undefined> {
    fresh = await readFrame(op, like, await op.frames.latest(window));
    requireSameFrame(target, like.window, fresh);
    const read = pixelsOf(fresh);
    const texts = sameWordsIn(op.vision, before, read);
    if (!texts) return undefined;
    const isClear = (frame: Frame): boolean => {
      const drawnPointer = pointer ? [grow({ ...pointer, width: 1, height: 1 }, POINTER_SIZE)] : [];
      const known = [...texts.map(({ bounds }) => bounds), ...drawnPointer];
      return sameSize(frame, read.picture) && !hasNewShapeAt(op.vision, before, [read.picture, frame], aim, known);
    };
    if (!isClear(await op.frames.after(window, read.takenAt + MOTION_MS))) {
      why = 'something new is there';
      return undefined;
    }
    await movePointer(op, window, aim.point);
    pointer &&= aim.point;
    await requireUncovered(op, window, aim.point);
    // All this takes time, in which the game may have gone on by itself.
    const frame = await op.frames.latest(window);
    const holds = ({ bounds }: Piece): boolean =>
      ['identical', 'alike', 'dimmed'].includes(
        op.vision.compare(read.picture, frame, bounds, { worded: true, pointers: [aim.point] }),
      );
    return sameSize(frame, read.picture) && texts.every(holds) ? frame.takenAt : undefined;
  }
  const checkedAt = await poll(attempt, (time) => time !== undefined, { timeout: BLINK_MS, signal: op.signal });
  if (checkedAt === undefined) throw stale(target, { check: 'context', why }, fresh);
  return checkedAt;
}
