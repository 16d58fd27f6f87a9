// The first pass of a search: the places in a whole picture where a small pattern's brightness fits.
import type { Point, Size } from '../../src/core/geometry.ts';
import { BLOCK_PLACES, GREY_STEPS } from './grey-kernels.ts';
import { NOISE, type Pattern } from './pattern.ts';
import type { Level, Workspace } from './workspace.ts';

/** A weight of 1 as a whole number. It fits in 16 bits, and a pattern's sum of products fits in 32. */
const WEIGHT_UNIT = 2 ** 14;

/** The addresses of a picture's tables. A row of each has one entry more than the picture has pixels. */
export interface GreyTables extends Size {
  readonly pairs: number;
  readonly sums: number;
  readonly squares: number;
  readonly scores: number;
  readonly peaks: number;
}

export function greyTablesOf(space: Workspace, { address, width, height }: Level): GreyTables {
  const row = width + 1;
  const table = (): number => space.allocate(4 * (row * (height + 3) + 2 * BLOCK_PLACES));
  const [pairs, sums, squares, scores, peaks] = [table(), table(), table(), table(), table()];
  const { ints, kernels } = space;
  ints.fill(0, sums / 4, sums / 4 + row).fill(0, squares / 4, squares / 4 + row);
  for (let y = 0; y < height; y++) {
    const [pixels, at] = [address + 4 * y * width, 4 * y * row];
    kernels.tabulate(pixels, pixels + 4 * width, pairs + at, sums + at + 4 * row, squares + at + 4 * row, 4 * row);
  }
  // The first row of scores has a row above it, for the search for peaks.
  return { width, height, pairs, sums, squares, scores: scores + 4 * (row + 1), peaks };
}

/** In `WEIGHT_UNIT`s. Each rounding error is carried to the next weight, so that they still add up to 0. */
function wholeWeights(weights: Float32Array): Int16Array {
  const rounded = new Int16Array(weights.length);
  for (let at = 0, exact = 0, given = 0; at < weights.length; at++) {
    exact += WEIGHT_UNIT * (weights[at] ?? 0);
    const due = Math.floor(exact + 0.5);
    rounded[at] = due - given;
    given = due;
  }
  return rounded;
}

/** The pattern's opaque pixels, two at a time. */
function tapsOf({ xs, ys, grey }: Pattern, row: number): number[] {
  const weights = wholeWeights(grey);
  const taps: number[] = [];
  for (let index = 0; index < xs.length; index++) {
    const [x = 0, y = 0, first = 0] = [xs[index], ys[index], weights[index]];
    const second = ys[index + 1] === y && xs[index + 1] === x + 1 ? (weights[++index] ?? 0) : 0;
    taps.push(4 * (y * row + x), (first & 0xffff) | (second << 16));
  }
  return taps;
}

/** The corners of rectangles that cover the opaque pixels: one for a whole pattern, or else one for each run. */
function boxesOf({ xs, ys, width, height }: Pattern, row: number): number[] {
  const corners = (x: number, y: number, across: number, down: number): number[] =>
    [0, across, down * row, down * row + across].map((step) => 4 * (y * row + x + step));
  if (xs.length === width * height) return corners(0, 0, width, height);
  const boxes: number[] = [];
  for (let first = 0, length = 1; first < xs.length; first += length) {
    const [x = 0, y = 0] = [xs[first], ys[first]];
    for (length = 1; ys[first + length] === y && xs[first + length] === x + length; ) length++;
    boxes.push(...corners(x, y, length, 1));
  }
  return boxes;
}

/** Its start and its end. */
function written(space: Workspace, values: readonly number[]): [number, number] {
  const start = space.allocate(4 * values.length);
  space.ints.set(values, start / 4);
  return [start, start + 4 * values.length];
}

/** Every place where the pattern's brightness fits better than `least` and than at the places around it, best first. */
export function brightSpots(
  space: Workspace,
  { width, height, pairs, sums, squares, scores, peaks }: GreyTables,
  pattern: Pattern,
  least: number,
): (Point & { score: number })[] {
  const [row, columns, rows] = [width + 1, width - pattern.width + 1, height - pattern.height + 1];
  if (columns < 1 || rows < 1 || pattern.greySpread === 0) return [];
  const [taps, boxes] = [written(space, tapsOf(pattern, row)), written(space, boxesOf(pattern, row))];
  const { kernels, floats, ints } = space;
  const [count, length, first] = [pattern.xs.length, 4 * rows * row, scores / 4];
  const plain = count * (NOISE * GREY_STEPS * pattern.greySpread) ** 2;
  kernels.slide(pairs, sums, squares, ...taps, ...boxes, scores, length, 1 / count, plain, 1 / WEIGHT_UNIT);

  // The kernel takes the picture as one long row, so it has also scored the places where the pattern does not fit.
  floats.fill(0, first - row - 1, first).fill(0, first + rows * row, first + (rows + 1) * row + BLOCK_PLACES);
  for (let y = 0; y < rows; y++) floats.fill(0, first + y * row + columns, first + (y + 1) * row);

  const spots: (Point & { score: number })[] = [];
  const end = kernels.peaks(scores, scores + length, 4 * row, peaks, least);
  for (let entry = peaks >> 2; entry < end >> 2; entry += 2) {
    for (let lane = 0; lane < 4; lane++) {
      if (((ints[entry + 1] ?? 0) & (1 << lane)) === 0) continue;
      const at = (((ints[entry] ?? 0) - scores) >> 2) + lane;
      spots.push({ x: at % row, y: Math.floor(at / row), score: floats[first + at] ?? 0 });
    }
  }
  return spots.sort((a, b) => b.score - a.score);
}
