import { z } from 'zod';
import { QUESTIONS } from '../../core/check/state.ts';
import { badArgs } from '../../core/errors.ts';
import { sleep } from '../../core/time.ts';
import { inert, lines } from '../../core/wording.ts';
import { focusBorrower } from '../../engine/check/borrow-focus.ts';
import { type CheckData, check } from '../../engine/check/check.ts';
import { probesFor } from '../../engine/check/conditions.ts';
import { duration, flag, path, phrase, surface } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { aiming, seeing } from '../options.ts';
import { renderLook } from '../render/look.ts';

const EXPECT_MS = 3000;
const WAIT_MS = 10_000;

const conditions = {
  ...aiming,
  gone: flag('The target is not there'),
  count: z.int().min(0).max(100_000).optional().describe('Exactly this many match'),
  value: z.string().max(100_000).optional().describe('The target holds exactly this'),
  hasText: z.string().max(100_000).optional().meta({ description: 'This is all the text in the target', unit: 'TEXT' }),
  hasWords: phrase('The text in the target has these whole words').meta({ unit: 'WORDS' }),
  hasRegex: phrase('The text in the target has a match of this pattern').meta({ unit: 'PATTERN' }),
  number: phrase('A comparison, such as ">12000"'),
  state: z.enum(QUESTIONS).optional().describe('The target has this state, such as checked or enabled'),
  stable: flag('The window has stopped changing'),
  log: phrase('A line with this text has been logged since the last action'),
  logRegex: phrase('A line with a match of this pattern has been logged since the last action').meta({
    unit: 'PATTERN',
  }),
  logFile: path("Read this file, and not the launched app's output"),
  ...surface,
  ...seeing,
};

const render = (data: CheckData): string =>
  lines(
    `ok: ${inert(data.summary)} (${data.waitedMs} ms)`,
    data.warnings.map((warning) => `warning: ${warning}`),
    (data.lines ?? []).map((line) => `| ${inert(line)}`),
    data.look && data.look.items.length > 0 && renderLook(data.look),
  );

export const expect = command({
  name: 'expect',
  group: 'Check',
  summary:
    'Fail unless something is there, is gone, has a value or state, is stable or was logged. It also fails if it cannot tell',
  example: 'expect --text "Level 2" --timeout 5000',
  effect: 'reads',
  fieldValue: 'expected',
  args: z.strictObject({ ...conditions, timeout: duration(`Allow this long (default ${EXPECT_MS})`) }),
  positionals: ['ref'],
  run: (args, context) => check(context, args, args.timeout ?? EXPECT_MS, 'EXPECTATION_FAILED'),
  render,
});

export const wait = command({
  name: 'wait',
  group: 'Check',
  summary: 'Wait until something is there, is gone, has a value or state, is stable or was logged',
  example: 'wait --text Loading --gone',
  effect: 'reads',
  fieldValue: 'expected',
  args: z.strictObject({
    ...conditions,
    timeout: duration(`Give up after this long (default ${WAIT_MS})`),
    ms: duration('Only pause for this long'),
  }),
  positionals: ['ref'],
  async run({ ms, ...args }, context): Promise<CheckData> {
    if (ms === undefined) return check(context, args, args.timeout ?? WAIT_MS, 'TIMEOUT');
    if ((await probesFor(context, args)).length > 0)
      throw badArgs('--ms takes no condition.', 'Use --timeout with one.');
    await focusBorrower(context)(context.session.apps.window);
    await sleep(ms, context.client.signal);
    return { summary: 'paused', waitedMs: ms, warnings: [] };
  },
  render,
});
