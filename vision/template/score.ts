// The score of a place whose shape fits a template. Correlation averages over all pixels and ignores hue, so it passes
// a potion of another colour, or a button with another digit. Each check here looks at the part that fits worst.
import { area, type Point } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { brightness, brightnessUnder, correlation, middleCorrelation, type Pattern } from './pattern.ts';

/** Below this many pixels a chance fit gets likelier, so each fault costs more: 2.5 times as much at 12 by 12. */
const SMALL = { pixels: 24 * 24, power: 0.66 };
/** The share of each side that may show what is behind the control. Colour and detail are not judged there. */
const RIM = 0.12;
/** Colour is compared in cells, which averages out JPEG noise and the edges of a rescaled copy. */
const CELLS = { across: 8, leastSide: 3, worst: 2 };
/** In chroma, where a full red has 255: what JPEG noise moves, and below which a colour counts as grey. */
const CHROMA = { noise: 10, grey: 60 };
/** A highlight tints the grey parts too. This much of their tint is forgiven in every cell. */
const MOST_TINT = 70;
/** A highlight makes a colour up to this many times stronger or paler. */
const SATURATION_RANGE = 1.7;
/** A highlight turns a hue by up to about 9 degrees, as a channel reaches its limit. Red to orange is 25 or more. */
const HUE_SLACK = 0.16;
/** The chroma error that brings the score to 0. */
const WORST_CHROMA = 150;
/** Detail is compared in squares of about a letter's size: this share of the shorter side. */
const DETAIL_SQUARE = 0.35;
/** A pixel is wrong by what it exceeds this share of the template's range of brightness. */
const DETAIL_SLACK = 0.2;
/** The mean error in a square, as a share of that range, that brings the score to 0. */
const WORST_DETAIL = 0.1;
/** A place with less of the template's contrast is a ghost of it, or is dimmed by a dialog. It gets a close miss. */
const FAINT = { gain: 0.35, score: 0.82 };
/** Small blobs differ mostly in brightness. A highlight changes the mean by less than the first, out of 255. */
const SMALL_BRIGHTNESS = { slack: 60, worst: 400 };

/** The pattern and the place, pixel by pixel. `index` counts the pattern's opaque pixels. */
interface Overlay {
  readonly picture: Picture;
  readonly pattern: Pattern;
  readonly at: Point;
  /** The pattern's brightness, out of 255. */
  readonly wanted: Float32Array;
  readonly found: Float32Array;
  /** 1 for the pixels that are judged, and 0 for the rim. */
  readonly inner: Uint8Array;
  /** The best fit of `found = gain * wanted + offset`. */
  readonly gain: number;
  readonly offset: number;
}

function meanOf(values: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] ?? 0;
  return sum / values.length;
}

/** Inside the rim, and outside the corners that a round control leaves to its background. */
function innerOf({ xs, ys, width, height }: Pattern): Uint8Array {
  const side = Math.min(width, height);
  const inner = new Uint8Array(xs.length);
  for (let index = 0; index < xs.length; index++) {
    const across = Math.max(0, Math.abs((xs[index] ?? 0) + 0.5 - width / 2) - (width - side) / 2);
    const down = Math.max(0, Math.abs((ys[index] ?? 0) + 0.5 - height / 2) - (height - side) / 2);
    inner[index] = Number(across * across + down * down <= (side * (0.5 - RIM / 2)) ** 2);
  }
  return inner;
}

function overlayOf(picture: Picture, pattern: Pattern, at: Point): Overlay {
  const { rgb, grey } = pattern;
  const [wanted, found] = [new Float32Array(grey.length), brightnessUnder(picture, pattern, at)];
  let product = 0;
  for (let index = 0; index < grey.length; index++) {
    wanted[index] = brightness(rgb[3 * index] ?? 0, rgb[3 * index + 1] ?? 0, rgb[3 * index + 2] ?? 0);
    product += (found[index] ?? 0) * (grey[index] ?? 0);
  }
  const gain = product / (pattern.greySpread * Math.sqrt(found.length) || 1);
  const offset = meanOf(found) - gain * meanOf(wanted);
  return { picture, pattern, at, wanted, found, inner: innerOf(pattern), gain, offset };
}

/** A colour without its brightness: the angle is the hue, and the length the strength. */
const chromaOf = (red = 0, green = 0, blue = 0): Point => ({ x: red - (green + blue) / 2, y: 0.866 * (green - blue) });
const lengthOf = ({ x, y }: Point): number => Math.hypot(x, y);

interface Cell {
  readonly wanted: Point;
  readonly found: Point;
}

function cellsOf(overlay: Overlay): Cell[] {
  const { pattern, picture, at, inner } = overlay;
  const { xs, ys, rgb } = pattern;
  const side = Math.max(CELLS.leastSide, Math.sqrt(area(pattern)) / CELLS.across);
  const columns = Math.ceil(pattern.width / side);
  const counts = new Int32Array(columns * Math.ceil(pattern.height / side));
  const [wanted, found] = [new Float64Array(3 * counts.length), new Float64Array(3 * counts.length)];
  for (let index = 0; index < xs.length; index++) {
    if (!inner[index]) continue;
    const x = xs[index] ?? 0;
    const y = ys[index] ?? 0;
    const cell = Math.floor(y / side) * columns + Math.floor(x / side);
    const pixel = 4 * ((at.y + y) * picture.width + at.x + x);
    counts[cell] = (counts[cell] ?? 0) + 1;
    for (let part = 0; part < 3; part++) {
      wanted[3 * cell + part] = (wanted[3 * cell + part] ?? 0) + (rgb[3 * index + part] ?? 0);
      found[3 * cell + part] = (found[3 * cell + part] ?? 0) + (picture.data[pixel + part] ?? 0);
    }
  }
  const gain = Math.max(FAINT.gain, Math.min(1, overlay.gain));
  const chromaIn = (sums: Float64Array, cell: number, by: number): Point =>
    chromaOf((sums[3 * cell] ?? 0) / by, (sums[3 * cell + 1] ?? 0) / by, (sums[3 * cell + 2] ?? 0) / by);
  return [...counts].flatMap((count, cell) =>
    count < (side * side) / 3
      ? []
      : { wanted: chromaIn(wanted, cell, count), found: chromaIn(found, cell, count * gain) },
  );
}

/** What is left of the difference between two colours after all that a highlight or noise can explain. */
function chromaError(wanted: Point, found: Point): number {
  const [weak = 0, strong = 0] = [lengthOf(wanted), lengthOf(found)].sort((a, b) => a - b);
  const turn = Math.abs(Math.atan2(wanted.x * found.y - wanted.y * found.x, wanted.x * found.x + wanted.y * found.y));
  const ofHue = Math.sqrt(weak * strong) * Math.max(0, turn - HUE_SLACK);
  const ofStrength = Math.max(0, strong - SATURATION_RANGE * weak) / 2;
  return Math.max(0, Math.hypot(ofHue, ofStrength) - CHROMA.noise);
}

function tintOf(cells: readonly Cell[]): Point {
  const greys = cells.filter(({ wanted }) => lengthOf(wanted) < CHROMA.grey);
  const median = (axis: keyof Point): number =>
    greys.map(({ wanted, found }) => found[axis] - wanted[axis]).sort((a, b) => a - b)[greys.length >> 1] ?? 0;
  const tint = { x: median('x'), y: median('y') };
  const share = Math.min(1, MOST_TINT / (lengthOf(tint) || 1));
  return { x: share * tint.x, y: share * tint.y };
}

function colourFit(overlay: Overlay): number {
  const cells = cellsOf(overlay);
  const tint = tintOf(cells);
  // A highlight may lie over the whole control, or only behind its symbol.
  const errors = cells.map(({ wanted, found }) =>
    Math.min(chromaError(wanted, found), chromaError(wanted, { x: found.x - tint.x, y: found.y - tint.y })),
  );
  const worst = errors.sort((a, b) => b - a).slice(0, CELLS.worst);
  return 1 - worst.reduce((sum, error) => sum + error, 0) / CELLS.worst / WORST_CHROMA;
}

/** How far a pixel of `own` lies outside the values of `other` at it and beside it. See-through pixels are NaN. */
function distanceFromNeighbours(own: Float32Array, other: Float32Array, at: number, width: number): number {
  let low = other[at] ?? 0;
  let high = low;
  for (let side = 0; side < 4; side++) {
    const value = other[at + (side < 2 ? 1 : width) * (side % 2 ? 1 : -1)] ?? Number.NaN;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return Math.max(0, low - (own[at] ?? 0), (own[at] ?? 0) - high);
}

/** A rescaled copy has its edges up to a pixel away. Another letter or symbol has strokes where the template has none. */
function detailFit({ pattern, wanted, found, inner, gain, offset }: Overlay): number {
  const { width, height, xs, ys } = pattern;
  const placeOf = (index: number): number => (ys[index] ?? 0) * width + (xs[index] ?? 0);
  const [expected, actual] = [new Float32Array(area(pattern)), new Float32Array(area(pattern))];
  expected.fill(Number.NaN);
  actual.fill(Number.NaN);
  let darkest = 255;
  let brightest = 0;
  for (let index = 0; index < xs.length; index++) {
    const value = wanted[index] ?? 0;
    expected[placeOf(index)] = Math.max(0, Math.min(255, gain * value + offset));
    actual[placeOf(index)] = found[index] ?? 0;
    darkest = Math.min(darkest, value);
    brightest = Math.max(brightest, value);
  }
  const range = Math.max(1, gain * (brightest - darkest));
  // Squares overlap by half, so they are summed from quarters.
  const half = Math.max(3, Math.round((DETAIL_SQUARE * Math.min(width, height)) / 2));
  const columns = Math.ceil(width / half) + 1;
  const quarters = new Float32Array(columns * (Math.ceil(height / half) + 1));
  for (let index = 0; index < xs.length; index++) {
    const at = placeOf(index);
    // A pixel is never further from the other's neighbours than from the other.
    if (!inner[index] || Math.abs((expected[at] ?? 0) - (actual[at] ?? 0)) <= DETAIL_SLACK * range) continue;
    const distance = Math.max(
      distanceFromNeighbours(expected, actual, at, width),
      distanceFromNeighbours(actual, expected, at, width),
    );
    const quarter = Math.floor((ys[index] ?? 0) / half) * columns + Math.floor((xs[index] ?? 0) / half);
    quarters[quarter] = (quarters[quarter] ?? 0) + Math.max(0, distance / range - DETAIL_SLACK);
  }
  const squareAt = (first: number): number =>
    [0, 1, columns, columns + 1].reduce((sum, step) => sum + (quarters[first + step] ?? 0), 0);
  const worst = quarters.reduce((most, _, first) => Math.max(most, squareAt(first)), 0);
  return 1 - worst / (2 * half) ** 2 / WORST_DETAIL;
}

function brightnessFit({ wanted, found }: Overlay): number {
  const { slack, worst } = SMALL_BRIGHTNESS;
  return 1 - Math.max(0, Math.abs(meanOf(found) - meanOf(wanted)) - slack) / worst;
}

/** It keeps an exact copy from scoring 0.9999999. */
const rounded = (fit: number): number => Math.max(0, Math.min(1, Math.round(1e4 * fit) / 1e4));

/**
 * From 0 to 1. `pixels` is the size of the template or of the place, whichever is less. The checks stop once the score is
 * under `least`, so such a score may be too high.
 */
export function scoreOf(picture: Picture, pattern: Pattern, at: Point, pixels: number, least: number): number {
  const strictness = Math.max(1, (SMALL.pixels / pixels) ** SMALL.power);
  const shape = Math.min(correlation(picture, pattern, at), middleCorrelation(picture, pattern, at));
  let score = rounded(1 - strictness * (1 - shape));
  if (score < least) return score;
  const overlay = overlayOf(picture, pattern, at);
  if (overlay.gain < FAINT.gain) score = Math.min(score, FAINT.score);
  for (const fit of [detailFit, colourFit, ...(strictness > 1 ? [brightnessFit] : [])]) {
    if (score >= least) score = Math.min(score, rounded(fit(overlay)));
  }
  return score;
}
