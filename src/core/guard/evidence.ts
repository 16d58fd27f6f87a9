// What the guard is given, and what it answers.

import { type Comparer, isUnchanged } from '../comparison.ts';
import { grow, intersect, type Point, type Rect, shareInside } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import { hasDigits, piecesOf } from '../layout/pieces.ts';
import { isSlip, lettersOf, likeness, sameNumbers, squash } from '../look/text-match.ts';
import type { Picture } from '../vision.ts';
import type { PixelLook } from './aim.ts';
import { tickBetween } from './timers.ts';

export interface Evidence {
  /** The look in which the caller chose the target. */
  readonly before: PixelLook;
  /** The window now. Its picture has the same size. */
  readonly after: PixelLook;
  /** Frames from just before or after `after`. They show what keeps changing by itself. Empty if the window is known to stand still. */
  readonly nearby?: readonly Picture[] | undefined;
  /** Looks that were taken after `after`, to see whether a number goes on falling. */
  readonly later?: readonly PixelLook[] | undefined;
  /** How far the target and its context are taken to have moved. */
  readonly shift?: Point | undefined;
}

export interface Objection {
  readonly check: 'target' | 'context' | 'panel';
  readonly why: string;
  /** The place that has changed, in `after`. */
  readonly place: Rect;
  /**
   * What could show that the change is harmless:
   * - `style`: it may be an effect of the pointer, or another frame of the target's own animation.
   * - `counting`: it may be a countdown. A later look in which the number has fallen again would show that.
   * - `ticking`: it may be an animated picture. A later frame in which it has changed again would show that.
   */
  readonly doubt?: 'style' | 'counting' | 'ticking' | undefined;
}

/** Two readings of one text that was cut differently share at least this much. */
const LEAST_LIKENESS = 0.35;

export const NO_SHIFT: Point = { x: 0, y: 0 };

export interface Reading {
  readonly text: string;
  readonly isSure: boolean;
}

/** What is written at a place: the items that lie in it, or else the one that it lies in. */
export function readingAt({ items }: PixelLook, place: Rect): Reading {
  const there = piecesOf(items).filter(
    ({ bounds, text }) => text && (shareInside(bounds, place) > 0.5 || sharesPlace(bounds, place)),
  );
  // The detector may put two boxes on one text.
  const once = there.filter(
    (piece) => there.find(({ text, bounds }) => text === piece.text && intersect(bounds, piece.bounds)) === piece,
  );
  return { text: once.map(({ text }) => text).join(' '), isSure: there.every(({ isSure }) => isSure) };
}

/** Whether a nearby frame shows the place otherwise than `after` does. */
export const keepsChanging = (vision: Comparer, { after, nearby = [] }: Evidence, place: Rect): boolean =>
  nearby.some(
    (picture) => !isUnchanged(vision.compare(after.picture, picture, place, { worded: true, inPlace: true })),
  );

/** Whether the number at a place has fallen again in a later look. Its pixels prove nothing: scenery changes them too. */
export const keepsCounting = ({ after, later = [] }: Evidence, place: Rect): boolean =>
  later.some((look) =>
    tickBetween(readingAt(after, place).text, readingAt(look, place).text, look.takenAt - after.takenAt, false),
  );

/** Whether a change reaches a place from outside, as moving scenery does. */
export function isOnMovingGround(vision: Comparer, { before, after }: Evidence, place: Rect): boolean {
  const around = grow(place, place.height);
  return vision
    .difference(before.picture, after.picture, around)
    .patches()
    .some((patch) => shareInside(patch, grow(around, -1)) < 1 && intersect(patch, place));
}

/**
 * A second test for a place whose shapes seem the same, since the comparison can miss one small stroke. Two readings
 * must differ by more than OCR does by itself. Readings of different lengths may only be cut differently.
 */
export function isReadOtherwise(vision: Comparer, evidence: Evidence, place: Rect, was: Reading, is: Reading): boolean {
  const [a, b] = [was.text, is.text];
  if (!hasDigits(a + b)) {
    const [first, second] = [lettersOf(a), lettersOf(b)];
    if (Math.min(first.length, second.length) < 2) return false;
    if (![...first].some((letter) => second.includes(letter))) return was.isSure || is.isSure;
    if (!was.isSure || !is.isSure) return false;
    const isPart = first.includes(second) || second.includes(first);
    return squash(a).length === squash(b).length ? !isSlip(a, b) : !isPart && likeness(a, b) < LEAST_LIKENESS;
  }
  // A line is read with a margin, so a digit that its box has cut off may show in one reading.
  if (hasDigits(a) !== hasDigits(b))
    return lettersOf(a) === lettersOf(b) && !isOnMovingGround(vision, evidence, grow(place, place.height, 0));
  if (sameNumbers(squash(a), squash(b))) return false;
  if (was.isSure && is.isSure) return lettersOf(a) === lettersOf(b);
  // A doubtful reading changes with the scenery behind it. With no scenery, it changes only with the text.
  return !isOnMovingGround(vision, evidence, place);
}
