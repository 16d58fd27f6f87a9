// What a run came to, for CI and for people.
import type { Failure } from '../../core/errors.ts';
import { counted, fields } from '../../core/wording.ts';
import { writeWhole } from '../../session/files.ts';
import type { Entry } from '../../trace/entry.ts';
import { readTrace, type StoredTrace } from '../../trace/folder.ts';
import { html, type Markup } from '../../trace/markup.ts';
import { pageOf } from '../../trace/page.ts';
import { secondsOf } from '../../trace/wording.ts';
import { VERSION } from '../../version.ts';
import { failuresOf, junitOf, logOf } from './junit.ts';
import { type RoundResult, type RunData, renderValues, STATUSES, tallyOf } from './result.ts';

export interface ReportRow {
  readonly name: string;
  /** Its commands in the trace. */
  readonly entries: readonly Entry[];
  readonly result: string;
  readonly tone: 'good' | 'bad' | 'warn' | 'faint';
  readonly ms: number;
  readonly notes: string;
  readonly error?: Failure | undefined;
}

/** A row that failed links to its failure, and any other to its start. */
function rowOf({ name, entries, result, tone, ms, notes, error }: ReportRow): Markup {
  const entry = error ? (entries.findLast((each) => each.error) ?? entries.at(-1)) : entries[0];
  return html`<tr><td>${entry ? html`<a href="#n${entry.number}">${name}</a>` : name}</td>
<td class="${tone}">${result}</td><td>${ms > 0 && secondsOf(ms)}</td>
<td>${fields(error?.code, error?.message, notes)}${[...failuresOf(error), ...logOf(error)].map((line) => html`<br><code>${line}</code>`)}</td></tr>`;
}

export const resultsTable = (tally: string, heading: string, rows: readonly ReportRow[]): Markup =>
  html`<p><b>${tally}</b></p>
<table><tr><th width="28%">${heading}</th><th width="14%">Result</th><th width="10%">Time</th><th>Notes</th></tr>${rows.map(rowOf)}</table>`;

/** The commands of these runs in the trace at `folder`. */
export function traceOfRuns(folder: string | undefined, ids: readonly string[], started: string): StoredTrace {
  const empty = { folder: '', header: { session: '', started, tapsight: VERSION }, entries: [] };
  const all = folder ? readTrace(folder) : empty;
  return { ...all, entries: all.entries.filter(({ origin }) => ids.includes(origin?.run ?? '')) };
}

function roundsTable({ rounds }: RunData, { entries }: StoredTrace): Markup {
  const byRound = new Map<string | undefined, Entry[]>(rounds.map(({ label }) => [label, []]));
  for (const entry of entries) byRound.get(entry.origin?.round)?.push(entry);
  const row = ({ label, status, ms, error, inputs, values, skipped = [], handled = [] }: RoundResult): ReportRow => ({
    ...{ name: label, entries: byRound.get(label) ?? [], result: STATUSES[status], ms, error },
    tone: error ? 'bad' : status === 'done' ? 'good' : 'faint',
    notes: fields(
      renderValues({ ...inputs, ...values }),
      skipped.length > 0 && `${skipped.length} optional skipped`,
      handled.length > 0 && `${counted(handled.length, 'popup')} handled`,
    ),
  });
  return resultsTable(tallyOf(rounds), 'Round', rounds.map(row));
}

/** `folder` is the trace that holds the commands of the run `id`. */
export function writeReports(data: RunData, id: string, folder?: string): void {
  const { name, flow, started, rounds } = data;
  const cases = rounds.map(({ label, status, ms, error }) => ({
    ...{ name: label, classname: name, ms, error },
    skipped: status === 'done' || error ? undefined : STATUSES[status],
  }));
  if (data.junit) writeWhole(data.junit, junitOf({ name, file: flow, started }, cases));
  if (!data.report) return;
  const trace = traceOfRuns(folder, [id], started);
  writeWhole(data.report, pageOf(trace, `Run of ${name}`, roundsTable(data, trace)));
}
