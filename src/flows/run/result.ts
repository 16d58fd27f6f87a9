// The answer of a run.

import type { Failure } from '../../core/errors.ts';
import { counted, fields, inert, lines, quote } from '../../core/wording.ts';
import { secondsOf } from '../../trace/wording.ts';

/** An answer lists this many failures. Its JSON and the reports have all. */
export const MAX_LISTED = 50;
/** Enough to tell one row from another. */
const SHOWN_VALUE = 40;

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
  /** The handlers that ran. */
  readonly handled?: readonly string[];
  /** What its `read` steps have read. */
  readonly values?: Readonly<Record<string, string>> | undefined;
  /** The inputs of a round that failed. */
  readonly inputs?: Readonly<Record<string, string>> | undefined;
  readonly error?: Failure | undefined;
}

/** The files that a run writes when it ends, however it ends. */
export interface Reports {
  readonly junit?: string | undefined;
  readonly report?: string | undefined;
  readonly collect?: string | undefined;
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

export const renderValues = (values: RoundResult['values'] = {}): string =>
  Object.entries(values)
    .map(([name, value]) => `${inert(name)}=${quote(value, SHOWN_VALUE)}`)
    .join(' ');

export const renderWritten = ({ junit, report, collect }: Reports): string[] =>
  [junit, report, collect].flatMap((file) => (file ? `wrote ${file}` : []));

export function renderRun(data: RunData): string {
  const { name, rounds } = data;
  const skipped = rounds.flatMap((round) => round.skipped ?? []).length;
  const handled = rounds.flatMap((round) => round.handled ?? []).length;
  const read = rounds.filter(({ values }) => renderValues(values));
  const ms = rounds.reduce((sum, round) => sum + round.ms, 0);
  return lines(
    fields(
      inert(name),
      tallyOf(rounds),
      skipped > 0 && `${counted(skipped, 'optional step')} skipped`,
      handled > 0 && `${counted(handled, 'popup')} handled`,
      secondsOf(ms),
    ),
    !data.collect && read.slice(0, MAX_LISTED).map(({ label, values }) => `${inert(label)}: ${renderValues(values)}`),
    !data.collect &&
      read.length > MAX_LISTED &&
      `note: --collect FILE.csv gives the values of all ${read.length} rounds`,
    renderWritten(data),
  );
}
