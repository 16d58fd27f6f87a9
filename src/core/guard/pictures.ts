// Whether something wordless has changed in the target's row, card or dialog.
import { type Comparer, hintsFor } from '../comparison.ts';
import { grow, onOneLine, type Point, type Rect, shareInside } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import type { Clue, TargetContext } from '../layout/context.ts';
import { isWorded, piecesOf } from '../layout/pieces.ts';
import type { Aim } from './aim.ts';
import { type Evidence, isOnMovingGround, keepsChanging, readingAt } from './evidence.ts';

/** In pixels: a highlight or a focus ring reaches this far out of its control. */
export const HALO = 10;
/** The largest pointer that games draw, in pixels. */
const POINTER_SIZE = 56;

const touchesRim = (patch: Rect, zone: Rect): boolean => shareInside(patch, grow(zone, -1)) < 1;

/** The place of a listed picture where another one stands now. A piece of scenery would have left its place empty. */
export function findOtherPicture(vision: Comparer, evidence: Evidence, was: TargetContext): Rect | undefined {
  const { before, after } = evidence;
  const listed = piecesOf(after.items);
  return was.pictures.find((place) => {
    if (!listed.some(({ bounds }) => sharesPlace(bounds, place)) && isOnMovingGround(vision, evidence, place))
      return false;
    const likeness = vision.compare(before.picture, after.picture, place, hintsFor('', before, after));
    return (likeness === 'altered' || likeness === 'different') && !keepsChanging(vision, evidence, place);
  });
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
export function findNewMark(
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
  // A part of a card that was detected as a control may hold a picture beside its text. If its text has changed and
  // was let through, as a countdown is, that explains its marks.
  const isAccountedFor = ({ item, bounds }: Clue): boolean =>
    item.role === 'text' || readingAt(before, bounds).text !== readingAt(after, bounds).text;
  const texts = [...was.clues, ...now.clues].filter(isAccountedFor);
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
