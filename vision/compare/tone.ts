// Changes of light and colour that leave every shape as it was, and still make a place another one.
import { area, contains, grow, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { depthIn, POINTER_SIZE } from './harmless.ts';
import { brightness, coloursIn, contrast, SAME_COLOUR } from './patch.ts';
import type { Pair } from './shapes.ts';

/** The lightest veil behind a modal dialog takes about 15% of the contrast. */
const VEILED_GAIN = 0.86;
/** Smaller changes of brightness tell nothing. */
const NOTICEABLE = 4;
/** Scenery seen through a plate changes it by less. */
const COVER_CONTRAST = 40;
/** With no lasting edge this near, a point is not on the caption, whose own ground may be scenery. */
const MARGIN_OF_BLANK = 10;
/** A glint, or a symbol that lights up under the mouse, changes by less. */
const REFILL_CONTRAST = 96;
/** Of a place's middle. A star fills about a third of it. */
const REFILLED_SHARE = 0.12;
/** Channels this far apart make a colour, and not a grey. */
const COLOURFUL = 48;
/** The cosine of 35 degrees of hue, which parts red from orange. */
const SAME_HUE = 0.82;

/** Visits an even sample of a few thousand pixels, which is plenty for a share or a mean. */
function forEachIn({ before, after }: Pair, part: Rect, visit: (was: number, is: number, point: Point) => void): void {
  const step = Math.ceil(Math.sqrt(area(part) / 3000));
  for (let y = part.y; y < part.y + part.height; y += step) {
    for (let x = part.x; x < part.x + part.width; x += step) {
      visit(before.colours[y * before.width + x] ?? 0, after.colours[y * before.width + x] ?? 0, { x, y });
    }
  }
}

/** The share of a part's pixels that have changed by more than `least`. */
export function changedShare(pair: Pair, part: Rect, least: number): number {
  let [changed, all] = [0, 0];
  forEachIn(pair, part, (was, is) => {
    all += 1;
    if (was !== is && contrast(was, is) > least) changed += 1;
  });
  return changed / (all || 1);
}

/** A panel may come over the blank end of a wide button and leave its caption alone. That only matters at the point. */
export function isCoveredAt(pair: Pair, point: Point): boolean {
  // Above and to the left, where a drawn pointer is not.
  const spot = intersect({ x: Math.round(point.x) - 7, y: Math.round(point.y) - 7, width: 6, height: 6 }, pair.place);
  if (!spot || changedShare(pair, spot, COVER_CONTRAST) < 0.9) return false;
  const { before, after } = pair;
  const around = intersect(grow(spot, MARGIN_OF_BLANK), pair.place) ?? spot;
  let isBlank = true;
  forEachIn(pair, around, (_was, _is, { x, y }) => {
    const edge = 2 * (y * before.width + x);
    if (Math.min(before.edges[edge] ?? 0, after.edges[edge] ?? 0) > COVER_CONTRAST) isBlank = false;
  });
  return isBlank && changedShare(pair, pair.place, SAME_COLOUR) < 0.5;
}

/** The straight line that best leads from each pixel's old brightness to its new. */
function fitLight(pair: Pair): { gain: number; offset: number } {
  const sum = { count: 0, was: 0, is: 0, wasWas: 0, wasIs: 0 };
  forEachIn(pair, pair.place, (before, after) => {
    const [was, is] = [brightness(before), brightness(after)];
    sum.count += 1;
    sum.was += was;
    sum.is += is;
    sum.wasWas += was * was;
    sum.wasIs += was * is;
  });
  const spread = sum.wasWas - (sum.was * sum.was) / sum.count;
  const gain = spread > 4 * sum.count ? (sum.wasIs - (sum.was * sum.is) / sum.count) / spread : sum.is / (sum.was || 1);
  return { gain, offset: (sum.is - gain * sum.was) / sum.count };
}

function meanBrightness(picture: Picture, strip: Rect): number {
  const colours = coloursIn(picture, strip, Math.ceil(Math.sqrt(area(strip) / 200)));
  return colours.reduce((sum, colour) => sum + brightness(colour), 0) / colours.length;
}

/** A highlight changes the light on a control alone. A modal's veil changes it in the same way all around. */
export function isVeiled(pair: Pair, before: Picture, after: Picture, place: Rect): boolean {
  const { gain, offset } = fitLight(pair);
  if (gain > VEILED_GAIN || gain <= 0) return false;
  const side = Math.min(place.width, place.height);
  const [inner, outer] = [grow(place, side + 16), grow(place, 4 * side + 64)];
  const depth = inner.x - outer.x;
  const strips = [
    { ...outer, height: depth },
    { ...outer, y: inner.y + inner.height, height: depth },
    { ...outer, width: depth },
    { ...outer, x: inner.x + inner.width, width: depth },
  ];
  const votes = strips
    .flatMap((strip) => intersect(strip, whole(before)) ?? [])
    .flatMap((strip) => {
      const [was, is] = [meanBrightness(before, strip), meanBrightness(after, strip)];
      const foretold = gain * was + offset - was;
      return Math.abs(foretold) < NOTICEABLE ? [] : Math.abs(is - was - foretold) < 0.5 * Math.abs(foretold);
    });
  return votes.filter(Boolean).length >= Math.max(1, votes.length / 2);
}

function hueOf(colour: number): [number, number] {
  const [red, green, blue] = [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255];
  return [red - (green + blue) / 2, 0.866 * (green - blue)];
}

function isOtherColour(was: number, is: number): boolean {
  if (contrast(was, is) < COLOURFUL) return false;
  const [[a, b], [c, d]] = [hueOf(was), hueOf(is)];
  const [first, second] = [Math.hypot(a, b), Math.hypot(c, d)];
  if (Math.min(first, second) < COLOURFUL / 2)
    return Math.max(first, second) > 1.5 * COLOURFUL || contrast(was, is) > 2 * COLOURFUL;
  return (a * c + b * d) / (first * second) < SAME_HUE;
}

interface Shares {
  readonly middle: number;
  readonly rim: number;
}

/** The shares of the place's middle and of its rim whose change `counts`. */
function sharesOf(pair: Pair, counts: (was: number, is: number, point: Point) => boolean): Shares {
  const { place } = pair;
  const core = grow(place, -Math.floor(0.2 * place.width), -Math.floor(0.2 * place.height));
  const tallies = { middle: { other: 0, all: 0 }, rim: { other: 0, all: 0 } };
  forEachIn(pair, place, (was, is, point) => {
    const tally = contains(core, point) ? tallies.middle : tallies.rim;
    tally.all += 1;
    if (was !== is && counts(was, is, point)) tally.other += 1;
  });
  const { middle, rim } = tallies;
  return { middle: middle.other / (middle.all || 1), rim: rim.other / (rim.all || 1) };
}

/** How much has changed its colour, and not only its brightness. */
export const recoloured = (pair: Pair): Shares => sharesOf(pair, isOtherColour);

/**
 * A symbol has been filled, greyed or swapped for one as soft, with no edge to show for it. A highlight, a glint and
 * scenery all reach the rim as well.
 */
export function isRefilled(pair: Pair): boolean {
  const underPointers = pair.pointers.map(({ x, y }) => ({
    x: x - 2,
    y: y - 2,
    width: POINTER_SIZE,
    height: POINTER_SIZE,
  }));
  const isOnFace = (point: Point): boolean =>
    depthIn(pair.place, point) > 0 && !underPointers.some((place) => contains(place, point));
  const { middle, rim } = sharesOf(pair, (was, is, point) => contrast(was, is) > REFILL_CONTRAST && isOnFace(point));
  return middle >= REFILLED_SHARE && rim < middle / 4;
}
