import type { z } from 'zod';
import { TapsightError } from '../core/errors.ts';
import type { Call } from '../session/wire.ts';
import { findCommand, type Syntax } from './syntax.ts';

export const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** An argument's name as a command line has it. */
const spell = (command: Syntax, name: string): string =>
  command.positionals?.includes(name) ? kebab(name).toUpperCase() : `--${kebab(name)}`;

/** The command that a call names, and its arguments with their defaults. No message repeats a value: it may be secret. */
export function checkCall<Found extends Syntax>(
  commands: readonly Found[],
  call: Call,
): { command: Found; args: z.output<Syntax['args']> } {
  const command = findCommand(commands, call.command);
  if (!command) {
    throw new TapsightError('INVALID_ARGS', `There is no command ${JSON.stringify(call.command)}.`, {
      hint: 'See `tapsight --help`.',
    });
  }
  const result = command.args.safeParse(call.args, {
    error: (issue) => (issue.input === undefined ? 'is missing' : undefined),
  });
  if (result.success) return { command, args: result.data };
  const { issues } = result.error;
  const problems = issues.map(({ path: [name], message }) =>
    name ? `${spell(command, String(name))}: ${message}` : message,
  );
  const isTooLong = issues.every((issue) => issue.code === 'too_big' && issue.origin !== 'number');
  throw new TapsightError(isTooLong ? 'LIMIT_EXCEEDED' : 'INVALID_ARGS', `${problems.join('; ')}.`, {
    hint: `For example: tapsight ${command.example}`,
  });
}
