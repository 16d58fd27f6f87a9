// Telling of a submit that the form's validation has blocked, which changes nothing that a look lists.
import { hasCode } from '../../core/errors.ts';
import { type Look, labelOf } from '../../core/look/look.ts';
import type { ItemData } from '../../core/look/published.ts';
import { quote } from '../../core/wording.ts';
import type { Stage } from '../resolve/targets.ts';

/** An empty form may have hundreds, and the first few say what to do. */
const MAX_FIELDS = 10;

/** Its ref is of the new look, if that lists it. */
export interface InvalidFieldData extends Pick<ItemData, 'role' | 'name'> {
  readonly ref?: string | undefined;
  readonly message: string;
}

export const describeInvalid = ({ role, name, ref, message }: InvalidFieldData): string =>
  `${ref ? `${ref} ` : ''}${role} ${quote(name)} says ${quote(message)}`;

/** The fields that have kept a form from being sent since `startedAt`, on the `performance.now` clock. */
export async function invalidFieldsSince(
  { op, initial }: Stage,
  startedAt: number,
  after: { readonly look: Look; readonly id: string } | undefined,
): Promise<InvalidFieldData[] | undefined> {
  const unlessGone = (error: unknown): undefined => {
    if (!hasCode(error, 'WINDOW_NOT_FOUND', 'APP_EXITED')) throw error;
  };
  const fields = (await op.adapter.tree?.takeBlockedSubmit?.(initial.now.window, startedAt).catch(unlessGone)) ?? [];
  if (fields.length === 0) return undefined;
  return fields.slice(0, MAX_FIELDS).map(({ handle, role, name, message }) => {
    const listed = after?.look.items.find((item) => item.handle === handle);
    return { role, name, ref: listed && `@${after?.id}:${labelOf(listed)}`, message };
  });
}
