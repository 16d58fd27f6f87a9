// The drawn outline of the row, card or dialog that a target stands in.
import type { Surface } from '../comparison.ts';
import { area, gap, grow, type Rect, type Size, shareInside } from '../geometry.ts';
import { asRead, isText, isWorded, type Piece, type Shape } from './pieces.ts';
import { twinsOf } from './repeats.ts';

/** A panel that takes more of the frame is the screen's backdrop, and holds unrelated things. */
const MAX_PANEL_SHARE = 0.7;
/** A bar along the top or the bottom takes at most this share of the frame's height. */
const MAX_BAR_SHARE = 0.25;
/** In pixels: the thickness of a border. */
export const SAME_SIDE = 5;

export interface Screen {
  readonly pieces: readonly Piece[];
  readonly size: Size;
  /** The rectangles that are drawn around the target, smallest first. */
  readonly outlines: readonly Rect[];
  surfaceOf?(place: Rect): Surface;
}

export const liesIn = (shape: Shape, rect: Rect): boolean => shareInside(shape.bounds, rect) > 0.6;

export function sharesTwoSides(a: Rect, b: Rect): boolean {
  const agree = (from: number, length: number): boolean =>
    Math.max(Math.abs(from), Math.abs(from + length)) <= SAME_SIDE;
  return agree(a.x - b.x, a.width - b.width) || agree(a.y - b.y, a.height - b.height);
}

/** One line across the whole frame closes a bar, if it is near the border. Further in, it may be the horizon. */
const isHorizon = ({ y, width, height }: Rect, size: Size): boolean =>
  width === size.width && (y === 0 || y + height === size.height) && height > MAX_BAR_SHARE * size.height;

/** The smallest outline with words in it. A title bar or a table's cell borders divide a panel, so it grows past those. */
export function panelOf(target: Shape, pieces: readonly Piece[], { outlines, size }: Screen): Rect | undefined {
  const twins = [...twinsOf(target, pieces, 'y'), ...twinsOf(target, pieces, 'x')];
  const twinsIn = (rect: Rect): number => twins.filter(({ bounds }) => gap(bounds, rect) <= SAME_SIDE).length;
  const texts = pieces.filter((piece) => isText(asRead(piece, undefined)) && !twins.includes(piece));
  const fitting = outlines.filter(
    (outline) =>
      area(outline) <= MAX_PANEL_SHARE * area(size) &&
      outline.height > target.bounds.height + (isText(target) ? -SAME_SIDE : SAME_SIDE) &&
      !isHorizon(outline, size),
  );
  // Scenery between two buttons may pass for an unread word, and then lies across the line that joins their edges.
  const holds = (outline: Rect, text: Piece): boolean =>
    isWorded(text) ? liesIn(text, outline) : shareInside(text.bounds, grow(outline, SAME_SIDE / 2)) === 1;
  const first = fitting.find((outline) => texts.some((text) => holds(outline, text)));
  if (!first) return undefined;
  // A thin, empty strip is the margin of whatever lies behind the panel.
  const addsPart = (panel: Rect, next: Rect): boolean =>
    area(next) > area(panel) &&
    (Math.max(next.width - panel.width, next.height - panel.height) > target.bounds.height ||
      pieces.some((piece) => liesIn(piece, next) && !liesIn(piece, panel)));
  const extend = (panel: Rect, next: Rect): Rect =>
    addsPart(panel, next) && sharesTwoSides(panel, next) && twinsIn(next) === twinsIn(panel) ? next : panel;
  return fitting.reduce(extend, first);
}
