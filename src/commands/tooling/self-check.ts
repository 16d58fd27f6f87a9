import { z } from 'zod';
import type { Check } from '../../core/adapter.ts';
import { hasCode, messageOf, TapsightError } from '../../core/errors.ts';
import { lines } from '../../core/wording.ts';
import { findCommand } from '../../syntax/syntax.ts';
import type { LaunchData } from '../apps/launch.ts';
import { type Context, command } from '../command.ts';
import { renderChecks, requirePassed } from './doctor.ts';
import { type Bench, TRIALS } from './trials.ts';

const HEARING_MS = 10_000;

async function call<Data>(context: Context, name: string, args: Readonly<Record<string, unknown>>): Promise<Data> {
  const { envelope } = await context.dispatch({ command: name, args });
  if (envelope.ok) return envelope.data as Data;
  const { code, message, hint } = envelope.error;
  throw new TapsightError(code, `${name}: ${message}`, { hint });
}

function benchFor(context: Context, pid: number): Bench {
  const run: Bench['run'] = (name, args) => {
    const takes = findCommand(context.commands, name)?.args.shape ?? {};
    // The specimen's own account is what counts, so no report is waited for.
    const common = Object.entries({ device: 'desktop', pid, report: false }).filter(([key]) => key in takes);
    return call(context, name, { ...Object.fromEntries(common), ...args });
  };
  return {
    run,
    async refuse(code, name, args) {
      try {
        await run(name, args);
      } catch (error) {
        if (hasCode(error, code)) return;
        throw error;
      }
      throw new Error(`${name} was not refused`);
    },
    hear: (log) => run('expect', { log, timeout: HEARING_MS }),
    heard: async () => (await run<{ lines: string[] }>('logs', { all: true })).lines,
  };
}

async function attempt(name: string, detail: string, work: () => Promise<unknown>): Promise<Check> {
  try {
    await work();
    return { name, ok: true, detail };
  } catch (error) {
    return { name, ok: false, detail: messageOf(error), ...(error instanceof TapsightError && { fix: error.hint }) };
  }
}

export const selfCheck = command({
  name: 'self-check',
  group: 'Tooling',
  summary: 'On Windows or macOS, open a small app and try each capability on it. Uses the pointer, keys and clipboard',
  example: 'self-check',
  effect: 'manages',
  traced: false,
  args: z.strictObject({}),
  async run(_, context) {
    const { specimen } = await context.session.driver('desktop');
    if (!specimen) {
      throw new TapsightError('NOT_SUPPORTED', 'There is only a self-check for Windows and macOS.', {
        hint: 'Run `tapsight doctor`.',
      });
    }
    const checks = [...(await call<{ checks: Check[] }>(context, 'doctor', { device: 'desktop' })).checks];
    // The tree alone, so that the app comes up where vision cannot run.
    const { pid } = await call<LaunchData>(context, 'launch', { ...specimen, device: 'desktop', mode: 'tree' });
    const bench = benchFor(context, pid);
    try {
      for (const { name, detail, run } of TRIALS) {
        context.client.progress(`checking: ${name}`);
        checks.push(await attempt(name, detail, () => run(bench)));
      }
      checks.push(await attempt('close', 'the app closes when it is asked to', () => bench.run('close-app')));
    } finally {
      const isRunning = context.session.launches.some(({ app }) => app.pid === pid && !app.exit());
      if (isRunning) await (await context.open('desktop')).adapter.apps?.kill(pid);
    }
    requirePassed(
      checks,
      'Keep off the mouse and keyboard while it runs. If it fails again, please report these lines.',
    );
    return { checks };
  },
  render: ({ checks }) => lines(renderChecks(checks), `all ${checks.length} checks passed`),
});
