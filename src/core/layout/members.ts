// What is inside an item, and what shares a row or a card with a caption.
import { centre, onOneLine, type Rect, shareInside } from '../geometry.ts';
import { Family, type Item, isElement, isRegion } from '../look/look.ts';
import { isContainer, isInteractive, isRow, oneOf } from '../vocabulary.ts';
import { Labels } from './labels.ts';
import { isWorded } from './pieces.ts';

export interface Members {
  /** Only these may be pressed, or may pass a check that something is there. */
  readonly sure: readonly Item[];
  /** The layout leaves open whether these belong, so none of them is shown to be absent. */
  readonly unsure: readonly Item[];
}

/** The rectangles that are drawn around a place, smallest first. */
export type Outlines = (place: Rect) => readonly Rect[];

type Placed = Item & { readonly bounds: Rect };
const isPlaced = (item: Item): item is Placed => item.bounds !== undefined;

/** A detected box is loose, so this much of it inside a rectangle is enough. */
const INSIDE = 0.8;
/** Two texts in one font differ in height by up to this ratio, with and without descenders. */
const SAME_FONT = 1.4;

const liesIn = ({ bounds }: Item, rect: Rect): boolean => bounds !== undefined && shareInside(bounds, rect) >= INSIDE;
const isCell = oneOf('cell', 'rowheader', 'columnheader');

/** The item's descendants, and the regions that are drawn inside it. */
export function membersInside(items: readonly Item[], parent: Item): Members {
  const { visible } = parent;
  const isLoose = (item: Item): boolean => isRegion(item) && (isRegion(parent) || item.parent === undefined);
  const drawn = items.filter((item) => item !== parent && isLoose(item) && visible && liesIn(item, visible));
  return { sure: [...new Family(items).descendants(parent), ...drawn], unsure: [] };
}

/** Whether two items stand in one column: their left edges, middles or right edges agree. */
const isAligned = ({ bounds: a }: Placed, { bounds: b }: Placed): boolean =>
  [0, 0.5, 1].some((share) => Math.abs(a.x + share * a.width - b.x - share * b.width) <= Math.min(a.height, b.height));

/** Whether another text in the caption's column may head a row of its own. A price under a name does not. */
function looksLike(caption: Placed, other: Placed): boolean {
  const [low, high] = [caption.bounds.height, other.bounds.height].sort((a, b) => a - b) as [number, number];
  const isNumber = ({ name }: Item): boolean => /^\P{L}*\d/u.test(name);
  return high < SAME_FONT * low && isNumber(caption) === isNumber(other);
}

/**
 * The part of the caption's line that belongs to the cards beside its own. Another text heads a card if the same kind of
 * thing follows under both, such as a price or one button. In a table, the next thing under a name is another name.
 */
function ofCardsBeside(caption: Placed, line: readonly Placed[], placed: readonly Placed[]): Placed[] {
  const isPeer = (a: Placed, b: Placed): boolean => isInteractive(a) === isInteractive(b) && looksLike(a, b);
  const nextUnder = (head: Placed): Placed | undefined =>
    placed
      .filter((other) => other.bounds.y > head.bounds.y && !line.includes(other) && !isContainer(other))
      .filter((other) => other.name !== '' && isAligned(head, other))
      .sort((a, b) => a.bounds.y - b.bounds.y)[0];
  const own = nextUnder(caption);
  if (!own || isPeer(caption, own)) return [];
  const isTwin = (part: Placed | undefined): boolean =>
    part !== undefined &&
    part !== own &&
    onOneLine(part.bounds, own.bounds) &&
    (isInteractive(own) ? part.name === own.name : isPeer(own, part));
  const starts = line.filter((head) => isPeer(caption, head) && isTwin(nextUnder(head))).map(({ bounds }) => bounds.x);
  const { x } = caption.bounds;
  return line.filter(({ bounds }) => starts.some((start) => (start < x ? bounds.x < x : bounds.x >= start)));
}

/** With no row in a tree, places decide. `around` is what shares a box with the caption, if it `isBoxed`, or else all. */
function membersByPlace(caption: Item, around: readonly Item[], isBoxed: boolean): Members {
  if (!isPlaced(caption)) return { sure: [], unsure: around };
  const placed = around.filter(isPlaced);
  const lineOf = (item: Placed): Placed[] =>
    placed.filter((other) => other !== item && !isContainer(other) && onOneLine(other.bounds, item.bounds));
  const line = lineOf(caption);
  const column = placed.filter(
    (other) =>
      !line.includes(other) &&
      isWorded({ text: other.name }) &&
      (other.role === 'text' || other.role === caption.role) &&
      isAligned(caption, other),
  );
  const heads = column.filter((other) => lineOf(other).length > 0);
  const isCard = isBoxed && heads.length === 0 && !column.some((other) => looksLike(caption, other));
  const labels = new Labels([caption, ...around]);
  const beside = ofCardsBeside(caption, line, placed);
  const sure = (isCard ? placed : line).filter(
    (item) => !beside.includes(item) && labels.ownership(caption, item).kind === 'own',
  );

  // Another row has a text like the caption in its column, and something in the column of one of the caption's neighbours.
  const rows = heads.filter(
    (head) => looksLike(caption, head) && lineOf(head).some((item) => line.some((own) => isAligned(own, item))),
  );
  const offsetOf = ({ bounds }: Placed): number => centre(bounds).y - centre(caption.bounds).y;
  const isAtOrPast = (item: Placed, row: Placed): boolean =>
    onOneLine(item.bounds, row.bounds) || offsetOf(item) / offsetOf(row) > 1;
  const isOfOtherRow = (item: Item): boolean =>
    isPlaced(item) ? !line.includes(item) && rows.some((row) => isAtOrPast(item, row)) : rows.length > 0;
  return { sure, unsure: around.filter((item) => !sure.some((each) => each === item) && !isOfOtherRow(item)) };
}

function membersInTree(items: readonly Item[], caption: Item): Members {
  const family = new Family(items);
  const rowOf = (item: Item): Item | undefined => [item, ...family.ancestors(item)].find(isRow);
  const [row, parent] = [rowOf(caption), family.get(caption.parent)];
  // The rows that are nested in a row are other rows.
  if (row) return { sure: family.descendants(row).filter((item) => rowOf(item) === row), unsure: [] };
  // On a phone, a row is often one large button.
  if (parent && isInteractive(parent) && !isCell(parent)) return membersInside(items, parent);
  const around = (parent ? family.descendants(parent) : items).filter((item) => item !== caption && !rowOf(item));
  return membersByPlace(caption, around, parent !== undefined);
}

/** What shares the caption's row, card or dialog. */
export function membersAround(items: readonly Item[], caption: Item, outlines?: Outlines): Members {
  if (isElement(caption)) return membersInTree(items, caption);
  const others = items.filter((item) => item !== caption && isRegion(item) && item.parent === caption.parent);
  // The smallest outline may be the caption's own plate, or a title bar with an icon in it.
  const holdsWords = (rect: Rect): boolean =>
    others.some((item) => isWorded({ text: item.name }) && liesIn(item, rect));
  const box = caption.bounds && outlines?.(caption.bounds).find(holdsWords);
  if (!box) return membersByPlace(caption, others, false);
  const { sure, unsure } = membersByPlace(
    caption,
    others.filter((item) => liesIn(item, box)),
    true,
  );
  // A table's lines may close a box around a part of a row.
  const isBeyond = (item: Item): boolean =>
    !liesIn(item, box) && isPlaced(item) && isPlaced(caption) && onOneLine(item.bounds, caption.bounds);
  return { sure, unsure: [...unsure, ...others.filter(isBeyond)] };
}
