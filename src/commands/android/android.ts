import { resolve } from 'node:path';
import { z } from 'zod';
import { type Check, need } from '../../core/adapter.ts';
import { badArgs } from '../../core/errors.ts';
import { denied } from '../../core/policy.ts';
import { inert, lines } from '../../core/wording.ts';
import { path } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { fetchFor } from '../proxy.ts';
import { renderChecks, requirePassed } from '../tooling/doctor.ts';
import { selfCheck } from './self-check.ts';

export interface AndroidData {
  readonly device: string;
  /** What was done, in words. */
  readonly summary: string;
  /** Of a self-check. */
  readonly checks?: readonly Check[];
}

const isPhone = (device: string | undefined): device is string => /^android(:|$)/.test(device ?? '');

function phoneOf({ session }: Context, named: string | undefined): string {
  if (named === undefined) return isPhone(session.apps.device) ? session.apps.device : 'android';
  if (isPhone(named)) return named;
  throw badArgs(`${JSON.stringify(named)} is not an Android device.`, 'Give --device android:SERIAL.');
}

export const android = command({
  name: 'android',
  group: 'Tooling',
  summary: "Check a phone end to end, or turn on or off the fast path, scrcpy's server",
  example: 'android self-check',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    action: z.enum(['self-check', 'install', 'uninstall']).describe('What to do'),
    from: path('With install: take this scrcpy-server file, and not that of your scrcpy or of its makers'),
    device: z.string().max(200).optional().describe('android (default), or android:SERIAL'),
  }),
  positionals: ['action'],
  async run({ action, from, device: named }, context): Promise<AndroidData> {
    const { session, client } = context;
    if (from !== undefined && action !== 'install') throw badArgs('--from goes with `install`.', 'Leave it out.');
    const { adapter } = await context.open(phoneOf(context, named));
    const { device } = adapter;
    if (action === 'self-check') {
      const checks = await selfCheck(context, device);
      requirePassed(checks, 'Follow the `fix` lines. If it fails again, please report this output.');
      return { device, summary: 'every check passed', checks };
    }

    const { readOnly, apps } = session.settings.policy;
    if (readOnly || apps.length > 0) throw denied(`\`android ${action}\``, readOnly ? 'read-only' : 'app');
    const companion = need(adapter, 'companion');
    using _turn = await session.turns.forAction(client);
    if (action === 'uninstall') {
      await companion.remove();
      return { device, summary: 'the fast path is off' };
    }
    const { env, signal, cwd } = client;
    const name = await companion.install({ from: from && resolve(cwd, from), env, fetch: fetchFor(env), signal });
    return { device, summary: `${name} is running` };
  },
  render: ({ device, summary, checks = [] }) => lines(renderChecks(checks), `${inert(device)}: ${inert(summary)}`),
});
