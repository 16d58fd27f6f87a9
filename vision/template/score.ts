// The score of a place whose shape fits a template. Correlation averages over all pixels and ignores hue, so it passes
// a potion of another colour, or a button with another digit. Each check here looks at the part that fits worst.
import { area, type Point } from '../../src/core/geometry.ts';
import { brightness, type Layer, type Pattern } from './correlation.ts';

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
  readonly layer: Layer;
  readonly pattern: Pattern;
  readonly at: Point;
  /** The pattern's brightness, out of 255. */
  readonly wanted: Float32Array;
  readonly found: Float32Array;
  /** The best fit of `found = gain * wanted + offset`. */
  readonly gain: number;
  readonly offset: number;
}

const meanOf = (values: Float32Array): number => values.reduce((sum, value) => sum + value, 0) / values.length;

const pixelOf = ({ layer, pattern, at }: Pick<Overlay, 'layer' | 'pattern' | 'at'>, index: number): number =>
  (at.y + (pattern.ys[index] ?? 0)) * layer.width + at.x + (pattern.xs[index] ?? 0);

function overlayOf(layer: Layer, pattern: Pattern, at: Point): Overlay {
  const { rgb } = pattern;
  const wanted = pattern.grey.map((_, i) => brightness(rgb[3 * i] ?? 0, rgb[3 * i + 1] ?? 0, rgb[3 * i + 2] ?? 0));
  const found = wanted.map((_, index) => layer.grey[pixelOf({ layer, pattern, at }, index)] ?? 0);
  const product = found.reduce((sum, value, index) => sum + value * (pattern.grey[index] ?? 0), 0);
  const gain = product / (pattern.greySpread * Math.sqrt(found.length) || 1);
  return { layer, pattern, at, wanted, found, gain, offset: meanOf(found) - gain * meanOf(wanted) };
}

/** Inside the rim, and outside the corners that a round control leaves to its background. */
function isInner({ xs, ys, width, height }: Pattern, index: number): boolean {
  const side = Math.min(width, height);
  const beyond = (place: number, length: number): number =>
    Math.max(0, Math.abs(place + 0.5 - length / 2) - (length - side) / 2);
  return Math.hypot(beyond(xs[index] ?? 0, width), beyond(ys[index] ?? 0, height)) <= side * (0.5 - RIM / 2);
}

/** A colour without its brightness: the angle is the hue, and the length the strength. */
const chromaOf = (red = 0, green = 0, blue = 0): Point => ({ x: red - (green + blue) / 2, y: 0.866 * (green - blue) });
const lengthOf = ({ x, y }: Point): number => Math.hypot(x, y);

interface Cell {
  readonly wanted: Point;
  readonly found: Point;
}

function cellsOf(overlay: Overlay): Cell[] {
  const { pattern, layer } = overlay;
  const side = Math.max(CELLS.leastSide, Math.sqrt(area(pattern)) / CELLS.across);
  const columns = Math.ceil(pattern.width / side);
  const sums = new Map<number, { count: number; colours: Float32Array }>();
  for (const [index, x] of pattern.xs.entries()) {
    if (!isInner(pattern, index)) continue;
    const key = Math.floor((pattern.ys[index] ?? 0) / side) * columns + Math.floor(x / side);
    const sum = sums.get(key) ?? { count: 0, colours: new Float32Array(6) };
    sums.set(key, sum);
    sum.count += 1;
    for (let part = 0; part < 3; part++) {
      sum.colours[part] = (sum.colours[part] ?? 0) + (pattern.rgb[3 * index + part] ?? 0);
      sum.colours[3 + part] = (sum.colours[3 + part] ?? 0) + (layer.data[4 * pixelOf(overlay, index) + part] ?? 0);
    }
  }
  const gain = Math.max(FAINT.gain, Math.min(1, overlay.gain));
  return [...sums.values()]
    .filter(({ count }) => count >= (side * side) / 3)
    .map(({ count, colours }) => ({
      wanted: chromaOf(...colours.slice(0, 3).map((sum) => sum / count)),
      found: chromaOf(...colours.slice(3).map((sum) => sum / count / gain)),
    }));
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
  let [low, high] = [Infinity, -Infinity];
  for (const step of [0, -1, 1, -width, width]) {
    const value = other[at + step] ?? Number.NaN;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return Math.max(0, low - (own[at] ?? 0), (own[at] ?? 0) - high);
}

/** A rescaled copy has its edges up to a pixel away. Another letter or symbol has strokes where the template has none. */
function detailFit({ pattern, wanted, found, gain, offset }: Overlay): number {
  const { width, height, xs, ys } = pattern;
  const placeOf = (index: number): number => (ys[index] ?? 0) * width + (xs[index] ?? 0);
  const [expected, actual] = [new Float32Array(area(pattern)), new Float32Array(area(pattern))];
  expected.fill(Number.NaN);
  actual.fill(Number.NaN);
  let [darkest, brightest] = [255, 0];
  for (const [index, value] of wanted.entries()) {
    expected[placeOf(index)] = Math.max(0, Math.min(255, gain * value + offset));
    actual[placeOf(index)] = found[index] ?? 0;
    [darkest, brightest] = [Math.min(darkest, value), Math.max(brightest, value)];
  }
  const range = Math.max(1, gain * (brightest - darkest));
  // Squares overlap by half, so they are summed from quarters.
  const half = Math.max(3, Math.round((DETAIL_SQUARE * Math.min(width, height)) / 2));
  const columns = Math.ceil(width / half) + 1;
  const quarters = new Float32Array(columns * (Math.ceil(height / half) + 1));
  for (const [index, x] of xs.entries()) {
    if (!isInner(pattern, index)) continue;
    const at = placeOf(index);
    const distance = Math.max(
      distanceFromNeighbours(expected, actual, at, width),
      distanceFromNeighbours(actual, expected, at, width),
    );
    const quarter = Math.floor((ys[index] ?? 0) / half) * columns + Math.floor(x / half);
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

/** From 0 to 1. `shape` is the correlation, and `pixels` the size of the template or of the place, whichever is less. */
export function scoreOf(layer: Layer, pattern: Pattern, at: Point, shape: number, pixels: number): number {
  const overlay = overlayOf(layer, pattern, at);
  const strictness = Math.max(1, (SMALL.pixels / pixels) ** SMALL.power);
  const fits = [
    1 - strictness * (1 - shape),
    colourFit(overlay),
    detailFit(overlay),
    strictness > 1 ? brightnessFit(overlay) : 1,
    overlay.gain < FAINT.gain ? FAINT.score : 1,
  ];
  // The rounding keeps an exact copy from scoring 0.9999999.
  return Math.max(0, Math.min(1, Math.round(1e4 * Math.min(...fits)) / 1e4));
}
