// Asks each condition's probe until all are met or the time is up.

import { Refusal } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { isOutdated, PAUSED } from '../../core/check/readable.ts';
import { requireResponsive } from '../../core/check/responsive.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import type { LookData } from '../../core/look/published.ts';
import { filterWindows, namesWindow } from '../../core/look/window-choice.ts';
import { poll, sleep } from '../../core/time.ts';
import type { EngineContext } from '../context.ts';
import { present, record } from '../look/looks.ts';
import { focusBorrower, mayBePaused } from './borrow-focus.ts';
import { type Conditions, type Finding, type Probe, probesFor } from './conditions.ts';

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
    hint: mayBePaused(seen?.window)
      ? 'The game may be paused, because it does not have the focus. Run `focus-window`, and try again.'
      : 'Check what is there now, or allow longer with --timeout.',
    details: { reason: verdict, waitedMs, lines },
  };
  return seen
    ? new Refusal(code, message, { ...more, fresh: seen, only: items, nearest })
    : new TapsightError(code, message, more);
}

/** A condition on the log takes no look. Unless it names another app, it is about the session's. */
const windowLogging = ({ session }: EngineContext, args: Conditions): Window | undefined =>
  namesWindow(args)
    ? filterWindows(
        session.launches.flatMap(({ window }) => window ?? []),
        args,
      )[0]
    : session.apps.window;

export async function check(
  context: EngineContext,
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
  const borrowFocus = focusBorrower(context);
  async function attempt(): Promise<Finding[]> {
    const all = await runAll(probes);
    if (!all.every(isMet))
      await borrowFocus(all.find(({ seen }) => seen)?.seen?.window ?? windowLogging(context, args));
    return all;
  }
  let findings = await poll(attempt, (all) => all.every(isMet), { timeout, interval: INTERVAL_MS, signal });
  while (findings.some((finding) => finding.isConfirming)) {
    await sleep(INTERVAL_MS, signal);
    findings = await runAll(probes);
  }
  const waitedMs = Math.round(performance.now() - start);
  // A text that has gone answers the next check alone, unless that one was answered by another such text.
  const { session } = context;
  const used = findings.find(({ transient }) => transient)?.transient;
  session.transient = used &&
    session.transient && { ...session.transient, texts: session.transient.texts.filter((text) => text !== used) };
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
