// What has become of one item in a later list. This is the answer to "is it still the same item?".
import { onOneLine } from '../geometry.ts';
import { describe, type ElementItem, Family, type Item, isElement, isRegion, type Look } from '../look/look.ts';
import { sameNumbers } from '../look/text-match.ts';
import { featuresOf, type Listing } from './features.ts';
import { looksTheSame, match } from './match.ts';
import { isExactPlace, overlapOf, sharesPlace } from './place.ts';
import { rowKey } from './row-key.ts';

/**
 * - `renamed`: the same item, with another caption or value.
 * - `redrawn`: the same icon, with another picture.
 * - `recycled`: the same element, used for another row.
 * - `replaced`: another region stands in its place.
 */
export type Change = 'renamed' | 'redrawn' | 'recycled' | 'replaced';

/** `item` is of the later list. A region is judged by the lists, not by a close comparison of its pixels. */
export type Fate<T extends Item = Item> =
  | { readonly kind: 'same' | 'moved'; readonly item: T }
  | { readonly kind: 'changed'; readonly item: T; readonly change: Change; readonly why: string }
  | { readonly kind: 'gone' }
  | { readonly kind: 'unknown'; readonly why: string };

export type LaterListing = Listing & Partial<Pick<Look, 'unknown' | 'handlesLast'>>;

/** The element in a later list, whatever has become of its name and row. */
export function sameObject(item: ElementItem, fresh: LaterListing): ElementItem | undefined {
  const elements = fresh.items.filter(isElement);
  // A table makes its cells on demand, so a cell is known by its place.
  const isSameCell = (other: Item): boolean =>
    !fresh.handlesLast && item.role === 'cell' && other.role === 'cell' && isExactPlace(item.bounds, other.bounds);
  return elements.find((other) => other.handle === item.handle) ?? elements.find(isSameCell);
}

const families = new WeakMap<readonly Item[], Family>();

/** Made once for a list, since a stale ref is compared with each of its twins. */
function familyOf({ items }: Listing): Family {
  const family = families.get(items) ?? new Family(items);
  families.set(items, family);
  return family;
}

/** The last row of a list has lost its twins, but not its label. */
const hasLabelBeside = (key: string, { bounds }: Item, fresh: Listing): boolean =>
  fresh.items.some(
    (other) => other.name && key.startsWith(other.name) && bounds && other.bounds && onOneLine(other.bounds, bounds),
  );

/** How the element `now` differs from `was`, if it does. */
export function elementChange(
  was: Item,
  seen: Listing,
  now: Item,
  fresh: Listing,
): { change: Change; why: string } | undefined {
  if (now.role !== was.role || now.name !== was.name) return { change: 'renamed', why: `it is now ${describe(now)}` };
  const [oldRow, row] = [rowKey(was, familyOf(seen)), rowKey(now, familyOf(fresh))];
  if (!oldRow || oldRow === row) return undefined;
  if (row) return { change: 'recycled', why: `its row is now ${JSON.stringify(row)}` };
  if (hasLabelBeside(oldRow, now, fresh)) return undefined;
  return { change: 'recycled', why: `its row is no longer ${JSON.stringify(oldRow)}` };
}

const stayed = <T extends Item>(was: Item, item: T): Fate<T> => ({
  kind: !was.bounds || !item.bounds || sharesPlace(was.bounds, item.bounds) ? 'same' : 'moved',
  item,
});

const missing = ({ unknown }: LaterListing): Fate<never> =>
  unknown === undefined ? { kind: 'gone' } : { kind: 'unknown', why: unknown };

function fateOfElement(was: ElementItem, seen: Listing, fresh: LaterListing): Fate<ElementItem> {
  const item = sameObject(was, fresh);
  if (!item) return missing(fresh);
  const changed = elementChange(was, seen, item, fresh);
  return changed ? { kind: 'changed', item, ...changed } : stayed(was, item);
}

/** The region that stands where `was` stood. */
export function occupantOf<T extends Item>(was: Item, items: readonly T[]): T | undefined {
  return items
    .filter((item) => isRegion(item) && sharesPlace(item.bounds, was.bounds))
    .sort((a, b) => overlapOf(b.bounds, was.bounds) - overlapOf(a.bounds, was.bounds))[0];
}

function fateOfRegion(was: Item, seen: Listing, fresh: LaterListing): Fate {
  const [olds, news] = [featuresOf(seen), featuresOf(fresh)];
  const old = olds[seen.items.findIndex(({ number }) => number === was.number)];
  const pairs = match(
    olds.map((features) => ({ features, isCurrent: true })),
    news,
  );
  const index = news.findIndex((features) => old && pairs.get(features)?.features === old);
  const [item, own] = [fresh.items[index], news[index]];
  if (!old || !item || !own) {
    const other = occupantOf(was, fresh.items);
    if (!other) return missing(fresh);
    return { kind: 'changed', item: other, change: 'replaced', why: `${describe(other)} is there now` };
  }
  if (own.text !== old.text || !sameNumbers(item.name, was.name)) {
    return { kind: 'changed', item, change: 'renamed', why: `it now reads ${JSON.stringify(item.name)}` };
  }
  if (own.text || looksTheSame(old, own)) return stayed(was, item);
  return { kind: 'changed', item, change: 'redrawn', why: 'it looks different' };
}

/** `was` is an item of `seen`. The two lists need not have been numbered by one tracker. */
export function fateOf(was: ElementItem, seen: Listing, fresh: LaterListing): Fate<ElementItem>;
export function fateOf(was: Item, seen: Listing, fresh: LaterListing): Fate;
export function fateOf(was: Item, seen: Listing, fresh: LaterListing): Fate {
  return isElement(was) ? fateOfElement(was, seen, fresh) : fateOfRegion(was, seen, fresh);
}
