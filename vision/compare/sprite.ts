// A thing that moves over scenery: which pixels are its own, and where they are in another frame.
import type { Sighting, Sprite } from '../../src/core/comparison.ts';
import { area, gap, grow, intersect, iou, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { clustersOf } from './clusters.ts';
import { coloursIn, coloursOf, contrast } from './patch.ts';

/** In each channel. Shading, smoothing and video noise stay under it. */
const TOLERANCE = 36;
/** A colour that takes this share of a sprite's surroundings is scenery. One that takes as much of the sprite is its ink. */
const COMMON = 0.02;
/** In pixels: how far a sprite reaches from a point on it, and the least that it has of its own. */
const REACH = 72;
const LEAST_PIXELS = 16;
/** A place is tried with a few probes, and scored with many. Each set may miss this share. */
const PROBES = { quick: 10, all: 160 };
const MISS_SHARE = 0.3;
/** So many neighbouring pixels that differ are a stroke of a letter or a mark. */
const STROKE = 5;
/** With more, it is a texture. */
const MAX_CANDIDATES = 20_000;
const MAX_SIGHTINGS = 40;

interface Probe extends Point {
  readonly colour: number;
  /** False just outside the sprite, where its colour must not go on. */
  readonly isOwn: boolean;
}

const isLike = (a: number, b: number): boolean => a === b || contrast(a, b) <= TOLERANCE;

/** Whether a colour is like one that is common among `colours`. */
function paletteOf(colours: readonly number[]): (colour: number) => boolean {
  const binOf = (colour: number): number => colour & 0xf0f0f0;
  const counts = new Map<number, number>();
  for (const colour of colours) counts.set(binOf(colour), (counts.get(binOf(colour)) ?? 0) + 1);
  const answers = new Map<number, boolean>();
  return (colour) => {
    const bin = binOf(colour);
    if (!answers.has(bin)) {
      const near = [...counts].reduce((sum, [other, count]) => sum + (contrast(other, bin) <= 16 ? count : 0), 0);
      answers.set(bin, near >= COMMON * colours.length && near > 0);
    }
    return answers.get(bin) === true;
  };
}

/** For each pixel of `box`, whether its colour is rare in a band around `box`. */
function foreignIn(picture: Picture, box: Rect): Uint8Array {
  const [inner, outer] = [grow(box, 4), intersect(grow(box, 20), whole(picture)) ?? box];
  const isInBand = (at: number): boolean =>
    !intersect(inner, {
      x: outer.x + (at % outer.width),
      y: outer.y + Math.floor(at / outer.width),
      width: 1,
      height: 1,
    });
  const isScenery = paletteOf([...coloursIn(picture, outer)].filter((_, at) => isInBand(at)));
  return Uint8Array.from(coloursIn(picture, box), (colour) => Number(!isScenery(colour)));
}

/** The shape that a point lies on or in. */
function shapeAt(picture: Picture, point: Point): Rect | undefined {
  const spot = { ...point, width: 1, height: 1 };
  const view = intersect(grow(spot, REACH), whole(picture)) ?? spot;
  const shapes = clustersOf(foreignIn(picture, view), view, 2)
    .filter(({ members }) => members.length >= LEAST_PIXELS)
    .map(({ bounds }) => ({ ...bounds, x: bounds.x + view.x, y: bounds.y + view.y }))
    .filter((bounds) => gap(bounds, spot) <= 2);
  return shapes.sort((a, b) => area(b) - area(a))[0];
}

/** Evenly spread, and in an order that is so from its start. */
const spread = <T>(all: readonly T[], count: number): T[] =>
  Array.from(
    { length: Math.min(count, all.length) },
    (_, at) => all[Math.floor(((at * 0.618034) % 1) * all.length)] as T,
  );

export function spriteAt(picture: Picture, place: Rect | Point): Sprite | undefined {
  const found = 'width' in place ? intersect(place, whole(picture)) : shapeAt(picture, place);
  if (!found) return undefined;
  const bounds: Rect = found;
  // A line may have grown by a digit.
  const margin = { x: Math.max(3, bounds.width > 2 * bounds.height ? bounds.height >> 1 : 0), y: 3 };
  const box = grow(bounds, margin.x, margin.y);
  const [colours, foreign, { width, height }] = [coloursIn(picture, box), foreignIn(picture, box), box];
  const all = [...colours.keys()];
  const pointOf = (at: number): Point => ({ x: at % width, y: Math.floor(at / width) });
  const around = (at: number, by = 1): number[] => [at - by, at + by, at - by * width, at + by * width];
  const isInk = paletteOf(all.filter((at) => foreign[at]).map((at) => colours[at] ?? 0));
  const isInside = ({ x, y }: Point, by: Point): boolean =>
    x >= by.x && y >= by.y && x < width - by.x && y < height - by.y;
  // A pixel at an outline is a blend with the scenery.
  const isSolid = (at: number): boolean => around(at).every((next) => foreign[next]);
  const own = all.filter(
    (at) => foreign[at] && isInside(pointOf(at), margin) && (isSolid(at) || isInk(colours[at] ?? 0)),
  );
  if (own.length < LEAST_PIXELS) return undefined;

  const isFlat = (at: number): boolean => around(at).every((next) => isLike(colours[next] ?? 0, colours[at] ?? 0));
  const flat = own.filter(isFlat);
  const inside = (flat.length >= own.length / 4 ? flat : own).map((at) => ({
    ...pointOf(at),
    colour: colours[at] ?? 0,
    isOwn: true,
  }));
  const outside = own.flatMap((at) =>
    around(at, 3)
      .filter(
        (next) =>
          foreign[next] === 0 &&
          around(next).every((each) => !foreign[each]) &&
          !isLike(colours[next] ?? 0, colours[at] ?? 0),
      )
      .map((next) => ({ ...pointOf(next), colour: colours[at] ?? 0, isOwn: false })),
  );
  const sets = (count: number): Probe[][] => [spread(inside, count), spread(outside, count)];
  const [quick, thorough] = [sets(PROBES.quick), sets(PROBES.all)];
  const isOwn = Uint8Array.from(colours, () => 0);
  for (const at of own) isOwn[at] = 1;

  /** The share of the probes that miss with the box at `x`,`y`, or Infinity once a set has missed too many. */
  function missesAt(pixels: Int32Array, frame: Picture, x: number, y: number, probes: readonly Probe[][]): number {
    let total = 0;
    for (const set of probes) {
      let misses = 0;
      for (const probe of set) {
        const column = x + probe.x;
        const colour = column >= 0 && column < frame.width ? pixels[(y + probe.y) * frame.width + column] : undefined;
        const isAlike = colour !== undefined && isLike(colour, probe.colour);
        if (isAlike !== probe.isOwn && ++misses > MISS_SHARE * set.length) return Infinity;
      }
      total += misses / (set.length || 1);
    }
    return total;
  }

  /** None of its ink is missing and it has gained none. It may be drawn between pixels, which blurs it. */
  function isExactAt(frame: Picture, origin: Point): boolean {
    const now = coloursIn(frame, { ...box, ...origin });
    const isAmong = (colour: number, others: Int32Array, at: number): boolean =>
      [0, 8, 16].every((shift) => {
        const levels = [at, ...around(at), at - width - 1, at - width + 1, at + width - 1, at + width + 1].map(
          (next) => ((others[next] ?? others[at] ?? 0) >> shift) & 255,
        );
        const level = (colour >> shift) & 255;
        return level >= Math.min(...levels) - 2 * TOLERANCE && level <= Math.max(...levels) + 2 * TOLERANCE;
      });
    const wrong = Uint8Array.from(now, (colour, at) => {
      const was = colours[at] ?? 0;
      if (isLike(was, colour)) return 0;
      return Number((isOwn[at] && !isAmong(was, now, at)) || (isInk(colour) && !isAmong(colour, colours, at)));
    });
    const recoloured = flat.filter((at) => !isLike(colours[at] ?? 0, now[at] ?? 0)).length;
    return (
      recoloured <= MISS_SHARE * 0.5 * flat.length &&
      clustersOf(wrong, box, 1).every(({ members }) => members.length < STROKE)
    );
  }

  function findIn(frame: Picture, within: Rect = whole(frame)): Sighting[] {
    const pixels = coloursOf(frame);
    const view = intersect(within, whole(frame)) ?? whole({ width: 0, height: 0 });
    const candidates: (Rect & { misses: number })[] = [];
    for (let y = view.y - margin.y; y <= view.y + view.height - bounds.height - margin.y; y += 1) {
      for (let x = view.x - margin.x; x <= view.x + view.width - bounds.width - margin.x; x += 1) {
        if (missesAt(pixels, frame, x, y, quick) === Infinity) continue;
        const misses = missesAt(pixels, frame, x, y, thorough);
        if (misses < Infinity && candidates.push({ ...box, x, y, misses }) > MAX_CANDIDATES) return [];
      }
    }
    const best: typeof candidates = [];
    for (const candidate of candidates.sort((a, b) => a.misses - b.misses))
      if (best.length < MAX_SIGHTINGS && best.every((other) => iou(other, candidate) < 0.2)) best.push(candidate);
    return best.map((first) => {
      // A plain shape fits equally well a pixel or two to each side, and its true place is in the middle of those.
      const ties = candidates.filter((other) => other.misses <= first.misses + 0.005 && iou(other, first) > 0.5);
      const mean = (axis: 'x' | 'y'): number => Math.round(ties.reduce((sum, tie) => sum + tie[axis], 0) / ties.length);
      const tries = [{ x: mean('x'), y: mean('y') }, ...ties.slice(0, 4).map(({ x, y }) => ({ x, y }))];
      const exact = tries.find((origin) => isExactAt(frame, origin));
      const { x, y } = exact ?? first;
      return { bounds: { ...bounds, x: x + margin.x, y: y + margin.y }, isExact: exact !== undefined };
    });
  }

  return { bounds, findIn };
}
