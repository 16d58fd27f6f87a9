// Which of a command's arguments may hold a password.
import { contains } from '../core/geometry.ts';
import type { Item } from '../core/look/look.ts';
import type { LookData } from '../core/look/published.ts';
import { has } from '../core/vocabulary.ts';
import type { Envelope } from '../session/wire.ts';
import type { CallTrail } from './call-trail.ts';

/** The argument whose text went to a password field. */
export function passwordArgumentOf(trail: CallTrail): 'value' | 'keys' | undefined {
  const { before, command, call, targets } = trail;
  const [target] = targets;
  const isUnder = ({ visible }: Item): boolean =>
    target?.kind === 'point' && !!visible && contains(visible, target.point);
  const isAimedAt = (item: Item): boolean => (target ? isUnder(item) : has(item, 'focused'));
  const fields = target && target.kind !== 'point' ? [target.item] : (before?.items.filter(isAimedAt) ?? []);
  if (!fields.some((field) => has(field, 'password'))) return undefined;
  if (typeof call.args.value === 'string' && command?.fieldValue === 'written') return 'value';
  const spellsText = typeof call.args.keys === 'string' && /(^|\s)(shift\+)?\S(\s|$)/i.test(call.args.keys);
  return spellsText ? 'keys' : undefined;
}

/** Whether a check that failed had found its one item, and that is no password field. */
function foundPlainField(details: { readonly reason?: unknown; readonly look?: LookData | undefined }): boolean {
  const [item, ...others] = details.look?.items ?? [];
  return details.reason === 'unmet' && !!item && others.length === 0 && !item.states.includes('password');
}

const EXPECTED = ['value', 'hasText', 'hasWords', 'hasRegex'];

/** The arguments to leave out of the trace. A value that never found its field may have been meant for a password. */
export function withheldArgumentsOf(trail: CallTrail, envelope: Envelope): readonly string[] {
  const typed = [passwordArgumentOf(trail) ?? []].flat();
  const use = trail.command?.fieldValue;
  if (envelope.ok || !use) return typed;
  if (use === 'expected') return foundPlainField(envelope.error.details) ? [] : EXPECTED;
  return trail.targets.length === 0 ? ['value'] : typed;
}
