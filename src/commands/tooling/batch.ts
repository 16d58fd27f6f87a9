import { resolve } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../../core/decode-text.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { lines } from '../../core/wording.ts';
import { MAX_INPUT_BYTES } from '../../session/exchange.ts';
import { readBytes } from '../../session/stored.ts';
import type { Call, Envelope } from '../../session/wire.ts';
import { path } from '../../syntax/arguments.ts';
import { findCommand } from '../../syntax/syntax.ts';
import { type Context, command } from '../command.ts';
import { MAX_STEPS, parseScript, parseSteps, stepSchema } from './script.ts';

/** A step's envelope, with its text. */
export type StepData = Envelope & { readonly text: string };

async function readScript({ client }: Context, file: string | undefined): Promise<string> {
  if (file === undefined || file === '-') return decodeText(await client.readInput(), 'Standard input');
  return decodeText(readBytes(resolve(client.cwd, file), MAX_INPUT_BYTES), file);
}

/** The next step makes an action's report out of date, so only what was done is kept of it, and its warnings. */
const brief = (text: string): string =>
  lines(
    text
      .split('\n')
      .filter(
        (line, index) => index === 0 || /^(warning:|no (other )?change|did not settle|the app exited)/.test(line),
      ),
  );

export const batch = command({
  name: 'batch',
  group: 'Tooling',
  summary: 'Run commands in turn, one a line, and stop at the first failure. Selectors see what earlier steps produced',
  example: 'batch steps.txt',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    file: path('Command lines, or a JSON array of steps (default: standard input)'),
    steps: z
      .array(stepSchema)
      .min(1)
      .max(MAX_STEPS)
      .optional()
      .meta({ description: 'In place of a file: a command line. Repeat it for more', unit: 'LINE' }),
  }),
  positionals: ['file'],
  async run({ file, steps: given }, context): Promise<{ steps: StepData[] }> {
    if (given && file !== undefined) throw badArgs('Both a file and steps were given.', 'Give one or the other.');
    const isPiped = !given && (file === undefined || file === '-');
    const script = given
      ? parseSteps(context.commands, given)
      : parseScript(context.commands, await readScript(context, file));
    const reader = script.find(({ call }) => isPiped && call.args.stdin);
    if (reader)
      throw badArgs(
        `${reader.place}: standard input holds the steps, so --stdin cannot read it.`,
        'Put the steps in a file.',
      );

    const isAction = (call: Call): boolean => findCommand(context.commands, call.command)?.effect === 'acts';
    const hasAction = script.some(({ call }) => isAction(call));
    using _turn = hasAction ? await context.session.turns.forRun(context.client, 'a batch') : undefined;
    const steps: StepData[] = [];
    for (const [index, { call, place }] of script.entries()) {
      const { envelope, text } = await context.dispatch(call);
      const acts = isAction(call);
      const isLast = index === script.length - 1;
      steps.push({ ...envelope, text: `[${index + 1}] ${acts && !isLast && envelope.ok ? brief(text) : text}` });
      if (envelope.ok) {
        if (acts) context.ledger.delivery = 'delivered_unverified';
        continue;
      }
      const { code, message, hint, delivery, details } = envelope.error;
      throw new TapsightError(code, `${place} (${envelope.command}): ${message}`, {
        hint,
        delivery,
        details: { ...details, step: index + 1, steps },
      });
    }
    return { steps };
  },
  render: ({ steps }) => lines(steps.map(({ text }) => text)),
});
