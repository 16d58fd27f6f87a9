// Finds a shape that stood still, moved, and stands still again, whatever the scenery behind it does.
import { area, gap, grow, intersect, type Rect, sharedArea, union, whole } from '../geometry.ts';
import type { Picture } from '../vision.ts';

/** Out of 255, in the channel that differs most. Shading and video noise stay below it. */
const EDGE_CONTRAST = 32;
/** In pixels. A moving texture keeps single edge pixels in place by chance, and seldom a straight run of them. */
const MIN_RUN = 5;
/** In pixels. Runs of one colour that are this close together are parts of one shape. */
const SHAPE_GAP = 12;
/** In pixels. Scenery can hide this much of a shape's outline in one of its two places. */
const SIZE_SLACK = 6;
/** In pixels. The slowest scenery hides more than this while it is watched. */
const GROWTH_SLACK = 1;
/** With more, much of the screen has changed, and the search would be slow. */
const MAX_RUNS = 4000;

interface Shape {
  readonly bounds: Rect;
  /** The red, green and blue of a pixel on its outline. */
  readonly colour: Uint8Array;
  /** Scenery that slides sideways keeps its horizontal edges in place, so a still shape needs both kinds. */
  readonly hasHorizontal: boolean;
  readonly hasVertical: boolean;
}

const contrasts = (a: Uint8Array, from: number, b: Uint8Array, to: number): boolean =>
  Math.abs((a[from] ?? 0) - (b[to] ?? 0)) >= EDGE_CONTRAST ||
  Math.abs((a[from + 1] ?? 0) - (b[to + 1] ?? 0)) >= EDGE_CONTRAST ||
  Math.abs((a[from + 2] ?? 0) - (b[to + 2] ?? 0)) >= EDGE_CONTRAST;

const isSamePixel = (a: Uint8Array, b: Uint8Array, at: number): boolean =>
  a[at] === b[at] && a[at + 1] === b[at + 1] && a[at + 2] === b[at + 2];

/** The straight runs of edge pixels in `place` that all of `pictures` have, and none of `absent`. */
function runsIn(place: Rect, pictures: readonly Picture[], absent: readonly Picture[]): Shape[] {
  const [picture, ...others] = pictures;
  if (!picture) return [];
  const { data } = picture;

  /** The side of an edge that belongs to such a shape. The other side shows the scenery, which may change. */
  function ownSide(from: number, to: number): number | undefined {
    const isOwn = (at: number): boolean =>
      others.every((other) => isSamePixel(data, other.data, at)) &&
      !absent.some((other) => isSamePixel(data, other.data, at));
    if (!others.every((other) => contrasts(other.data, from, other.data, to))) return undefined;
    if (!isOwn(from)) return isOwn(to) ? to : undefined;
    // Where both sides have gone, something has covered the edge. In only two pictures, flat scenery seems still too.
    if (!isOwn(to)) return from;
    return others.length > 1 ? undefined : from;
  }

  const runs: Shape[] = [];
  const row = 4 * picture.width;
  for (const isHorizontal of [true, false]) {
    const [lines, length] = isHorizontal ? [place.height, place.width] : [place.width, place.height];
    const [across, along] = isHorizontal ? [row, 4] : [4, row];
    for (let line = 0; line < lines - 1; line += 1) {
      const origin = place.y * row + 4 * place.x + line * across;
      for (let step = 0, start = 0, last = 0; step <= length; step += 1) {
        const at = origin + step * along;
        const own = step < length && contrasts(data, at, data, at + across) ? ownSide(at, at + across) : undefined;
        const continues = own !== undefined && (step === start || !contrasts(data, last, data, own));
        if (!continues && step - start >= MIN_RUN) {
          const bounds = isHorizontal
            ? { x: place.x + start, y: place.y + line, width: step - start, height: 2 }
            : { x: place.x + line, y: place.y + start, width: 2, height: step - start };
          const colour = data.subarray(last, last + 3);
          runs.push({ bounds, colour, hasHorizontal: isHorizontal, hasVertical: !isHorizontal });
        }
        if (!continues) start = own === undefined ? step + 1 : step;
        last = own ?? last;
      }
    }
  }
  return runs;
}

const joined = (a: Shape, b: Shape): Shape => ({
  bounds: union(a.bounds, b.bounds),
  colour: a.colour,
  hasHorizontal: a.hasHorizontal || b.hasHorizontal,
  hasVertical: a.hasVertical || b.hasVertical,
});

const hasOneColour = (a: Shape, b: Shape): boolean => !contrasts(a.colour, 0, b.colour, 0);

function shapesIn(places: readonly Rect[], pictures: readonly Picture[], absent: readonly Picture[]): Shape[] {
  const runs = places.flatMap((place) => runsIn(place, pictures, absent));
  let shapes: Shape[] = [];
  for (const run of runs.length > MAX_RUNS ? [] : runs) {
    const near = shapes.filter((shape) => hasOneColour(shape, run) && gap(shape.bounds, run.bounds) <= SHAPE_GAP);
    if (near.length > 0) shapes = shapes.filter((shape) => !near.includes(shape));
    shapes.push(near.reduce(joined, run));
  }
  return shapes.filter((shape) => shape.hasHorizontal && shape.hasVertical);
}

const isAlike = (a: Shape, b: Shape, slack: number): boolean =>
  hasOneColour(a, b) &&
  Math.abs(a.bounds.width - b.bounds.width) <= slack &&
  Math.abs(a.bounds.height - b.bounds.height) <= slack;

/**
 * The old and new places of the shapes that moved within `places`. `after` starts with the newest picture.
 *
 * Scenery that passes in front of something hides and uncovers shapes too. So a shape counts only if one like it has
 * come as it went, and if no more of it has gone during the pictures of `after`.
 */
export function movedShapes(places: readonly Rect[], before: readonly Picture[], after: readonly Picture[]): Rect[] {
  const [newest] = after;
  if (!newest) return [];
  const left = shapesIn(places, before, after).filter((shape) => {
    const around = intersect(grow(shape.bounds, 2 * SHAPE_GAP), whole(newest)) ?? shape.bounds;
    return shapesIn([around], before, [newest]).some(
      (now) => sharedArea(now.bounds, shape.bounds) > 0 && isAlike(now, shape, GROWTH_SLACK),
    );
  });
  const arrived = left.length > 0 ? shapesIn(places, after, before) : [];
  const matched = (some: readonly Shape[], others: readonly Shape[]): Rect[] =>
    some.filter((shape) => others.some((other) => isAlike(shape, other, SIZE_SLACK))).map(({ bounds }) => bounds);
  return [...matched(left, arrived), ...matched(arrived, left)].sort((a, b) => area(b) - area(a));
}
