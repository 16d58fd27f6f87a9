// Windows whose content cannot be read as it is now: a tab that has crashed, and a page that a dialog has stopped.
import type { Window } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { Family, type Item, type Look } from '../look/look.ts';
import { has } from '../vocabulary.ts';

export const pageCrashed = (): TapsightError =>
  new TapsightError('APP_EXITED', 'The page has crashed.', {
    hint: 'Load it again with `reload`.',
    details: { reason: 'crashed' },
  });

export function requireUncrashed(window: Window): void {
  if (window.crashed) throw pageCrashed();
}

export const PAUSED = 'a dialog has stopped the page, which cannot be read until the dialog is answered';

/** Whether a statement about these items, or about the absence of any, would rest on an earlier read of the window. */
export function isOutdated(seen: Look, items: readonly Item[]): boolean {
  if (!seen.window.paused) return false;
  const family = new Family(seen.items);
  // The dialog is listed first. The page may have a modal of its own further down.
  const dialog = seen.items.find((item) => has(item, 'modal'));
  return !items.some((item) => [item, ...family.ancestors(item)].some(({ number }) => number === dialog?.number));
}

export function requireCurrent(seen: Look, item: Item): void {
  if (!isOutdated(seen, [item])) return;
  throw new TapsightError('NOT_ACTIONABLE', `It is unknown: ${PAUSED}.`, {
    hint: 'Deal with the dialog first.',
    details: { reason: 'modal' },
  });
}
