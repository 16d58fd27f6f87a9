// When the screen showed a frame. The device stamps each one, on a clock whose offset from ours is unknown.

/**
 * The delay that is assumed for the quickest frame of a stream, since no message can measure it. scrcpy gives 35 to 70 ms
 * for the whole way, which includes decoding and display.
 */
export const LEAST_DELAY_MS = 35;
/** Two quartz clocks drift apart by less than this share. */
const MAX_DRIFT = 1e-4;

export class FrameClock {
  /** The smallest difference between the time of arrival and the stamp. */
  #offset = Number.POSITIVE_INFINITY;
  #lastArrival = 0;

  /** Both times are in milliseconds. A frame that was held up on the way comes out as that much older. */
  shownAt(stamp: number, arrival: number): number {
    this.#offset = Math.min(this.#offset + MAX_DRIFT * (arrival - this.#lastArrival), arrival - stamp);
    this.#lastArrival = arrival;
    return stamp + this.#offset - LEAST_DELAY_MS;
  }
}
