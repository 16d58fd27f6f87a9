// A virtual list keeps only the rows near the view in the document, and leaves blank space for the others.
import { type Rect, union } from '../../../src/core/geometry.ts';
import { oneOf } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';
import { type Place, partIn } from '../place.ts';
import { childrenOf } from './dom.ts';
import { boxOf } from './scope.ts';

/** Fewer boxes than this are the parts of a layout. */
const FEWEST_ROWS = 4;
/** How far below its scroller a list's rows are looked for. */
const MAX_DEPTH = 6;
/** A blank that is smaller than either may be padding. In rows, and in CSS pixels. */
const [FEWEST_MISSING, LEAST_BLANK] = [3, 200];
/** A box that scrolls with the page is at least so many times as tall as the rows that it has. */
const LEAST_STRETCH = 1.5;
/** HTML's own limit for a cell. */
const MAX_SPAN = 1000;

const bottomOf = ({ y, height }: Rect): number => y + height;
const elementsIn = (element: Element): Element[] => [...childrenOf(element)].filter((node) => node instanceof Element);

/** The boxes of the outermost siblings that are many and stand under one another. A spacer has no text, and is no row. */
function rowsIn(scroller: Element, place: Place): Rect[] {
  let level = [scroller];
  for (let depth = 0; depth < MAX_DEPTH; depth += 1) {
    const families = level.map(elementsIn);
    for (const family of families.filter(({ length }) => length >= FEWEST_ROWS)) {
      const boxes = family.filter((row) => row.textContent?.trim()).map((row) => boxOf(row, place));
      const rows = boxes.filter(({ height }) => height > 0);
      if (new Set(rows.map(({ y }) => Math.round(y))).size >= FEWEST_ROWS) return rows;
    }
    level = families.flat();
  }
  // A list that is out of view may have drawn only its first row. The usual libraries number their rows.
  const numbered = [...scroller.querySelectorAll('[data-index]')].filter((row) => row.textContent?.trim());
  return numbered.map((row) => boxOf(row, place)).filter(({ height }) => height > 0);
}

const leavesOf = (nodes: readonly PageElement[]): Rect[] =>
  nodes.flatMap(({ bounds, children }) => (children.length > 0 ? leavesOf(children) : (bounds ?? [])));

const anyUnread = (nodes: readonly PageElement[]): boolean =>
  nodes.some(({ unread, children }) => unread || anyUnread(children));

interface Room {
  /** All that the list may fill, and the part of that which shows. */
  readonly box: Rect;
  readonly view: Rect | undefined;
}

/** About how many rows would fill the blank space above and below `rows`. `listed` is all that the room holds. */
function missingRows(rows: readonly Rect[], { box, view }: Room, listed: readonly PageElement[], place: Place): number {
  if (rows.length === 0) return 0;
  const [drawn, leaves] = [rows.reduce(union), leavesOf(listed)];
  const pitch = drawn.height / rows.length;
  // A virtual list always fills the view, and its header may stick there.
  const shown = union(view ?? drawn, drawn);
  const above = leaves.reduce((edge, leaf) => (leaf.y < shown.y - 1 ? Math.max(edge, bottomOf(leaf)) : edge), box.y);
  const below = leaves.reduce(
    (edge, leaf) => (bottomOf(leaf) > bottomOf(shown) + 1 ? Math.min(edge, leaf.y) : edge),
    bottomOf(box),
  );
  const least = Math.max(FEWEST_MISSING * pitch, LEAST_BLANK * place.scale.y);
  const blanks = [shown.y - above, below - bottomOf(shown)].filter((blank) => blank >= least);
  return Math.round(blanks.reduce((sum, blank) => sum + blank, 0) / pitch);
}

/** Sets `unread` on the scroller's one list or table, or else on the scroller. */
export function noteMissingRows(scroller: Element, node: PageElement, place: Place): void {
  if (scroller.scrollHeight - scroller.clientHeight < LEAST_BLANK) return;
  const view = boxOf(scroller, place);
  const box = {
    ...view,
    y: view.y - scroller.scrollTop * place.scale.y,
    height: scroller.scrollHeight * place.scale.y,
  };
  const missing = missingRows(rowsIn(scroller, place), { box, view }, node.children, place);
  if (missing === 0) return;
  const [list, second] = node.children.filter(oneOf('list', 'listbox', 'table', 'tree'));
  (list && !second ? list : node).unread = missing;
}

/** A script keeps the room with an inline length. A column that is only as tall as its neighbour has none. */
function keepsRoom(element: Element | null): boolean {
  if (!(element instanceof HTMLElement) || !element.hasAttribute('style')) return false;
  const { height, minHeight, paddingTop, paddingBottom } = element.style;
  return [height, minHeight, paddingTop, paddingBottom].some(
    (length) => length.endsWith('px') && Number.parseFloat(length) >= LEAST_BLANK,
  );
}

const isSpacer = (element: Element | null): boolean =>
  (keepsRoom(element) || keepsRoom(element?.firstElementChild ?? null)) && !element?.textContent?.trim();

/** A list may hide its overflow, and move its rows by script. */
export const scrollsByScript = (element: Element): boolean =>
  keepsRoom(element.firstElementChild) && element.scrollHeight - element.clientHeight >= LEAST_BLANK;

/** A wide grid may keep only the columns near the view, and then says how many it has. */
export function missingColumns(grid: Element, listed: readonly PageElement[]): number {
  const count = Number(grid.getAttribute('aria-colcount'));
  if (!(count > 0) || anyUnread(listed)) return 0;
  const there = [...grid.querySelectorAll('[aria-colindex]')].flatMap((cell) =>
    Array.from(
      { length: Math.min(count, Number(cell.ariaColSpan) || 1, MAX_SPAN) },
      (_, at) => Number(cell.ariaColIndex) + at,
    ),
  );
  return there.length > 0 ? Math.max(0, count - new Set(there).size) : 0;
}

/** The rows that a list lacks which is in no scroller, and so scrolls with the whole page. */
export function rowsMissingFromPage(list: Element, listed: readonly PageElement[], place: Place): number {
  const hasRoom = keepsRoom(list) || isSpacer(list.firstElementChild) || isSpacer(list.lastElementChild);
  if (!hasRoom || list === document.body) return 0;
  const [box, rows] = [boxOf(list, place), rowsIn(list, place)];
  if (rows.length === 0 || anyUnread(listed)) return 0;
  const [view, drawn] = [partIn(box, place.clip), rows.reduce(union)];
  // A few paragraphs in a tall box leave a blank that shows, which no virtual list does.
  const isFilled = !view || bottomOf(view) - bottomOf(drawn) < LEAST_BLANK * place.scale.y;
  return isFilled && box.height >= LEAST_STRETCH * drawn.height ? missingRows(rows, { box, view }, listed, place) : 0;
}
