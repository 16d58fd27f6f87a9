// The answer of a run.

import type { Failure } from '../../core/errors.ts';
import { counted, fields, inert, lines } from '../../core/wording.ts';
import { secondsOf } from '../../trace/wording.ts';

export const STATUSES = {
  done: 'done',
  earlier: 'done earlier',
  skipped: 'skipped',
  failed: 'failed',
  not_run: 'not run',
} as const;

export interface RoundResult {
  readonly index: number;
  readonly label: string;
  readonly status: keyof typeof STATUSES;
  readonly ms: number;
  /** The optional steps whose targets did not show. */
  readonly skipped?: readonly string[];
  readonly error?: Failure | undefined;
}

/** The files that a run writes when it ends, however it ends. */
export interface Reports {
  readonly junit?: string | undefined;
  readonly report?: string | undefined;
}

export interface RunData extends Reports {
  readonly flow: string;
  readonly name: string;
  readonly started: string;
  readonly rounds: readonly RoundResult[];
  readonly journal: string;
}

export function tallyOf(rounds: readonly RoundResult[]): string {
  const counts = Object.entries(STATUSES).flatMap(([status, word]) => {
    const { length } = rounds.filter((round) => round.status === status);
    return length > 0 ? `${length} ${word}` : [];
  });
  return `${counted(rounds.length, 'round')}${counts.length > 0 ? `: ${counts.join(', ')}` : ''}`;
}

export function renderRun({ name, rounds, junit, report }: RunData): string {
  const skipped = rounds.flatMap((round) => round.skipped ?? []).length;
  const ms = rounds.reduce((sum, round) => sum + round.ms, 0);
  return lines(
    fields(inert(name), tallyOf(rounds), skipped > 0 && `${counted(skipped, 'optional step')} skipped`, secondsOf(ms)),
    [junit, report].map((file) => file && `wrote ${file}`),
  );
}
