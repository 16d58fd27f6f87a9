// Which of the things in a run of frames is the target that was chosen in an earlier one.
import type { Sighting, Sprite } from '../comparison.ts';
import { centre, grow, intersect, type Point, union } from '../geometry.ts';
import type { Picture } from '../vision.ts';
import { Course, distance } from './course.ts';

/** In pixels a millisecond. Nothing faster is followed from one frame to the next. */
const TOP_SPEED = 1.2;
/** A thing that is not seen for this long is lost. */
const LOST_MS = 300;
/** A phase of an animation is over within this time. */
const PHASE_MS = 400;
/** A course is traced back no further. */
const LONGEST_TRACE_MS = 5000;

interface Thing {
  readonly course: Course;
  sighting: Sighting;
  /** Since when it has been an exact copy in every frame. */
  exactSince: number | undefined;
  hasBeenExact: boolean;
}

export class Pursuit {
  /** Why the last frame gave no course: nothing looks like the target, or more than one thing may be it. */
  doubt: 'gone' | 'several' | undefined = 'gone';
  /** The target stands where it stood. */
  hasStayed = false;
  readonly #sprite: Sprite;
  readonly #chosenAt: number;
  /** The other things that were like it when it was chosen. */
  readonly #rivals: readonly Sighting[];
  #things: Thing[] = [];
  #target: Thing | undefined;
  #firstTime: number | undefined;
  #lastTime: number | undefined;

  constructor(sprite: Sprite, { picture, takenAt }: { readonly picture: Picture; readonly takenAt: number }) {
    this.#sprite = sprite;
    this.#chosenAt = takenAt;
    this.#rivals = sprite.findIn(picture).filter(({ bounds }) => distance(bounds, sprite.bounds) > this.#size / 2);
  }

  /** Nothing else looked the same. */
  get isUnique(): boolean {
    return !this.#rivals.some(({ isExact }) => isExact);
  }

  get #size(): number {
    return Math.min(this.#sprite.bounds.width, this.#sprite.bounds.height);
  }

  /** The target's course, if this frame shows it as it was and clear of others like it. */
  add(frame: Picture, time: number): Course | undefined {
    const reach = this.#size + TOP_SPEED * (time - (this.#lastTime ?? time));
    const view = this.#target && grow(this.#target.sighting.bounds, Math.ceil(2 * reach));
    this.#follow(this.#sprite.findIn(frame, view), time);
    this.#lastTime = time;
    if (!this.#things.includes(this.#target as Thing)) this.#target = this.#choose(time);
    const target = this.#target;
    if (!target || target.course.seenAt !== time || !target.sighting.isExact) return undefined;
    const { course, sighting } = target;
    this.hasStayed =
      course.isAtRest && distance(sighting.bounds, this.#sprite.bounds) === 0 && course.last.time === this.#firstTime;
    const ahead = (thing: Thing): Sighting['bounds'] => {
      const { bounds } = thing.sighting;
      const [from, to] = [centre(bounds), thing.course.at(time + LOST_MS / 2)];
      return union(bounds, { ...bounds, x: bounds.x + to.x - from.x, y: bounds.y + to.y - from.y });
    };
    return this.#things.some((other) => other !== target && intersect(ahead(other), ahead(target)))
      ? undefined
      : course;
  }

  #follow(sightings: readonly Sighting[], time: number): void {
    this.#firstTime ??= time;
    const free = new Set(sightings);
    const miss = ({ course }: Thing, { bounds }: Sighting): number => distance(course.at(time), centre(bounds));
    const isInReach = (thing: Thing, sighting: Sighting): boolean =>
      miss(thing, sighting) <=
      this.#size / 2 + (thing.course.velocity ? TOP_SPEED / 2 : TOP_SPEED) * (time - thing.course.seenAt);
    const pairs = this.#things.flatMap((thing) =>
      sightings.filter((each) => isInReach(thing, each)).map((sighting) => ({ thing, sighting })),
    );
    for (const { thing, sighting } of pairs.sort((a, b) => miss(a.thing, a.sighting) - miss(b.thing, b.sighting))) {
      if (thing.course.seenAt === time || !free.delete(sighting)) continue;
      thing.course.add(centre(sighting.bounds), time);
      const exactSince = sighting.isExact ? (thing.exactSince ?? time) : undefined;
      Object.assign(thing, { sighting, exactSince, hasBeenExact: thing.hasBeenExact || sighting.isExact });
    }
    // Twins that have met may have changed places.
    const target = this.#target;
    const meets = (other: Thing): boolean =>
      other !== target &&
      other.hasBeenExact &&
      distance(other.course.at(time), target?.course.at(time) as Point) < this.#size;
    const isLost = (thing: Thing): boolean =>
      (thing.course.seenAt < time && time - thing.course.seenAt > LOST_MS) ||
      (thing === target && this.#things.some(meets));
    const fresh = [...free].map((sighting) => ({
      ...{ course: new Course(centre(sighting.bounds), time), sighting },
      ...{ exactSince: sighting.isExact ? time : undefined, hasBeenExact: sighting.isExact },
    }));
    this.#things = [...this.#things.filter((thing) => !isLost(thing)), ...fresh];
  }

  #choose(time: number): Thing | undefined {
    const copies = this.#things.filter(({ hasBeenExact }) => hasBeenExact);
    const [only, second] = copies;
    if (only) this.doubt = 'several';
    // A rival that was not exact may be a twin in another phase of its animation. One that never changes has no phases.
    const isRigid = only?.exactSince !== undefined && time - only.exactSince >= PHASE_MS;
    const isPlain = !second && this.isUnique && (this.#rivals.length === 0 || isRigid);
    const chosen = isPlain ? only : this.#traceBack(copies, time);
    if (chosen) this.doubt = undefined;
    return chosen;
  }

  /** The one copy whose course leads back to the target, and to no rival. */
  #traceBack(copies: readonly Thing[], time: number): Thing | undefined {
    if (time - this.#chosenAt > LONGEST_TRACE_MS || copies.some(({ course }) => !course.velocity)) return undefined;
    const twins = this.#rivals.filter(({ isExact }) => isExact);
    const onlyBy = (fits: (course: Course, place: Point) => boolean): Thing | undefined => {
      const comesFrom = ({ course }: Thing, { bounds }: Pick<Sighting, 'bounds'>): boolean =>
        fits(course, centre(bounds));
      const [only, second] = copies.filter((thing) => comesFrom(thing, this.#sprite));
      if (!only || second || this.#rivals.some((rival) => comesFrom(only, rival))) return undefined;
      // A twin that has bounced could be on that course by chance, unless each twin is known to be elsewhere.
      return twins.every((twin) => copies.some((other) => other !== only && comesFrom(other, twin))) ? only : undefined;
    };
    const slack = this.#size / 2;
    return (
      onlyBy((course, place) => course.comesFrom(place, this.#chosenAt, slack)) ??
      (twins.length > 0 ? onlyBy((course, place) => course.sharesLane(place, slack)) : undefined)
    );
  }
}
