// The few captures from after an action that `findRedrawn` needs. All of them would take too much memory.
import { sameSize } from '../geometry.ts';
import type { Picture } from '../vision.ts';
import type { InitialState } from './initial-state.ts';
import type { Watched } from './redrawn.ts';

/** Slow scenery moves by a pixel or two in this time. */
const RECENT_MS = 250;
/** A caret stays on or off for 400 to 600 ms. */
const BLINK_MS = 600;

interface Timed {
  readonly picture: Picture;
  readonly time: number;
}

export class Captures {
  #first: Timed | undefined;
  /** Oldest first: the newest one that is at least `RECENT_MS` old, and all since. */
  #recent: Timed[] = [];

  add(picture: Picture | undefined, time: number): void {
    if (!picture) return;
    this.#first ??= { picture, time };
    const start = this.#recent.findLastIndex((old) => time - old.time >= RECENT_MS);
    this.#recent = [...this.#recent.slice(Math.max(0, start)), { picture, time }];
  }

  /** Undefined if a picture is missing, or the window has changed its size. */
  since({ now: { picture: before }, earlier, lastSeen }: InitialState): Watched | undefined {
    const [first, last] = [this.#first, this.#recent.at(-1)];
    if (!before || !first || !last) return undefined;
    if (![first, ...this.#recent].every(({ picture }) => sameSize(picture, before))) return undefined;
    const recent = [...new Set([this.#recent[0], this.#recent.at(-2)])].flatMap((each) =>
      each && each !== last ? each.picture : [],
    );
    const outlastsBlink = last.time - first.time >= BLINK_MS;
    return { lastSeen, earlier, before, first: first.picture, recent, after: last.picture, outlastsBlink };
  }
}
