// Whether something has opened elsewhere that may take the press. A modal dialog need not dim anything.

import { type Comparer, hintsFor, isSameSurface, isUnchanged, type Surface } from '../comparison.ts';
import { area, gap, grow, onOneLine, type Rect, shareInside } from '../geometry.ts';
import { isExactPlace, isSamePlace } from '../identity/place.ts';
import { bareDialogIn } from '../layout/bare-dialog.ts';
import { dropDownIn } from '../layout/drop-down.ts';
import { SAME_SIDE, sharesTwoSides } from '../layout/panels.ts';
import { hasWords, isWorded, type Piece, piecesOf } from '../layout/pieces.ts';
import { twinsOf } from '../layout/repeats.ts';
import { lettersOf } from '../look/text-match.ts';
import type { Picture } from '../vision.ts';
import { type Aim, contextIn, piecesIn } from './aim.ts';
import type { Evidence, Objection } from './evidence.ts';

/** New items that are examined, at about a millisecond each. Worded ones come first, and a dialog has several. */
const MAX_NEW_ITEMS = 30;
/** An item stands still if this share of its edges is on the same pixels in a nearby frame. */
const STANDING_SHARE = 0.8;
/** A control's own plate is less than this many times the area of its box. */
const PLATE_AREAS = 2.2;
/** A panel with a message and a button is at least this many times as high as the button. */
const BUTTON_HEIGHTS = 1.9;
/** A button with a caption is at least this many times as wide as it is high. A toast's picture is not. */
const BUTTON_ASPECT = 1.5;
/** A toast is less than this many times as high as its icon. */
const TOAST_HEIGHTS = 3;
/** A tooltip covers less of the frame than this. */
const TOOLTIP_SHARE = 0.04;
/** With no outline: the largest gap between a dialog's text and its button, in heights of the button. */
const DIALOG_REACH = 3;

/** Flat buttons are read as text. They stand side by side, or alone after a gap, below the panel's message. */
function hasFlatButtons(inside: readonly Piece[], panel: Rect, frame: number): boolean {
  const [last, ...earlier] = inside.filter(isWorded).sort((a, b) => b.bounds.y - a.bounds.y);
  const above = earlier.find(({ bounds }) => last && !onOneLine(bounds, last.bounds));
  if (!last || !above || area(panel) < TOOLTIP_SHARE * frame) return false;
  return last.bounds.y - above.bounds.y - above.bounds.height > Math.min(last.bounds.height, above.bounds.height) * 1.3;
}

/** Whether a new plate holds something to press, as a dialog or a menu does and a toast or a tooltip does not. */
function holdsControl(inside: readonly Piece[], panel: Rect, ground: Surface, frame: number): boolean {
  // The lines of a tooltip are often detected as controls. They have its colour and fill its height.
  const standsOut = ({ surface, bounds }: Piece): boolean =>
    !surface || !isSameSurface(surface, ground) || panel.height > TOAST_HEIGHTS * bounds.height;
  const controls = inside
    .filter(({ isControl, bounds }) => isControl && PLATE_AREAS * area(bounds) < area(panel))
    .filter(standsOut);
  const icons = controls.filter((control) => !isWorded(control));
  if (inside.length < 2) return false;
  // A tooltip that lies across an old button is no higher than that button. A bar that asks something has two answers.
  const isButton = (control: Piece): boolean =>
    isWorded(control) &&
    (panel.height >= BUTTON_HEIGHTS * control.bounds.height ||
      twinsOf(control, controls.filter(isWorded), 'x').length > 0);
  if (controls.some(isButton)) return true;
  const hasText = inside.some(({ text }) => hasWords(text));
  if (hasText && icons.some(({ bounds }) => panel.height > TOAST_HEIGHTS * bounds.height)) return true;
  return icons.some((icon) => twinsOf(icon, icons, 'x').length > 0) || hasFlatButtons(inside, panel, frame);
}

/** A button that the detector has missed or cut badly, or whose caption OCR cannot read, still has its plate. */
const holdsPlate = (vision: Comparer, picture: Picture, panel: Rect): boolean =>
  vision
    .platesIn(picture, panel)
    .some(
      (plate) =>
        plate.width >= BUTTON_ASPECT * plate.height &&
        panel.height >= BUTTON_HEIGHTS * plate.height &&
        vision.surfaceOf(picture, grow(plate, -Math.round(plate.height / 4))).inkShare > 0,
    );

/** The same words in a box that the detector has cut otherwise. Their number may be a timer. */
const isRecut = (old: Piece, { text, bounds }: Piece): boolean =>
  hasWords(text) && lettersOf(old.text) === lettersOf(text) && shareInside(bounds, old.bounds) > 0.8;

export function checkPanel(vision: Comparer, evidence: Evidence, aim: Aim, strict: boolean): Objection | undefined {
  const { before, after } = evidence;
  const [old, pieces] = [piecesOf(before.items), piecesIn(vision, after)];
  const isKnown = new Map<Piece, boolean>();
  /** It was there before, though its number or its highlight may have changed. */
  function wasThere(piece: Piece): boolean {
    const { bounds, text } = piece;
    const known =
      isKnown.get(piece) ??
      (old.some((other) => isSamePlace(other.bounds, bounds) || isRecut(other, piece)) ||
        isUnchanged(
          vision.compare(after.picture, before.picture, bounds, { ...hintsFor(text, before, after), inPlace: true }),
        ));
    isKnown.set(piece, known);
    return known;
  }
  // Moving scenery is full of wordless regions. Only a second frame can tell them from icons.
  const isStill = ({ bounds }: Piece): boolean =>
    evidence.nearby?.every((picture) => (vision.standingShare(after.picture, picture, bounds) ?? 0) > STANDING_SHARE) ??
    false;
  const fresh: Piece[] = [];
  for (const piece of pieces.toSorted((a, b) => Number(isWorded(b)) - Number(isWorded(a)))) {
    if (fresh.length < MAX_NEW_ITEMS && (isWorded(piece) || isStill(piece)) && !wasThere(piece)) fresh.push(piece);
  }
  const object = (place: Rect, what: string, among: readonly Piece[]): Objection => {
    const title = among.find(({ text }) => hasWords(text))?.text;
    const why = `${what} has appeared${title ? `, with ${JSON.stringify(title)}` : ''}, and may take the press`;
    return { check: 'panel', why, place };
  };

  /** One more row or card of a list: an old control like this one stood on a plate of the same size, in line with it. */
  const extendsList = (piece: Piece, panel: Rect): boolean =>
    [...twinsOf(piece, pieces, 'y'), ...twinsOf(piece, pieces, 'x')]
      .filter(wasThere)
      .flatMap(({ bounds }) => vision.outlinesAround(before.picture, bounds))
      .some((other) => [{ x: panel.x }, { y: panel.y }].some((moved) => isExactPlace({ ...other, ...moved }, panel)));
  const isKept = ({ bounds, text }: Piece): boolean =>
    old.some((other) => other.text === text && isSamePlace(other.bounds, bounds)) &&
    (text !== '' || vision.compare(after.picture, before.picture, grow(bounds, -2)) === 'identical');
  /** It goes on all around the target's own dialog, which therefore lies in front of it. */
  function liesBehind(panel: Rect, outlines: readonly Rect[]): boolean {
    const own = contextIn(vision, before, aim).panel;
    const surrounds = (outer: Rect): boolean => own !== undefined && shareInside(grow(own, SAME_SIDE), outer) === 1;
    return outlines.some((outer) => sharesTwoSides(panel, outer) && surrounds(outer));
  }
  const onPlates = new Set<Piece>();
  for (const piece of fresh) {
    const outlines = vision.outlinesAround(after.picture, piece.bounds);
    const drawn = outlines.length > 0 ? vision.outlinesAround(before.picture, piece.bounds) : [];
    for (const panel of outlines) {
      const inside = pieces.filter(({ bounds }) => shareInside(bounds, panel) > 0.8);
      if (inside.length > 1) onPlates.add(piece);
      if (drawn.some((other) => isExactPlace(other, panel))) continue;
      // An old panel that has grown still shows its old items.
      if (inside.some(isKept)) continue;
      const ground = vision.surfaceOf(after.picture, panel);
      if (!holdsControl(inside, panel, ground, area(after.picture)) && !holdsPlate(vision, after.picture, panel))
        continue;
      if (inside.some((each) => each.isControl && extendsList(each, panel))) break;
      const unseen = outlines.filter((outline) => !drawn.some((other) => isExactPlace(other, outline)));
      if (liesBehind(panel, unseen)) break;
      if (inside.some(({ text }) => hasWords(text)) || inside.every(isStill))
        return object(panel, 'a new panel', inside);
    }
  }

  // A scroll or a speech bubble has no straight outline. It shows as a new button with new text or another button by it.
  const loose = fresh.filter((piece) => hasWords(piece.text) && !onPlates.has(piece));
  for (const button of loose.filter(({ isControl }) => isControl)) {
    const { bounds } = button;
    const isPartner = (other: Piece): boolean =>
      other !== button &&
      gap(other.bounds, bounds) <= DIALOG_REACH * bounds.height &&
      (other.isControl
        ? onOneLine(other.bounds, bounds)
        : other.bounds.y < bounds.y && !onOneLine(other.bounds, bounds));
    const partner = loose.find(isPartner);
    if (partner && (!evidence.nearby || (isStill(button) && isStill(partner))))
      return object(bounds, 'a new panel', [partner, button]);
  }

  const bare = bareDialogIn(fresh.filter((piece) => !evidence.nearby || isStill(piece)));
  if (bare) return object(bare.place, 'a new panel', bare.parts);

  // A menu's entry may lie where another caption was.
  const isOld = ({ bounds, text }: Piece): boolean =>
    old.some((other) => other.text === text && isSamePlace(other.bounds, bounds));
  const menu = dropDownIn(
    pieces.filter((piece) => !isOld(piece)),
    pieces.filter(isOld),
  );
  if (menu && 2 * menu.entries.filter((entry) => fresh.includes(entry)).length > menu.entries.length)
    return object(menu.place, 'a menu', menu.entries);

  if (!strict) return undefined;
  // A wordless region in moving scenery is a part of that scenery.
  const item = fresh.find((piece) => (isWorded(piece) && piece.isSure) || isStill(piece));
  return item && object(item.bounds, 'a new item', [item]);
}
