// Normalised cross-correlation of a pattern with a picture. A pattern's see-through pixels are left out.
import { area, type Point, type Size, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { planes } from '../pixels.ts';

/** A picture with its brightness. */
export interface Layer extends Picture {
  readonly grey: Float32Array;
}

/** A template at one size. The arrays have an entry, or three, for each opaque pixel. */
export interface Pattern extends Size {
  readonly xs: Int32Array;
  readonly ys: Int32Array;
  /** Red, green and blue, out of 255. */
  readonly rgb: Float32Array;
  /** The same, less their common mean, with a length of 1. */
  readonly colours: Float32Array;
  /** Brightness, likewise. */
  readonly grey: Float32Array;
  /** The standard deviation of the colours before that. */
  readonly spread: number;
  /** The same for brightness. */
  readonly greySpread: number;
}

/** A part of a pattern with less than this share of its contrast counts as plain. */
const LEAST_CONTRAST = 0.35;
/** A place with less than this share of the pattern's contrast is noise. The darkest backdrops of dialogs leave more. */
const NOISE = 0.18;
const OPAQUE = 200;
/** The share of a button's width and height, on each side, that is rim rather than symbol. */
const RIM = 0.18;

export const brightness = (red: number, green: number, blue: number): number => 0.3 * red + 0.59 * green + 0.11 * blue;

export function layerOf(picture: Picture): Layer {
  const { data } = picture;
  const grey = new Float32Array(area(picture));
  for (let at = 0; at < grey.length; at++)
    grey[at] = brightness(data[4 * at] ?? 0, data[4 * at + 1] ?? 0, data[4 * at + 2] ?? 0);
  return { ...picture, grey };
}

/** Centres the values in place, scales them to a length of 1, and returns their standard deviation. */
function standardise(values: Float32Array): number {
  let [sum, squares] = [0, 0];
  for (let at = 0; at < values.length; at++) sum += values[at] ?? 0;
  const mean = sum / values.length;
  for (let at = 0; at < values.length; at++) squares += ((values[at] ?? 0) - mean) ** 2;
  const length = Math.sqrt(squares);
  for (let at = 0; at < values.length; at++) values[at] = ((values[at] ?? 0) - mean) / (length || 1);
  return length / Math.sqrt(values.length || 1);
}

/** `shown` lists the pixels that count. */
function patternFrom(colours: Float32Array, size: Size, shown: Int32Array): Pattern {
  const { width, height } = size;
  const plane = area(size);
  const [xs, ys] = [new Int32Array(shown.length), new Int32Array(shown.length)];
  const [rgb, grey] = [new Float32Array(3 * shown.length), new Float32Array(shown.length)];
  for (let index = 0; index < shown.length; index++) {
    const at = shown[index] ?? 0;
    for (let part = 0; part < 3; part++) rgb[3 * index + part] = colours[part * plane + at] ?? 0;
    grey[index] = brightness(colours[at] ?? 0, colours[plane + at] ?? 0, colours[2 * plane + at] ?? 0);
    xs[index] = at % width;
    ys[index] = Math.floor(at / width);
  }
  const centred = rgb.slice();
  const [spread, greySpread] = [standardise(centred), standardise(grey)];
  return { width, height, xs, ys, rgb, colours: centred, grey, spread, greySpread };
}

export function isOpaque({ data }: Picture): boolean {
  for (let at = 3; at < data.length; at += 4) if ((data[at] ?? 0) <= OPAQUE) return false;
  return true;
}

/** A search makes many patterns of one template, so it works out `opaque` once. */
export function patternOf(template: Picture, size: Size, opaque = isOpaque(template)): Pattern {
  const colours = planes(template, whole(template), size);
  const all = new Int32Array(area(size));
  for (let at = 0; at < all.length; at++) all[at] = at;
  const full = patternFrom(colours, size, all);
  if (opaque) return full;
  // Read from its fourth byte on, a picture has its alpha where red was.
  const alpha = planes({ ...template, data: template.data.subarray(3) }, whole(template), size);
  const shown = all.filter((at) => (alpha[at] ?? 0) > OPAQUE);
  const masked = patternFrom(colours, size, shown);
  // A one-colour glyph is nothing but its outline, so there the backdrop has to count.
  return masked.greySpread >= LEAST_CONTRAST * full.greySpread && shown.length > all.length / 4 ? masked : full;
}

function normalise(product: number, sum: number, squares: number, count: number, spread: number): number {
  const variance = squares - (sum * sum) / count;
  return variance > count * (NOISE * spread) ** 2 && spread > 0 ? product / Math.sqrt(variance) : 0;
}

/** How well the pattern's colours fit with their top left corner at `at`, from -1 to 1. */
export function correlation({ data, width, height }: Layer, pattern: Pattern, at: Point): number {
  if (at.x < 0 || at.y < 0 || at.x + pattern.width > width || at.y + pattern.height > height) return -1;
  const { xs, ys, colours } = pattern;
  let product = 0;
  let sum = 0;
  let squares = 0;
  for (let index = 0; index < xs.length; index++) {
    const start = 4 * ((at.y + (ys[index] ?? 0)) * width + at.x + (xs[index] ?? 0));
    const red = data[start] ?? 0;
    const green = data[start + 1] ?? 0;
    const blue = data[start + 2] ?? 0;
    const own = 3 * index;
    product += red * (colours[own] ?? 0) + green * (colours[own + 1] ?? 0) + blue * (colours[own + 2] ?? 0);
    sum += red + green + blue;
    squares += red * red + green * green + blue * blue;
  }
  return normalise(product, sum, squares, colours.length, pattern.spread);
}

/**
 * The same for the brightness of the pattern's middle alone. Buttons of one style share their plate and rim, which
 * outweigh the symbol that tells them apart. A pattern with nothing in its middle gets 1.
 */
export function middleCorrelation({ grey, width }: Layer, pattern: Pattern, at: Point): number {
  const isInner = (place: number, length: number): boolean => Math.abs((place + 0.5) / length - 0.5) < 0.5 - RIM;
  const [wanted, found]: [number[], number[]] = [[], []];
  for (const [index, x] of pattern.xs.entries()) {
    const y = pattern.ys[index] ?? 0;
    if (!isInner(x, pattern.width) || !isInner(y, pattern.height)) continue;
    wanted.push(pattern.grey[index] ?? 0);
    found.push(grey[(at.y + y) * width + at.x + x] ?? 0);
  }
  const [a, b] = [Float32Array.from(wanted), Float32Array.from(found)];
  if (standardise(a) * Math.sqrt(pattern.grey.length) < LEAST_CONTRAST) return 1;
  standardise(b);
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}

/** Every place where the pattern's brightness fits better than `least` and than at the places around it, best first. */
export function brightSpots(
  { grey, width, height }: Layer,
  pattern: Pattern,
  least: number,
): (Point & { score: number })[] {
  const offsets = pattern.xs.map((x, index) => (pattern.ys[index] ?? 0) * width + x);
  const weights = pattern.grey;
  const scores = new Float32Array(grey.length);
  const good: number[] = [];
  const isWhole = offsets.length === area(pattern);
  const plain = offsets.length * (NOISE * pattern.greySpread) ** 2;
  // Running sums, for each column, of the rows under the pattern. They rule out plain places at almost no cost.
  const [sums, squareSums] = [new Float64Array(width), new Float64Array(width)];
  const addRow = (y: number, sign: number): void => {
    for (let x = 0; x < width; x++) {
      const value = grey[y * width + x] ?? 0;
      sums[x] = (sums[x] ?? 0) + sign * value;
      squareSums[x] = (squareSums[x] ?? 0) + sign * value * value;
    }
  };
  const opaqueScore = (at: number, variance: number): number => {
    let product = 0;
    for (let index = 0; index < offsets.length; index++) {
      product += (grey[at + (offsets[index] ?? 0)] ?? 0) * (weights[index] ?? 0);
    }
    return product / Math.sqrt(variance);
  };
  const maskedScore = (at: number): number => {
    let product = 0;
    let sum = 0;
    let squares = 0;
    for (let index = 0; index < offsets.length; index++) {
      const value = grey[at + (offsets[index] ?? 0)] ?? 0;
      product += value * (weights[index] ?? 0);
      sum += value;
      squares += value * value;
    }
    return normalise(product, sum, squares, offsets.length, pattern.greySpread);
  };
  const [across, down, count] = [pattern.width, pattern.height, area(pattern)];
  for (let bottom = 0; bottom < height && pattern.greySpread > 0; bottom++) {
    addRow(bottom, 1);
    const y = bottom - down + 1;
    if (y < 0) continue;
    let sum = 0;
    let squares = 0;
    for (let right = 0; right < width; right++) {
      sum += sums[right] ?? 0;
      squares += squareSums[right] ?? 0;
      const x = right - across + 1;
      if (x < 0) continue;
      const variance = squares - (sum * sum) / count;
      if (variance > plain) {
        const at = y * width + x;
        const score = isWhole ? opaqueScore(at, variance) : maskedScore(at);
        scores[at] = score;
        if (score > least) good.push(at);
      }
      sum -= sums[x] ?? 0;
      squares -= squareSums[x] ?? 0;
    }
    addRow(y, -1);
  }
  const isPeak = (at: number): boolean =>
    [1, width - 1, width, width + 1].every(
      (step) => (scores[at] ?? 0) > (scores[at - step] ?? 0) && (scores[at] ?? 0) >= (scores[at + step] ?? 0),
    );
  return good
    .filter(isPeak)
    .map((at) => ({ x: at % width, y: Math.floor(at / width), score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}
