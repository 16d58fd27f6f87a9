// A tiny picture of a region. It identifies an icon after the frame that showed it has been dropped.
import type { Rect } from '../geometry.ts';
import type { Picture } from '../vision.ts';

/** Cells on each side. With more, a box that is off by two pixels no longer matches. */
const SIDE = 8;
/** Pixels that are read on each side of a cell. */
const SAMPLES = 3;
/** The share of each side that is left out. Different icons often have the same frame around them. */
const MARGIN = 0.125;
const CHANNELS = 3;
/** Out of 255. Cells that differ less than this from the mean show no shape to compare. */
const FLAT = 3;

/** An icon that stays keeps the first similarity over moving scenery. One that has moved must prove more. */
export const SIMILAR = { inPlace: 0.75, elsewhere: 0.9 };

/** RGB cells, each less the mean of its channel, so that a highlight changes little. */
export type Thumbnail = Int16Array;

export function thumbnailOf({ width, height, data }: Picture, place: Rect): Thumbnail {
  const steps = SIDE * SAMPLES;
  const at = (start: number, length: number, step: number, limit: number): number =>
    Math.max(0, Math.min(limit - 1, Math.floor(start + length * (MARGIN + ((1 - 2 * MARGIN) * (step + 0.5)) / steps))));
  const sums = new Int32Array(SIDE * SIDE * CHANNELS);
  const totals = new Int32Array(CHANNELS);
  for (let row = 0; row < steps; row += 1) {
    const line = at(place.y, place.height, row, height) * width;
    for (let column = 0; column < steps; column += 1) {
      const pixel = 4 * (line + at(place.x, place.width, column, width));
      const cell = CHANNELS * (Math.floor(row / SAMPLES) * SIDE + Math.floor(column / SAMPLES));
      for (let channel = 0; channel < CHANNELS; channel += 1) {
        const value = data[pixel + channel] ?? 0;
        sums[cell + channel] = (sums[cell + channel] ?? 0) + value;
        totals[channel] = (totals[channel] ?? 0) + value;
      }
    }
  }
  const thumbnail = new Int16Array(sums.length);
  for (let index = 0; index < sums.length; index += 1) {
    thumbnail[index] = (sums[index] ?? 0) / SAMPLES ** 2 - (totals[index % CHANNELS] ?? 0) / steps ** 2;
  }
  return thumbnail;
}

/** The correlation of two thumbnails: 1 for the same shapes, about 0 for unrelated ones. */
export function similarityOf(a: Thumbnail, b: Thumbnail): number {
  let [product, ownA, ownB] = [0, 0, 0];
  for (let index = 0; index < a.length; index += 1) {
    const first = a[index] ?? 0;
    const second = b[index] ?? 0;
    product += first * second;
    ownA += first * first;
    ownB += second * second;
  }
  const flat = a.length * FLAT ** 2;
  if (ownA < flat || ownB < flat) return Number(Math.max(ownA, ownB) < 4 * flat);
  return product / Math.sqrt(ownA * ownB);
}
