// Cutting, scaling and comparing parts of a picture, for crops too small and too many to send through sharp.
import { createHash } from 'node:crypto';
import { area, type Rect, type Size, union } from '../src/core/geometry.ts';
import type { Picture } from '../src/core/vision.ts';

function rowOf({ data, width }: Picture, x: number, y: number, length: number): Uint8Array {
  const start = 4 * (y * width + x);
  return data.subarray(start, start + 4 * length);
}

/** A copy of `rect`. A larger `size` is filled with black, which is how the detector learnt a frame's edge. */
export function crop(picture: Picture, rect: Rect, size: Size = rect): Picture {
  const data = new Uint8Array(4 * area(size));
  if (rect.width === picture.width && size.width === picture.width) data.set(rowOf(picture, 0, rect.y, area(rect)));
  else
    for (let y = 0; y < rect.height; y++) data.set(rowOf(picture, rect.x, rect.y + y, rect.width), 4 * y * size.width);
  return { width: size.width, height: size.height, data };
}

/** Equal for equal pixels, wherever they are. */
export function fingerprint(picture: Picture, rect: Rect): string {
  const hash = createHash('sha1').update(`${rect.width}x${rect.height}`);
  for (let y = rect.y; y < rect.y + rect.height; y++) hash.update(rowOf(picture, rect.x, y, rect.width));
  return hash.digest('base64');
}

export function samePixels(a: Picture, b: Picture, rect: Rect): boolean {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    if (Buffer.compare(rowOf(a, rect.x, y, rect.width), rowOf(b, rect.x, y, rect.width)) !== 0) return false;
  }
  return true;
}

/** Whether every colour of `rect` stays within `tolerance` of its first pixel's. */
export function isPlain(picture: Picture, rect: Rect, tolerance: number): boolean {
  const first = rowOf(picture, rect.x, rect.y, 1);
  const isNear = (value: number, at: number): boolean =>
    at % 4 === 3 || Math.abs(value - (first[at % 4] ?? 0)) <= tolerance;
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    if (!rowOf(picture, rect.x, y, rect.width).every(isNear)) return false;
  }
  return true;
}

/** The smallest rectangle of whole blocks that holds every difference between two pictures of one size. */
export function changedPart(a: Picture, b: Picture, block: number): Rect | undefined {
  let changed: Rect | undefined;
  for (let y = 0; y < a.height; y += block) {
    const height = Math.min(block, a.height - y);
    const whole = a.width * height;
    if (Buffer.compare(rowOf(a, 0, y, whole), rowOf(b, 0, y, whole)) === 0) continue;
    const blocks = Array.from({ length: Math.ceil(a.width / block) }, (_, index) => ({
      x: index * block,
      y,
      width: Math.min(block, a.width - index * block),
      height,
    }));
    const differs = (rect: Rect): boolean => !samePixels(a, b, rect);
    for (const end of [blocks.find(differs), blocks.findLast(differs)]) changed = end && union(changed ?? end, end);
  }
  return changed;
}

interface Taps {
  readonly first: Int32Array;
  /** `span` weights for each output pixel. */
  readonly weights: Float32Array;
  readonly span: number;
}

/** A triangle filter that widens when shrinking: the same as Pillow's bilinear, which the models were trained on. */
export function taps(start: number, length: number, count: number, limit: number): Taps {
  const step = length / count;
  const reach = Math.max(1, step);
  const span = Math.min(limit, Math.ceil(2 * reach));
  const first = new Int32Array(count);
  const weights = new Float32Array(count * span);
  for (let index = 0; index < count; index++) {
    const middle = Math.max(0.5, Math.min(limit - 0.5, start + (index + 0.5) * step));
    const from = Math.max(0, Math.min(limit - span, Math.floor(middle - reach + 0.5)));
    let sum = 0;
    for (let tap = 0; tap < span; tap++) sum += Math.max(0, reach - Math.abs(from + tap + 0.5 - middle));
    for (let tap = 0; tap < span; tap++) {
      weights[index * span + tap] = Math.max(0, reach - Math.abs(from + tap + 0.5 - middle)) / sum;
    }
    first[index] = from;
  }
  return { first, weights, span };
}

function addRow(
  sums: Float32Array,
  to: number,
  values: Float32Array,
  from: number,
  length: number,
  weight: number,
): void {
  for (let x = 0; x < length; x++) sums[to + x] = (sums[to + x] ?? 0) + weight * (values[from + x] ?? 0);
}

/** Scales `rect`, whose edges may be fractions, to planes of red, green and blue from 0 to 255. */
export function planes(picture: Picture, rect: Rect, size: Size): Float32Array {
  const { data } = picture;
  const { width, height } = size;
  const across = taps(rect.x, rect.width, width, picture.width);
  const down = taps(rect.y, rect.height, height, picture.height);
  const top = down.first[0] ?? 0;
  const rows = (down.first[height - 1] ?? 0) + down.span - top;
  const narrowed = new Float32Array(3 * rows * width);
  const { first, weights, span } = across;
  const [greens, blues] = [rows * width, 2 * rows * width];
  for (let y = 0, to = 0; y < rows; y++) {
    const rowStart = (top + y) * picture.width;
    for (let x = 0, tap = 0; x < width; x++, to++) {
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let at = 4 * (rowStart + (first[x] ?? 0)), end = tap + span; tap < end; tap++, at += 4) {
        const weight = weights[tap] ?? 0;
        red += weight * (data[at] ?? 0);
        green += weight * (data[at + 1] ?? 0);
        blue += weight * (data[at + 2] ?? 0);
      }
      narrowed[to] = red;
      narrowed[greens + to] = green;
      narrowed[blues + to] = blue;
    }
  }
  const result = new Float32Array(3 * height * width);
  for (let line = 0; line < 3 * height; line++) {
    const y = line % height;
    const firstRow = ((line - y) / height) * rows + (down.first[y] ?? 0) - top;
    for (let tap = 0; tap < down.span; tap++) {
      const weight = down.weights[y * down.span + tap] ?? 0;
      if (weight !== 0) addRow(result, line * width, narrowed, (firstRow + tap) * width, width, weight);
    }
  }
  return result;
}

/** Half the width and height, each pixel the mean of four. Alpha is not kept. */
export function halved(picture: Picture): Picture {
  const [width, height] = [picture.width >> 1, picture.height >> 1];
  const aligned = picture.data.byteOffset % 4 === 0 ? picture.data : Uint8Array.from(picture.data);
  const source = new Int32Array(aligned.buffer, aligned.byteOffset, area(picture));
  const target = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0, at = 2 * y * picture.width; x < width; x++, at += 2) {
      const a = source[at] ?? 0;
      const b = source[at + 1] ?? 0;
      const c = source[at + picture.width] ?? 0;
      const d = source[at + picture.width + 1] ?? 0;
      // Red and blue are summed side by side in one word, with room between them for the carry.
      const redBlue = (a & 0xff00ff) + (b & 0xff00ff) + (c & 0xff00ff) + (d & 0xff00ff);
      const green = (a & 0xff00) + (b & 0xff00) + (c & 0xff00) + (d & 0xff00);
      target[y * width + x] = ((redBlue >> 2) & 0xff00ff) | ((green >> 2) & 0xff00);
    }
  }
  return { width, height, data: new Uint8Array(target.buffer) };
}

/** `rect` at twice its width and height, each pixel repeated, which keeps a pixel font sharp. */
export function doubled(picture: Picture, rect: Rect): Picture {
  const source = new Int32Array(crop(picture, rect).data.buffer);
  const [width, height] = [2 * rect.width, 2 * rect.height];
  const target = new Int32Array(width * height);
  for (let y = 0; y < rect.height; y++) {
    const start = 2 * y * width;
    for (let x = 0; x < width; x++) target[start + x] = source[y * rect.width + (x >> 1)] ?? 0;
    target.copyWithin(start + width, start, start + width);
  }
  return { width, height, data: new Uint8Array(target.buffer) };
}
