import { z } from 'zod';
import type { Check } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { counted, inert, lines } from '../../core/wording.ts';
import { device } from '../../syntax/arguments.ts';
import { VERSION } from '../../version.ts';
import { type Context, command } from '../command.ts';

function broken(name: string, thrown: unknown): Check[] {
  const { message, hint } = TapsightError.from(thrown);
  return [{ name, ok: false, detail: message, fix: hint }];
}

/** Runs the real thing on a blank picture, which loads every library and model that a look would. */
async function checkVision({ session }: Context): Promise<Check[]> {
  const { vision } = session.platform;
  const picture = { width: 64, height: 64, data: new Uint8Array(4 * 64 * 64).fill(255) };
  await vision.detect(picture);
  await vision.save(picture, session.looks.imagePath('doctor'));
  return [{ name: 'vision', ok: true, detail: 'the models run, and images can be written' }];
}

export const renderChecks = (checks: readonly Check[]): string =>
  lines(
    checks.flatMap(({ name, ok, detail, fix }) => [
      `${ok ? 'ok  ' : 'FAIL'} ${name}: ${inert(detail)}`,
      fix && `     fix: ${fix}`,
    ]),
  );

/** For a command that is a test, and must not exit with 0 after a failed check. */
export function requirePassed(checks: readonly Check[], hint: string): void {
  const failed = checks.filter(({ ok }) => !ok);
  if (failed.length === 0) return;
  throw new TapsightError('EXPECTATION_FAILED', `${counted(failed.length, 'check')} of ${checks.length} failed.`, {
    hint,
    details: { checks, lines: renderChecks(checks).split('\n') },
  });
}

export const doctor = command({
  name: 'doctor',
  group: 'Tooling',
  summary: 'Say what works here, and how to fix what does not',
  example: 'doctor',
  effect: 'reads',
  traced: false,
  args: z.strictObject(device),
  async run(args, context) {
    const { session, client } = context;
    const diagnoseDevice = async (): Promise<Check[]> => (await context.open(args.device)).adapter.diagnose();
    const diagnoseDriver = async (): Promise<Check[]> =>
      (await session.driver(args.device ?? 'desktop')).diagnose(client.env);
    const checks = [
      ...(await diagnoseDevice().catch((error) => broken(args.device ?? 'desktop', error))),
      ...(await checkVision(context).catch((error) => broken('vision', error))),
      ...(await diagnoseDriver().catch(() => [])),
    ];
    return {
      version: VERSION,
      node: process.version,
      platform: process.platform,
      home: session.address.home,
      healthy: checks.every(({ ok }) => ok),
      checks,
    };
  },
  render: ({ version, node, platform, home, checks }) =>
    lines(`tapsight ${version} on Node ${node} and ${platform}, with state in ${home}`, renderChecks(checks)),
});
