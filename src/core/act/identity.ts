// The refusals for an element that is no longer the one that the caller saw, or that a person could not use.
import type { Window } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { contextChange } from '../guard/element.ts';
import { elementChange, fateOf } from '../identity/fate.ts';
import { describe, type ElementItem, Family, type Item, isElement, type Look } from '../look/look.ts';
import { blockerOf } from '../look/window-choice.ts';
import { has } from '../vocabulary.ts';
import { type ElementTarget, Refusal } from './target.ts';

export const coveredBy = (item: Item, cover: string, fresh: Look): Refusal =>
  new Refusal('TARGET_COVERED', `${describe(item)} is covered by ${cover}. Nothing was sent.`, {
    hint: 'Close or answer what covers it, which the fresh look lists, then try again.',
    details: { check: 'cover', reason: 'covered', cover },
    fresh,
  });

function staleRef(target: ElementTarget, fresh: Look, reason: string, why: string): Refusal {
  const { item, seen } = target;
  const isLike = (other: Item): boolean =>
    isElement(other) && !elementChange(item, seen, other, fresh) && !contextChange(item, seen, other, fresh);
  // Not `filter`: each test is a pass over the look, and a long list may have thousands that pass.
  const found = fresh.items.find(isLike);
  const second = fresh.items.findLast(isLike) !== found;
  return new Refusal('STALE_REF', `${describe(item)} is stale: ${why}. Nothing was sent.`, {
    hint: 'Choose again from the fresh look.',
    details: { reason },
    fresh,
    found: second ? undefined : found,
  });
}

/** Finds the target in a fresh read of its window. Moved is fine; gone, renamed or recycled is refused. */
export function reidentify(target: ElementTarget, fresh: Look): ElementItem {
  const { item, seen } = target;
  const cover = fresh.covers?.get(item.handle);
  if (cover !== undefined) throw coveredBy(item, cover, fresh);
  const fate = fateOf(item, seen, fresh);
  switch (fate.kind) {
    case 'unknown':
      throw new Refusal('APP_UNRESPONSIVE', `${describe(item)} could not be checked: ${fate.why}.`, {
        hint: 'Wait for the app to answer, or use a region of the fresh look.',
        details: { reason: 'tree-unknown' },
        fresh,
      });
    case 'gone':
      throw staleRef(target, fresh, 'gone', 'it is gone');
    case 'changed':
      throw staleRef(target, fresh, fate.change, fate.why);
    default: {
      const why = contextChange(item, seen, fate.item, fresh);
      if (why) throw staleRef(target, fresh, 'question', why);
      return fate.item;
    }
  }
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
export function requireUsable(item: ElementItem, fresh: Look): void {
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
      hint: 'Enable it first, or wait for it with --timeout.',
      details: { reason: 'disabled' },
    });
  }
}
