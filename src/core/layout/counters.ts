// Text that is about the whole screen and about no control: scores, clocks and page numbers along its border.
import { gap, onOneLine, type Rect, type Size } from '../geometry.ts';
import { isQuestion, isWorded, type Piece, type Shape } from './pieces.ts';

/** Counters stand in the corners of a screen: within these shares of its width and height. */
export const CORNER = { across: 0.35, down: 0.15 };
/** In heights of the target. Text that is closer belongs to it, even in a corner. */
export const ADJACENT = 1.25;

export const isInCorner = ({ x, y, width, height }: Rect, size: Size): boolean =>
  (x + width <= CORNER.across * size.width || x >= (1 - CORNER.across) * size.width) &&
  (y + height <= CORNER.down * size.height || y >= (1 - CORNER.down) * size.height);

/** A score, a clock or a balance in a corner of the screen, or in a bar along its top. */
export function isCounter({ bounds, text }: Piece, place: Rect, panel: Rect | undefined, size: Size): boolean {
  if (isQuestion(text) || gap(bounds, place) <= ADJACENT * place.height) return false;
  const isAtTop = bounds.y + bounds.height <= CORNER.down * size.height;
  if (panel) return isAtTop && panel.y + panel.height <= CORNER.down * size.height && panel.width > size.width / 2;
  return isInCorner(bounds, size) || (isAtTop && onOneLine(bounds, place));
}

export const isArrow = (shape: Shape | undefined): boolean => shape?.isControl === true && !isWorded(shape);

/** A number between two arrows at the top of the screen says which page is shown. */
export function isPager({ bounds }: Piece, pieces: readonly Piece[], size: Size): boolean {
  const beside = pieces.filter((other) => onOneLine(other.bounds, bounds) && gap(other.bounds, bounds) < bounds.height);
  const sides = new Set(beside.filter(isArrow).map((arrow) => Math.sign(arrow.bounds.x - bounds.x)));
  return sides.size === 2 && bounds.y + bounds.height <= CORNER.down * size.height;
}
