// The detector may take a menu bar, or the captions of check boxes side by side, for one line. Its reading shows the gaps.
import { gap, onOneLine, type Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { coloursIn, contrast, medianColour, quantile } from '../compare/patch.ts';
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
/** A menu bar has this many gaps between its entries, and they are this wide in line heights. */
const BAR = { leastGaps: 2, leastGap: 0.9, mostGap: 2.5 };
/** Out of 255: how far a letter is from its ground. */
const INK = 48;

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

/** The blank stretches of a line that are as wide as those between the other entries of its bar. */
export function gapsLikeItsBar(picture: Picture, line: Rect, lines: readonly Rect[]): Gap[] {
  const bar = lines.filter((other) => onOneLine(other, line)).sort((a, b) => a.x - b.x);
  const between = bar
    .slice(1)
    .map((next, at) => gap(bar[at] ?? next, next))
    .filter((width) => width <= BAR.mostGap * line.height);
  if (between.length < BAR.leastGaps) return [];
  const least = Math.max(BAR.leastGap * line.height, quantile(between, 0.5));
  const colours = coloursIn(picture, line);
  const ground = medianColour([...colours.subarray(0, line.width)]);
  const hasInk = (x: number): boolean =>
    Array.from({ length: line.height }, (_, y) => colours[y * line.width + x] ?? 0).some(
      (colour) => contrast(colour, ground) > INK,
    );
  const inked = Array.from({ length: line.width }, (_, x) => x).filter(hasInk);
  return inked
    .slice(1)
    .map((to, at) => ({ from: (inked[at] ?? 0) + 2, to: to - 1 }))
    .filter(({ from, to }) => to - from + 2 >= least);
}
