// What a run came to, for CI and for people.

import xmlbuilder from 'xmlbuilder';
import { z } from 'zod';
import type { Failure } from '../../core/errors.ts';
import { fields, lines } from '../../core/wording.ts';
import { writeWhole } from '../../session/files.ts';
import { readTrace, type StoredTrace } from '../../trace/folder.ts';
import { html, type Markup } from '../../trace/markup.ts';
import { pageOf } from '../../trace/page.ts';
import { secondsOf } from '../../trace/wording.ts';
import { VERSION } from '../../version.ts';
import type { RoundResult, RunData } from './result.ts';
import { STATUSES, tallyOf } from './result.ts';

function junitOf({ name, flow, started, rounds }: RunData): string {
  const seconds = (some: readonly RoundResult[]): string =>
    (some.reduce((sum, { ms }) => sum + ms, 0) / 1000).toFixed(3);
  const count = (...statuses: RoundResult['status'][]): number =>
    rounds.filter(({ status }) => statuses.includes(status)).length;
  const totals = { name, tests: rounds.length, failures: count('failed'), errors: 0, time: seconds(rounds) };
  // XML has no way to write most control characters, not even as an entity.
  const root = xmlbuilder.create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '\ufffd' }).att(totals);
  const suite = root.ele('testsuite', {
    ...totals,
    skipped: count('earlier', 'skipped', 'not_run'),
    timestamp: started.slice(0, 19),
    file: flow,
  });
  for (const round of rounds) {
    const { label, status, error } = round;
    const test = suite.ele('testcase', { name: label, classname: name, time: seconds([round]) });
    if (error) test.ele('failure', { type: error.code, message: error.message }).txt(detailOf(error));
    else if (status !== 'done') test.ele('skipped', { message: STATUSES[status] });
    // Jenkins and GitLab show a file that is named in this way.
    if (error?.details.evidence) test.ele('system-out').txt(`[[ATTACHMENT|${error.details.evidence}]]`);
  }
  return `${root.end({ pretty: true })}\n`;
}

/** The end of the app's log, where the error has it. */
const logOf = (error: Failure | undefined): string[] => z.array(z.string()).catch([]).parse(error?.details.lines);

const detailOf = (error: Failure): string =>
  lines(
    error.message,
    error.hint,
    `The step's input: ${error.delivery}`,
    logOf(error).map((line) => `| ${line}`),
  );

function roundsTable({ rounds }: RunData, { entries }: StoredTrace): Markup {
  // A round that failed is opened at its failure, and any other at its start.
  const links = new Map(
    [...entries.toReversed(), ...entries.filter(({ error }) => error).slice(-1)].map(({ origin, number }) => [
      origin?.round,
      number,
    ]),
  );
  const row = ({ label, status, ms, error, skipped = [] }: RoundResult): Markup =>
    html`<tr><td>${links.has(label) ? html`<a href="#n${links.get(label)}">${label}</a>` : label}</td>
<td class="${error ? 'bad' : status === 'done' ? 'good' : 'faint'}">${STATUSES[status]}</td><td>${ms > 0 && secondsOf(ms)}</td>
<td>${fields(error?.code, error?.message, skipped.length > 0 && `${skipped.length} optional skipped`)}${logOf(error).map((line) => html`<br><code>${line}</code>`)}</td></tr>`;
  return html`<p><b>${tallyOf(rounds)}</b></p>
<table><tr><th width="28%">Round</th><th width="14%">Result</th><th width="10%">Time</th><th>Notes</th></tr>${rounds.map(row)}</table>`;
}

/** `folder` is the trace that holds the commands of the run `id`. */
export function writeReports(data: RunData, id: string, folder?: string): void {
  if (data.junit) writeWhole(data.junit, junitOf(data));
  if (!data.report) return;
  const empty = { folder: '', header: { session: '', started: data.started, tapsight: VERSION }, entries: [] };
  const all = folder ? readTrace(folder) : empty;
  const trace = { ...all, entries: all.entries.filter(({ origin }) => origin?.run === id) };
  writeWhole(data.report, pageOf(trace, `Run of ${data.name}`, roundsTable(data, trace)));
}
