// The loops that slide a pattern's brightness over a whole picture. Pointers and offsets are in bytes.
import { brightness } from './pattern.ts';
import {
  addTo,
  advance,
  type Code,
  f32x4,
  i8x16,
  i16x8,
  i32,
  i32x4,
  type Kernel,
  type Local,
  repeat,
  set,
  VECTOR_BYTES,
  v128,
  when,
  ZERO,
} from './wasm.ts';

/** The sums of this many vectors fit in a processor's registers together. */
const VECTORS = 8;
/** `slide` scores this many places at once, so it may read and write that far beyond the last one. */
export const BLOCK_PLACES = 4 * VECTORS;
/** Brightness is kept in quarters, less 512. The squares under a pattern of up to 8,000 pixels then fit in 31 bits. */
export const GREY_STEPS = 4;
const MIDDLE_GREY = v128.const(0, 2, 0, 0);

/** Two weights of 16 bits for `dot`, in 256ths of a step of brightness. */
function greyWeights(...shares: number[]): Code {
  const weights = shares.map((share) => Math.round(256 * GREY_STEPS * share));
  return v128.const(...weights.flatMap((weight) => [weight & 255, weight >> 8]));
}

/** Adds one row of RGBA pixels to the tables that `slide` reads. The sums overflow, but their differences are right. */
const tabulate: Kernel = ({ intParameter, vector }) => {
  const [at, end, pairs] = [intParameter(), intParameter(), intParameter()];
  const [sums, squares, row] = [intParameter(), intParameter(), intParameter()];
  const [grey, part, sum, square] = [vector(), vector(), vector(), vector()];
  const greyOf = (pixels: Code): Code => {
    const redBlue = i32x4.dot(
      v128.and(pixels, v128.const(255, 0, 255, 0)),
      greyWeights(brightness(1, 0, 0), brightness(0, 0, 1)),
    );
    const green = i32x4.dot(i16x8.shrU(pixels, i32.const(8)), greyWeights(brightness(0, 1, 0), 0));
    const rounded = i32x4.shrS(i32x4.add(i32x4.add(redBlue, green), v128.const(128, 0, 0, 0)), i32.const(8));
    return i32x4.sub(rounded, MIDDLE_GREY);
  };
  const addUp = (table: Local, running: Local, values: Code): Code => [
    set(part, values),
    addTo(part, i8x16.shuffle(ZERO, part, [0, 4, 5, 6])),
    addTo(part, i8x16.shuffle(ZERO, part, [0, 1, 4, 5])),
    set(running, i32x4.add(part, i8x16.shuffle(running, running, [3, 3, 3, 3]))),
    v128.store(table, i32x4.add(running, v128.load(i32.sub(table, row), 4)), 4),
    advance(table, VECTOR_BYTES),
  ];
  const low = v128.and(grey, v128.const(255, 255, 0, 0));
  return [
    [i32.store(sums, i32.const(0)), i32.store(squares, i32.const(0))],
    repeat(
      at,
      VECTOR_BYTES,
      end,
      set(grey, greyOf(v128.load(at))),
      v128.store(pairs, v128.or(low, i32x4.shl(greyOf(v128.load(at, 4)), i32.const(16)))),
      [advance(pairs, VECTOR_BYTES), addUp(sums, sum, grey), addUp(squares, square, i32x4.dot(low, low))],
    ),
    at,
  ];
};

/**
 * Writes the correlation of a pattern's brightness at every place, or 0 where the variance is at most `plain`.
 * - `pairs` holds, for each pixel, its brightness and that of the next, in 16 bits each.
 * - `sums` and `squares` are summed-area tables of the brightness and of its square.
 * - A tap is an offset and the weights of the two pixels there. A box is the offsets of four corners.
 */
const slide: Kernel = ({ intParameter, floatParameter, int, vector }) => {
  const [pairs, sums, squares] = [intParameter(), intParameter(), intParameter()];
  const [taps, tapsEnd, boxes, boxesEnd] = [intParameter(), intParameter(), intParameter(), intParameter()];
  const [scores, length] = [intParameter(), intParameter()];
  const [perPixel, plain, unit] = [floatParameter(), floatParameter(), floatParameter()];
  const [block, at, entry, from] = [int(), int(), int(), int()];
  const [sum, square, variance, isVaried, anyVaried, weights] = [
    vector(),
    vector(),
    vector(),
    vector(),
    vector(),
    vector(),
  ];
  const products = Array.from({ length: VECTORS }, vector);

  const corner = (table: Local, index: number): Code =>
    v128.load(i32.add(i32.add(table, at), i32.load(entry, 4 * index)));
  const inBox = (table: Local): Code =>
    i32x4.sub(i32x4.add(corner(table, 0), corner(table, 3)), i32x4.add(corner(table, 1), corner(table, 2)));
  const writeDivisors = repeat(
    at,
    VECTOR_BYTES,
    i32.add(block, i32.const(4 * BLOCK_PLACES)),
    [set(sum, ZERO), set(square, ZERO), set(entry, boxes)],
    repeat(entry, 16, boxesEnd, addTo(sum, inBox(sums)), addTo(square, inBox(squares))),
    set(sum, f32x4.convertS(sum)),
    set(variance, f32x4.sub(f32x4.convertS(square), f32x4.mul(f32x4.mul(sum, sum), f32x4.splat(perPixel)))),
    set(isVaried, f32x4.gt(variance, f32x4.splat(plain))),
    set(anyVaried, v128.or(anyVaried, isVaried)),
    v128.store(i32.add(scores, at), v128.and(isVaried, f32x4.div(f32x4.splat(unit), f32x4.sqrt(variance)))),
  );
  const sumProducts = repeat(
    entry,
    8,
    tapsEnd,
    set(from, i32.add(i32.add(pairs, block), i32.load(entry))),
    set(weights, v128.load32Splat(entry, 4)),
    products.map((product, index) => addTo(product, i32x4.dot(v128.load(from, VECTOR_BYTES * index), weights))),
  );
  const writeScores = products.map((product, index) =>
    v128.store(from, f32x4.mul(f32x4.convertS(product), v128.load(from, VECTOR_BYTES * index)), VECTOR_BYTES * index),
  );
  return [
    repeat(
      block,
      4 * BLOCK_PLACES,
      length,
      [set(at, block), set(anyVaried, ZERO), writeDivisors],
      when(
        v128.anyTrue(anyVaried),
        products.map((product) => set(product, ZERO)),
        [set(entry, taps), sumProducts],
        [set(from, i32.add(scores, block)), writeScores],
      ),
    ),
    block,
  ];
};

/**
 * Lists the scores that are over `least` and over their eight neighbours, and returns the list's end. An entry is the
 * address of four scores, and a bit for each of them that is such a peak.
 */
const peaks: Kernel = ({ intParameter, floatParameter, vector }) => {
  const [at, end, row, found, least] = [
    intParameter(),
    intParameter(),
    intParameter(),
    intParameter(),
    floatParameter(),
  ];
  const [score, isPeak] = [vector(), vector()];
  const steps = [i32.const(4), i32.sub(row, i32.const(4)), row, i32.add(row, i32.const(4))];
  // Of two equal neighbours, the first is the peak.
  const beats = (step: Code): Code =>
    v128.and(f32x4.gt(score, v128.load(i32.sub(at, step))), f32x4.ge(score, v128.load(i32.add(at, step))));
  return [
    repeat(
      at,
      VECTOR_BYTES,
      end,
      [set(score, v128.load(at)), set(isPeak, f32x4.gt(score, f32x4.splat(least)))],
      when(
        v128.anyTrue(isPeak),
        steps.map((step) => set(isPeak, v128.and(isPeak, beats(step)))),
        when(v128.anyTrue(isPeak), i32.store(found, at), i32.store(found, i32x4.bitmask(isPeak), 4), advance(found, 8)),
      ),
    ),
    found,
  ];
};

export const GREY_KERNELS = { tabulate, slide, peaks };
