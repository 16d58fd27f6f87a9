// The latest picture of a stream. A compositor sends one only when something has changed, and none at all while its
// earlier ones have not been taken, so a stream is emptied steadily while it is in use and paused when it is not.
import { poll } from '../../../../src/core/time.ts';
import type { Raster } from '../screen.ts';
import type { Stream } from './pipewire.ts';

/** A stream has at least 2 buffers, and mutter's have 16: at 60 fps, this leaves them room. */
const EMPTY_EVERY_MS = 30;
/** Longer than the pauses within one command, and short enough to spare a game that nobody looks at. */
const IDLE_MS = 2000;
const FIRST_PICTURE_MS = 3000;
/**
 * On a busy machine, the picture that answers a start is lost a few times in a hundred, and a still window sends no other.
 * So a silent stream is started again after this long, and after twice as long each further time.
 */
const RESTART_MS = 800;

export class Feed {
  readonly #stream: Stream;
  #latest: Raster | undefined;
  #timer: NodeJS.Timeout | undefined;
  #usedAt = 0;
  #started = { at: 0, patience: RESTART_MS };
  #isClosed = false;

  constructor(stream: Stream) {
    this.#stream = stream;
    this.#wake();
  }

  isAlive = (): boolean => !this.#isClosed && !this.#stream.hasFailed();

  /** Undefined if the stream has ended or stays silent. It is the same object for as long as nothing changes. */
  latest(): Promise<Raster | undefined> {
    const attempt = async (): Promise<Raster | undefined> => {
      this.#wake();
      return this.#empty();
    };
    return poll(attempt, (raster) => raster || !this.isAlive(), { timeout: FIRST_PICTURE_MS, interval: 5 });
  }

  close(): void {
    if (!this.#isClosed) this.#stream.close();
    this.#isClosed = true;
    clearInterval(this.#timer);
  }

  /** What is left from before a pause is dropped. The compositor answers a restart with a new picture. */
  #wake(): void {
    this.#usedAt = performance.now();
    if (this.#timer || !this.isAlive()) return;
    this.#stream.take();
    this.#start(RESTART_MS);
    this.#timer = setInterval(() => this.#tick(), EMPTY_EVERY_MS).unref();
  }

  #start(patience: number): void {
    this.#stream.setActive(true);
    this.#started = { at: performance.now(), patience };
  }

  #empty(): Raster | undefined {
    this.#latest = this.isAlive() ? (this.#stream.take() ?? this.#latest) : undefined;
    return this.#latest;
  }

  #tick(): void {
    const { at, patience } = this.#started;
    if (!this.#empty() && this.isAlive() && performance.now() - at >= patience) {
      this.#stream.setActive(false);
      this.#start(2 * patience);
    }
    if (performance.now() - this.#usedAt < IDLE_MS) return;
    clearInterval(this.#timer);
    [this.#timer, this.#latest] = [undefined, undefined];
    this.#stream.setActive(false);
  }
}
