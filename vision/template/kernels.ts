// The inner loops of a template search, in vector instructions. Pointers and offsets are in bytes.
import {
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
  v128,
  when,
} from './wasm.ts';

const VECTOR_BYTES = 16;
/** The sums of this many vectors fit in a processor's registers together. */
const VECTORS = 8;
/** `slide` scores this many places at once, so it may read and write that far beyond the last one. */
export const BLOCK_PLACES = 4 * VECTORS;
/** Four pixels of a pattern: a mask of 16 bytes, then its colours less 128, in 16 bits each. */
export const CHUNK_BYTES = 3 * VECTOR_BYTES;

const ZERO = v128.const(0, 0, 0, 0);
const HALF_RANGE = v128.const(128, 128, 128, 128);
const addTo = (total: Local, value: Code): Code => set(total, i32x4.add(total, value));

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

/**
 * Lays a pattern's chunks over RGBA pixels, each colour less 128. Writes three vectors to `totals`, whose lanes add up to
 * the sum of the products, of the colours and of their squares.
 */
const overlay: Kernel = ({ intParameter, int, vector }) => {
  const [start, row, width] = [intParameter(), intParameter(), intParameter()];
  const [chunk, chunksEnd, totals] = [intParameter(), intParameter(), intParameter()];
  const at = int();
  const [pixels, low, high, product, sum, square] = [vector(), vector(), vector(), vector(), vector(), vector()];
  const addChunk = [
    set(pixels, v128.and(v128.xor(v128.load(at), HALF_RANGE), v128.load(chunk))),
    [set(low, i16x8.extendLowS(pixels)), set(high, i16x8.extendHighS(pixels))],
    addTo(product, i32x4.dot(low, v128.load(chunk, VECTOR_BYTES))),
    addTo(product, i32x4.dot(high, v128.load(chunk, 2 * VECTOR_BYTES))),
    addTo(sum, i32x4.extaddPairwiseS(i16x8.add(low, high))),
    addTo(square, i32x4.add(i32x4.dot(low, low), i32x4.dot(high, high))),
    advance(chunk, CHUNK_BYTES),
  ];
  return [
    repeat(
      chunk,
      0,
      chunksEnd,
      [set(at, start), repeat(at, VECTOR_BYTES, i32.add(start, width), addChunk)],
      set(start, i32.add(start, row)),
    ),
    [product, sum, square].map((total, index) => v128.store(totals, total, VECTOR_BYTES * index)),
    totals,
  ];
};

/** Makes chunks of RGBA pixels. Those that are less than half opaque are masked. */
const pack: Kernel = ({ intParameter, vector }) => {
  const [at, end, chunk] = [intParameter(), intParameter(), intParameter()];
  const [mask, pixels] = [vector(), vector()];
  return [
    repeat(
      at,
      VECTOR_BYTES,
      end,
      set(mask, v128.and(i32x4.shrS(v128.load(at), i32.const(31)), v128.const(255, 255, 255, 0))),
      set(pixels, v128.and(v128.xor(v128.load(at), HALF_RANGE), mask)),
      v128.store(chunk, mask),
      v128.store(chunk, i16x8.extendLowS(pixels), VECTOR_BYTES),
      v128.store(chunk, i16x8.extendHighS(pixels), 2 * VECTOR_BYTES),
      advance(chunk, CHUNK_BYTES),
    ),
    chunk,
  ];
};

/** 2^23, as the bytes of a float. Adding it rounds a colour and leaves it in the lowest byte. */
const ROUNDER = v128.const(0, 0, 0, 0x4b);

/**
 * Scales RGBA pixels along one axis. For each place on that axis, `filter` holds the offset of its first source pixel and
 * then `spanBytes` of weights. `along` steps on that axis, and `across` on the other one, until `sourceEnd`.
 */
const resample: Kernel = ({ intParameter, int, vector }) => {
  const [source, sourceEnd, sourceAlong, sourceAcross] = [
    intParameter(),
    intParameter(),
    intParameter(),
    intParameter(),
  ];
  const [target, targetAlong, targetAcross] = [intParameter(), intParameter(), intParameter()];
  const [filter, filterEnd, spanBytes] = [intParameter(), intParameter(), intParameter()];
  const [entry, entryEnd, from, to, total] = [int(), int(), int(), int(), vector()];
  const colour = f32x4.convertS(i32x4.extendLowU(i16x8.extendLowU(v128.load32Splat(from))));
  const onePixel = [
    [set(from, i32.add(source, i32.load(entry))), advance(entry, 4)],
    [set(entryEnd, i32.add(entry, spanBytes)), set(total, ZERO)],
    repeat(
      entry,
      4,
      entryEnd,
      set(total, f32x4.add(total, f32x4.mul(colour, v128.load32Splat(entry)))),
      set(from, i32.add(from, sourceAlong)),
    ),
    set(total, v128.and(f32x4.add(total, ROUNDER), v128.const(255, 0, 0, 0))),
    i32.store(to, i32x4.firstLane(i8x16.narrowU(i16x8.narrowU(total, total), total))),
    set(to, i32.add(to, targetAlong)),
  ];
  return [
    repeat(
      source,
      0,
      sourceEnd,
      [set(entry, filter), set(to, target), repeat(entry, 0, filterEnd, onePixel)],
      [set(source, i32.add(source, sourceAcross)), set(target, i32.add(target, targetAcross))],
    ),
    target,
  ];
};

export const KERNELS = { slide, peaks, overlay, pack, resample };
