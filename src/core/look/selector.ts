import { TapsightError } from '../errors.ts';
import { gap, onOneLine, type Rect } from '../geometry.ts';
import { isInteractive, type Role } from '../vocabulary.ts';
import { describe, Family, type Item, isRegion } from './look.ts';
import { GRADES, grade } from './text-match.ts';

export interface Selector {
  readonly text?: string | undefined;
  readonly role?: Role | undefined;
  /** The text of a neighbour. */
  readonly near?: string | undefined;
  /** The path of a template. */
  readonly image?: string | undefined;
  /** The lowest score at which the template matches. */
  readonly threshold?: number | undefined;
  /** Counts from 1, in reading order. */
  readonly nth?: number | undefined;
}

export const isSelector = ({ text, role, near, image }: Selector): boolean =>
  [text, role, near, image].some((part) => part !== undefined);

export function describeSelector({ text, role, near, image, nth }: Selector): string {
  const parts = [role, text && JSON.stringify(text), image && `like ${image}`, near && `near ${JSON.stringify(near)}`];
  return [...parts, nth && `number ${nth}`].filter(Boolean).join(' ');
}

/** Lower is better; undefined is no match. */
function rank(item: Item, text: string | undefined): number | undefined {
  if (text === undefined) return 0;
  const grades = [item.name, item.value ?? ''].flatMap((own) => grade(text, own, isRegion(item)) ?? []);
  return grades.length > 0 ? Math.min(...grades.map((found) => GRADES.indexOf(found))) : undefined;
}

/** The members with the lowest cost. */
function cheapest(items: readonly Item[], cost: (item: Item) => number): Item[] {
  const costs = items.map(cost);
  const lowest = costs.reduce((a, b) => Math.min(a, b), Infinity);
  return items.filter((_, index) => costs[index] === lowest);
}

const bestByText = (items: readonly Item[], text: string | undefined): Item[] =>
  cheapest(items, (item) => rank(item, text) ?? Infinity);

/** A label belongs to its own line before any other, however wide that line is. */
const remoteness = (a: Rect, b: Rect): number => Math.round(gap(a, b)) + (onOneLine(a, b) ? 0 : 10_000);

function nearest(items: readonly Item[], candidates: readonly Item[], selector: Selector, near: string): Item[] {
  const family = new Family(items);
  const order = new Map(items.map((item, index) => [item, index]));
  const anchors = bestByText(
    items.filter((item) => rank(item, near) !== undefined),
    near,
  );
  const aimless = selector.text === undefined && selector.role === undefined && selector.image === undefined;
  const eligible = aimless ? candidates.filter((item) => isInteractive(item) && !anchors.includes(item)) : candidates;
  const chosen = new Set(
    anchors.flatMap((anchor) => {
      const others = aimless ? eligible.filter((item) => !family.ancestors(anchor).includes(item)) : eligible;
      // An anchor that is scrolled away may have no place. A label comes before its control, so the next item is taken.
      const stepsTo = (item: Item): number => (order.get(item) ?? 0) - (order.get(anchor) ?? 0);
      const cost = (item: Item): number => {
        if (anchor.bounds) return item.bounds ? remoteness(anchor.bounds, item.bounds) : Infinity;
        return stepsTo(item) >= 0 && !item.bounds ? stepsTo(item) : Infinity;
      };
      return cheapest(others, cost).filter((item) => cost(item) < Infinity);
    }),
  );
  return candidates.filter((item) => chosen.has(item));
}

/** A region has no true role, so a detected control answers to the roles that it could be. */
const fitsRole = (item: Item, role: Role | undefined): boolean =>
  role === undefined || item.role === role || (item.role === 'control' && role === 'button');

/** Every item that the selector fits, in reading order. With `image`, `candidates` are the template's matches. */
export function matches(items: readonly Item[], selector: Selector, candidates: readonly Item[] = items): Item[] {
  let found = candidates.filter((item) => fitsRole(item, selector.role) && rank(item, selector.text) !== undefined);
  // A slip is only a guess at what was meant, so any true match outranks it altogether.
  const sure = found.filter((item) => rank(item, selector.text) !== GRADES.indexOf('slip'));
  if (sure.length > 0) found = sure;
  if (selector.near !== undefined) found = nearest(items, bestByText(found, selector.text), selector, selector.near);
  return selector.nth === undefined ? found : found.slice(selector.nth - 1, selector.nth);
}

export const isWholeMatch = (item: Item, { text }: Selector): boolean =>
  (rank(item, text) ?? Infinity) <= GRADES.indexOf('loose');

/**
 * Narrows matches to those that the caller most plainly meant: a whole caption before a part of one, and an item that
 * the command `suits` before its label, and the same capitals before others.
 */
export function plainest(found: readonly Item[], selector: Selector, suits: (item: Item) => boolean): Item[] {
  const whole = cheapest(found, (item) => Number(!isWholeMatch(item, selector)));
  const suited = cheapest(whole, (item) => Number(!suits(item)));
  // OCR is too unsure of capitals for them to choose between regions.
  return cheapest(bestByText(suited, selector.text), (item) => Number(!isRegion(item) && item.name !== selector.text));
}

export function noSingleMatch(found: readonly Item[], selector: Selector): TapsightError {
  const wanted = describeSelector(selector);
  if (found.length === 0) {
    return new TapsightError('ELEMENT_NOT_FOUND', `Nothing matches ${wanted}.`, {
      hint: 'Pick a ref from the fresh look, or wait for the target with --timeout.',
    });
  }
  const examples = found.slice(0, 3).map(describe).join(', ');
  return new TapsightError('AMBIGUOUS_TARGET', `${found.length} items match ${wanted}: ${examples}.`, {
    hint: 'Use the ref of one, or narrow it with --role, --near or --nth.',
  });
}
