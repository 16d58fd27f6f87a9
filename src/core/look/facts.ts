import { showsValue } from '../appearance.ts';
import { centre } from '../geometry.ts';
import { hasNoWord } from '../layout/region-labels.ts';
import { quote, words } from '../wording.ts';
import type { ItemData } from './published.ts';

export const percent = (share: number): string => `${Math.round(100 * share)}%`;

type Facts = Omit<ItemData, 'ref' | 'nativeRole'>;

/** A region with a label goes by it, as an element would. The text in a drawn field is then its value. */
function namesOf({ role, name, value, label, icon }: Facts, limit?: number): string {
  if (label !== undefined && (showsValue(role) || !hasNoWord(name)))
    return `${quote(label, limit)} = ${quote(name, limit)}`;
  const caption = label ?? name;
  return words(icon && `icon:${icon}`, caption && quote(caption, limit), value && `= ${quote(value, limit)}`);
}

/** All that a line says of an item, but its number. */
export function factsOf(item: Facts, limit?: number): string {
  const middle = item.source === 'vision' && item.bounds && centre(item.bounds);
  return words(
    item.role,
    namesOf(item, limit),
    item.position !== undefined && percent(item.position),
    ...item.states,
    middle && `${middle.x},${middle.y}`,
    item.score !== undefined && `score ${item.score}`,
    item.unread ? `(${item.unread} more rows out of view: scroll, or scroll-to --text)` : undefined,
  );
}
