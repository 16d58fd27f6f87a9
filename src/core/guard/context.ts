// Whether the target's row, card or dialog says what it said.
import { type Comparer, hintsFor, isSameSurface } from '../comparison.ts';
import { grow, intersect, onOneLine, type Point, type Rect, shareInside, whole } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import type { Clue, TargetContext } from '../layout/context.ts';
import { hasDigits, isFieldShaped, isWorded, type Shape } from '../layout/pieces.ts';
import { shifted } from '../look/reframe.ts';
import { isSlip, lettersOf, sameNumbers } from '../look/text-match.ts';
import { type Aim, contextIn, moveAim } from './aim.ts';
import {
  type Evidence,
  isOnMovingGround,
  isReadOtherwise,
  keepsCounting,
  NO_SHIFT,
  type Objection,
  readingAt,
} from './evidence.ts';
import { tickBetween } from './timers.ts';

/** In pixels: a highlight or a focus ring reaches this far out of its control. */
const HALO = 10;
/** The largest pointer that games draw, in pixels. */
const POINTER_SIZE = 56;

const WHERE = { row: 'beside', above: 'above', below: 'below' } as const;

type Finding = 'holds' | 'changed' | 'counting' | 'hidden';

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
  if (likeness === 'identical' || likeness === 'dimmed') return 'holds';
  const placeNow = from === 'before' ? there : clue.bounds;
  if (likeness === 'alike' && !isReadOtherwise(vision, evidence, placeNow, here, { text, isSure })) return 'holds';
  const [words, otherWords] = [lettersOf(here.text), lettersOf(text)];
  const hasSameWords = words === otherWords || isSlip(words, otherWords);
  if (!clue.numbersMatter && hasSameWords) return 'holds';
  const [was, is] = from === 'before' ? [here.text, text] : [text, here.text];
  const tick = tickBetween(was, is, after.takenAt - before.takenAt, here.isSure && isSure);
  if (tick) return tick === 'timer' || keepsCounting(evidence, placeNow) ? 'holds' : 'counting';
  const isReadSurely = here.isSure && isSure && text !== '';
  // Scenery behind a text, or a tooltip at its edge, alters its shapes. Only the reading can tell what it says.
  const mayBeGround = clue.isLogo ? !isReadSurely || hasSameWords : isReadSurely && words === otherWords;
  if (mayBeGround && !hasDigits(here.text + text) && isOnMovingGround(vision, evidence, placeNow)) return 'holds';
  if (text === '') return isScenery(vision, evidence, clue, placeNow) ? 'holds' : 'hidden';
  // A highlighted row may be redrawn in another font. If only one glyph differs, trust the pixels and not the reading.
  const readsTheSame = words === otherWords && sameNumbers(here.text, text);
  if (!readsTheSame) return here.isSure && isSure ? 'changed' : 'hidden';
  return likeness === 'different' && here.isSure && isSure ? 'holds' : 'hidden';
}

/** OCR finds a short, doubtful word in moving scenery now and then, in one frame and not in the next. */
function isScenery(vision: Comparer, evidence: Evidence, clue: Clue, place: Rect): boolean {
  return !clue.isSure && !hasNewMark(vision, evidence, place) && isOnMovingGround(vision, evidence, place);
}

const hasNewMark = (vision: Comparer, { before, after, nearby }: Evidence, place: Rect): boolean =>
  nearby !== undefined && vision.newMarks(before.picture, [after.picture, ...nearby], place).length > 0;

const touchesRim = (patch: Rect, zone: Rect): boolean => shareInside(patch, grow(zone, -1)) < 1;

/** Whether text has brought a plate of its own, as a toast or a tooltip does, or stands on one, as in a field. */
function hasOwnPlate(vision: Comparer, { before, after }: Evidence, place: Rect, target: Rect): boolean {
  const around = grow(place, 3);
  if (!isSameSurface(vision.surfaceOf(before.picture, around), vision.surfaceOf(after.picture, around))) return true;
  return vision.outlinesAround(after.picture, place).some((outline) => !intersect(grow(target, -HALO / 2), outline));
}

const isAtPointer = (mark: Rect, pointer: Point | undefined): boolean =>
  pointer !== undefined &&
  shareInside(mark, {
    x: pointer.x - POINTER_SIZE / 2,
    y: pointer.y - POINTER_SIZE / 2,
    width: 1.5 * POINTER_SIZE,
    height: 1.5 * POINTER_SIZE,
  }) > 0.9;

/** A change next to the target that no text accounts for: another picture, or a lone digit that the detector has missed. */
function findNewMark(
  vision: Comparer,
  evidence: Evidence,
  aim: Aim,
  was: TargetContext,
  now: TargetContext,
): Rect | undefined {
  const { before, after, nearby } = evidence;
  const { zone } = was;
  const changes = vision.difference(before.picture, after.picture, zone).patches();
  // With no second frame, nothing tells scenery from a mark, except that scenery comes in from outside.
  const hasScenery = changes.some((patch) => touchesRim(patch, zone));
  if (changes.length === 0 || (!nearby && hasScenery)) return undefined;
  // Scenery uncovers shapes that then stand still, so they count only where a picture of the target's would be.
  const isOwn = (mark: Rect): boolean => !hasScenery || was.isCard || onOneLine(mark, aim.bounds);
  const texts = [...was.clues, ...now.clues];
  const listed = [aim, ...texts, ...was.foreign, ...now.foreign.filter(isWorded)].map(({ bounds }) =>
    grow(bounds, HALO / 2),
  );
  // The plate of a tooltip reaches past its text.
  const newTexts = [...now.clues, ...now.foreign].filter(
    ({ bounds, text }) =>
      text !== '' && ![...was.clues, ...was.foreign].some((old) => old.text !== '' && sharesPlace(old.bounds, bounds)),
  );
  const plates = newTexts.map(({ bounds }) => grow(bounds, bounds.width, 2 * bounds.height));
  return vision
    .newMarks(before.picture, [after.picture, ...(nearby ?? [])], zone)
    .filter(
      (mark) => !touchesRim(mark, zone) && ![...listed, ...plates].some((place) => shareInside(mark, place) > 0.5),
    )
    .filter((mark) => isOwn(mark) && shareInside(aim.bounds, grow(mark, HALO)) < 0.5)
    .find((mark) => !isAtPointer(mark, before.pointer) && !isAtPointer(mark, after.pointer));
}

function objectionTo(finding: Finding, { side }: Clue, place: Rect, what: string): Objection[] {
  if (finding === 'holds') return [];
  // Hovering may cover a label or fill in a line of help, but it never gives a row another label.
  const isFinal = finding === 'changed' && side === 'row';
  const doubt = finding === 'counting' ? finding : isFinal ? undefined : 'style';
  return [{ check: 'context', why: `the text ${WHERE[side]} it ${what}`, place, doubt }];
}

export function checkContext(vision: Comparer, evidence: Evidence, aim: Aim): Objection | undefined {
  const { before, after, shift = NO_SHIFT } = evidence;
  const movesAlong = (clue: Clue): boolean => shift === NO_SHIFT || !clue.isHeading;
  const was = contextIn(vision, before, aim);
  const lost = was.clues.filter(movesAlong).flatMap((clue) => {
    const place = shifted(clue.bounds, shift);
    const { text } = readingAt(after, place);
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
    if (
      clue.isControl ||
      was.foreign.some((old) => (isWorded(old) ? isAt(clue, old) : isFieldShaped(old) && isAt(clue, old)))
    )
      return false;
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
  const objection = gained.find(({ doubt }) => doubt !== 'counting') ?? lost[0] ?? gained[0];
  if (objection || shift !== NO_SHIFT) return objection;
  const place = findNewMark(vision, evidence, aim, was, now);
  return place && { check: 'context', why: 'something next to it has changed', place, doubt: 'ticking' };
}
