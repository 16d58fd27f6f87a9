// Frames from between two looks. Reading a frame takes about as long as the shortest message shows.
import type { Window } from '../adapter.ts';
import type { Frame } from '../frames/frames.ts';
import { grow, intersect, type Rect, sameSize } from '../geometry.ts';
import { isRegion, type Look } from '../look/look.ts';
import { regionItem } from '../look/merge.ts';
import type { Operation } from '../operation.ts';
import { sleep } from '../time.ts';
import type { Moment } from './timeline.ts';

/** Text that shows for this long is reported. */
export const BRIEF_MS = 300;
/** A text is sure to be in one of two frames that are no further apart, and to have faded in by then. */
const LONGEST_GAP_MS = 220;
const INTERVAL_MS = 70;
/** A large frame takes long to capture, and the looks need most of that time. */
const PAUSE_FOR_EACH_MS = 2;
/** Each takes the memory of a whole frame. */
const MAX_BYTES = 60 << 20;
/** In pixels: a change is read with its surroundings, since it may be only a part of a line. */
const MARGIN = { across: 160, down: 24 };

export class Reel implements Disposable {
  readonly #op: Operation;
  readonly #stopped = new AbortController();
  #frames: Frame[] = [];

  /** It takes frames for as long as it is not disposed of, whenever `isDue`. */
  constructor(
    op: Operation,
    { window, silent }: { readonly window: Window; readonly silent?: readonly Rect[] },
    isDue: () => boolean = () => true,
  ) {
    this.#op = op;
    // A window that has gone is noticed by the looks.
    if (silent?.length !== 0 && !op.adapter.traits.slowCapture) this.#roll(window, isDue).catch(() => {});
  }

  [Symbol.dispose](): void {
    this.#stopped.abort();
  }

  clear(): void {
    this.#frames = [];
  }

  /** What the frames between two moments show, where those are far apart. It reads at most `most` of them. */
  async between(last: Moment, next: Look, most: number): Promise<Moment[]> {
    const frames = this.#frames.filter(({ takenAt }) => takenAt > last.takenAt && takenAt < next.takenAt);
    this.#frames = this.#frames.filter(({ takenAt }) => takenAt > next.takenAt);
    const moments: Moment[] = [];
    let covered = last.takenAt;
    for (const [at, frame] of frames.entries()) {
      if (moments.length === most || (frames[at + 1] ?? next).takenAt - covered <= LONGEST_GAP_MS) continue;
      covered = frame.takenAt;
      const moment = await this.#read(frame, moments.at(-1) ?? last, next);
      if (moment) moments.push(moment);
    }
    return moments;
  }

  async #roll(window: Window, isDue: () => boolean): Promise<void> {
    for (let pause = INTERVAL_MS; ; ) {
      await sleep(pause, this.#stopped.signal);
      if (!isDue()) continue;
      const frame = await this.#op.frames.latest(window);
      this.#frames.push(frame);
      if (this.#frames.length * frame.data.length > MAX_BYTES)
        this.#frames = this.#frames.filter((_, at) => at % 2 === 1);
      const took = performance.now() - frame.takenAt - (frame.latencyMs ?? 0);
      pause = Math.max(INTERVAL_MS, PAUSE_FOR_EACH_MS * took);
    }
  }

  /** Only the places in which the frame differs from both its neighbours can hold anything that they lack. */
  async #read(frame: Frame, last: Moment, next: Look): Promise<Moment | undefined> {
    const { vision } = this.#op;
    const [before, after] = [last.picture, next.picture];
    if (!before || !after || !sameSize(before, frame) || !sameSize(after, frame)) return undefined;
    const later = vision.difference(frame, after);
    const areas: Rect[] = vision
      .difference(before, frame)
      .patches()
      .filter((patch) => later.share(patch) > 0)
      .flatMap((patch) =>
        next.silent.flatMap((part) => intersect(grow(patch, MARGIN.across, MARGIN.down), part) ?? []),
      );
    if (areas.length === 0) return undefined;
    const { lang, words, detector } = next.options;
    const found = (await vision.detect(frame, { areas, lang, words, detector })).map((region) => regionItem(region, 0));
    // A line that the area cuts in two reads as another.
    const isWhole = ({ bounds }: (typeof found)[number]): boolean =>
      areas.some((area) => area.x < bounds.x - 2 && area.x + area.width > bounds.x + bounds.width + 2);
    const kept = last.items.filter((item) => !isRegion(item) || !areas.some((area) => intersect(area, item.bounds)));
    return { items: [...kept, ...found.filter(isWhole)], picture: frame, takenAt: frame.takenAt, unknown: undefined };
  }
}
