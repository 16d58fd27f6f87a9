import { resolve } from 'node:path';
import { z } from 'zod';
import { counted, fields, inert, lines } from '../../core/wording.ts';
import { writeWhole } from '../../session/files.ts';
import { invalidFile } from '../../session/stored.ts';
import { count, flag, path } from '../../syntax/arguments.ts';
import type { Entry } from '../../trace/entry.ts';
import { readTrace, type StoredTrace } from '../../trace/folder.ts';
import { pageOf } from '../../trace/page.ts';
import { DEFAULT_FRAME_MB } from '../../trace/trace.ts';
import { commandLineOf, effectOf, looksOf, verdictOf } from '../../trace/wording.ts';
import { type Context, command } from '../command.ts';
import { requireOwnOptions, requireSuffix } from './actions.ts';

const SHOWN = 50;

const OPTIONS = { show: ['trace', 'last'], export: ['file', 'trace'], start: ['frames', 'maxMb'], list: [] };

export interface TraceData {
  /** With `show`, `export` and `start`. */
  readonly folder?: string;
  readonly total?: number;
  readonly entries?: readonly Entry[];
  readonly file?: string;
  readonly frames?: boolean;
  readonly traces?: readonly string[];
  readonly warnings: readonly string[];
}

export const traceOption = path("A trace's folder (default: the session's newest)");

export function openTrace({ session, trace, client }: Context, named: string | undefined): StoredTrace {
  const folder = named === undefined ? trace.list().at(-1) : resolve(client.cwd, named);
  if (folder) return readTrace(folder);
  throw invalidFile(
    `The session ${session.address.name} has no trace.`,
    'Run some commands first, or check --session.',
  );
}

function renderEntry(entry: Entry): string {
  const { number, error, summary, delivery, warnings } = entry;
  const outcome = error ? `${error.code}: ${error.message}` : summary;
  const facts = fields(outcome, verdictOf(entry), delivery, effectOf(entry), looksOf(entry), ...warnings);
  return lines(`${number} ${commandLineOf(entry)}`, facts && `  ${inert(facts)}`);
}

export const trace = command({
  name: 'trace',
  group: 'Tooling',
  summary: "Show the session's commands with the guard's verdicts and what changed, or export them as one HTML file",
  example: 'trace export bug.html',
  effect: 'manages',
  traced: false,
  args: z.strictObject({
    action: z.enum(['show', 'export', 'start', 'list']).default('show').describe('What to do'),
    file: path('With export: the HTML file to write (default trace.html)'),
    frames: flag('With start: keep the frames before and after each command'),
    maxMb: count(10_000, `With start: keep the newest frames, up to this many MB (default ${DEFAULT_FRAME_MB})`),
    last: count(100_000, `With show: only this many commands (default ${SHOWN})`),
    trace: traceOption,
  }),
  positionals: ['action', 'file'],
  async run(args, context): Promise<TraceData> {
    requireOwnOptions('trace', args, OPTIONS);
    const { trace } = context;
    if (args.action === 'list') return { traces: trace.list(), warnings: [] };
    if (args.action === 'start') {
      const folder = trace.start().path;
      trace.frameBudget = args.frames || args.maxMb ? (args.maxMb ?? DEFAULT_FRAME_MB) * 2 ** 20 : 0;
      return { folder, frames: trace.keepsFrames, warnings: [] };
    }
    const stored = openTrace(context, args.trace);
    const found = { folder: stored.folder, total: stored.entries.length, warnings: trace.fault ? [trace.fault] : [] };
    if (args.action === 'show') return { ...found, entries: stored.entries.slice(-(args.last ?? SHOWN)) };
    const file = resolve(context.client.cwd, requireSuffix(args.file ?? 'trace.html', '.html', '.htm'));
    writeWhole(file, pageOf(stored, `Trace of session ${stored.header.session}`));
    return { ...found, file };
  },
  render({ folder, total, entries, file, frames, traces, warnings }) {
    if (traces) return lines(traces) || 'the session has no trace';
    if (total === undefined) return fields(`started trace ${folder}`, frames ? 'with frames' : 'without frames');
    return lines(
      fields(
        file ? `wrote ${file}` : `trace ${folder}`,
        counted(total, 'command'),
        entries && entries.length < total && `the last ${entries.length}`,
      ),
      warnings.map((warning) => `warning: ${inert(warning)}`),
      entries?.map(renderEntry),
    );
  },
});
