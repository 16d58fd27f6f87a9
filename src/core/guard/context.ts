// Whether the target's row, card or dialog says what it said.
import { type Comparer, hintsFor, isSameSurface } from '../comparison.ts';
import { gap, grow, intersect, type Rect, shareInside, whole } from '../geometry.ts';
import type { Clue } from '../layout/context.ts';
import { hasDigits, isFieldShaped, isQuestion, isWorded, piecesOf, type Shape } from '../layout/pieces.ts';
import { shifted } from '../look/reframe.ts';
import { isSlip, lettersOf, sameNumbers } from '../look/text-match.ts';
import type { Picture } from '../vision.ts';
import { type Aim, contextIn, moveAim } from './aim.ts';
import {
  type Evidence,
  isOnMovingGround,
  isReadOtherwise,
  keepsChanging,
  keepsCounting,
  NO_SHIFT,
  type Objection,
  type Reading,
  readingAt,
} from './evidence.ts';
import { findNewMark, findOtherPicture, HALO } from './pictures.ts';
import { tickBetween } from './timers.ts';

/** A caret or a border takes less of a line's box than this. */
const STRAY_INK = 0.05;
/** In heights of the target. A text this far off is context only as the end of a long form or menu. */
const FAR = 6;
/** A box that has this share of another is all of it. */
const WHOLE_SHARE = 0.8;

/** A ticker's line is at least so many times as wide as it is high. */
const TICKER_ASPECT = 8;

const WHERE = { row: 'beside', above: 'above', below: 'below' } as const;

type Finding = 'holds' | 'changed' | 'counting' | 'ticking' | 'hidden';

/** Compares a clue of one look with the same place in the other. */
function compareClue(vision: Comparer, evidence: Evidence, clue: Clue, from: 'before' | 'after'): Finding {
  const { before, after, shift = NO_SHIFT } = evidence;
  const [own, other] = from === 'before' ? [before, after] : [after, before];
  const there = shifted(clue.bounds, from === 'before' ? shift : { x: -shift.x, y: -shift.y });
  if (shareInside(there, whole(other.picture)) < 1 || shareInside(clue.bounds, whole(own.picture)) < 1) return 'holds';
  const [here, { text, isSure }] = [readingAt(own, clue.bounds), readingAt(other, there)];
  // Only text that reads the same can have pulsed or bobbed.
  const hints = {
    ...hintsFor(clue.text, own, other),
    worded: true,
    movedTo: there,
    inPlace: text !== here.text || !text,
  };
  const likeness = vision.compare(own.picture, other.picture, clue.bounds, hints);
  if (likeness === 'identical') return 'holds';
  const placeNow = from === 'before' ? there : clue.bounds;
  const hasSameShapes = likeness === 'alike' || likeness === 'dimmed';
  if (hasSameShapes && !isReadOtherwise(vision, evidence, placeNow, here, { text, isSure })) return 'holds';
  const [words, otherWords] = [lettersOf(here.text), lettersOf(text)];
  const hasSameWords = words === otherWords || isSlip(words, otherWords);
  if (!clue.numbersMatter && hasSameWords) return 'holds';
  if (clue.side !== 'row' && differsByTick(here.text, text)) return 'holds';
  const [was, is] = from === 'before' ? [here.text, text] : [text, here.text];
  const tick = tickBetween(was, is, after.takenAt - before.takenAt, here.isSure && isSure);
  if (tick) return tick === 'timer' || keepsCounting(evidence, placeNow) ? 'holds' : 'counting';
  if (isOnlyGround(vision, evidence, { ...clue, bounds: placeNow }, here, { text, isSure })) return 'holds';
  if (mayBeTicker(clue, here.text + text)) return keepsRunning(vision, evidence, placeNow) ? 'holds' : 'ticking';
  if (text === '') return isScenery(vision, evidence, clue, placeNow) ? 'holds' : 'hidden';
  // A highlighted row may be redrawn in another font. If only one glyph differs, trust the pixels and not the reading.
  const readsTheSame = words === otherWords && sameNumbers(here.text, text);
  if (!readsTheSame) return here.isSure && isSure ? 'changed' : 'hidden';
  return likeness === 'different' && here.isSure && isSure ? 'holds' : 'hidden';
}

/** A long line under a whole menu may be news or credits that run through. A question is never that. */
const mayBeTicker = ({ side, isHeading, bounds }: Clue, read: string): boolean =>
  side === 'below' && isHeading && bounds.width > TICKER_ASPECT * bounds.height && !isQuestion(read);

/** One change may be a new message. A ticker differs in each frame. */
const keepsRunning = (vision: Comparer, evidence: Evidence, place: Rect): boolean => {
  const { after, nearby = [] } = evidence;
  const differs = (a: Picture, b: Picture): boolean =>
    keepsChanging(vision, { after: { ...after, picture: a }, before: after, nearby: [b] }, place);
  return nearby.some(
    (a) => differs(after.picture, a) && nearby.some((b) => b !== a && differs(after.picture, b) && differs(a, b)),
  );
};

/** A checkbox may be inside the box of its label, and OCR then reads its tick as a letter or a sign. */
const differsByTick = (a: string, b: string): boolean =>
  [a, b].some((text, index) => /^[lvxVX\p{So}/] \p{L}/u.test(text) && text.slice(2) === [b, a][index]);

/** Scenery behind a text, or a tooltip at its edge, alters its shapes. Then only the readings can tell what it says. */
function isOnlyGround(vision: Comparer, evidence: Evidence, { bounds, isLogo }: Clue, a: Reading, b: Reading): boolean {
  if (hasDigits(a.text + b.text)) return false;
  const isSure = [a, b].every(({ text, isSure }) => isSure && text !== '');
  const isSame = lettersOf(a.text) === lettersOf(b.text);
  if (isLogo) return isSure ? isSame : isOnMovingGround(vision, evidence, grow(bounds, bounds.height));
  // A higher box holds a picture too.
  const isLine = bounds.width > 2 * bounds.height;
  return isLine && isSure && isSame && isOnMovingGround(vision, evidence, bounds);
}

/** OCR finds a short, doubtful word in moving scenery now and then, in one frame and not in the next. */
function isScenery(vision: Comparer, evidence: Evidence, clue: Clue, place: Rect): boolean {
  return !clue.isSure && !hasNewMark(vision, evidence, place) && isOnMovingGround(vision, evidence, place);
}

/** A train may even read as a sure word. It passes far from a target that stands on still ground, such as a form. */
const hasPassedBy = (vision: Comparer, evidence: Evidence, { text, side, bounds }: Clue, aim: Aim): boolean =>
  side !== 'row' &&
  !hasDigits(text) &&
  !isQuestion(text) &&
  gap(bounds, aim.bounds) > FAR * aim.bounds.height &&
  isOnMovingGround(vision, evidence, bounds) &&
  !isOnMovingGround(vision, evidence, grow(aim.bounds, aim.bounds.height)) &&
  !hasNewMark(vision, evidence, bounds);

/** The letters at the cut may be misread. */
function isPartOf(part: string, text: string): boolean {
  const middle = lettersOf(part).slice(2, -2);
  return middle.length > 1 && lettersOf(text).includes(middle);
}

/** A tooltip may lie across one end of another button, whose other end is then as it was. */
const isHalfCovered = (vision: Comparer, { before, after }: Evidence, { text, side, bounds, item }: Clue): boolean =>
  item.role === 'control' &&
  side !== 'row' &&
  !hasDigits(text) &&
  piecesOf(after.items).some(
    (rest) =>
      isPartOf(rest.text, text) &&
      rest.bounds.width > 3 * rest.bounds.height &&
      rest.bounds.width < WHOLE_SHARE * bounds.width &&
      shareInside(rest.bounds, bounds) > WHOLE_SHARE &&
      vision.compare(before.picture, after.picture, grow(rest.bounds, -Math.round(rest.bounds.height / 2), -2)) ===
        'identical',
  );

const hasNewMark = (vision: Comparer, { before, after, nearby }: Evidence, place: Rect): boolean =>
  nearby !== undefined && vision.newMarks(before.picture, [after.picture, ...nearby], place).length > 0;

/** Whether text has brought a plate of its own, as a toast or a tooltip does, or stands on one, as in a field. */
function hasOwnPlate(vision: Comparer, { before, after }: Evidence, place: Rect, target: Rect): boolean {
  const around = grow(place, 3);
  if (!isSameSurface(vision.surfaceOf(before.picture, around), vision.surfaceOf(after.picture, around))) return true;
  // Text that replaces other ink has only replaced a text that the detector had missed.
  if (vision.surfaceOf(before.picture, place).inkShare > STRAY_INK) return false;
  return vision.outlinesAround(after.picture, place).some((outline) => !intersect(grow(target, -HALO / 2), outline));
}

function objectionTo(finding: Finding, { side }: Clue, place: Rect, what: string): Objection[] {
  if (finding === 'holds') return [];
  // Hovering may cover a label or fill in a line of help, but it never gives a row another label.
  const isFinal = finding === 'changed' && side === 'row';
  const doubt = finding === 'counting' || finding === 'ticking' ? finding : isFinal ? undefined : 'style';
  return [{ check: 'context', why: `the text ${WHERE[side]} it ${what}`, place, doubt }];
}

export function checkContext(vision: Comparer, evidence: Evidence, aim: Aim): Objection | undefined {
  const { before, after, shift = NO_SHIFT } = evidence;
  const movesAlong = (clue: Clue): boolean => shift === NO_SHIFT || !clue.isHeading;
  const was = contextIn(vision, before, aim);
  const lost = was.clues.filter(movesAlong).flatMap((clue) => {
    const place = shifted(clue.bounds, shift);
    const { text } = readingAt(after, place);
    const placed = { ...clue, bounds: place };
    if (text === '' ? hasPassedBy(vision, evidence, placed, aim) : isHalfCovered(vision, evidence, placed)) return [];
    const reads = text === '' || text === clue.text ? 'has changed from' : `now reads ${JSON.stringify(text)}, not`;
    return objectionTo(
      compareClue(vision, evidence, clue, 'before'),
      clue,
      place,
      `${reads} ${JSON.stringify(clue.text)}`,
    );
  });
  const plain = lost.find(({ doubt }) => !doubt) ?? lost.find(({ doubt }) => doubt === 'style');
  if (plain) return plain;

  const moved = moveAim(aim, shift);
  const now = contextIn(vision, after, moved);
  const isAt = (clue: Clue, old: Shape): boolean => shareInside(clue.bounds, shifted(old.bounds, shift)) > 0.5;
  /** New text counts if it continues a clue, or stands on the target's own ground. */
  function counts(clue: Clue): boolean {
    if (was.clues.some((old) => intersect(shifted(old.bounds, shift), clue.bounds))) return true;
    // The detector may have taken it for a control, or failed to read it, in the first look.
    const old = was.foreign.find((other) => isAt(clue, other));
    if (old)
      return !isFieldShaped(old) && (isWorded(old) || (old.surface?.inkShare ?? 0) > STRAY_INK) && isWorded(clue);
    if (clue.isControl) return false;
    const mayBeScenery = !clue.isSure && !now.panel && !hasNewMark(vision, evidence, clue.bounds);
    return !mayBeScenery && !hasOwnPlate(vision, evidence, clue.bounds, moved.bounds);
  }
  const isChecked = (clue: Clue): boolean =>
    was.clues.some((old) => shareInside(clue.bounds, shifted(old.bounds, shift)) === 1);
  const gained = now.clues
    .filter((clue) => clue.numbersMatter && movesAlong(clue) && !isChecked(clue) && counts(clue))
    .flatMap((clue) =>
      objectionTo(
        compareClue(vision, evidence, clue, 'after'),
        clue,
        clue.bounds,
        `now reads ${JSON.stringify(clue.text)}`,
      ),
    );
  const objection = gained.find(({ doubt }) => doubt !== 'counting' && doubt !== 'ticking') ?? lost[0] ?? gained[0];
  if (objection || shift !== NO_SHIFT) return objection;
  const place = findOtherPicture(vision, evidence, was) ?? findNewMark(vision, evidence, aim, was, now);
  return place && { check: 'context', why: 'something next to it has changed', place, doubt: 'ticking' };
}
