// Cutting, joining and comparing captures.
import { area, intersect, type Point, type Rect, type Size, sameSize } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';

/** Pictures are compared by the brightness of blocks, since the system may have scaled one of them. */
const BLOCK = 16;
/** Of 255. Translucent backdrops and colour profiles stay below this. */
const SAME_BRIGHTNESS = 12;
/** A caret or a rounded corner touches up to this many blocks. */
const STRAY_BLOCKS = 4;
/** A cover's corners and borders let this much of what is under it show. */
const STRAY_SHARE = 0.02;

export const blankPicture = (size: Size): Picture => ({
  width: size.width,
  height: size.height,
  data: new Uint8Array(new Uint32Array(area(size)).fill(0xff000000).buffer),
});

/** What is left of `parts` without `holes`. */
export function subtract(parts: readonly Rect[], holes: readonly Rect[]): Rect[] {
  const without = (part: Rect, hole: Rect): Rect[] => {
    const cut = intersect(part, hole);
    if (!cut) return [part];
    const [right, bottom] = [cut.x + cut.width, cut.y + cut.height];
    return [
      { ...part, height: cut.y - part.y },
      { ...part, y: bottom, height: part.y + part.height - bottom },
      { ...cut, x: part.x, width: cut.x - part.x },
      { ...cut, x: right, width: part.x + part.width - right },
    ].filter(area);
  };
  return holes.reduce((left, hole) => left.flatMap((part) => without(part, hole)), [...parts]);
}

/** Copies `parts` of one picture to the same places of another. */
export function paint(onto: Picture, from: Picture, parts: readonly Rect[]): Picture {
  for (const { x, y, width, height } of parts) {
    for (let row = y; row < y + height; row += 1) {
      const start = 4 * (row * onto.width + x);
      onto.data.set(from.data.subarray(start, start + 4 * width), start);
    }
  }
  return onto;
}

/** Each pixel equals the next if the bytes equal themselves shifted by one pixel. */
export const isOneColour = ({ data }: Picture): boolean => Buffer.compare(data.subarray(4), data.subarray(0, -4)) === 0;

function brightness({ data, width }: Picture, x: number, y: number): number {
  let sum = 0;
  for (let row = y; row < y + BLOCK; row += 1) {
    const start = 4 * (row * width + x);
    for (let at = start; at < start + 4 * BLOCK; at += 4)
      sum += (data[at] ?? 0) + (data[at + 1] ?? 0) + (data[at + 2] ?? 0);
  }
  return sum / (3 * BLOCK * BLOCK);
}

/** Whether `parts` are all but black, as what was never drawn is. */
export function isBlackIn({ data, width }: Picture, parts: readonly Rect[]): boolean {
  let allowed = STRAY_SHARE * parts.reduce((sum, part) => sum + area(part), 0);
  for (const part of parts) {
    for (let y = part.y; y < part.y + part.height; y += 1) {
      const start = 4 * (y * width + part.x);
      for (let at = start; at < start + 4 * part.width; at += 4) {
        if ((data[at] || data[at + 1] || data[at + 2]) && --allowed < 0) return false;
      }
    }
  }
  return parts.length > 0;
}

export const areEqual = (a: Picture, b: Picture): boolean => Buffer.compare(a.data, b.data) === 0;

/** Whether two pictures show the same in `parts`. */
export function agree(a: Picture, b: Picture, parts: readonly Rect[]): boolean {
  let differing = 0;
  for (const part of parts) {
    for (let y = part.y; y + BLOCK <= part.y + part.height; y += BLOCK) {
      for (let x = part.x; x + BLOCK <= part.x + part.width; x += BLOCK) {
        if (Math.abs(brightness(a, x, y) - brightness(b, x, y)) > SAME_BRIGHTNESS) differing += 1;
      }
    }
  }
  return differing <= STRAY_BLOCKS;
}

/** Converts, in place, pixels of 32 bits with blue lowest. */
export function fromBgrx(pixels: Int32Array, { width, height }: Size): Picture {
  for (let index = 0; index < pixels.length; index += 1) {
    const pixel = pixels[index] as number;
    pixels[index] = 0xff000000 | ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);
  }
  return { width, height, data: new Uint8Array(pixels.buffer) };
}

/** A picture of `size` that is black but for `part`, whose top left corner lies `at`. */
export function framed(part: Picture, at: Point, size: Size): Picture {
  if (sameSize(part, size)) return part;
  const picture = blankPicture(size);
  for (let row = 0; row < part.height; row += 1) {
    const line = part.data.subarray(4 * row * part.width, 4 * (row + 1) * part.width);
    picture.data.set(line, 4 * ((at.y + row) * size.width + at.x));
  }
  return picture;
}
