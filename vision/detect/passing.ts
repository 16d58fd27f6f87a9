// Parts of moving scenery can look like icons. They have left their place before anybody could press them.
import { grow, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import { squash } from '../../src/core/look/text-match.ts';
import type { Picture, Region } from '../../src/core/vision.ts';
import { comparer } from '../compare/comparer.ts';
import { samePixels } from '../pixels.ts';

/** A bare icon in front of a busy scene owns over two fifths of the edges in its box. Chance keeps under one fifth. */
const MIN_STANDING = 0.3;
/** The detector is surer than this of an icon that spins or pulses in its place. */
const SURE_SCORE = 0.75;
/** An icon that bobs stays within this share of its shorter side. */
const BOB_SHARE = 0.25;
/** In pixels: how far scenery is followed. It is a fast scroll for the time that a detection takes. */
const REACH = 128;
/** A shape is followed by one point in each cell of a grid with this many cells a side. */
const GRID = 5;
/** The share of those points that may be on the scenery behind the shape. */
const MISS_SHARE = 0.3;
/** The sum of the differences in red, green and blue, up to which two pixels match, and from which they make an edge. */
const COLOUR = { same: 48, edge: 60 };

const distance = ({ data: a }: Picture, from: number, { data: b }: Picture, to: number): number =>
  Math.abs((a[from] ?? 0) - (b[to] ?? 0)) +
  Math.abs((a[from + 1] ?? 0) - (b[to + 1] ?? 0)) +
  Math.abs((a[from + 2] ?? 0) - (b[to + 2] ?? 0));

/** The offsets of the two pixels of the strongest edge in each cell. */
function landmarksIn(picture: Picture, { x, y, width, height }: Rect): number[] {
  const best = new Map<number, { strength: number; pair: number[] }>();
  for (let row = 0; row < height - 1; row += 1) {
    for (let column = 0; column < width - 1; column += 1) {
      const at = 4 * ((y + row) * picture.width + x + column);
      const cell = GRID * Math.floor((GRID * row) / height) + Math.floor((GRID * column) / width);
      const next = at + (cell % 2 === 0 ? 4 : 4 * picture.width);
      const strength = distance(picture, at, picture, next);
      if (strength > (best.get(cell)?.strength ?? COLOUR.edge)) best.set(cell, { strength, pair: [at, next] });
    }
  }
  return [...best.values()].flatMap(({ pair }) => pair);
}

function missesAt(
  picture: Picture,
  later: Picture,
  landmarks: readonly number[],
  { x, y }: Point,
  most: number,
): number {
  const offset = 4 * (y * picture.width + x);
  let misses = 0;
  for (const at of landmarks) {
    if (distance(picture, at, later, at + offset) > COLOUR.same && ++misses > most) break;
  }
  return misses;
}

/** How far the shapes of `place` have moved, if they are found. */
function shiftOf(picture: Picture, later: Picture, place: Rect): Point | undefined {
  const landmarks = landmarksIn(picture, place);
  if (landmarks.length < 2 * GRID) return undefined;
  let best: { shift: Point; length: number } | undefined;
  let fewest = Math.floor(MISS_SHARE * landmarks.length);
  for (let y = -REACH; y <= REACH; y += 1) {
    for (let x = -REACH; x <= REACH; x += 1) {
      const misses = missesAt(picture, later, landmarks, { x, y }, fewest);
      if (misses > fewest || (misses === fewest && best && Math.hypot(x, y) >= best.length)) continue;
      [best, fewest] = [{ shift: { x, y }, length: Math.hypot(x, y) }, misses];
    }
  }
  return best?.shift;
}

/** Whether the shapes around a region have moved by the same shift. */
function carriesSurroundings(picture: Picture, later: Picture, { bounds }: Region, shift: Point): boolean {
  const around = intersect(grow(bounds, 2 * Math.min(bounds.width, bounds.height)), whole(picture)) ?? bounds;
  const landmarks = landmarksIn(picture, around);
  const most = MISS_SHARE * landmarks.length;
  return landmarks.length > GRID ** 2 && missesAt(picture, later, landmarks, shift, most) <= most;
}

function isPlateNearby(picture: Picture, later: Picture, bounds: Rect): boolean {
  const near = grow(bounds, Math.round(Math.min(bounds.width, bounds.height) / 3));
  return (
    comparer.surfaceOf(picture, bounds).isClosed &&
    (comparer.spriteAt(picture, bounds)?.findIn(later, near).length ?? 0) > 0
  );
}

/** Scenery is also read as a short word now and then. */
export const mayBeScenery = ({ text, doubtful }: Region): boolean =>
  text === '' || (doubtful === true && squash(text).length <= 3 && !/[\d\p{Lo}]/u.test(text));

/** Whether a region of `picture` is scenery that has moved on in `later`. An icon that bobs or spins is not. */
export function isPassing(region: Region, picture: Picture, later: Picture): boolean {
  const { bounds, score } = region;
  if (samePixels(picture, later, bounds)) return false;
  if ((comparer.standingShare(picture, later, bounds) ?? 0) >= MIN_STANDING) return false;
  const hasLeftNothing = 2 * landmarksIn(later, bounds).length < landmarksIn(picture, bounds).length;
  if (score < SURE_SCORE || hasLeftNothing) return true;
  // A plate that bobs or pulses goes further than a bare icon may, and no part of a landscape has one.
  if (isPlateNearby(picture, later, bounds)) return false;
  const shift = shiftOf(picture, later, bounds);
  if (!shift || (shift.x === 0 && shift.y === 0)) return false;
  const isFar = Math.hypot(shift.x, shift.y) > BOB_SHARE * Math.min(bounds.width, bounds.height);
  return isFar || carriesSurroundings(picture, later, region, shift);
}
