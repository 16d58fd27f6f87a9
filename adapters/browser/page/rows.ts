// Rows that a page makes of plain boxes. They tell twenty "Delete" buttons apart when a framework reuses the buttons.
import { isInteractive, isRow } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';

/** A box with more items than this is a section of the page. */
const MAX_ROW_ITEMS = 16;

/** What one child element has added to its parent's list. */
export interface Stretch {
  readonly element: Element;
  readonly start: number;
  readonly end: number;
}

/** A row stays one when its last sibling has been deleted. */
const rows = new WeakSet<Element>();

/** The stretches with a control that a sibling of the same kind has too. */
export function findRows(stretches: readonly Stretch[], nodes: readonly PageElement[]): Stretch[] {
  const firstWith = new Map<string, Element>();
  for (const { element, start, end } of stretches) {
    const members = end - start > MAX_ROW_ITEMS ? [] : nodes.slice(start, end);
    if (members.some(isRow)) continue;
    for (const { role, name } of members.filter(isInteractive)) {
      const key = `${element.localName} ${role} ${name}`;
      const first = firstWith.get(key) ?? element;
      firstWith.set(key, first);
      if (first !== element) rows.add(first).add(element);
    }
  }
  return stretches.filter(({ element }) => rows.has(element));
}
