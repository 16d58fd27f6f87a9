// Rows that a page makes of plain boxes. They tell twenty "Delete" buttons apart when a framework reuses the buttons.
import { isInteractive, isRow } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';

/** A box with more items than this is a section of the page. */
const MAX_ROW_ITEMS = 16;
/** Two boxes are built alike if they and their first child are of the same kinds. */
const SHAPE_PARTS = 2;

/** What one child element has added to its parent's list. */
export interface Stretch {
  readonly element: Element;
  readonly start: number;
  readonly end: number;
}

/** A row stays one when its last sibling has been deleted. */
const rows = new WeakSet<Element>();

const kindOf = ({ localName, classList }: Element): string => `${localName}.${classList[0] ?? ''}`;

/** The stretches with a control that a sibling of the same kind has too, and those that are built like them. */
export function findRows(stretches: readonly Stretch[], nodes: readonly PageElement[]): Stretch[] {
  const firstWith = new Map<string, Element>();
  const membersOf = ({ start, end }: Stretch): readonly PageElement[] => nodes.slice(start, end);
  const small = stretches.filter((each) => each.end - each.start <= MAX_ROW_ITEMS && !membersOf(each).some(isRow));
  for (const stretch of small) {
    const { element } = stretch;
    for (const { role, name } of membersOf(stretch).filter(isInteractive)) {
      const key = `${element.localName} ${role} ${name}`;
      const first = firstWith.get(key) ?? element;
      firstWith.set(key, first);
      if (first !== element) rows.add(first).add(element);
    }
  }
  // A card that is sold out lacks the button, and is a card all the same.
  const shapeOf = (element: Element): string => [element, ...element.children].slice(0, SHAPE_PARTS).map(kindOf).join();
  const shapes = new Set(small.filter(({ element }) => rows.has(element)).map(({ element }) => shapeOf(element)));
  if (shapes.size > 0) for (const { element } of small) if (shapes.has(shapeOf(element))) rows.add(element);
  return stretches.filter(({ element }) => rows.has(element));
}
