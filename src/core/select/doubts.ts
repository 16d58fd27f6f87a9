// What can keep a look from showing all of a selector's matches.
import { Family, type Item } from '../look/look.ts';
import { isContainer, isRow } from '../vocabulary.ts';
import { describeSelector, type MatchOptions, membersOf, parentOf, parentsOf, type Selector } from './selector.ts';

const couldBeInRow = ({ role }: Selector): boolean => !role || isRow({ role }) || !isContainer({ role });

/** How many rows that were not read may hold a match. */
export function unreadRows(items: readonly Item[], selector: Selector, options: MatchOptions = {}): number {
  const lists = items.filter(({ unread }) => unread);
  const rowsOf = (some: readonly Item[]): number => some.reduce((sum, { unread = 0 }) => sum + unread, 0);
  if (lists.length === 0) return 0;
  const parents = parentsOf(items, selector, options);
  if (parents.length === 0) return couldBeInRow(selector) ? rowsOf(lists) : 0;
  const family = new Family(items);
  const { sure, unsure } = membersOf(items, parents, selector, options);
  const inside = new Set([...parents, ...sure, ...unsure].flatMap((item) => [item, ...family.descendants(item)]));
  return couldBeInRow(selector) ? rowsOf(lists.filter((list) => inside.has(list))) : 0;
}

export interface Doubt {
  /** As a clause. */
  readonly why: string;
  /** The items that a parent fits, if they are several. */
  readonly parents?: readonly Item[];
}

interface Read {
  readonly items: readonly Item[];
  readonly unknown: string | undefined;
}

/** Why the selector can mean nothing in this look: its parent is one of several, or its end was not read. */
export function doubtAbout(seen: Read, selector: Selector, options: MatchOptions = {}): Doubt | undefined {
  const { items, unknown } = seen;
  const parent = parentOf(selector);
  const outer = parent && doubtAbout(seen, parent, { ...options, candidates: undefined });
  if (outer) return outer;
  const parents = options.strictness === 'loose' ? [] : parentsOf(items, selector, options);
  if (parent && parents.length > 1)
    return { why: `${parents.length} items match its parent ${describeSelector(parent)}`, parents };
  if ((selector.nth ?? 0) >= 0) return undefined;
  const unread = unreadRows(items, selector, options);
  const why = unknown ?? (unread > 0 && `${unread} rows are out of view and were not read`);
  return why ? { why: `the last match is not known, since ${why}` } : undefined;
}
