// The detector may take a menu bar, or the captions of check boxes side by side, for one line. Its reading shows the gaps.
import type { Rect } from '../../src/core/geometry.ts';
import type { Gap } from './recogniser.ts';
import type { Frame } from './spelling.ts';

/**
 * From the middle of one letter to the next across a gap, in line heights and in the line's usual steps. A space in a
 * fixed-width font is two steps, and one between Hangul syllables up to 1.6 heights.
 */
const LEAST_GAP = { heights: 1.8, steps: 2.9 };
/** In steps. A letter's middle is known only roughly, and a piece must keep all of its ink. */
const LETTER_REACH = 0.9;
/** Fewer letters tell no usual step. */
const LEAST_LETTERS = 6;

/** `xOf` gives the middle of a frame, in pixels from the line's left end. */
export function gapsIn(frames: readonly Frame[], height: number, xOf: (frame: number) => number): Gap[] {
  const letterIn = (frame: Frame | undefined): string | undefined =>
    frame?.choices.find(({ character, probability }) => character !== ' ' && probability > 0.25)?.character;
  const letters = frames.flatMap((frame, at) =>
    letterIn(frame) && letterIn(frame) !== letterIn(frames[at - 1]) ? xOf(at) : [],
  );
  if (letters.length < LEAST_LETTERS) return [];
  const steps = letters.slice(1).map((to, at) => ({ from: letters[at] ?? 0, to }));
  const usual = steps.map(({ from, to }) => to - from).sort((a, b) => a - b)[steps.length >> 1] ?? 0;
  return steps
    .filter(({ from, to }) => to - from > Math.max(LEAST_GAP.heights * height, LEAST_GAP.steps * usual))
    .map(({ from, to }) => ({
      from: Math.round(from + LETTER_REACH * usual),
      to: Math.round(to - LETTER_REACH * usual),
    }));
}

export function cutAtGaps(line: Rect, gaps: readonly Gap[]): Rect[] {
  const starts = [0, ...gaps.map(({ to }) => to)];
  return starts
    .map((start, at) => ({ ...line, x: line.x + start, width: (gaps[at]?.from ?? line.width) - start }))
    .filter(({ width }) => width > 0);
}
