// A template at one size, and its exact correlation with one place. Its see-through pixels are left out.
import { area, type Point, type Size, sameSize, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { planes } from '../pixels.ts';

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
export const NOISE = 0.18;
const OPAQUE = 200;
/** The share of a button's width and height, on each side, that is rim rather than symbol. */
const RIM = 0.18;

export const brightness = (red: number, green: number, blue: number): number => 0.3 * red + 0.59 * green + 0.11 * blue;

/** The brightness of a picture under each of the pattern's opaque pixels. */
export function brightnessUnder({ data, width }: Picture, { xs, ys }: Pattern, at: Point): Float32Array {
  const grey = new Float32Array(xs.length);
  for (let index = 0; index < xs.length; index++) {
    const start = 4 * ((at.y + (ys[index] ?? 0)) * width + at.x + (xs[index] ?? 0));
    grey[index] = brightness(data[start] ?? 0, data[start + 1] ?? 0, data[start + 2] ?? 0);
  }
  return grey;
}

/** Centres the values in place, scales them to a length of 1, and returns their standard deviation. */
function standardise(values: Float32Array): number {
  let sum = 0;
  let squares = 0;
  for (let at = 0; at < values.length; at++) sum += values[at] ?? 0;
  const mean = sum / values.length;
  for (let at = 0; at < values.length; at++) squares += ((values[at] ?? 0) - mean) ** 2;
  const length = Math.sqrt(squares);
  const gain = 1 / (length || 1);
  for (let at = 0; at < values.length; at++) values[at] = ((values[at] ?? 0) - mean) * gain;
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

function planesAsTheyAre({ data }: Picture): Float32Array {
  const plane = data.length / 4;
  const colours = new Float32Array(3 * plane);
  for (let at = 0; at < plane; at++) {
    for (let part = 0; part < 3; part++) colours[part * plane + at] = data[4 * at + part] ?? 0;
  }
  return colours;
}

/** A search makes many patterns of one template, so it works out `opaque` once. */
export function patternOf(template: Picture, size: Size, opaque = isOpaque(template)): Pattern {
  const colours = sameSize(template, size) ? planesAsTheyAre(template) : planes(template, whole(template), size);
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

export function normalise(product: number, sum: number, squares: number, count: number, spread: number): number {
  const variance = squares - (sum * sum) / count;
  return variance > count * (NOISE * spread) ** 2 && spread > 0 ? product / Math.sqrt(variance) : 0;
}

/** How well the pattern's colours fit with their top left corner at `at`, from -1 to 1. */
export function correlation({ data, width, height }: Picture, pattern: Pattern, at: Point): number {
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

const isInMiddle = (place: number, length: number): boolean => Math.abs((place + 0.5) / length - 0.5) < 0.5 - RIM;

/**
 * The same for the brightness of the pattern's middle alone. Buttons of one style share their plate and rim, which
 * outweigh the symbol that tells them apart. A pattern with nothing in its middle gets 1.
 */
export function middleCorrelation(picture: Picture, pattern: Pattern, at: Point): number {
  const { xs, ys, width, height } = pattern;
  const [wanted, found] = [pattern.grey.slice(), brightnessUnder(picture, pattern, at)];
  let count = 0;
  for (let index = 0; index < xs.length; index++) {
    if (!isInMiddle(xs[index] ?? 0, width) || !isInMiddle(ys[index] ?? 0, height)) continue;
    wanted[count] = wanted[index] ?? 0;
    found[count++] = found[index] ?? 0;
  }
  if (standardise(wanted.subarray(0, count)) * Math.sqrt(xs.length) < LEAST_CONTRAST) return 1;
  standardise(found.subarray(0, count));
  let product = 0;
  for (let index = 0; index < count; index++) product += (wanted[index] ?? 0) * (found[index] ?? 0);
  return product;
}
