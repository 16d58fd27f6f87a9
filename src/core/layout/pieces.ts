// Items as the layout sees them: a box, the text that was read in it, and whether it can be pressed.
import type { Surface } from '../comparison.ts';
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

export const isWordless = (item: Item): boolean => !isWorded({ text: textReadIn(item) });

export const isQuestion = (text: string): boolean => /[?？؟]/.test(text);

/** A field or a slider is at least this many times as wide as it is high. */
const FIELD_ASPECT = 4;

export const isFieldShaped = ({ isControl, bounds }: Shape): boolean =>
  isControl && bounds.width >= FIELD_ASPECT * bounds.height;

/** A comparison for sorting: nearest to `place` first. */
export const byGapTo =
  (place: Rect) =>
  (a: Shape, b: Shape): number =>
    gap(a.bounds, place) - gap(b.bounds, place);
