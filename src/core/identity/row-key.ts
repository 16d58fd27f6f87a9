// What tells the "Delete" button of one row from that of the next, in a tree.
import { onOneLine } from '../geometry.ts';
import type { Family, Item } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { isInteractive, isRow } from '../vocabulary.ts';

/** The labels of the row that an element stands in, left to right. */
function rowLabels(item: Item, family: Family): Item[] {
  const row = [item, ...family.ancestors(item)].find(isRow);
  if (row) return [row, ...family.descendants(row)].filter((other) => other !== item && other.name);
  // Rows made of plain boxes show only in the layout, and only matter where the control has twins.
  const siblings = family.children(family.get(item.parent));
  const isTwin = (other: Item): boolean => other !== item && other.role === item.role && other.name === item.name;
  const isLabel = (other: Item): boolean => other !== item && other.name !== '' && !isInteractive(other);
  if (!siblings.some(isTwin)) return [];
  const { bounds } = item;
  if (bounds) return siblings.filter((other) => other.bounds && onOneLine(other.bounds, bounds) && isLabel(other));
  // An element that is scrolled away may have no bounds. Its row is what stands between it and the twin before it.
  const before = siblings.slice(0, siblings.indexOf(item));
  return before.slice(before.findLastIndex(isTwin) + 1).filter((other) => isLabel(other) && !other.bounds);
}

/** A row's first label and its first words. Later columns hold status and progress, which may change. */
export function rowKey(item: Item, family: Family): string {
  const names = rowLabels(item, family).map((label) => label.name);
  return [...new Set([names[0], names.find(lettersOf)])].filter(Boolean).join(' ');
}
