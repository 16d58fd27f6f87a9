import { iou, shareInside } from '../geometry.ts';
import { type Item, isBlank, isElement, isRegion } from './look.ts';
import { lettersOf, squash } from './text-match.ts';

/** Two boxes that overlap this much are one place: the detector's edges wander by a few pixels between frames. */
const SAME_PLACE = 0.5;

type Overlap = (a: Item, b: Item) => number;

const coincidence: Overlap = ({ bounds: a }, { bounds: b }) => (a && b ? iou(a, b) : 0);
const nesting: Overlap = ({ bounds: a }, { bounds: b }) =>
  a && b ? Math.max(shareInside(a, b), shareInside(b, a)) : 0;

/** Ways for an item to be an earlier one, surest first. Items pair up within a key, by their overlap. */
const PAIRINGS: readonly { key: (item: Item) => string | undefined; minOverlap: number; overlap?: Overlap }[] = [
  { key: (item) => (isElement(item) ? `${item.role} ${item.handle}` : undefined), minOverlap: 0 },
  // Some toolkits make a new object for a cell each time that it is asked for.
  { key: (item) => (isElement(item) ? `${item.role} ${item.name}` : undefined), minOverlap: 0.9 },
  { key: (item) => (isRegion(item) ? squash(item.name) : undefined), minOverlap: SAME_PLACE },
  // A caption is found with a plate in one frame and bare in the next, as when a cloud passes behind it.
  { key: (item) => (isRegion(item) && lettersOf(item.name)) || undefined, minOverlap: 0.8, overlap: nesting },
  { key: (item) => (isRegion(item) ? String(item.name !== '') : undefined), minOverlap: SAME_PLACE },
];

export function sharesElement(items: readonly Item[], earlier: readonly Item[]): boolean {
  const handles = new Set(earlier.filter(isElement).map((item) => item.handle));
  return items.filter(isElement).some((item) => handles.has(item.handle));
}

/**
 * Gives each item the number that it had in `earlier`, and a new one the lowest number that neither list uses.
 * The same number in both lists therefore means the same item.
 */
export function carryNumbers(items: readonly Item[], earlier: readonly Item[]): Item[] {
  const numbers = new Map<number, number>();
  const unclaimed = new Set(earlier);

  for (const { key, minOverlap, overlap = coincidence } of PAIRINGS) {
    const groups = new Map<string | undefined, Item[]>();
    for (const old of unclaimed) groups.get(key(old))?.push(old) ?? groups.set(key(old), [old]);
    groups.delete(undefined);
    for (const item of items) {
      if (numbers.has(item.number)) continue;
      const [best] = (groups.get(key(item)) ?? [])
        .filter((old) => unclaimed.has(old) && overlap(item, old) >= minOverlap)
        .sort((a, b) => overlap(item, b) - overlap(item, a));
      if (!best) continue;
      numbers.set(item.number, best.number);
      unclaimed.delete(best);
    }
  }

  const taken = new Set(earlier.map((item) => item.number));
  let next = 0;
  // Blank cells are seldom listed, so they do not use up the small numbers.
  for (const item of [...items.filter((each) => !isBlank(each)), ...items.filter(isBlank)]) {
    if (numbers.has(item.number)) continue;
    do next += 1;
    while (taken.has(next));
    numbers.set(item.number, next);
  }
  return items.map((item) => ({
    ...item,
    number: numbers.get(item.number) ?? item.number,
    parent: item.parent === undefined ? undefined : numbers.get(item.parent),
  }));
}
