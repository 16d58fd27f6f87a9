// Finding a thing that moves over scenery in another frame, within a few milliseconds.
import type { Sighting, Sprite } from '../../src/core/comparison.ts';
import { contains, grow, intersect, iou, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { clustersOf } from './clusters.ts';
import { coloursIn, coloursOf, contrast } from './patch.ts';
import { foreignIn, LEAST_PIXELS, paletteOf, shapeAt } from './silhouette.ts';

/** In each channel. Shading, smoothing and video noise stay under it. */
const TOLERANCE = 36;
/** In pixels: how far outside a sprite its colour must have ended. */
const RIM = 3;
/** A place is tried with a few probes, and scored with many. Each set may miss this share. */
const PROBES = { quick: 10, all: 160 };
const MISS_SHARE = 0.3;
/** Scores that differ by less than one probe are equal. */
const TIE = 0.005;
/** So many neighbouring pixels that differ are a stroke of a letter or a mark. */
const STROKE = 5;
/** With this share of its plain parts in another shade, it is another thing. */
const RECOLOURED_SHARE = 0.15;
/** Two places that overlap by more show one thing. */
const SAME_THING_IOU = 0.2;
/** With more, it is a texture. */
const MAX_CANDIDATES = 20_000;
const MAX_SIGHTINGS = 40;

interface Probe extends Point {
  readonly colour: number;
  /** False just outside the sprite, where its colour must not go on. */
  readonly isOwn: boolean;
}

type Candidate = Rect & { readonly misses: number };

const isLike = (a = 0, b = 0): boolean => a === b || contrast(a, b) <= TOLERANCE;

/** Evenly spread by the golden ratio, so that the first few are too. */
const spread = <T>(all: readonly T[], count: number): T[] =>
  Array.from(
    { length: Math.min(count, all.length) },
    (_, at) => all[Math.floor(((at * 0.618034) % 1) * all.length)] as T,
  );

/** The share of the probes that miss with their origin at `x`,`y`, or Infinity once a set has missed too many. */
function missesAt(pixels: Int32Array, width: number, x: number, y: number, sets: readonly Probe[][]): number {
  let total = 0;
  for (const set of sets) {
    let misses = 0;
    for (const probe of set) {
      const column = x + probe.x;
      const colour = column >= 0 && column < width ? pixels[(y + probe.y) * width + column] : undefined;
      const isAlike = colour !== undefined && isLike(colour, probe.colour);
      if (isAlike !== probe.isOwn && ++misses > MISS_SHARE * set.length) return Infinity;
    }
    total += misses / (set.length || 1);
  }
  return total;
}

/** Whether `colour` could be a blend of the pixels at and around `at`. */
function isBlendOf(colour: number, pixels: Int32Array, width: number, at: number): boolean {
  for (let shift = 0; shift < 24; shift += 8) {
    let least = 255;
    let most = 0;
    for (let row = at - width; row <= at + width; row += width) {
      for (let next = row - 1; next <= row + 1; next += 1) {
        const level = ((pixels[next] ?? pixels[at] ?? 0) >> shift) & 255;
        least = Math.min(least, level);
        most = Math.max(most, level);
      }
    }
    const level = (colour >> shift) & 255;
    if (level < least - 2 * TOLERANCE || level > most + 2 * TOLERANCE) return false;
  }
  return true;
}

class CutOut implements Sprite {
  readonly bounds: Rect;
  /** Indexes of its own pixels in `#box`. */
  readonly own: ReadonlySet<number>;
  readonly #margin: Point;
  readonly #box: Rect;
  readonly #colours: Int32Array;
  readonly #isInk: (colour: number) => boolean;
  /** Its own pixels whose neighbours are like them. These stay the same when it is drawn between pixels. */
  readonly #plain: readonly number[];
  readonly #probes: Record<keyof typeof PROBES, Probe[][]>;

  constructor(picture: Picture, bounds: Rect) {
    // A line may have grown by a digit.
    const margin = { x: Math.max(RIM, bounds.width > 2 * bounds.height ? bounds.height >> 1 : 0), y: RIM };
    const box = grow(bounds, margin.x, margin.y);
    const [colours, foreign] = [coloursIn(picture, box), foreignIn(picture, box)];
    [this.bounds, this.#margin, this.#box, this.#colours] = [bounds, margin, box, colours];
    const pointOf = (at: number): Point => ({ x: at % box.width, y: Math.floor(at / box.width) });
    const marked = [...colours.keys()].filter((at) => foreign[at]);
    this.#isInk = paletteOf(marked.map((at) => colours[at] ?? 0));
    // A pixel on an outline is a blend with the scenery.
    const isPure = (at: number): boolean =>
      this.#isInk(colours[at] ?? 0) || this.#around(at).every((next) => foreign[next]);
    const own = marked.filter((at) => contains({ ...bounds, ...margin }, pointOf(at)) && isPure(at));
    this.own = new Set(own);
    this.#plain = own.filter((at) => this.#around(at).every((next) => isLike(colours[next], colours[at])));

    // No spread: it gives each probe a shape of its own, which makes the search several times slower.
    const probeOf = (at: number, place = at): Probe => ({
      x: place % box.width,
      y: Math.floor(place / box.width),
      colour: colours[at] ?? 0,
      isOwn: place === at,
    });
    const isClear = (at: number): boolean => foreign[at] === 0 && this.#around(at).every((next) => !foreign[next]);
    const inside = (this.#plain.length >= own.length / 4 ? this.#plain : own).map((at) => probeOf(at));
    const outside = own.flatMap((at) =>
      this.#around(at, RIM)
        .filter((next) => isClear(next) && !isLike(colours[next], colours[at]))
        .map((next) => probeOf(at, next)),
    );
    const setsOf = (count: number): Probe[][] => [spread(inside, count), spread(outside, count)];
    this.#probes = { quick: setsOf(PROBES.quick), all: setsOf(PROBES.all) };
  }

  findIn(frame: Picture, within: Rect = whole(frame)): Sighting[] {
    const candidates = this.#candidatesIn(frame, within).sort((a, b) => a.misses - b.misses);
    const best: Candidate[] = [];
    for (const candidate of candidates)
      if (best.length < MAX_SIGHTINGS && best.every((other) => iou(other, candidate) < SAME_THING_IOU))
        best.push(candidate);
    return best.map((first) => {
      // A plain shape fits equally well a pixel or two to each side, and its true place is in the middle of those.
      const ties = candidates.filter((other) => other.misses <= first.misses + TIE && iou(other, first) > 0.5);
      const mean = (axis: 'x' | 'y'): number => Math.round(ties.reduce((sum, tie) => sum + tie[axis], 0) / ties.length);
      const exact = [{ x: mean('x'), y: mean('y') }, ...ties.slice(0, 4)].find((origin) =>
        this.#isExactAt(frame, origin),
      );
      const { x, y } = exact ?? first;
      return { bounds: { ...this.bounds, x: x + this.#margin.x, y: y + this.#margin.y }, isExact: exact !== undefined };
    });
  }

  #around(at: number, by = 1): number[] {
    return [at - by, at + by, at - by * this.#box.width, at + by * this.#box.width];
  }

  #candidatesIn(frame: Picture, within: Rect): Candidate[] {
    const view = intersect(within, whole(frame));
    if (!view) return [];
    const [pixels, { quick, all }] = [coloursOf(frame), this.#probes];
    const [left, top] = [view.x - this.#margin.x, view.y - this.#margin.y];
    const [right, bottom] = [left + view.width - this.bounds.width, top + view.height - this.bounds.height];
    const [stride, { width, height }] = [frame.width, this.#box];
    const candidates: Candidate[] = [];
    for (let y = top; y <= bottom; y += 1) {
      for (let x = left; x <= right; x += 1) {
        if (missesAt(pixels, stride, x, y, quick) === Infinity) continue;
        const misses = missesAt(pixels, stride, x, y, all);
        if (misses < Infinity && candidates.push({ x, y, width, height, misses }) > MAX_CANDIDATES) return [];
      }
    }
    return candidates;
  }

  /** None of its ink is missing, and it has gained none. It may be drawn between pixels, which blurs it. */
  #isExactAt(frame: Picture, { x, y }: Point): boolean {
    const [was, now] = [this.#colours, coloursIn(frame, { ...this.#box, x, y })];
    if (this.#plain.filter((at) => !isLike(was[at], now[at])).length > RECOLOURED_SHARE * this.#plain.length)
      return false;
    const { width } = this.#box;
    const isLost = (at: number): boolean => this.own.has(at) && !isBlendOf(was[at] ?? 0, now, width, at);
    const isGained = (colour: number, at: number): boolean => this.#isInk(colour) && !isBlendOf(colour, was, width, at);
    const wrong = Uint8Array.from(now, (colour, at) =>
      Number(!isLike(was[at], colour) && (isLost(at) || isGained(colour, at))),
    );
    return clustersOf(wrong, this.#box, 1).every(({ members }) => members.length < STROKE);
  }
}

export function spriteAt(picture: Picture, place: Rect | Point): Sprite | undefined {
  const bounds = 'width' in place ? intersect(place, whole(picture)) : shapeAt(picture, place);
  const sprite = bounds && new CutOut(picture, bounds);
  return sprite && sprite.own.size >= LEAST_PIXELS ? sprite : undefined;
}
