// A part of a picture, cut out with its edges. Shapes are compared by their edges, which outlast a change of colour.
import type { Rect, Size } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';

/** Colours whose channels are all this close look the same. Dithering and video noise stay under it. */
export const SAME_COLOUR = 8;

export interface Patch extends Size {
  /** Red, green and blue in the three low bytes. */
  readonly colours: Int32Array;
  /** Two for each pixel: the contrast to its right neighbour, then to the one below. */
  readonly edges: Uint8Array;
}

/** The largest difference in any one channel. */
export function contrast(a: number, b: number): number {
  const red = Math.abs((a & 255) - (b & 255));
  const green = Math.abs(((a >> 8) & 255) - ((b >> 8) & 255));
  const blue = Math.abs(((a >> 16) & 255) - ((b >> 16) & 255));
  return Math.max(red, green, blue);
}

export const brightness = (colour: number): number =>
  (2 * (colour & 255) + 5 * ((colour >> 8) & 255) + ((colour >> 16) & 255)) >> 3;

export function coloursOf({ data }: Picture): Int32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : Uint8Array.from(data);
  return new Int32Array(aligned.buffer, aligned.byteOffset, data.length / 4);
}

const clamp = (value: number, length: number): number => Math.max(0, Math.min(length - 1, value));

/** The colour at any whole position. Past the border, the border repeats. */
export function sampler(picture: Picture): (x: number, y: number) => number {
  const { width, height } = picture;
  const colours = coloursOf(picture);
  return (x, y) => colours[clamp(y, height) * width + clamp(x, width)] ?? 0;
}

export function patchOf({ width, height }: Size, colourAt: (x: number, y: number) => number): Patch {
  const colours = new Int32Array(width * height);
  for (let y = 0, at = 0; y < height; y++) for (let x = 0; x < width; x++, at++) colours[at] = colourAt(x, y);
  const edges = new Uint8Array(2 * colours.length);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const colour = colours[at] ?? 0;
      if (x + 1 < width) edges[2 * at] = contrast(colour, colours[at + 1] ?? 0);
      if (y + 1 < height) edges[2 * at + 1] = contrast(colour, colours[at + width] ?? 0);
    }
  }
  return { width, height, colours, edges };
}

/** Every `step`th pixel of a rectangle. */
export function cut(picture: Picture, { x, y, width, height }: Rect, step = 1): Patch {
  const colourAt = sampler(picture);
  const size = { width: Math.ceil(width / step), height: Math.ceil(height / step) };
  return patchOf(size, (across, down) => colourAt(x + across * step, y + down * step));
}

/** The pixel on the other side of an edge. The first is `edge >> 1`. */
export const beyond = ({ width }: Size, edge: number): number => (edge >> 1) + (edge & 1 ? width : 1);

/** The value that a share of `values` lies under; 0 if there are none. */
export function quantile(values: readonly number[], share: number): number {
  return Float32Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0;
}
