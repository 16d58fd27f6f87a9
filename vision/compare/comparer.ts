// What became of a place between two captures.
import { type CompareHints, type Comparer, isUnchanged, type Likeness } from '../../src/core/comparison.ts';
import { area, grow, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { aligned, candidatesFor } from './align.ts';
import { difference, isIdentical, isOneColour } from './difference.ts';
import { hasTurnedGrey } from './grey.ts';
import { realChangesOf } from './harmless.ts';
import { standingShare } from './motion.ts';
import { outlinesAround } from './outlines.ts';
import { cut, SAME_COLOUR } from './patch.ts';
import { compareShapes, type Pair } from './shapes.ts';
import { spriteAt } from './sprite.ts';
import { newMarks, platesIn, surfaceOf } from './surface.ts';
import { changedShare, isCoveredAt, isRefilled, isVeiled, recoloured } from './tone.ts';

/** A larger place is sampled, so that the last check before a press stays within a few milliseconds. */
const MAX_PIXELS = 120_000;
/** Enough of the surroundings to see a pointer or scenery come in from outside. */
const MARGIN = 12;
/** With fewer of its edges left, a place shows something else. A pointer hides up to a third of a short word. */
const MIN_KEPT = 0.55;
/** A highlight that turns light text dark leaves its outline facing the old way, so not all edges agree. */
const MIN_AGREEMENT = 0.68;
/** A disabled control keeps about half of its contrast, and a highlighted one more than two thirds. */
const FADED_GAIN = 0.62;
/** With this share of its middle in another colour, a wordless place is another one: a blue gem for a red. */
const RECOLOURED_SHARE = 0.35;

function pairOf(before: Picture, after: Picture, place: Rect, to: Point, hints: CompareHints): Pair {
  const step = Math.ceil(Math.sqrt(area(place) / MAX_PIXELS));
  const around = grow(place, MARGIN * step);
  const moved = { ...around, x: around.x + to.x - place.x, y: around.y + to.y - place.y };
  const origins = to.x === place.x && to.y === place.y ? [around] : [around, moved];
  return {
    before: cut(before, around, step),
    after: cut(after, moved, step),
    place: { x: MARGIN, y: MARGIN, width: Math.ceil(place.width / step), height: Math.ceil(place.height / step) },
    pointers: (hints.pointers ?? []).flatMap(({ x, y }) =>
      origins.map((origin) => ({ x: (x - origin.x) / step, y: (y - origin.y) / step })),
    ),
    point: hints.point && { x: (hints.point.x - around.x) / step, y: (hints.point.y - around.y) / step },
    worded: hints.worded ?? false,
    slack: 0,
    isVideo: after.isVideo,
  };
}

/** How many stray pixels make a place another. */
function leastAlteration(side: number, worded: boolean, changed: number): number {
  // An icon may glint or wave, and has no digit to lose.
  if (!worded) return Math.max(10, 0.6 * Math.min(side, 80));
  // In a 10 px font, 3 and 8 differ by four edges. Only where much else has changed is there noise to allow for.
  return changed < 0.1 ? 3 : Math.max(3, 0.2 * Math.min(side, 40));
}

function likenessOf(pair: Pair): Likeness {
  const { place, worded } = pair;
  const shapes = compareShapes(pair);
  const { largest, total, harmlessLosses } = realChangesOf(pair, shapes);
  const side = Math.min(place.width, place.height);
  const hasShapes = shapes.count >= Math.min(side, 24);
  const kept = (shapes.kept * shapes.count) / Math.max(1, shapes.count - Math.min(harmlessLosses, shapes.count / 2));
  if (hasShapes ? kept < MIN_KEPT || shapes.agreement < MIN_AGREEMENT : total > 2 * side) return 'different';
  const changed = changedShare(pair, place, 2 * SAME_COLOUR);
  // Two symbols cross at many places, which cuts their strays into short runs.
  if ((worded ? largest : total) >= leastAlteration(side, worded, changed)) return 'altered';

  // A highlight changes the ground and leaves the ink. A disabled control does the reverse.
  const keepsInk = hasShapes && shapes.inkKept > 0.5;
  if (hasShapes && shapes.gain < (keepsInk && changed > 0.5 ? FADED_GAIN / 2 : FADED_GAIN)) return 'dimmed';
  if (worded && hasShapes) return 'alike';
  const { middle, rim } = recoloured(pair);
  const isHighlight = keepsInk && rim >= middle;
  if (middle >= RECOLOURED_SHARE && !isHighlight) return 'different';
  return isRefilled(pair) ? 'altered' : 'alike';
}

function compare(before: Picture, after: Picture, wanted: Rect, hints: CompareHints = {}): Likeness {
  const place = intersect(wanted, whole(before));
  if (!place) return 'different';
  const { x, y } = hints.movedTo ?? wanted;
  const to = { x: x + place.x - wanted.x, y: y + place.y - wanted.y };
  if (isIdentical(before, after, place, to)) return 'identical';

  let pair = pairOf(before, after, place, to, hints);
  let likeness = likenessOf(pair);
  const fitted = likeness === 'alike' || hints.inPlace ? undefined : aligned(pair);
  if (fitted) [pair, likeness] = [fitted, likenessOf(fitted)];
  if (likeness !== 'alike') return likeness;
  if (pair.point && isCoveredAt(pair, pair.point)) return 'altered';
  return hasTurnedGrey(pair, hints) || isVeiled(pair, before, after, place) ? 'dimmed' : 'alike';
}

const isGreyed = (before: Picture, after: Picture, place: Rect, hints: CompareHints = {}): boolean =>
  hasTurnedGrey(pairOf(before, after, place, hints.movedTo ?? place, hints), hints);

function search(before: Picture, after: Picture, place: Rect, hints: CompareHints = {}): Rect[] {
  const distance = ({ x, y }: Point): number => Math.hypot(x - place.x, y - place.y);
  return candidatesFor(before, after, place)
    .filter((movedTo) => isUnchanged(compare(before, after, place, { ...hints, movedTo })))
    .sort((a, b) => distance(a) - distance(b));
}

export const comparer: Comparer = {
  compare,
  search,
  spriteAt,
  difference,
  standingShare,
  isOneColour,
  isGreyed,
  outlinesAround,
  surfaceOf,
  newMarks,
  platesIn,
};
