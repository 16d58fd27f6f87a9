// A virtual list keeps only the rows near the view in the document, and leaves blank space for the others.
import { type Rect, union } from '../../../src/core/geometry.ts';
import { oneOf } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';
import type { Place } from '../place.ts';
import { childrenOf } from './dom.ts';
import { boxOf } from './scope.ts';

/** Fewer boxes than this are the parts of a layout. */
const FEWEST_ROWS = 4;
/** How far below its scroller a list's rows are looked for. */
const MAX_DEPTH = 6;
/** A blank that is smaller than either may be padding. In rows, and in CSS pixels. */
const [FEWEST_MISSING, LEAST_BLANK] = [3, 200];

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
  return [];
}

const leavesOf = (nodes: readonly PageElement[]): Rect[] =>
  nodes.flatMap(({ bounds, children }) => (children.length > 0 ? leavesOf(children) : (bounds ?? [])));

/** About how many rows would fill the blank space above and below those that are there. `listed` is all its content. */
function missingRows(scroller: Element, listed: readonly PageElement[], place: Place): number {
  const rows = scroller.scrollHeight - scroller.clientHeight < LEAST_BLANK ? [] : rowsIn(scroller, place);
  if (rows.length === 0) return 0;
  const [view, drawn, leaves] = [boxOf(scroller, place), rows.reduce(union), leavesOf(listed)];
  const pitch = drawn.height / rows.length;
  const top = view.y - scroller.scrollTop * place.scale.y;
  const bottom = top + scroller.scrollHeight * place.scale.y;
  // A virtual list always fills the view, and its header may stick there.
  const shown = union(view, drawn);
  const above = leaves.reduce((edge, leaf) => (leaf.y < shown.y - 1 ? Math.max(edge, bottomOf(leaf)) : edge), top);
  const below = leaves.reduce(
    (edge, leaf) => (bottomOf(leaf) > bottomOf(shown) + 1 ? Math.min(edge, leaf.y) : edge),
    bottom,
  );
  const least = Math.max(FEWEST_MISSING * pitch, LEAST_BLANK * place.scale.y);
  const blanks = [shown.y - above, below - bottomOf(shown)].filter((blank) => blank >= least);
  return Math.round(blanks.reduce((sum, blank) => sum + blank, 0) / pitch);
}

/** Sets `unread` on the scroller's one list or table, or else on the scroller. */
export function noteMissingRows(scroller: Element, node: PageElement, place: Place): void {
  const missing = missingRows(scroller, node.children, place);
  if (missing === 0) return;
  const [list, second] = node.children.filter(oneOf('list', 'listbox', 'table', 'tree'));
  (list && !second ? list : node).unread = missing;
}
