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
  /** Red, green and blue, less their common mean, with a length of 1. */
  readonly colours: Float32Array;
  /** Brightness, likewise. */
  readonly grey: Float32Array;
  /** The standard deviation of the colours before that. */
  readonly spread: number;
  /** The same for brightness. */
  readonly greySpread: number;
}

/** A place with less than this share of the pattern's contrast is a faint ghost of it, or noise. */
const LEAST_CONTRAST = 0.35;
const OPAQUE = 200;
/** The share of a button's width and height, on each side, that is rim rather than symbol. */
const RIM = 0.18;

const brightness = (red: number, green: number, blue: number): number => 0.3 * red + 0.59 * green + 0.11 * blue;

export function layerOf(picture: Picture): Layer {
  const { data } = picture;
  const grey = new Float32Array(area(picture));
  for (let at = 0; at < grey.length; at++)
    grey[at] = brightness(data[4 * at] ?? 0, data[4 * at + 1] ?? 0, data[4 * at + 2] ?? 0);
  return { ...picture, grey };
}

/** Centres the values in place, scales them to a length of 1, and returns their standard deviation. */
function standardise(values: Float32Array): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const length = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0));
  values.set(values.map((value) => (value - mean) / (length || 1)));
  return length / Math.sqrt(values.length || 1);
}

function patternFrom(colours: Float32Array, size: Size, shown: readonly number[]): Pattern {
  const plane = area(size);
  const picked = new Float32Array(3 * shown.length);
  const grey = new Float32Array(shown.length);
  for (const [index, at] of shown.entries()) {
    const pixel = [colours[at] ?? 0, colours[plane + at] ?? 0, colours[2 * plane + at] ?? 0] as const;
    picked.set(pixel, 3 * index);
    grey[index] = brightness(...pixel);
  }
  return {
    width: size.width,
    height: size.height,
    xs: Int32Array.from(shown, (at) => at % size.width),
    ys: Int32Array.from(shown, (at) => Math.floor(at / size.width)),
    spread: standardise(picked),
    greySpread: standardise(grey),
    colours: picked,
    grey,
  };
}

export function patternOf(template: Picture, size: Size): Pattern {
  const colours = planes(template, whole(template), size);
  // Read from its fourth byte on, a picture has its alpha where red was.
  const alpha = planes({ ...template, data: template.data.subarray(3) }, whole(template), size);
  const all = Array.from({ length: area(size) }, (_, at) => at);
  const opaque = patternFrom(
    colours,
    size,
    all.filter((at) => (alpha[at] ?? 0) > OPAQUE),
  );
  // A one-colour glyph is nothing but its outline, so there the backdrop has to count.
  const full = opaque.xs.length === all.length ? opaque : patternFrom(colours, size, all);
  return opaque.greySpread >= LEAST_CONTRAST * full.greySpread && opaque.xs.length > all.length / 4 ? opaque : full;
}

function normalise(product: number, sum: number, squares: number, count: number, spread: number): number {
  const variance = squares - (sum * sum) / count;
  return variance > count * (LEAST_CONTRAST * spread) ** 2 && spread > 0 ? product / Math.sqrt(variance) : 0;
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
    for (let part = 0; part < 3; part++) {
      const value = data[start + part] ?? 0;
      product += value * (colours[3 * index + part] ?? 0);
      sum += value;
      squares += value * value;
    }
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
  for (let y = 0; y + pattern.height <= height; y++) {
    for (let at = y * width; at + pattern.width <= (y + 1) * width; at++) {
      let product = 0;
      let sum = 0;
      let squares = 0;
      for (let index = 0; index < offsets.length; index++) {
        const value = grey[at + (offsets[index] ?? 0)] ?? 0;
        product += value * (weights[index] ?? 0);
        sum += value;
        squares += value * value;
      }
      scores[at] = normalise(product, sum, squares, offsets.length, pattern.greySpread);
      if ((scores[at] ?? 0) > least) good.push(at);
    }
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
