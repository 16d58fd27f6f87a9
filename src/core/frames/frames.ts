// The source of a window's pictures. Each one comes with the time at which the screen showed it.
import type { Capture, Shot, Window } from '../adapter.ts';
import { sleep } from '../time.ts';

export interface Frame extends Shot {
  /** On the `performance.now` clock. Everything that the screen showed by this time is in the picture. */
  readonly takenAt: number;
}

export class Frames {
  /** The one that `latest` gave last. */
  last: Frame | undefined;
  readonly #capture: Capture;
  readonly #signal: AbortSignal;

  constructor(capture: Capture, signal: AbortSignal) {
    this.#capture = capture;
    this.#signal = signal;
  }

  /** The newest frame. One that comes from a stream was taken a little before this call. */
  async latest(window: Window): Promise<Frame> {
    // A device does not say when in a slow capture it read the screen, so the start is the only safe answer.
    const askedAt = performance.now();
    const shot = await this.#capture.grab(window);
    this.last = { ...shot, takenAt: askedAt - (shot.latencyMs ?? 0) };
    return this.last;
  }

  /** The first frame that was taken at `time` or later. Use it to see the effect of input that was sent by then. */
  async after(window: Window, time: number): Promise<Frame> {
    for (let due = time; ; ) {
      // A timer can fire a little early, and a capture may be too slow to make twice.
      while (performance.now() < due) await sleep(Math.ceil(due - performance.now()), this.#signal);
      const frame = await this.latest(window);
      if (frame.takenAt >= time) return frame;
      due = time + (frame.latencyMs ?? 0);
    }
  }
}
