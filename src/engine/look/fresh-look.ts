// What a refusal tells the caller about the window as it is.

import { Refusal } from '../../core/act/target.ts';
import type { TapsightError } from '../../core/errors.ts';
import type { Item, StoredLook } from '../../core/look/look.ts';
import { refOf } from '../../core/look/published.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { showsOtherTime } from '../../core/report/clocks.ts';
import { compareLists } from '../../core/report/list-changes.ts';
import type { EngineContext } from '../context.ts';
import { type ListChangesData, publishListChanges } from './changes-data.ts';
import { present, record } from './looks.ts';

/** How a refusal's fresh look differs from one that the caller knows. Text output has this in place of the look. */
export interface ChangesSince extends ListChangesData {
  /** The id of the known look. */
  readonly since: string;
  /** How many items are as they were. They keep their numbers. */
  readonly unchanged: number;
  /** How many changes are not listed. */
  readonly leftOut: number;
}

const isLook = (seen: object): seen is StoredLook => 'id' in seen;

/** The look that the command's ref came from. Without a ref, the items that the caller has been shown. */
function knownLook({ session, trail, isStep }: EngineContext, { window }: StoredLook): StoredLook | undefined {
  if (isStep) return undefined;
  const ofRef = [...trail.refs.values()]
    .map(({ seen }) => seen)
    .filter(isLook)
    .find((look) => isSameWindow(look.window, window) && look.items.length > 0);
  return ofRef ?? session.looks.lastShown(window);
}

/** Undefined if no item is as it was, since the whole look is shorter then. */
function changesSince(known: StoredLook, look: StoredLook, targets: readonly Item[]): ChangesSince | undefined {
  const all = compareLists(known.items, look.items, look.unknown === undefined);
  const unchanged = look.items.length - all.appeared.length - all.changed.length;
  if (unchanged === 0) return undefined;
  const changed = all.changed.filter((change) => targets.includes(change.was) || !showsOtherTime(change));
  const { data, leftOut } = publishListChanges(known, look, { ...all, changed });
  return { since: known.id, ...data, unchanged, leftOut };
}

/** Puts a refusal's fresh look into its details, and what has changed in it. */
export async function withFreshLook(error: TapsightError, context: EngineContext): Promise<TapsightError> {
  if (!(error instanceof Refusal)) return error;
  const look = record(context, error.fresh);
  const newRef = error.found && refOf(look, error.found);
  const known = error.only ? undefined : knownLook(context, look);
  const targets = [...context.trail.refs.values()].flatMap((target) => ('item' in target ? target.item : []));
  const changes = known && changesSince(known, look, targets);
  const data = await present(context, look, { only: error.only }).catch(() => undefined);
  const nearest = error.nearest.map(({ item, text, option }) => ({ ref: refOf(look, item), text, option }));
  const named = nearest.map(({ ref, text, option }) => `${ref} ${JSON.stringify(text)}${option ? ` (${option})` : ''}`);
  return error.with({
    details: { look: data, changes, newRef, ...(nearest.length > 0 && { nearest }) },
    ...(nearest.length > 0 && { hint: `Nearest: ${named.join(', ')}.` }),
    ...(newRef && { hint: `It seems to be ${newRef} now. Check what has changed, then use that.` }),
  });
}
