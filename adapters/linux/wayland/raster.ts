// Cutting and turning the pixels that a compositor hands over.
import { area, intersect, type Rect, whole } from '../../../src/core/geometry.ts';
import type { Raster } from './screen.ts';

/** Copies `raster` into `pixels`, which show the part `view` of the raster's plane. */
export function copyInto(pixels: Int32Array, view: Rect, raster: Raster): Int32Array {
  const { x = 0, y = 0, width = 0, height = 0 } = intersect(view, whole(raster)) ?? {};
  for (let row = y; row < y + height; row += 1) {
    const start = row * raster.width + x;
    pixels.set(raster.pixels.subarray(start, start + width), (row - view.y) * view.width + x - view.x);
  }
  return pixels;
}

/** A copy, which is clear wherever `view` reaches past the raster. */
export const crop = (raster: Raster, view: Rect): Raster => ({
  width: view.width,
  height: view.height,
  pixels: copyInto(new Int32Array(area(view)), view, raster),
});

/** Undoes a `wl_output.transform`, and before that the order of rows that OpenGL gives. */
export function upright(raster: Raster, transform: number, isBottomUp: boolean): Raster {
  if (transform === 0 && !isBottomUp) return raster;
  const [width, height] = transform & 1 ? [raster.height, raster.width] : [raster.width, raster.height];
  const indexOf = (across: number, y: number): number => {
    const x = transform & 4 ? width - 1 - across : across;
    const [right, up] = [width - 1 - x, height - 1 - y];
    const [column = 0, row = 0] = [x, y, y, right, right, up, up, x].slice(2 * (transform & 3));
    return (isBottomUp ? raster.height - 1 - row : row) * raster.width + column;
  };
  const first = indexOf(0, 0);
  const [across, down] = [indexOf(1, 0) - first, indexOf(0, 1) - first];
  const pixels = new Int32Array(width * height);
  for (let y = 0; y < height; y += 1) {
    for (let x = 0; x < width; x += 1) pixels[y * width + x] = raster.pixels[first + x * across + y * down] as number;
  }
  return { width, height, pixels };
}

export const withRedAndBlueSwapped = (raster: Raster): Raster => ({
  ...raster,
  pixels: raster.pixels.map((pixel) => (pixel & 0xff00ff00) | ((pixel & 0xff) << 16) | ((pixel >> 16) & 0xff)),
});
