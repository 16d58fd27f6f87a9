// A template at each size, in the form that the kernels take. Its colours are rounded to whole numbers, which is close
// enough to find the best place. A search asks for hundreds of sizes.
import type { Size } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { taps } from '../pixels.ts';
import { CHUNK_BYTES } from './colour-kernels.ts';
import { isOpaque, normalise, type Pattern, patternOf } from './pattern.ts';
import type { Workspace } from './workspace.ts';

export interface Stencil extends Size {
  /** The addresses of its chunks, and of the room for the kernel's totals. */
  readonly start: number;
  readonly end: number;
  /** Of its colours, of which each opaque pixel has three. */
  readonly count: number;
  readonly mean: number;
  readonly spread: number;
}

const TOTALS_BYTES = 3 * 16;

/** A row of a scaled template is padded to whole chunks. */
const rowBytes = (width: number): number => 16 * Math.ceil(width / 4);

const lanesAt = (ints: Int32Array, at: number): number =>
  (ints[at] ?? 0) + (ints[at + 1] ?? 0) + (ints[at + 2] ?? 0) + (ints[at + 3] ?? 0);

/** From -1 to 1, for the pixels at the address `corner`, whose rows are `row` bytes apart. */
export function correlationAt({ kernels, ints }: Workspace, stencil: Stencil, corner: number, row: number): number {
  const { width, start, end, count, mean, spread } = stencil;
  const totals = kernels.overlay(corner, row, 4 * width, start, end, end) >> 2;
  const sum = lanesAt(ints, totals + 4);
  const product = (lanesAt(ints, totals) - mean * sum) / (spread * Math.sqrt(count));
  return normalise(product, sum, lanesAt(ints, totals + 8), count, spread);
}

export class Stencils {
  readonly isOpaque: boolean;
  readonly #space: Workspace;
  readonly #template: Picture;
  readonly #address: number;
  /** The template at its own width, by height. A wide one has many sizes of each height. */
  readonly #byHeight = new Map<number, number>();

  constructor(space: Workspace, template: Picture) {
    this.#space = space;
    this.#template = template;
    this.#address = space.copyOf(template.data);
    this.isOpaque = isOpaque(template);
  }

  /** The last arguments of `resample`, from `length` pixels that are `step` bytes apart to `count` pixels. */
  #filter(length: number, count: number, step: number): [start: number, end: number, spanBytes: number] {
    const { first, weights, span } = taps(0, length, count, length);
    const start = this.#space.allocate(4 * count * (span + 1));
    const { ints, floats } = this.#space;
    let at = start >> 2;
    for (let index = 0; index < count; index++) {
      ints[at++] = step * (first[index] ?? 0);
      for (let tap = 0; tap < span; tap++) floats[at++] = weights[index * span + tap] ?? 0;
    }
    return [start, 4 * at, 4 * span];
  }

  #atHeight(height: number): number {
    const known = this.#byHeight.get(height);
    if (known !== undefined) return known;
    const [source, row] = [this.#address, 4 * this.#template.width];
    const [target, filter] = [this.#space.allocate(row * height), this.#filter(this.#template.height, height, row)];
    this.#space.kernels.resample(source, source + row, row, 4, target, row, 4, ...filter);
    this.#byHeight.set(height, target);
    return target;
  }

  #blank(length: number): number {
    const address = this.#space.allocate(length);
    this.#space.bytes.fill(0, address, address + length);
    return address;
  }

  #scaled({ width, height }: Size, row: number): { pixels: number; shown: number } {
    const [source, sourceRow, pixels] = [this.#atHeight(height), 4 * this.#template.width, this.#blank(row * height)];
    const filter = this.#filter(this.#template.width, width, 4);
    this.#space.kernels.resample(source, source + sourceRow * height, 4, sourceRow, pixels, 4, row, ...filter);
    return { pixels, shown: width * height };
  }

  /** The slower way, in which `patternOf` decides which pixels count. */
  #masked(size: Size, row: number): { pixels: number; shown: number } {
    const { xs, ys, rgb } = patternOf(this.#template, size, false);
    const pixels = this.#blank(row * size.height);
    const { bytes } = this.#space;
    for (let index = 0; index < xs.length; index++) {
      const at = pixels + (ys[index] ?? 0) * row + 4 * (xs[index] ?? 0);
      for (let part = 0; part < 3; part++) bytes[at + part] = (rgb[3 * index + part] ?? 0) + 0.5;
      bytes[at + 3] = 255;
    }
    return { pixels, shown: xs.length };
  }

  at(size: Size): Stencil {
    const { width, height } = size;
    const row = rowBytes(width);
    const { pixels, shown } = this.isOpaque ? this.#scaled(size, row) : this.#masked(size, row);
    const start = this.#space.allocate((CHUNK_BYTES * row * height) / 16 + TOTALS_BYTES);
    const { kernels, ints } = this.#space;
    const end = kernels.pack(pixels, pixels + row * height, start);
    const totals = kernels.overlay(pixels, row, 4 * width, start, end, end) >> 2;
    const count = 3 * shown;
    const mean = lanesAt(ints, totals + 4) / count;
    const spread = Math.sqrt(Math.max(0, lanesAt(ints, totals + 8) / count - mean * mean));
    return { width, height, start, end, count, mean, spread };
  }

  /** As `patternOf`, from rounded colours. */
  roughPattern(size: Size): Pattern {
    if (!this.isOpaque) return patternOf(this.#template, size, false);
    const { pixels } = this.#scaled(size, 4 * size.width);
    const data = this.#space.bytes.subarray(pixels, pixels + 4 * size.width * size.height);
    return patternOf({ width: size.width, height: size.height, data }, size, true);
  }
}
