import { centre } from '../geometry.ts';
import { quote, words } from '../wording.ts';
import type { ItemData } from './published.ts';

/** All that a line says of an item, but its number. */
export function factsOf(item: ItemData, limit?: number): string {
  const middle = item.source === 'vision' && item.bounds && centre(item.bounds);
  return words(
    item.role,
    item.name && quote(item.name, limit),
    item.value ? `= ${quote(item.value, limit)}` : undefined,
    ...item.states,
    middle && `${middle.x},${middle.y}`,
    item.score !== undefined && `score ${item.score}`,
    item.unread ? `(${item.unread} more rows out of view: scroll, or scroll-to --text)` : undefined,
  );
}
