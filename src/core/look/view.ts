// Which of a look's items to show, within a budget.

import type { Rect } from '../geometry.ts';
import { has, isContainer, isInteractive, oneOf } from '../vocabulary.ts';
import { itemsIn } from './area.ts';
import { Family, type Item, isBlank, isRegion, labelOf } from './look.ts';

/** About 4,000 tokens of text, and no blank cells once they are many. Each limit gives way to an explicit `--max-items`. */
const DEFAULT_BUDGET = { items: 300, characters: 12_000, blanks: 40 };
/** Longer names and values are cut in text output; `get` gives them whole. */
export const MAX_SHOWN_TEXT = 160;

export interface View {
  readonly interactive?: boolean | undefined;
  /** Containers and top-level items only. */
  readonly skeleton?: boolean | undefined;
  readonly root?: Item | undefined;
  /** In the frame's pixels. */
  readonly area?: Rect | undefined;
  /** These items and no others. */
  readonly only?: readonly Item[] | undefined;
  readonly maxItems?: number | undefined;
}

export interface Shown {
  readonly items: readonly Item[];
  /** What was left out and how to get it. */
  readonly leftOut: string | undefined;
}

/** A list of more items than this is a crowd. A month or a page of results has fewer. */
const CROWD = 120;
/** Enough of a crowd, or of a closed combobox's options, to show what it holds. */
const SAMPLE = { crowd: 60, options: 12 };

/** The members of crowds that must not take the place of the small lists after them. What is on screen is kept first. */
function surplusOf(items: readonly Item[], family: Family): Set<Item> {
  const wanted = new Set(items);
  return new Set(
    [...new Set(items.map((item) => family.get(item.parent)))].flatMap((parent) => {
      const members = family.children(parent).filter((item) => wanted.has(item));
      if (parent?.role === 'combobox') return members.slice(SAMPLE.options).filter((item) => !item.visible);
      if (!parent || !isList(parent) || members.length <= CROWD) return [];
      const rest = members.sort((a, b) => Number(!a.visible) - Number(!b.visible)).slice(SAMPLE.crowd);
      return rest.flatMap((item) => [item, ...family.descendants(item)]);
    }),
  );
}

const isList = oneOf('list', 'listbox', 'table', 'tree');
const isUrgent = oneOf('dialog', 'alert', 'menu');

const RANKS = { urgent: 0, plain: 1, inRow: 2, blank: 3, offscreen: 4, surplus: 5 };

/** Lower goes first when not all can be shown. */
function priority(item: Item, family: Family, surplus: ReadonlySet<Item>): number {
  if (surplus.has(item) && !has(item, 'focused')) return RANKS.surplus + Number(has(item, 'offscreen'));
  if (has(item, 'offscreen')) return RANKS.offscreen;
  const line = [item, ...family.ancestors(item)];
  if (has(item, 'focused') || line.some(isUrgent)) return RANKS.urgent;
  if (!line.some(({ role }) => role === 'row')) return RANKS.plain;
  const cells = item.role === 'row' ? family.children(item) : [item];
  return cells.length > 0 && cells.every(isBlank) ? RANKS.blank : RANKS.inRow;
}

const cost = ({ name, value = '' }: Item): number =>
  20 + Math.min(name.length, MAX_SHOWN_TEXT) + Math.min(value.length, MAX_SHOWN_TEXT);

/** Keeps what matters most, in reading order. `all` is the whole look, for the items' ancestry. */
export function withinBudget(items: readonly Item[], all: readonly Item[], maxItems?: number): readonly Item[] {
  const family = new Family(all);
  const limit = maxItems ?? DEFAULT_BUDGET.items;
  let characters = maxItems === undefined ? DEFAULT_BUDGET.characters : Infinity;
  const surplus = surplusOf(items, family);
  const ranked = items.map((item) => ({ item, rank: priority(item, family, surplus) })).sort((a, b) => a.rank - b.rank);
  const kept = new Set<Item>();
  const blanks = ranked.filter(({ rank }) => rank === RANKS.blank).length;
  const isWanted = ({ rank }: { rank: number }): boolean =>
    maxItems !== undefined || rank !== RANKS.blank || blanks <= DEFAULT_BUDGET.blanks;
  for (const { item } of ranked.filter(isWanted).slice(0, limit)) {
    characters -= cost(item);
    if (characters < 0) break;
    kept.add(item);
  }
  return items.filter((item) => kept.has(item));
}

export function show(all: readonly Item[], view: View): Shown {
  const family = new Family(all);
  let wanted = view.root ? [view.root, ...family.descendants(view.root)] : (view.only ?? all);
  if (view.area) wanted = itemsIn(wanted, view.area);
  // In a game, plain text is as likely to be clickable as anything else.
  if (view.interactive) wanted = wanted.filter((item) => isInteractive(item) || isRegion(item));
  const inScope = wanted;
  if (view.skeleton) {
    const isFrame = (item: Item): boolean => (isContainer(item) && item.role !== 'row') || item.role === 'canvas';
    wanted = wanted.filter((item) => isFrame(item) || item === view.root || item.parent === view.root?.number);
  }
  const items = withinBudget(wanted, all, view.maxItems);
  return { items, leftOut: describeLeftOut(inScope, items, family) };
}

function describeLeftOut(wanted: readonly Item[], shown: readonly Item[], family: Family): string | undefined {
  const listed = new Set(shown);
  const missing = wanted.filter((item) => !listed.has(item));
  if (missing.length === 0) return undefined;
  const counts = new Map<Item, number>();
  for (const item of missing) {
    const holder = family.ancestors(item).find((ancestor) => listed.has(ancestor) && ancestor.role !== 'row');
    if (holder) counts.set(holder, (counts.get(holder) ?? 0) + 1);
  }
  const where = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, 12)
    .map(([holder, count]) => `${count} in ${labelOf(holder)}`);
  const detail = where.length > 0 ? ` (${where.join(', ')})` : '';
  return `${missing.length} items left out${detail}: use --root REF, --skeleton, --max-items N or find`;
}
