// Operating an element through the accessibility API, and reading it back.

import { reidentify, requireUnblocked, requireUsable } from '../../core/act/identity.ts';
import type { ElementTarget } from '../../core/act/target.ts';
import type { ElementAction } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type ElementItem, type Item, type Look } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { poll } from '../../core/time.ts';
import type { Route } from '../options.ts';
import type { Stage } from '../resolve/targets.ts';
import { focusFor } from './field-focus.ts';

/** How long an app gets to take a write before it counts as ignored. */
const READ_BACK_MS = 1000;

/** The element as it is now, if it is still the same one and a person could use it. */
export function usable({ initial }: Stage, target: ElementTarget): ElementItem {
  const item = reidentify(target, initial.now);
  requireUnblocked(initial.now.window, initial.windows);
  requireUsable(item, initial.now);
  return item;
}

/**
 * Whether a field is entered with a click. An app can tell a click from a bare focus, and may open a picker for the
 * first alone; a click is as safe as the other only where it is hit-tested.
 */
export const entersByClick = ({ op }: Stage, { via }: Route): boolean =>
  via === 'pointer' || (via === undefined && op.adapter.tree?.hitTest !== undefined);

/** False if nothing was sent, so that real input should be used. */
export async function perform(
  stage: Stage,
  item: ElementItem,
  action: ElementAction,
  { via }: Route,
): Promise<boolean> {
  const { op, initial } = stage;
  if (via === 'pointer' || via === 'keyboard') return false;
  if (via === undefined) await focusFor(stage, item, action);
  if (await op.adapter.tree?.perform(initial.now.window, item.handle, action)) return true;
  if (via === undefined) return false;
  throw new TapsightError('NOT_SUPPORTED', `${describe(item)} has no accessibility action for this.`, {
    hint: 'Leave out --via, so that real input is used.',
    details: { reason: 'no-action' },
  });
}

/** Reads the tree until `done` or time is up. Undefined if the window has closed. */
export async function rereadUntil(
  { op, initial: { now } }: Stage,
  done: (seen: Look) => unknown,
): Promise<Look | undefined> {
  const read = (): Promise<Look> => observe(op, now.window, { ...now.options, mode: 'tree' });
  try {
    return await poll(read, done, { timeout: READ_BACK_MS, signal: op.signal });
  } catch (error) {
    if (hasCode(error, 'WINDOW_NOT_FOUND')) return undefined;
    throw error;
  }
}

/** The element once it `isRight` or time is up. Undefined if it can no longer be read, as when its menu has closed. */
export async function readBack(
  stage: Stage,
  item: ElementItem,
  isRight: (now: ElementItem) => boolean,
): Promise<ElementItem | undefined> {
  const seen = await rereadUntil(stage, (fresh) => {
    const now = sameObject(item, fresh);
    return !now || isRight(now);
  });
  return seen && sameObject(item, seen);
}

export const writeIgnored = (message: string, details: Record<string, unknown>): TapsightError =>
  new TapsightError('WRITE_IGNORED', message, {
    hint: 'The app refused or undid it. If it only takes real input, try --via pointer.',
    details,
  });

export const notFor = (item: Item, what: string, hint: string): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${describe(item)} ${what}.`, { hint, details: { reason: 'role' } });
