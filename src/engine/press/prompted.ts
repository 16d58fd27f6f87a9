// The last check on a screen that says "Tap to continue".
import type { Target } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { isUnchanged } from '../../core/comparison.ts';
import { sameSize } from '../../core/geometry.ts';
import type { Aim, PixelLook } from '../../core/guard/aim.ts';
import { sameWordsIn } from '../../core/guard/anywhere.ts';
import type { Look } from '../../core/look/look.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import { movePointer, pixelsOf, readFrame } from './evidence.ts';
import { requireSameFrame, requireUncovered, stale } from './refusals.ts';

/** A prompt that blinks or fades is back within this time. */
const BLINK_MS = 3000;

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
  await movePointer(op, window, aim.point);
  let fresh = like;
  async function attempt(): Promise<number | undefined> {
    fresh = await readFrame(op, like, await op.frames.latest(window));
    requireSameFrame(target, like.window, fresh);
    const read = pixelsOf(fresh);
    const texts = sameWordsIn(op.vision, before, read, aim);
    if (!texts) return undefined;
    await requireUncovered(op, window, aim.point);
    // Reading takes time, in which the game may have gone on by itself.
    const frame = await op.frames.latest(window);
    const holds = texts.every(({ bounds }) => {
      const likeness =
        sameSize(frame, read.picture) && op.vision.compare(read.picture, frame, bounds, { worded: true });
      return likeness && (isUnchanged(likeness) || likeness === 'dimmed');
    });
    return holds ? frame.takenAt : undefined;
  }
  const checkedAt = await poll(attempt, (time) => time !== undefined, { timeout: BLINK_MS, signal: op.signal });
  if (checkedAt === undefined) throw stale(target, { check: 'context', why: "the screen's text has changed" }, fresh);
  return checkedAt;
}
