// The difference between two lists of one window, by the items' numbers.
import { hasOtherValue } from '../appearance.ts';
import { sharesPlace } from '../identity/place.ts';
import { type Item, isRegion } from '../look/look.ts';
import { sameNumbers, squash } from '../look/text-match.ts';
import { has } from '../vocabulary.ts';

export interface Changed {
  readonly item: Item;
  /** It has another number if a new caption has taken an old one's place. */
  readonly was: Item;
  /** It is an element that has changed places with others. */
  readonly isReordered?: boolean;
}

export interface ListChanges {
  readonly appeared: readonly Item[];
  readonly disappeared: readonly Item[];
  readonly changed: readonly Changed[];
}

export const statesOf = (item: Item): string =>
  item.states.filter((state) => state !== 'focused' && state !== 'offscreen').join();

/** A list gives the position of a region, and of an element only its order. */
export const hasMoved = ({ item, was, isReordered = false }: Changed): boolean =>
  isReordered || (isRegion(item) && !sharesPlace(item.bounds, was.bounds));

/** The fewest elements whose moves explain a new order: those outside a longest run that has kept the old one. */
function reorderedIn(old: readonly Item[], now: readonly Item[]): Set<Item> {
  const oldAt = new Map(old.map(({ number }, at) => [number, at]));
  type Run = { readonly item: Item; readonly at: number; readonly before: Run | undefined };
  const kept = now.filter((item) => !isRegion(item) && item.name !== '' && item.visible && oldAt.has(item.number));
  // For each length, the run that ends earliest in the old order.
  const runs: Run[] = [];
  for (const item of kept) {
    const at = oldAt.get(item.number) ?? 0;
    const length = runs.findLastIndex((run) => run.at < at) + 1;
    runs[length] = { item, at, before: runs[length - 1] };
  }
  const moved = new Set(kept);
  for (let run = runs.at(-1); run; run = run.before) moved.delete(run.item);
  return moved;
}

/** Whether an item's line says something else. OCR varies in case and punctuation, which is no change. */
export function differs(item: Item, was: Item): boolean {
  if (!isRegion(item)) return item.name !== was.name || item.value !== was.value || statesOf(item) !== statesOf(was);
  if (hasOtherValue(item.appearance, was.appearance)) return true;
  return squash(item.name) !== squash(was.name) || !sameNumbers(item.name, was.name) || hasMoved({ item, was });
}

/** Scrolling into and out of view counts as appearing and disappearing. Only a complete list shows what is gone. */
export function compareLists(old: readonly Item[], now: readonly Item[], isComplete: boolean): ListChanges {
  const oldByNumber = new Map(old.map((item) => [item.number, item]));
  const nowByNumber = new Map(now.map((item) => [item.number, item]));
  const isHiddenIn = (other: Item, item: Item): boolean => has(other, 'offscreen') && !has(item, 'offscreen');
  const reordered = reorderedIn(old, now);
  const appeared: Item[] = [];
  const changed: Changed[] = [];
  for (const item of now) {
    const was = oldByNumber.get(item.number);
    if (!was || isHiddenIn(was, item)) appeared.push(item);
    else if (reordered.has(item) && was.visible && !sharesPlace(item.bounds, was.bounds))
      changed.push({ item, was, isReordered: true });
    else if (differs(item, was) || (has(item, 'focused') && !has(was, 'focused'))) changed.push({ item, was });
  }
  const disappeared = old.filter((was) => {
    const item = nowByNumber.get(was.number);
    return item ? isHiddenIn(item, was) : isComplete;
  });
  return { appeared, disappeared, changed };
}
