// Finds the boxes at one height in a long list, so that 15,000 rows need not each be compared with all the others.
import type { Rect } from '../geometry.ts';

/** In pixels: a few rows of a list. */
const BAND = 64;
/** A box that crosses more bands than this is a container. It is returned for every height. */
const MOST_BANDS = 32;

function bandsOf({ y, height }: Rect): number[] | undefined {
  const first = Math.floor(y / BAND);
  const length = Math.floor((y + height) / BAND) - first + 1;
  return length > MOST_BANDS ? undefined : Array.from({ length }, (_, step) => first + step);
}

/** Returns a lookup for the members that may share some height with a box, in the order of `members`. */
export function indexByHeight<T extends { readonly bounds: Rect | undefined }>(
  members: readonly T[],
): (box: Rect) => readonly T[] {
  const bands = new Map<number | 'tall', number[]>();
  for (const [index, { bounds }] of members.entries()) {
    for (const band of bounds ? (bandsOf(bounds) ?? ['tall' as const]) : []) {
      bands.get(band)?.push(index) ?? bands.set(band, [index]);
    }
  }
  return (box) => {
    const crossed = bandsOf(box);
    if (!crossed) return members;
    const indexes = new Set(['tall' as const, ...crossed].flatMap((band) => bands.get(band) ?? []));
    return [...indexes].sort((a, b) => a - b).map((index) => members[index] as T);
  };
}
