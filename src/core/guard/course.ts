// Where a moving target has been, and so where it is going.
import type { Point } from '../geometry.ts';

/** In pixels a millisecond. */
export type Velocity = Point;

/** A speed is measured over at least two frames at 30 fps. */
const SPAN_MS = 60;
/** A place that has been kept for this long is no longer one frame of a movement. */
const REST_MS = 250;
/** Two stretches of one course differ by less than this share of the speed, or by less than 60 pixels a second. */
const STEADY = { share: 0.6, speed: 0.06 };
/** A speed that was measured over a few frames may be off by this share. */
export const SPEED_ERROR = 0.2;

interface Fix extends Point {
  readonly time: number;
}

export const lengthOf = ({ x, y }: Point): number => Math.hypot(x, y);
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const movedBy = ({ x, y }: Point, velocity: Velocity, ms: number): Point => ({
  x: x + velocity.x * ms,
  y: y + velocity.y * ms,
});

const velocityBetween = (from: Fix, to: Fix): Velocity => ({
  x: (to.x - from.x) / (to.time - from.time),
  y: (to.y - from.y) / (to.time - from.time),
});

export class Course {
  /** Each with the time at which it was first seen there, which is when the game drew it. */
  readonly #fixes: Fix[];
  #seenAt: number;

  constructor(at: Point, time: number) {
    this.#fixes = [{ x: at.x, y: at.y, time }];
    this.#seenAt = time;
  }

  get last(): Fix {
    return this.#fixes.at(-1) as Fix;
  }

  get seenAt(): number {
    return this.#seenAt;
  }

  /** The last frame showed a new place, so the game has only just drawn it. */
  get hasJustMoved(): boolean {
    return this.#seenAt === this.last.time;
  }

  get isAtRest(): boolean {
    return this.#seenAt - this.last.time >= REST_MS;
  }

  add(at: Point, time: number): void {
    if (distance(at, this.last) > 0) this.#fixes.push({ x: at.x, y: at.y, time });
    this.#seenAt = time;
  }

  /** Undefined until it is known, and just after a turn. */
  get velocity(): Velocity | undefined {
    if (this.isAtRest) return { x: 0, y: 0 };
    const earlier = (than: Fix): Fix | undefined => this.#fixes.findLast(({ time }) => than.time - time >= SPAN_MS);
    const middle = earlier(this.last);
    const first = middle && earlier(middle);
    if (!first) return undefined;
    const [old, now] = [velocityBetween(first, middle), velocityBetween(middle, this.last)];
    const isSteady = distance(old, now) <= Math.max(STEADY.share * lengthOf(now), STEADY.speed);
    return isSteady ? velocityBetween(first, this.last) : undefined;
  }

  /** Where it is at `time`, if it keeps to its course. */
  at(time: number): Point {
    return movedBy(this.last, this.velocity ?? { x: 0, y: 0 }, time - this.last.time);
  }

  /** Whether `place` lies on its line, as it does for a thing that goes to and fro, or round and round, in one lane. */
  sharesLane(place: Point, slack: number): boolean {
    const { velocity, last } = this;
    if (!velocity || lengthOf(velocity) === 0) return velocity !== undefined && distance(place, last) <= slack;
    return (
      Math.abs((place.x - last.x) * velocity.y - (place.y - last.y) * velocity.x) / lengthOf(velocity) <= slack / 4
    );
  }

  /** Whether a straight course leads from `place` at `time` to here. */
  comesFrom(place: Point, time: number, slack: number): boolean {
    const from = this.at(time);
    return this.velocity !== undefined && distance(from, place) <= slack + SPEED_ERROR * distance(from, this.last);
  }
}
