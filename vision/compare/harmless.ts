// Stray edges that leave a place what it was: scenery behind it, a highlight's outline, a caret, a pointer.
import { area, contains, grow, type Point, type Rect, shareInside } from '../../src/core/geometry.ts';
import { type Cluster, clustersOf } from './clusters.ts';
import { contrast, SAME_COLOUR } from './patch.ts';
import { INKED, LOST, type Pair, type Shapes } from './shapes.ts';

/** Only where this much of the ink has kept its colour can it be told from what is behind it. */
const INK_KNOWN = 0.35;
/** The largest pointer that games draw, in pixels. */
export const POINTER_SIZE = 56;
/** A margin with strays on this share of its pixels is moving scenery. */
const BUSY_SHARE = 0.004;
/** In pixels: past the error of a detected box, and short of a caption. Next to none of it may have changed. */
const RING = { from: 3, to: 5, moved: 0.02 };

const pointAt = ({ before: { width } }: Pair, at: number): Point => ({ x: at % width, y: Math.floor(at / width) });

function indexesOf(mask: Uint8Array): number[] {
  const found: number[] = [];
  for (let at = 0; at < mask.length; at++) if (mask[at]) found.push(at);
  return found;
}

function isChanged({ before, after }: Pair, at: number): boolean {
  return contrast(before.colours[at] ?? 0, after.colours[at] ?? 0) > SAME_COLOUR / 2;
}

/** Whether the place is a plate that hides what is behind it: its top or bottom is a line in both pictures. */
export function isPlate({ before, after, place }: Pair): boolean {
  const isLine = (y: number): boolean => {
    let length = 0;
    for (let x = place.x; x < place.x + place.width; x++) {
      const edge = 2 * (y * before.width + x) + 1;
      if (Math.min(before.edges[edge] ?? 0, after.edges[edge] ?? 0) > SAME_COLOUR) length++;
    }
    return length >= 0.7 * place.width;
  };
  return [place.y, place.y + place.height - 1].some((y) => [-3, -2, -1, 0, 1, 2].some((by) => isLine(y + by)));
}

/** A round plate has no such line. It shows by a ring just inside its outline, where nothing changes. */
function hasStillRing(pair: Pair, changed: Uint8Array): boolean {
  const { before, place } = pair;
  let [moved, all] = [0, 0];
  for (let y = place.y; y < place.y + place.height; y++) {
    for (let x = place.x; x < place.x + place.width; x++) {
      const depth = depthIn(place, { x, y });
      if (depth < RING.from || depth > RING.to) continue;
      all++;
      moved += changed[y * before.width + x] ?? 0;
    }
  }
  return moved < RING.moved * all;
}

/** Takes out the strays that are scenery: they are not ink, and they are part of a change that comes in from outside. */
function withoutBackdrop(pair: Pair, { strays, inkKept }: Shapes): Uint8Array {
  if (inkKept < INK_KNOWN) return Uint8Array.from(strays);
  const { before, place } = pair;
  const inMargin = indexesOf(strays).filter((at) => !contains(place, pointAt(pair, at))).length;
  const backdrop = new Uint8Array(strays.length);
  for (let at = 0; at < backdrop.length; at++) if (isChanged(pair, at)) backdrop[at] = 1;
  const showsScenery = inMargin > BUSY_SHARE * (area(before) - area(place)) && !isPlate(pair);
  const isRound = showsScenery && hasStillRing(pair, backdrop);
  const isSeenThrough = pair.worded && showsScenery && !isRound;
  const isInCorner = (at: number): boolean => isRound && depthIn(place, pointAt(pair, at)) < RING.from;
  const [reach, middle] = [grow(place, 2), grow(place, -0.3 * Math.min(place.width, place.height))];
  const changes = isSeenThrough ? [] : clustersOf(backdrop, before, 1);
  const enclosed = changes.filter(({ bounds }) => shareInside(bounds, reach) === 1);
  // Scenery that shows in the middle of a caption also shows in the holes of its letters.
  const reachesMiddle = (change: Cluster): boolean =>
    !enclosed.includes(change) && change.members.some((at) => contains(middle, pointAt(pair, at)));
  if (!pair.worded || !changes.some(reachesMiddle))
    for (const { members } of enclosed) for (const at of members) backdrop[at] = 0;
  // The faint edges around a changed stroke belong to it.
  const row = before.width;
  const beside = [-2, -1, 0, 1, 2].flatMap((down) => [-2, -1, 0, 1, 2].map((across) => down * row + across));
  const left = Uint8Array.from(strays);
  for (const at of indexesOf(strays)) {
    const isBackdrop = backdrop[at] || backdrop[at + 1] || backdrop[at + row];
    if (isInCorner(at) || (isBackdrop && !beside.some((by) => (strays[at + by] ?? 0) & INKED))) left[at] = 0;
  }
  return left;
}

/** The distance of a point from the place's outline, taken as a pill's, so that rounded corners are on it. */
export function depthIn(place: Rect, { x, y }: Point): number {
  const radius = Math.min(place.width, place.height) / 2;
  const across = Math.max(0, Math.abs(x - place.x - place.width / 2) - (place.width / 2 - radius));
  const down = Math.max(0, Math.abs(y - place.y - place.height / 2) - (place.height / 2 - radius));
  return radius - Math.hypot(across, down);
}

/** A highlight's outline runs all the way round. On a plate, whatever happens at the rim is away from the caption. */
function isOutline(pair: Pair, { bounds }: Cluster, inside: readonly number[]): boolean {
  const { place } = pair;
  const side = Math.min(place.width, place.height);
  const liesWithin = (band: number): boolean =>
    inside.filter((at) => depthIn(place, pointAt(pair, at)) <= Math.max(3, band * side)).length >= 0.85 * inside.length;
  const spans =
    bounds.width >= 0.85 * place.width || (bounds.height >= 0.85 * place.height && bounds.width <= 0.2 * side);
  return spans ? liesWithin(0.2) : side >= 20 && liesWithin(0.12) && isPlate(pair);
}

/** A caret or an underline: a thin, whole bar, with nothing changed beside it. A minus sign is too high up to be one. */
function isBar(pair: Pair, { bounds, members }: Cluster): boolean {
  const { place, before } = pair;
  const thickness = Math.max(3, Math.min(place.height / 10, 5)) + 1;
  // In a square control, such a bar makes a plus of a minus.
  const mayBeField = pair.worded || place.width >= 1.5 * place.height;
  const isCaret = mayBeField && bounds.width <= thickness && bounds.height >= Math.min(0.6 * place.height, 14);
  const isUnderline =
    pair.worded && bounds.height <= thickness && bounds.y >= place.y + 0.65 * place.height && bounds.width > 4;
  if (!isCaret && !isUnderline) return false;
  const middle = { x: bounds.x + (bounds.width >> 1), y: bounds.y + (bounds.height >> 1) };
  const [first, second] = isCaret
    ? [middle.y * before.width + bounds.x, middle.y * before.width + bounds.x + bounds.width]
    : [bounds.y * before.width + middle.x, (bounds.y + bounds.height) * before.width + middle.x];
  const changeAt = (at: number): number => contrast(before.colours[at] ?? 0, pair.after.colours[at] ?? 0);
  const lineOf = (at: number): number => (isCaret ? at % before.width : Math.floor(at / before.width));
  const isWhole = (line: number): boolean =>
    members.filter((at) => lineOf(at) === line).length >= 0.85 * Math.max(bounds.width, bounds.height) - 1;
  // A bar has two straight sides, where a glyph's stroke bends.
  const sides = [...new Set(members.map(lineOf))].filter(isWhole);
  return sides.length >= 2 && Math.abs(changeAt(first) - changeAt(second)) <= 3 * SAME_COLOUR;
}

/**
 * A pointer that the game draws has its tip at the mouse, where a tick is centred on it. Where the mouse is not known,
 * a pointer gives itself away by reaching above or below a line of text, which a glyph does not.
 */
function isPointer({ place, pointers, worded }: Pair, { bounds }: Cluster): boolean {
  if (Math.max(bounds.width, bounds.height) > POINTER_SIZE || bounds.height < 10) return false;
  const isTip = ({ x, y }: Point): boolean =>
    Math.abs(x - bounds.x) <= Math.max(2, 0.2 * bounds.width) &&
    Math.abs(y - bounds.y) <= Math.max(2, 0.15 * bounds.height);
  const overhang = Math.max(place.y - bounds.y, bounds.y + bounds.height - place.y - place.height);
  return pointers.some(isTip) || (worded && overhang >= Math.max(4, 0.3 * bounds.height));
}

export interface RealChanges {
  /** How many pixels the largest cluster of strays has in the place. */
  readonly largest: number;
  readonly total: number;
  /** How many of the lost edges are hidden by a pointer, or were only scenery. */
  readonly harmlessLosses: number;
}

export function realChangesOf(pair: Pair, shapes: Shapes): RealChanges {
  if (!shapes.hasStrays) return { largest: 0, total: 0, harmlessLosses: 0 };
  const isInside = (at: number): boolean => contains(pair.place, pointAt(pair, at));
  const pointers = clustersOf(shapes.strays, pair.before, 2).filter((cluster) => isPointer(pair, cluster));
  const strays = withoutBackdrop(pair, shapes);
  for (const { members } of pointers) for (const at of members) strays[at] = 0;

  const candidates = clustersOf(strays, pair.before, 2)
    .map((cluster) => ({ cluster, inside: cluster.members.filter(isInside) }))
    .filter(({ cluster, inside }) => inside.length > 0 && !isPointer(pair, cluster))
    .filter(({ cluster, inside }) => !isOutline(pair, cluster, inside));
  const others = candidates.filter(({ cluster }) => !isBar(pair, cluster));
  // A caret that has moved is two bars. More are the ticks of a gauge.
  const real = (candidates.length - others.length > 2 ? candidates : others).map(({ inside }) => inside);
  const sizes = real.map(({ length }) => length);
  const losses = real.flat().filter((at) => (strays[at] ?? 0) & LOST).length;
  const allLosses = indexesOf(shapes.strays).filter((at) => (shapes.strays[at] ?? 0) & LOST && isInside(at)).length;
  return {
    largest: Math.max(0, ...sizes),
    total: sizes.reduce((sum, size) => sum + size, 0),
    harmlessLosses: allLosses - losses,
  };
}
