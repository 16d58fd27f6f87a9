// A batch's steps, all checked before the first one runs.
import { split } from 'shlex';
import { z } from 'zod';
import { parseChords } from '../../core/act/keys.ts';
import { badArgs, messageOf, TapsightError } from '../../core/errors.ts';
import { parseRef } from '../../core/look/ref.ts';
import { escapeWindowsPaths } from '../../core/windows-paths.ts';
import type { Call } from '../../session/wire.ts';
import { checkCall } from '../../syntax/check-call.ts';
import type { Command } from '../command.ts';
import { parseCommandLine } from '../command-line.ts';

export const MAX_STEPS = 1000;

/** A command line, its words, or a command with its options by name. */
export const stepSchema = z.union([
  z.string(),
  z.array(z.string()),
  z.strictObject({ command: z.string(), args: z.record(z.string(), z.unknown()).default({}) }),
]);

export interface Step {
  readonly call: Call;
  /** As in "Line 3". */
  readonly place: string;
}

/** Quotes work as in a shell, and a Windows path keeps its backslashes. There are no variables, pipes or wildcards. */
function splitWords(line: string): string[] {
  const escaped = escapeWindowsPaths(line);
  try {
    return split(escaped);
  } catch {
    throw badArgs(
      'A quote is not closed.',
      'Put text that holds one kind of quote inside the other kind, and text that ends in a backslash in single quotes.',
    );
  }
}

function callOf(commands: readonly Command[], step: z.output<typeof stepSchema>): Call {
  if (typeof step === 'object' && 'command' in step) return step;
  const words = typeof step === 'string' ? splitWords(step) : step;
  const line = parseCommandLine(commands, words[0] === 'tapsight' ? words.slice(1) : words);
  if (line.kind === 'error') throw line.error;
  if (line.kind === 'call' && line.session === undefined) return line.call;
  throw badArgs("A step is one command, in the batch's own session.", 'Leave out --help and --session.');
}

function checkStep(commands: readonly Command[], step: z.output<typeof stepSchema>, place: string): Step {
  try {
    const call = callOf(commands, step);
    const { command, args } = checkCall(commands, call);
    if (['batch', 'session'].includes(command.name))
      throw badArgs(`\`${command.name}\` cannot be a step.`, 'Run it by itself.');
    if (typeof args.ref === 'string') parseRef(args.ref);
    if (typeof args.keys === 'string') parseChords(args.keys);
    return { call, place };
  } catch (thrown) {
    const { code, message, hint, details } = TapsightError.from(thrown);
    throw new TapsightError(code, `${place}: ${message} No step was run.`, { hint, details });
  }
}

function requireCount(count: number): void {
  if (count === 0) throw badArgs('The batch has no steps.', 'Write one command a line, such as: click --text Save');
  if (count > MAX_STEPS)
    throw new TapsightError('LIMIT_EXCEEDED', `A batch has at most ${MAX_STEPS} steps.`, { hint: 'Split it.' });
}

export function parseSteps(commands: readonly Command[], steps: readonly z.output<typeof stepSchema>[]): Step[] {
  requireCount(steps.length);
  return steps.map((step, index) => checkStep(commands, step, `Step ${index + 1}`));
}

function parseJson(text: string): z.output<typeof stepSchema>[] {
  const hint = 'Each step is a command line, an array of its words, or {"command": …, "args": {…}}.';
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a password.
    const position = /position \d+/.exec(messageOf(error));
    throw new TapsightError('INVALID_FILE', `The steps are not valid JSON${position ? ` at ${position}` : ''}.`, {
      hint: `${hint} In JSON, write each backslash twice.`,
    });
  }
  const { data, error } = z.array(stepSchema).safeParse(json);
  if (data) return data;
  throw new TapsightError('INVALID_FILE', `Step ${Number(error.issues[0]?.path[0]) + 1} has the wrong shape.`, {
    hint,
  });
}

/** Command lines, with empty ones and `#` comments skipped, or a JSON array. */
export function parseScript(commands: readonly Command[], text: string): Step[] {
  if (text.trimStart().startsWith('[')) return parseSteps(commands, parseJson(text));
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ line: line.trim(), place: `Line ${index + 1}` }))
    .filter(({ line }) => line !== '' && !line.startsWith('#'));
  requireCount(lines.length);
  return lines.map(({ line, place }) => checkStep(commands, line, place));
}
