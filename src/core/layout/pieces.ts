// Items as the layout sees them: a box, the text that was read in it, and whether it can be pressed.
import { isSameSurface, type Surface } from '../comparison.ts';
import { gap, type Rect } from '../geometry.ts';
import { type Item, isElement, textReadIn } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { has, isContainer, isInteractive } from '../vocabulary.ts';

export interface Shape {
  readonly bounds: Rect;
  readonly text: string;
  readonly isControl: boolean;
  /** Known where there is a picture. */
  readonly surface?: Surface | undefined;
}

export interface Piece extends Shape {
  readonly item: Item;
  /** False if OCR may have misread the text, or made it up from scenery. */
  readonly isSure: boolean;
}

export const piecesOf = (items: readonly Item[]): Piece[] =>
  items.flatMap((item) =>
    item.bounds && !isContainer(item) && item.role !== 'canvas'
      ? {
          item,
          bounds: item.bounds,
          text: textReadIn(item),
          isControl: isInteractive(item),
          isSure: !has(item, 'doubtful'),
        }
      : [],
  );

/** The detector often cuts a card or a row into "controls". A caption with no edge on some side of its box is only text. */
export const withSurface = (piece: Piece, surface: Surface): Piece => ({
  ...piece,
  surface,
  isControl: piece.isControl && (surface.isClosed || !isWorded(piece) || isElement(piece.item)),
});

export const hasDigits = (text: string): boolean => /\d/.test(text);

/** OCR takes many an icon for one letter. One Hangul syllable or Han character is a word. */
export const hasWords = (text: string): boolean => lettersOf(text).length >= 2 || /\p{Lo}/u.test(text);

export const isWorded = ({ text }: Pick<Shape, 'text'>): boolean => hasWords(text) || hasDigits(text);

/** Text may have no words, if it is in a script that OCR cannot read. */
export const isText = (shape: Shape): boolean => isWorded(shape) || !shape.isControl;

export const isWordless = (item: Item): boolean => !isWorded({ text: textReadIn(item) });

export const isQuestion = (text: string): boolean => /[?？؟]/.test(text);

/** A field or a slider is at least this many times as wide as it is high. */
const FIELD_ASPECT = 4;

export const isFieldShaped = ({ isControl, bounds }: Shape): boolean =>
  isControl && bounds.width >= FIELD_ASPECT * bounds.height;

/** A word that could not be read is listed as a wordless control. It is wider than an icon, and a slider is wider still. */
const UNREAD_WORD = { leastAspect: 1.5, mostAspect: 7, leastInk: 0.12 };

export const isIcon = (shape: Shape): boolean =>
  !isText(shape) && shape.bounds.width < UNREAD_WORD.leastAspect * shape.bounds.height;

export const isSlider = (shape: Shape): boolean =>
  !isText(shape) && shape.bounds.width > UNREAD_WORD.mostAspect * shape.bounds.height;

/**
 * The piece as text, if it is text that the detector took for a control. `ground` is the panel's surface, given only if the
 * panel's buttons have another.
 */
export function asRead(piece: Piece, ground: Surface | undefined): Piece {
  const { isControl, surface, bounds } = piece;
  if (!isControl || !surface || isElement(piece.item)) return piece;
  if (isWorded(piece)) return ground && isSameSurface(surface, ground) ? { ...piece, isControl: false } : piece;
  const aspect = bounds.width / bounds.height;
  const isWord =
    aspect >= UNREAD_WORD.leastAspect && aspect <= UNREAD_WORD.mostAspect && surface.inkShare >= UNREAD_WORD.leastInk;
  const isCutFromCard =
    aspect >= UNREAD_WORD.leastAspect && ground && isSameSurface(surface, ground) && surface.inkShare > 0;
  return isWord || isCutFromCard ? { ...piece, isControl: false, isSure: false } : piece;
}

/** A comparison for sorting: nearest to `place` first. */
export const byGapTo =
  (place: Rect) =>
  (a: Shape, b: Shape): number =>
    gap(a.bounds, place) - gap(b.bounds, place);
