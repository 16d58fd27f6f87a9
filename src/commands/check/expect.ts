import { z } from 'zod';
import { Refusal } from '../../core/act/target.ts';
import { isOutdated, PAUSED } from '../../core/check/readable.ts';
import { requireResponsive } from '../../core/check/responsive.ts';
import { TapsightError } from '../../core/errors.ts';
import type { LookData } from '../../core/look/published.ts';
import { poll, sleep } from '../../core/time.ts';
import { type Context, command } from '../command.ts';
import { renderLook } from '../render/look.ts';
import { inert, lines } from '../render/text.ts';
import { present, record } from '../support/looks.ts';
import { badArgs, duration } from '../support/options.ts';
import { type Conditions, conditions, type Finding, type Probe, probesFor } from './conditions.ts';

const EXPECT_MS = 3000;
const WAIT_MS = 10_000;
const INTERVAL_MS = 80;

export interface CheckData {
  /** What was found to be the case. */
  readonly summary: string;
  readonly waitedMs: number;
  readonly warnings: readonly string[];
  /** The look in which it held, with the items that matched. */
  readonly look?: LookData | undefined;
  /** The log lines that matched. */
  readonly lines?: readonly string[] | undefined;
}

function unlessOutdated(finding: Finding): Finding {
  const { seen, items } = finding;
  return seen && items && isOutdated(seen, items) ? { verdict: 'unknown', says: PAUSED, seen } : finding;
}

async function runAll(probes: readonly Probe[]): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const probe of probes) findings.push(unlessOutdated(await probe()));
  return findings;
}

function failure(
  code: 'TIMEOUT' | 'EXPECTATION_FAILED',
  { verdict, says, seen, items, nearest, lines }: Finding,
  waitedMs: number,
): TapsightError {
  const message = `After ${waitedMs} ms${verdict === 'unknown' ? ' it is unknown:' : ','} ${says}.`;
  const more = {
    hint: 'Check what is there now, or allow longer with --timeout.',
    details: { reason: verdict, waitedMs, lines },
  };
  return seen
    ? new Refusal(code, message, { ...more, fresh: seen, only: items, nearest })
    : new TapsightError(code, message, more);
}

async function check(
  context: Context,
  args: Conditions,
  timeout: number,
  code: 'TIMEOUT' | 'EXPECTATION_FAILED',
): Promise<CheckData> {
  const probes = await probesFor(context, args);
  if (probes.length === 0)
    throw badArgs('No condition was given.', 'Give a ref or a selector, --stable or --log TEXT.');
  const start = performance.now();
  const { signal } = context.client;
  const isMet = (finding: Finding): boolean => finding.verdict === 'met';
  let findings = await poll(
    () => runAll(probes),
    (all) => all.every(isMet),
    { timeout, interval: INTERVAL_MS, signal },
  );
  while (findings.some((finding) => finding.isConfirming)) {
    await sleep(INTERVAL_MS, signal);
    findings = await runAll(probes);
  }
  const waitedMs = Math.round(performance.now() - start);
  const unmet = findings.find((finding) => !isMet(finding));
  if (unmet?.seen) await requireResponsive(await context.open(unmet.seen.window.device), unmet.seen);
  if (unmet) throw failure(code, unmet, waitedMs);

  const { seen, items } = findings.find((finding) => finding.seen) ?? {};
  return {
    summary: findings.map(({ says }) => says).join(', and '),
    waitedMs,
    warnings: findings.flatMap(({ caveat }) => caveat ?? []),
    look: seen && (await present(context, record(context, seen), { only: items })),
    lines: findings.find((finding) => finding.lines)?.lines,
  };
}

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
  summary: 'Fail unless something is there, is gone, has a value or state, is stable or was logged. An unknown fails',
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
    await sleep(ms, context.client.signal);
    return { summary: 'paused', waitedMs: ms, warnings: [] };
  },
  render,
});
