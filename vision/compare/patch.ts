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

export function patchOf({ width, height }: Size, colours: Int32Array): Patch {
  const edges = new Uint8Array(2 * colours.length);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const colour = colours[at] ?? 0;
      const right = x + 1 < width ? (colours[at + 1] ?? 0) : colour;
      const below = y + 1 < height ? (colours[at + width] ?? 0) : colour;
      if (right !== colour) edges[2 * at] = contrast(colour, right);
      if (below !== colour) edges[2 * at + 1] = contrast(colour, below);
    }
  }
  return { width, height, colours, edges };
}

/** Every `step`th pixel of a rectangle. Past the picture's border, the border repeats. */
export function coloursIn(picture: Picture, rect: Rect, step = 1): Int32Array {
  const source = coloursOf(picture);
  const [width, height] = [Math.ceil(rect.width / step), Math.ceil(rect.height / step)];
  const colours = new Int32Array(width * height);
  const isRun = step === 1 && rect.x >= 0 && rect.x + width <= picture.width;
  for (let y = 0; y < height; y++) {
    const row = clamp(rect.y + y * step, picture.height) * picture.width;
    if (isRun) colours.set(source.subarray(row + rect.x, row + rect.x + width), y * width);
    else
      for (let x = 0; x < width; x++)
        colours[y * width + x] = source[row + clamp(rect.x + x * step, picture.width)] ?? 0;
  }
  return colours;
}

export const cut = (picture: Picture, rect: Rect, step = 1): Patch =>
  patchOf(
    { width: Math.ceil(rect.width / step), height: Math.ceil(rect.height / step) },
    coloursIn(picture, rect, step),
  );

/** The pixel on the other side of an edge. The first is `edge >> 1`. */
export const beyond = ({ width }: Size, edge: number): number => (edge >> 1) + (edge & 1 ? width : 1);

/** The value that a share of `values` lies under; 0 if there are none. */
export function quantile(values: readonly number[], share: number): number {
  return Float32Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? 0;
}

export function medianColour(colours: readonly number[]): number {
  const channel = (shift: number): number =>
    quantile(
      colours.map((colour) => (colour >> shift) & 255),
      0.5,
    ) << shift;
  return channel(0) | channel(8) | channel(16);
}
