// Whether an element is still the one that the caller saw.
import type { Window } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { iou, onOneLine } from '../geometry.ts';
import { describe, type ElementItem, Family, type Item, isElement, type Observation } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { blockerOf } from '../look/window-choice.ts';
import { has, isInteractive, isRow } from '../vocabulary.ts';
import { asks, cluesOf } from './context.ts';
import { type ElementTarget, Refusal } from './target.ts';

/** The labels of the row that an element stands in, left to right. */
function rowLabels(item: Item, items: readonly Item[]): Item[] {
  const family = new Family(items);
  const row = [item, ...family.ancestors(item)].find(isRow);
  if (row) return [row, ...family.descendants(row)].filter((other) => other !== item && other.name);
  // Rows made of plain boxes show only in the layout, and only matter where the control has doubles.
  const siblings = family.children(family.get(item.parent)).filter((other) => other !== item);
  const { bounds } = item;
  const isDouble = (other: Item): boolean => other.role === item.role && other.name === item.name;
  if (!siblings.some(isDouble)) return [];
  if (!bounds) {
    // Scrolled away and with no place, its row is what stands between it and the double before it.
    const earlier = family.children(family.get(item.parent));
    const before = earlier.slice(0, earlier.indexOf(item));
    return before
      .slice(before.findLastIndex(isDouble) + 1)
      .filter((other) => other.name && !isInteractive(other) && !other.bounds);
  }
  return siblings.filter(
    (other) => other.name && !isInteractive(other) && other.bounds && onOneLine(other.bounds, bounds),
  );
}

/** A row is known by its first label and its first words. Later columns hold status and progress, which may change. */
export function rowKey(item: Item, items: readonly Item[]): string {
  const names = rowLabels(item, items).map((label) => label.name);
  return [...new Set([names[0], names.find(lettersOf)])].filter(Boolean).join(' ');
}

function questionOf(item: Item, items: readonly Item[]): string {
  if (item.role !== 'button' || !item.bounds) return '';
  const texts = cluesOf(items, item.bounds, item.name).map((clue) => clue.item.name);
  return texts.filter(asks).join(' ');
}

/** Says how `now` is not `was`, or nothing if it is. */
function mismatch(was: Item, seen: Observation, now: Item, fresh: Observation): [string, string] | undefined {
  if (now.role !== was.role || now.name !== was.name) return ['renamed', `it is now ${describe(now)}`];
  const [oldRow, row] = [rowKey(was, seen.items), rowKey(now, fresh.items)];
  if (oldRow && row && oldRow !== row) return ['recycled', `its row is now ${JSON.stringify(row)}`];
  if (oldRow && !row && rowLabels(now, fresh.items).length === 0 && !sameLabelBeside(oldRow, now, fresh)) {
    return ['recycled', `its row is no longer ${JSON.stringify(oldRow)}`];
  }
  const [oldQuestion, question] = [questionOf(was, seen.items), questionOf(now, fresh.items)];
  if (oldQuestion && oldQuestion !== question) return ['question', 'the question above it has changed'];
  return undefined;
}

/** The last row of a list has lost its doubles, but not its label. */
const sameLabelBeside = (key: string, { bounds }: Item, fresh: Observation): boolean =>
  fresh.items.some(
    (other) => other.name && key.startsWith(other.name) && bounds && other.bounds && onOneLine(other.bounds, bounds),
  );

/** The element in a later observation, whatever has become of its name and row. */
export function sameObject(item: ElementItem, fresh: Observation): ElementItem | undefined {
  const elements = fresh.items.filter(isElement);
  const inSamePlace = (other: Item): boolean =>
    Boolean(item.bounds && other.bounds && iou(item.bounds, other.bounds) > 0.9);
  return (
    elements.find((other) => other.handle === item.handle) ??
    // A table makes its cells on demand, so one is known by its place.
    elements.find((other) => !fresh.handlesLast && item.role === 'cell' && other.role === 'cell' && inSamePlace(other))
  );
}

export const coveredBy = (item: Item, cover: string, fresh: Observation): Refusal =>
  new Refusal('TARGET_COVERED', `${describe(item)} is covered by ${cover}. Nothing was sent.`, {
    hint: 'Close or answer what covers it, which the fresh look lists, then try again.',
    details: { check: 'cover', reason: 'covered', cover },
    fresh,
  });

/** Finds the target in a fresh read of its window. Moved is fine; gone, renamed or recycled is refused. */
export function reidentify({ item, seen }: ElementTarget, fresh: Observation): ElementItem {
  const now = sameObject(item, fresh);
  const cover = fresh.covers?.get(item.handle);
  if (cover !== undefined) throw coveredBy(item, cover, fresh);
  if (!now && fresh.unknown) {
    throw new Refusal('APP_UNRESPONSIVE', `${describe(item)} could not be checked: ${fresh.unknown}.`, {
      hint: 'Wait for the app to answer, or use a region of the fresh look.',
      details: { reason: 'tree-unknown' },
      fresh,
    });
  }
  const wrong = now ? mismatch(item, seen, now, fresh) : ['gone', 'it is gone'];
  if (now && !wrong) return now;
  const [found, second] = fresh.items.filter((other) => isElement(other) && !mismatch(item, seen, other, fresh));
  throw new Refusal('STALE_REF', `${describe(item)} is stale: ${wrong?.[1]}. Nothing was sent.`, {
    hint: 'Choose again from the fresh look.',
    details: { reason: wrong?.[0] },
    fresh,
    found: second ? undefined : found,
  });
}

export function requireUnblocked(window: Window, windows: readonly Window[]): void {
  const blocker = blockerOf(window, windows);
  if (!blocker) return;
  throw new TapsightError('NOT_ACTIONABLE', `The window is blocked by the dialog ${JSON.stringify(blocker.title)}.`, {
    hint: `Deal with the dialog first: snapshot --window-id ${blocker.id}`,
    details: { reason: 'modal', windowId: blocker.id },
  });
}

/** Refuses an element that a person could not use. */
export function requireUsable(item: ElementItem, fresh: Observation): void {
  const ancestors = new Family(fresh.items).ancestors(item);
  const modal = fresh.items.findLast((other) => has(other, 'modal') && other.visible);
  if (modal && modal !== item && !ancestors.includes(modal)) {
    throw new TapsightError('NOT_ACTIONABLE', `${describe(item)} is blocked by ${describe(modal)}.`, {
      hint: 'Deal with the dialog first.',
      details: { reason: 'modal' },
    });
  }
  if (has(item, 'disabled')) {
    throw new TapsightError('NOT_ACTIONABLE', `${describe(item)} is disabled.`, {
      hint: 'Do what enables it first.',
      details: { reason: 'disabled' },
    });
  }
}
