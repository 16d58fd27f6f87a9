// What a refusal tells the caller about the window as it is.
import { Refusal } from '../../core/act/target.ts';
import type { TapsightError } from '../../core/errors.ts';
import { refOf } from '../../core/look/published.ts';
import type { Context } from '../command.ts';
import { present, record } from './looks.ts';

/** Puts a refusal's fresh look into its details. */
export async function withFreshLook(error: TapsightError, context: Context): Promise<TapsightError> {
  if (!(error instanceof Refusal)) return error;
  const look = record(context, error.fresh);
  const newRef = error.found && refOf(look, error.found);
  const data = await present(context, look, { only: error.only }).catch(() => undefined);
  const nearest = error.nearest.map(({ item, text, option }) => ({ ref: refOf(look, item), text, option }));
  const named = nearest.map(({ ref, text, option }) => `${ref} ${JSON.stringify(text)}${option ? ` (${option})` : ''}`);
  return error.with({
    details: { look: data, newRef, ...(nearest.length > 0 && { nearest }) },
    ...(nearest.length > 0 && { hint: `Nearest: ${named.join(', ')}.` }),
    ...(newRef && { hint: `It seems to be ${newRef} now. Check the fresh look, then use that.` }),
  });
}
