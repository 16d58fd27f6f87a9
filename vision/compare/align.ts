// Finding a place's shapes again where they have grown, shrunk or moved.
import { grow, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { brightness, cut, type Patch, patchOf, quantile } from './patch.ts';
import { MIN_EDGE, type Pair } from './shapes.ts';

/** Buttons pulse by up to a fifth. */
const SCALES = Array.from({ length: 21 }, (_, index) => 0.8 + index / 50);
const MAX_LANDMARKS = 200;
/** A fit must leave less than this share of the mismatch that there was without it. */
const BETTER = 0.6;
const MAX_CANDIDATES = 8;

/** About the place's centre. */
interface Warp extends Point {
  readonly scale: number;
}

interface Landmark extends Point {
  /** 0 for an edge to the right, and 1 for one below. */
  readonly way: number;
  readonly strength: number;
}

/** An even sample of the place's strong edges. */
function landmarksOf({ edges, width }: Patch, place: Rect): Landmark[] {
  const all: Landmark[] = [];
  for (let y = place.y; y < place.y + place.height - 1; y++) {
    for (let x = place.x; x < place.x + place.width - 1; x++) {
      for (let way = 0; way < 2; way++) {
        const strength = edges[2 * (y * width + x) + way] ?? 0;
        if (strength >= MIN_EDGE) all.push({ x, y, way, strength });
      }
    }
  }
  const least =
    0.5 *
    quantile(
      all.map(({ strength }) => strength),
      0.9,
    );
  const strong = all.filter(({ strength }) => strength >= least);
  // An odd stride, since edges come in pairs, one for each side of a stroke.
  const stride = Math.ceil(strong.length / MAX_LANDMARKS) | 1;
  return strong.filter((_, index) => index % stride === 0);
}

function blend({ colours, width, height }: Patch, x: number, y: number): number {
  const [left, top] = [
    Math.max(0, Math.min(width - 2, Math.floor(x))),
    Math.max(0, Math.min(height - 2, Math.floor(y))),
  ];
  const [across, down] = [Math.max(0, Math.min(1, x - left)), Math.max(0, Math.min(1, y - top))];
  const at = top * width + left;
  let mixed = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    const upper =
      (((colours[at] ?? 0) >> shift) & 255) * (1 - across) + (((colours[at + 1] ?? 0) >> shift) & 255) * across;
    const lower =
      (((colours[at + width] ?? 0) >> shift) & 255) * (1 - across) +
      (((colours[at + width + 1] ?? 0) >> shift) & 255) * across;
    mixed |= Math.round(upper * (1 - down) + lower * down) << shift;
  }
  return mixed;
}

/** The pair with its first patch scaled and nudged onto the second, if that fits plainly better than it did. */
export function aligned(pair: Pair): Pair | undefined {
  const { before, after, place } = pair;
  const middle = { x: place.x + (place.width - 1) / 2, y: place.y + (place.height - 1) / 2 };
  // The rim is left out, since its contrast is with whatever scenery is passing.
  const rim = Math.min(place.width, place.height) >= 20 ? -3 : 0;
  const points = landmarksOf(before, grow(place, rim))
    .flatMap(({ x, y, way }) => [
      { x, y },
      { x: x + 1 - way, y: y + way },
    ])
    .map(({ x, y }) => ({
      x: x - middle.x,
      y: y - middle.y,
      was: brightness(before.colours[y * before.width + x] ?? 0),
    }));
  if (points.length < 16) return undefined;
  const light = new Uint8Array(after.colours.length);
  for (let at = 0; at < light.length; at++) light[at] = brightness(after.colours[at] ?? 0);
  const [xs, ys] = [new Float64Array(points.map(({ x }) => x)), new Float64Array(points.map(({ y }) => y))];
  const olds = new Uint8Array(points.map(({ was }) => was));
  const was = olds.reduce((sum, old) => sum + old, 0);
  const wasWas = olds.reduce((sum, old) => sum + old * old, 0);

  /** 0 where the landmarks' two sides differ as they did, in any light, and 1 where they have nothing in common. */
  function mismatch({ x, y, scale }: Warp): number {
    const [left, top, row] = [middle.x + x + 0.5, middle.y + y + 0.5, after.width];
    let is = 0;
    let isIs = 0;
    let wasIs = 0;
    for (let at = 0; at < olds.length; at++) {
      const now = light[Math.floor(top + scale * (ys[at] ?? 0)) * row + Math.floor(left + scale * (xs[at] ?? 0))] ?? 0;
      is += now;
      isIs += now * now;
      wasIs += (olds[at] ?? 0) * now;
    }
    const { length } = points;
    return (
      1 -
      Math.abs(wasIs - (was * is) / length) /
        (Math.sqrt((wasWas - (was * was) / length) * (isIs - (is * is) / length)) || Infinity)
    );
  }

  function bestOf(warps: readonly Warp[]): Warp & { misfit: number } {
    const misfits = warps.map(mismatch);
    const misfit = Math.min(...misfits);
    return { x: 0, y: 0, scale: 1, ...warps[misfits.indexOf(misfit)], misfit };
  }
  const offsets = (reach: number, step: number): Point[] => {
    const line = Array.from(
      { length: 2 * Math.floor(reach / step) + 1 },
      (_, index) => (index - Math.floor(reach / step)) * step,
    );
    return line.flatMap((y) => line.map((x) => ({ x, y })));
  };
  // A button that is pressed, lifted or bobbing moves by a tenth of its height. Further than that, it has moved.
  const nudged = bestOf(
    offsets(Math.max(2, Math.min(6, 0.1 * place.height)), 1).map(({ x, y }) => ({ x, y, scale: 1 })),
  );
  const nearby = offsets(2, 1);
  const rough = bestOf(SCALES.flatMap((scale) => nearby.map(({ x, y }) => ({ x, y, scale }))));
  const scaled = bestOf(
    [-0.01, -0.005, 0, 0.005, 0.01].flatMap((more) =>
      offsets(0.5, 0.5).map((by) => ({ x: rough.x + by.x, y: rough.y + by.y, scale: rough.scale + more })),
    ),
  );
  const isScaled = scaled.misfit < BETTER * nudged.misfit && Math.abs(scaled.scale - 1) * place.width > 1;
  const { x, y, scale, misfit } = isScaled ? scaled : nudged;
  if (misfit >= BETTER * mismatch({ x: 0, y: 0, scale: 1 })) return undefined;
  const warped = patchOf(
    before,
    before.colours.map((_, at) => {
      const [across, down] = [at % before.width, Math.floor(at / before.width)];
      return blend(before, middle.x + (across - middle.x - x) / scale, middle.y + (down - middle.y - y) / scale);
    }),
  );
  // What a shrinking control uncovers is not part of it.
  const inset = (length: number): number => -Math.ceil((length * Math.max(0, 1 - scale)) / 2);
  return {
    ...pair,
    place: grow(place, inset(place.width), inset(place.height)),
    before: warped,
    slack: isScaled ? 1 : 0,
  };
}

/** Places near `place` whose edges fit its own, best first. Each still needs a full comparison. */
export function candidatesFor(before: Picture, after: Picture, place: Rect): Rect[] {
  const landmarks = landmarksOf(cut(before, place), whole(place));
  const side = Math.min(place.width, place.height);
  const ground = intersect(grow(place, 3 * side + 64), whole(after));
  if (!ground || landmarks.length < 12) return [];
  const { edges, width } = cut(after, ground);
  // A fixed shuffle, so that a wrong place fails early and on any part of the shapes.
  const probes = landmarks
    .map(({ x, y, way, strength }, index) => ({
      edge: 2 * (y * width + x) + way,
      least: 0.35 * strength,
      order: (index * 61) % landmarks.length,
    }))
    .sort((a, b) => a.order - b.order);
  const found: (Rect & { misses: number })[] = [];
  for (let y = 0; y + place.height <= ground.height; y++) {
    for (let x = 0; x + place.width <= width; x++) {
      let [misses, tried] = [0, 0];
      for (const { edge, least } of probes) {
        if ((edges[2 * (y * width + x) + edge] ?? 0) < least && ++misses > 3 + 0.25 * tried) break;
        tried++;
      }
      if (tried === probes.length) found.push({ ...place, x: ground.x + x, y: ground.y + y, misses });
    }
  }
  const apart = (a: Point, b: Point): boolean => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) > side / 4;
  const best: Rect[] = [];
  for (const { misses: _, ...next } of found.sort((a, b) => a.misses - b.misses)) {
    if (best.length < MAX_CANDIDATES && best.every((other) => apart(other, next))) best.push(next);
  }
  return best.filter(({ x, y }) => x !== place.x || y !== place.y);
}
