// Cutting pictures, and covering what they must not show.
import { grow, intersect, type Rect, whole } from './geometry.ts';
import type { Picture } from './vision.ts';

/** A detected box may cut through the letters at its edge. */
const COVER_MARGIN = 3;
const COVER_GREY = 40;

/** Where each row of `rect` starts and ends in the picture's data. */
const rowsOf = ({ width }: Picture, rect: Rect): [number, number][] =>
  Array.from({ length: rect.height }, (_, row) => {
    const start = 4 * ((rect.y + row) * width + rect.x);
    return [start, start + 4 * rect.width];
  });

/** Undefined if `rect` lies outside the picture. */
export function cut(picture: Picture, rect: Rect): Picture | undefined {
  const part = intersect(rect, whole(picture));
  if (!part) return undefined;
  const rows = rowsOf(picture, part).map((row) => picture.data.subarray(...row));
  return { width: part.width, height: part.height, data: new Uint8Array(Buffer.concat(rows)) };
}

export function covered(picture: Picture, rects: readonly Rect[]): Picture {
  if (rects.length === 0) return picture;
  const data = new Uint8Array(picture.data);
  const parts = rects.flatMap((rect) => intersect(grow(rect, COVER_MARGIN), whole(picture)) ?? []);
  for (const row of parts.flatMap((part) => rowsOf(picture, part))) data.fill(COVER_GREY, ...row);
  return { ...picture, data };
}
