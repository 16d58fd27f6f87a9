// What a flow asks of a command's answer, beyond its success.
import { TapsightError } from '../../core/errors.ts';
import type { Item, Look } from '../../core/look/look.ts';
import { describeInvalid } from '../../engine/act/blocked-submit.ts';
import type { Reply } from './host.ts';
import { matchesOf } from './step-window.ts';

/** A message comes with its box, an icon and a close button, and perhaps with the row that it tells of. */
const MOST_REPLACED = 12;

/** Whether there are more items with this text than there were, or the only one has been replaced by another. */
function isNew(item: Item, now: readonly Item[], before: Look): boolean {
  const copiesIn = (items: readonly Item[]): Item[] =>
    items.filter(({ name, value }) => name === item.name && value === item.value);
  const [old, copies] = [copiesIn(before.items), copiesIn(now)];
  if (copies.length !== old.length) return copies.length > old.length;
  const handles = new Set(before.items.map(({ handle }) => handle));
  // A list or a page that was drawn again from its data has nothing but new objects.
  const isRebuilt = now.filter(({ handle }) => !handles.has(handle)).length > MOST_REPLACED;
  return Boolean(before.handlesLast) && copies.length === 1 && !handles.has(item.handle) && !isRebuilt;
}

/** A text that came and went has no item, and is always new. `before` is the window just before the last action. */
export function requireNew(reply: Reply, before: Look | undefined): void {
  const [found, now] = [matchesOf(reply), reply.trail.after?.items ?? []];
  if (found.length === 0 || (before && found.some((item) => isNew(item, now, before)))) return;
  const text = JSON.stringify(found[0]?.value || found[0]?.name);
  const message = before
    ? `${text} was there before the last action.`
    : `${text} cannot be new, since no action came before this step.`;
  throw new TapsightError('EXPECTATION_FAILED', message, {
    hint: 'If an action may leave the text as it is, remove `new`.',
    details: { reason: 'not-new', look: reply.data.look },
  });
}

export function requireValidity(
  { data: { invalid, delivery = 'not_delivered' } }: Reply,
  mustBeInvalid: boolean,
): void {
  if ((invalid !== undefined) === mustBeInvalid) return;
  const fields = invalid?.map((field) => describeInvalid({ ...field, ref: undefined })).join(' ');
  throw new TapsightError(
    'EXPECTATION_FAILED',
    fields ? `The form was not submitted: ${fields}` : 'No validation blocked a submit.',
    {
      hint: fields
        ? 'Fix the value. If the form is meant to refuse it, add `invalid: true`.'
        : 'If the form may take this, remove `invalid`.',
      delivery,
      details: { reason: 'invalid', invalid },
    },
  );
}
