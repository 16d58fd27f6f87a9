// How one command runs another.
import type { z } from 'zod';
import { TapsightError } from '../core/errors.ts';
import type { Args } from '../flows/run/host.ts';
import type { Command, Context, Nesting } from './command.ts';

/** Dispatches a command, and gives its data the type that the command declares. */
export async function call<Data>(
  { dispatch }: Context,
  command: Command<string, z.ZodObject, Data>,
  args: Args,
  nesting?: Nesting,
): Promise<Data> {
  const taken = Object.entries(args).filter(([name, value]) => value !== undefined && name in command.args.shape);
  const { envelope } = await dispatch({ command: command.name, args: Object.fromEntries(taken) }, nesting);
  if (envelope.ok) return envelope.data as Data;
  throw TapsightError.of(envelope.error);
}
