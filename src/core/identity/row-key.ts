// What tells the "Delete" button of one row from that of the next, in a tree.
import { onOneLine, type Rect } from '../geometry.ts';
import type { Family, Item } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { isInteractive, isRow } from '../vocabulary.ts';
import { indexByHeight } from './height-index.ts';

const twinKey = ({ role, name }: Item): string => `${role} ${name}`;

interface Siblings {
  readonly counts: ReadonlyMap<string, number>;
  readonly order: ReadonlyMap<Item, number>;
  at(box: Rect): readonly Item[];
}

const indexes = new WeakMap<readonly Item[], Siblings>();

/** Made once for a list, since each of its thousands of buttons may ask for its row. */
function indexOf(siblings: readonly Item[]): Siblings {
  const known = indexes.get(siblings);
  if (known) return known;
  const counts = new Map<string, number>();
  for (const key of siblings.map(twinKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  const index = { counts, order: new Map(siblings.map((item, at) => [item, at])), at: indexByHeight(siblings) };
  indexes.set(siblings, index);
  return index;
}

/** The labels of the row that an element stands in, left to right. */
function rowLabels(item: Item, family: Family): Item[] {
  const row = [item, ...family.ancestors(item)].find(isRow);
  if (row) return [row, ...family.descendants(row)].filter((other) => other !== item && other.name);
  // Rows made of plain boxes show only in the layout, and only matter where the control has twins.
  const siblings = family.children(family.get(item.parent));
  const { counts, order, at } = indexOf(siblings);
  if ((counts.get(twinKey(item)) ?? 0) <= Number(order.has(item))) return [];
  const isLabel = (other: Item): boolean => other !== item && other.name !== '' && !isInteractive(other);
  const { bounds } = item;
  if (bounds) return at(bounds).filter((other) => other.bounds && onOneLine(other.bounds, bounds) && isLabel(other));
  // An element that is scrolled away may have no bounds. Its row is what stands between it and the twin before it.
  const end = order.get(item) ?? 0;
  let start = end;
  while (start > 0 && twinKey(siblings[start - 1] as Item) !== twinKey(item)) start -= 1;
  return siblings.slice(start, end).filter((other) => isLabel(other) && !other.bounds);
}

/** A row's first label and its first words. Later columns hold status and progress, which may change. */
export function rowKey(item: Item, family: Family): string {
  const names = rowLabels(item, family).map((label) => label.name);
  return [...new Set([names[0], names.find(lettersOf)])].filter(Boolean).join(' ');
}
