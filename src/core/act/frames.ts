import type { Adapter } from '../adapter.ts';
import { sleep } from '../time.ts';

/** An app that takes longer over one frame is busy, and a press that waited for it would become a long one. */
const SLOWEST_FRAME_MS = 250;
const MIN_WATCHED_MS = 50;
/** Long enough for an event loop to have left its queue and begun a frame. */
const INTO_FRAME_MS = 5;

/** Waits until the focused app has read the input and played a whole frame with it, where that can be told. */
export async function playFrame(adapter: Adapter): Promise<void> {
  await adapter.catchUp?.(SLOWEST_FRAME_MS);
  await sleep(INTO_FRAME_MS);
  await adapter.catchUp?.(SLOWEST_FRAME_MS);
}

/** Waits `ms`, and on a slow game for a whole frame. A game that polls misses whatever begins and ends between two. */
export async function letAppSee(adapter: Adapter, ms: number, signal: AbortSignal): Promise<void> {
  // A press that was asked to be brief is.
  await Promise.all([sleep(ms, signal), ms >= MIN_WATCHED_MS && playFrame(adapter)]);
}
