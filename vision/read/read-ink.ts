// Scenery that moves behind a see-through panel changes every line on it a little. Such a line need not be read again
// while no pixel has changed by more than a small share of its letters' contrast: another stroke takes far more.
import { type Rect, sameSize } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { coloursIn, contrast } from '../compare/patch.ts';
import type { Reading } from './recogniser.ts';

/** Out of 255. A panel that is nine tenths opaque lets this much through. The faintest legible text has about 48. */
const MOST_CHANGE = 26;
/** Ink has this many times the contrast of the largest change. One thin stroke of small text has a third of it or more. */
const INK_OVER_CHANGE = 6;
/** In line heights: a longer stretch with no ink is no mere space, and may hold a character that is fainter than the rest. */
const LONGEST_BLANK = { within: 0.6, atEnds: 0.25 };
/** Several dense screens, in 4 MB. */
const REMEMBERED_PIXELS = 1_000_000;

export interface ReadLine {
  readonly line: Rect;
  /** The line with the margin that its reading depends on. */
  readonly around: Rect;
  readonly reading: Reading;
}

interface Original extends ReadLine {
  readonly colours: Int32Array;
}

/** It stops at the first change that is too large. */
function largestChange(before: Int32Array, after: Int32Array): number {
  let largest = 0;
  for (let at = 0; at < before.length && largest <= MOST_CHANGE; at++) {
    if (before[at] !== after[at]) largest = Math.max(largest, contrast(before[at] ?? 0, after[at] ?? 0));
  }
  return largest;
}

/** Whether a column has this much contrast within three rows, which is as far as anti-aliasing spreads an edge. */
function hasInk({ colours, around: { width } }: Original, x: number, least: number): boolean {
  for (let at = x; at + 2 * width < colours.length; at += width) {
    if (contrast(colours[at] ?? 0, colours[at + 2 * width] ?? 0) >= least) return true;
  }
  return false;
}

function isInkedThroughout(original: Original, least: number): boolean {
  const { line, around } = original;
  const inked = Array.from({ length: line.width }, (_, x) => x).filter((x) =>
    hasInk(original, line.x - around.x + x, least),
  );
  const ends = [inked[0] ?? Infinity, line.width - 1 - (inked.at(-1) ?? 0)];
  return (
    ends.every((blank) => blank <= LONGEST_BLANK.atEnds * line.height) &&
    inked.every((x, index) => x - (inked[index - 1] ?? x) - 1 <= LONGEST_BLANK.within * line.height)
  );
}

/** The pixels that each place's reading was made from. */
export class ReadInk {
  /** Oldest first. */
  readonly #originals = new Map<string, Original>();
  #pixels = 0;

  readingOf(place: string, picture: Picture, around: Rect): Reading | undefined {
    const original = this.#originals.get(place);
    if (!original || !sameSize(original.around, around)) return undefined;
    const change = largestChange(original.colours, coloursIn(picture, around));
    return change <= MOST_CHANGE && isInkedThroughout(original, INK_OVER_CHANGE * change)
      ? original.reading
      : undefined;
  }

  /** A reading keeps its first pixels. A comparison with each next frame would miss a slow fade to another text. */
  keep(place: string, picture: Picture, read: ReadLine): void {
    if (this.#originals.get(place)?.reading === read.reading) return;
    this.#forget(place);
    const colours = coloursIn(picture, read.around);
    this.#originals.set(place, { ...read, colours });
    this.#pixels += colours.length;
    for (const oldest of this.#originals.keys()) {
      if (this.#pixels <= REMEMBERED_PIXELS) break;
      this.#forget(oldest);
    }
  }

  #forget(place: string): void {
    this.#pixels -= this.#originals.get(place)?.colours.length ?? 0;
    this.#originals.delete(place);
  }
}
