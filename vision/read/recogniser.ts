import { grow, intersect, type Rect, whole } from '../../src/core/geometry.ts';
import type { UnreadScript } from '../../src/core/look/unread-scripts.ts';
import type { Picture } from '../../src/core/vision.ts';

export interface Gap {
  readonly from: number;
  readonly to: number;
}

export interface Reading {
  readonly text: string;
  /** The chance that the least certain part is right, 0 to 1. */
  readonly certainty: number;
  /** The same for a typical letter. */
  readonly confidence: number;
  /** What else the line may say, likeliest first. */
  readonly others?: readonly string[];
  /** PP-OCR has read it, and the second recogniser could not. */
  readonly isSimplified?: boolean;
  /** The script of its `FOREIGN` characters, if that is one which is only noticed. */
  readonly script?: UnreadScript;
  /** Stretches with no letters that are far wider than a space, in pixels from the line's left end. */
  readonly gaps?: readonly Gap[];
}

export interface Recogniser {
  /** Reads one line, given the tight box around its ink. `earlier` is what was last read in that box. */
  read(picture: Picture, line: Rect, earlier?: string): Promise<Reading>;
}

/** A reading whose least certain word is below this is marked doubtful. */
export const DOUBTFUL_BELOW = 0.7;
/** A line of 170 heights is some 350 letters. A longer one is squeezed. */
const MOST_HEIGHTS = 170;
/** What our recogniser writes for a character of a script that it knows only by sight. */
export const FOREIGN = '\ufffd';
export const WORDED = /[\p{L}\p{N}]/u;

/** The line with margins, which are shares of its height, and its width once that is scaled to `height`. */
export function framed(
  picture: Picture,
  line: Rect,
  margins: { across: number; down: number },
  height: number,
): { rect: Rect; width: number } {
  const rect =
    intersect(grow(line, margins.across * line.height, margins.down * line.height + 0.5), whole(picture)) ?? line;
  return { rect, width: Math.round(height * Math.max(0.5, Math.min(MOST_HEIGHTS, rect.width / rect.height))) };
}

/** The index of the highest of `count` values from `start`. */
export function highest(values: Float32Array, start: number, count: number): number {
  let best = start;
  for (let at = start + 1; at < start + count; at++) if ((values[at] ?? 0) > (values[best] ?? 0)) best = at;
  return best - start;
}
