// Whether a region or point still means what it meant in the look that it came from. Pure: it only reads recorded frames.

import { type Comparer, hintsFor } from '../comparison.ts';
import { gap, intersect, type Point } from '../geometry.ts';
import { isSamePlace } from '../identity/place.ts';
import { type Piece, piecesOf, type Shape } from '../layout/pieces.ts';
import type { Item } from '../look/look.ts';
import { shifted } from '../look/reframe.ts';
import { isSlip, squash } from '../look/text-match.ts';
import { type Aim, contextIn, type PixelLook } from './aim.ts';
import { checkContext } from './context.ts';
import { type Evidence, type Objection, readingAt } from './evidence.ts';
import { checkPanel } from './panel.ts';
import { checkTarget } from './target.ts';

/** In heights of a moving target: how near it a text stands that belongs to it. */
const TAG_REACH = 1;

/** Why the target must not be pressed, or undefined if it may be. With `strict`, any new item is a reason. */
export function judge(vision: Comparer, evidence: Evidence, aim: Aim, strict = false): Objection | undefined {
  const objection = checkTarget(vision, evidence, aim) ?? checkContext(vision, evidence, aim);
  if (objection && (objection.check === 'target' || !objection.doubt)) return objection;
  // A panel that lies over a part of the context is the better reason.
  return checkPanel(vision, evidence, aim, strict) ?? objection;
}

/**
 * The same for a target that is followed, whose own pixels are checked frame by frame. A name or a price that travels
 * with it must say what it said, if `shift` is known.
 */
export function judgeFollowed(vision: Comparer, evidence: Evidence, aim: Aim, strict = false): Objection | undefined {
  const { before, after, shift } = evidence;
  const tags = piecesOf(before.items).filter(
    ({ bounds, text, isSure }) =>
      isSure && text && !intersect(bounds, aim.bounds) && gap(bounds, aim.bounds) <= TAG_REACH * aim.bounds.height,
  );
  for (const { bounds, text } of shift ? tags : []) {
    const [left, place] = [readingAt(after, bounds), shifted(bounds, shift as Point)];
    const now = readingAt(after, place);
    if (
      now.isSure &&
      now.text &&
      !isSlip(text, now.text) &&
      !isSlip(text, left.text) &&
      !readingAt(before, place).text.includes(now.text)
    )
      return {
        check: 'context',
        why: `the text by it now reads ${JSON.stringify(now.text)}, not ${JSON.stringify(text)}`,
        place,
      };
  }
  return checkPanel(vision, { ...evidence, shift: undefined }, aim, strict);
}

/** How far the target has moved, if it shows in exactly one other place with its context intact. */
export function findMoved(vision: Comparer, { before, after, nearby }: Evidence, aim: Aim): Point | undefined {
  const [only, second] = vision
    .search(before.picture, after.picture, aim.bounds, hintsFor(aim.text, before, after))
    .map((place) => ({ x: place.x - aim.bounds.x, y: place.y - aim.bounds.y }))
    .filter((shift) => {
      const evidence = { before, after, nearby, shift };
      return !checkTarget(vision, evidence, aim) && !checkContext(vision, evidence, aim);
    });
  return second ? undefined : only;
}

/** The item of `after` that is the target, for the caller to use instead of the refused ref. */
export function findAgain(vision: Comparer, evidence: Evidence, aim: Aim, objection: Objection): Item | undefined {
  const { before, after } = evidence;
  const pieces = piecesOf(after.items);
  const at = (shift: Point): Piece | undefined =>
    pieces.find(({ bounds }) => isSamePlace(bounds, shifted(aim.bounds, shift)));
  // The caller sees the panel in the fresh look, and may go ahead.
  if (objection.check === 'panel') return checkContext(vision, evidence, aim) ? undefined : at({ x: 0, y: 0 })?.item;
  const shift = findMoved(vision, evidence, aim);
  if (shift) return at(shift)?.item;

  const wordsAround = (look: PixelLook, shape: Shape): string =>
    contextIn(vision, look, shape)
      .clues.filter((clue) => clue.numbersMatter)
      .map((clue) => squash(clue.text))
      .sort()
      .join(' ');
  const words = wordsAround(before, aim);
  const [only, second] = pieces.filter(
    (piece) =>
      squash(piece.text) !== '' &&
      squash(piece.text) === squash(aim.text) &&
      !isSamePlace(piece.bounds, aim.bounds) &&
      wordsAround(after, piece) === words,
  );
  return second ? undefined : only?.item;
}
