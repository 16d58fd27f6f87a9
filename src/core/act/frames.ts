import type { Adapter } from '../adapter.ts';
import { sleep } from '../time.ts';

/** An app that takes longer over one frame is busy, and a press that waited for it would become a long one. */
const SLOWEST_FRAME_MS = 250;
const MIN_WATCHED_MS = 50;
/** Long enough for an event loop to have left its queue and begun a frame. */
const INTO_FRAME_MS = 5;

/**
 * Waits `ms`, and on a slow game until it has read the input and played a whole frame with it. A game that polls misses
 * whatever begins and ends between two frames.
 */
export async function letAppSee(adapter: Adapter, ms: number, signal: AbortSignal): Promise<void> {
  async function frame(): Promise<void> {
    await adapter.catchUp?.(SLOWEST_FRAME_MS);
    await sleep(INTO_FRAME_MS);
    await adapter.catchUp?.(SLOWEST_FRAME_MS);
  }
  // A press that was asked to be brief is.
  await Promise.all([sleep(ms, signal), ms >= MIN_WATCHED_MS && frame()]);
}
