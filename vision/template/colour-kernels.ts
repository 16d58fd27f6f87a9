// The loops that scale RGBA pixels and correlate them at one place. Pointers and offsets are in bytes.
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
  repeat,
  set,
  VECTOR_BYTES,
  v128,
  ZERO,
} from './wasm.ts';

/** Four pixels of a pattern: a mask of 16 bytes, then its colours less 128, in 16 bits each. */
export const CHUNK_BYTES = 3 * VECTOR_BYTES;

const HALF_RANGE = v128.const(128, 128, 128, 128);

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

/** One row of pixels from two that are `row` bytes apart, each pixel the mean of four, rounded down. */
const halve: Kernel = ({ intParameter }) => {
  const [source, row, target, end] = [intParameter(), intParameter(), intParameter(), intParameter()];
  const quarters = [source, i32.add(source, row)].flatMap((from) =>
    [0, 1].map((odd) =>
      i8x16.shuffle(v128.load(from), v128.load(from, VECTOR_BYTES), [odd, odd + 2, odd + 4, odd + 6]),
    ),
  );
  const meanOf = (parts: readonly Code[]): Code =>
    i16x8.shrU(
      parts.reduce((a, b) => i16x8.add(a, b)),
      i32.const(2),
    );
  const redBlue = meanOf(quarters.map((pixels) => v128.and(pixels, v128.const(255, 0, 255, 0))));
  const greenAlpha = meanOf(quarters.map((pixels) => i16x8.shrU(pixels, i32.const(8))));
  const pixels = v128.or(redBlue, i16x8.shl(greenAlpha, i32.const(8)));
  return [repeat(target, VECTOR_BYTES, end, v128.store(target, pixels), advance(source, 2 * VECTOR_BYTES)), target];
};

export const COLOUR_KERNELS = { overlay, pack, resample, halve };
