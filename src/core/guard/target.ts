// Whether the target itself is as it was.

import { type CompareHints, type Comparer, hintsFor, isUnchanged } from '../comparison.ts';
import { contains, grow, intersect, onOneLine, type Rect, shareInside, whole } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import { hasDigits, isFieldShaped, isWorded, type Piece, piecesOf } from '../layout/pieces.ts';
import { shifted } from '../look/reframe.ts';
import { sameNumbers, squash } from '../look/text-match.ts';
import type { Aim, PixelLook } from './aim.ts';
import { type Evidence, isReadOtherwise, keepsCounting, NO_SHIFT, type Objection, readingAt } from './evidence.ts';
import { tickBetween } from './timers.ts';

const WHY = {
  dimmed: 'it is dimmed or greyed',
  altered: 'a part of it has changed',
  different: 'something else is there now',
} as const;

/** "Buy 1" may grow into "Buy 10" with every old pixel in place, so a new reading is compared in its own box. */
function hasGrown(vision: Comparer, { before, after, shift = NO_SHIFT }: Evidence, aim: Aim): boolean {
  const place = shifted(aim.bounds, shift);
  return piecesOf(after.items).some(({ text, bounds }) => {
    if (!hasDigits(text) || sameNumbers(text, aim.text) || !sharesPlace(bounds, place)) return false;
    const hints = { ...hintsFor(text, before, after), movedTo: { x: bounds.x - shift.x, y: bounds.y - shift.y } };
    return !isUnchanged(vision.compare(after.picture, before.picture, bounds, hints));
  });
}

/** True if the pointer cannot have changed the target's highlight: it was off the target both times, or on it both times. */
function isHoverTheSame({ pointer: was }: PixelLook, { pointer: is }: PixelLook, place: Rect): boolean {
  if (!was || !is) return false;
  const around = grow(place, place.height);
  return (contains(place, was) && contains(place, is)) || (!contains(around, was) && !contains(around, is));
}

/** A row that was detected as one control may have a countdown inside it. Its parts on both sides must be unchanged. */
function differsOnlyInTimer(vision: Comparer, { before, after }: Evidence, aim: Aim, hints: CompareHints): boolean {
  const { x, width } = aim.bounds;
  const isInside = ({ bounds }: Piece): boolean => shareInside(bounds, aim.bounds) > 0.8 && bounds.width < width / 2;
  const hasTicked = ({ bounds, text }: Piece): boolean =>
    piecesOf(after.items).some(
      (now) =>
        sharesPlace(now.bounds, bounds) && tickBetween(text, now.text, after.takenAt - before.takenAt) === 'timer',
    );
  const timer = piecesOf(before.items).filter(isInside).find(hasTicked)?.bounds;
  if (!timer) return false;
  const end = timer.x + timer.width;
  return [
    { ...aim.bounds, width: timer.x - x },
    { ...aim.bounds, x: end, width: x + width - end },
  ].every(
    (part) =>
      part.width <= 0 ||
      isUnchanged(vision.compare(before.picture, after.picture, part, { ...hints, point: undefined, movedTo: part })),
  );
}

/** The detector often cuts a slider at its knob, which then lies just outside the box. */
function hasGreyKnob(vision: Comparer, { before, after }: Evidence, aim: Aim, hints: CompareHints): boolean {
  if (isWorded(aim) || !isFieldShaped(aim)) return false;
  const { x, y, width, height } = aim.bounds;
  return [x, x + width].some((end) => {
    const place = intersect({ x: end - 2 * height, y, width: 4 * height, height }, whole(before.picture));
    return (
      place && vision.isGreyed(before.picture, after.picture, place, { ...hints, point: undefined, movedTo: place })
    );
  });
}

export function checkTarget(vision: Comparer, evidence: Evidence, aim: Aim): Objection | undefined {
  const { before, after, shift = NO_SHIFT } = evidence;
  const place = shifted(aim.bounds, shift);
  const object = (why: string, doubt?: Objection['doubt']): Objection => ({ check: 'target', why, place, doubt });
  const hints = {
    ...hintsFor(aim.text, before, after),
    point: aim.point,
    movedTo: place,
    sameHover: isHoverTheSame(before, after, place),
  };
  const likeness = vision.compare(before.picture, after.picture, aim.bounds, hints);
  const [was, now] = [readingAt(before, aim.bounds), readingAt(after, place)];
  const nowReads = `it now reads ${JSON.stringify(now.text)}`;
  if (isUnchanged(likeness)) {
    const isOther = likeness === 'alike' && isReadOtherwise(vision, evidence, place, was, now);
    if (shift === NO_SHIFT && hasGreyKnob(vision, evidence, aim, hints)) return object(WHY.dimmed, 'style');
    if (!isOther && !hasGrown(vision, evidence, aim)) return undefined;
  }
  if (likeness === 'dimmed') return object(WHY.dimmed, 'style');

  if (shift === NO_SHIFT && differsOnlyInTimer(vision, evidence, aim, hints)) return undefined;

  const tick = tickBetween(aim.text, now.text, after.takenAt - before.takenAt);
  if (tick && !vision.isGreyed(before.picture, after.picture, aim.bounds, hints)) {
    return tick === 'timer' || keepsCounting(evidence, place) ? undefined : object(nowReads, 'counting');
  }
  const readsTheSame = hints.worded && squash(now.text) === squash(aim.text) && sameNumbers(now.text, aim.text);
  // A highlight may redraw a caption in bold or in another size. The shapes differ, and the words and the place do not.
  const point = shifted(aim.point, shift);
  const isInPlace = piecesOf(after.items).some(
    ({ bounds }) => onOneLine(bounds, place) && contains(grow(bounds, 0, -bounds.height / 4), point),
  );
  const isRestyled = likeness === 'different' && readsTheSame && was.isSure && now.isSure && isInPlace;
  if (isRestyled && !vision.isGreyed(before.picture, after.picture, aim.bounds, hints)) return undefined;

  // A pointer that the game draws spoils the reading.
  const isUnderPointer = [before, after].some(({ pointer }) => pointer && contains(place, pointer));
  const isOtherText = now.text !== '' && !readsTheSame;
  const doubt = !isOtherText || !now.isSure || !was.isSure || isUnderPointer ? 'style' : undefined;
  return object(
    isOtherText && squash(now.text) !== squash(was.text)
      ? nowReads
      : likeness === 'different'
        ? WHY.different
        : WHY.altered,
    doubt,
  );
}
