// The sheet of an .xlsx workbook that holds the input data.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { badArgs } from '../../core/errors.ts';
import { invalidFile, readBytes, tooMuch } from '../../session/stored.ts';
import { findHeader } from './header.ts';
import type { Table } from './row.ts';
import type { Answer, Request, SheetRows } from './workbook-thread.ts';

const MAX_BYTES = 20 << 20;
const MAX_UNPACKED_BYTES = 64 << 20;
/** A small file can describe a huge sheet. The thread then dies, and the session lives. */
const MAX_HEAP_MB = 768;

const tooLarge = (file: string, why: string): Error =>
  tooMuch(`${file} is too large: ${why}.`, 'Copy the table to a new workbook, or save its sheet as "CSV UTF-8".');

async function readInThread(file: string, request: Request): Promise<Answer> {
  const thread = new Worker(createRequire(import.meta.url).resolve('#workbook-thread'), {
    workerData: request,
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  try {
    const [answer] = await once(thread, 'message');
    return answer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    throw tooLarge(file, `its sheets need more than ${MAX_HEAP_MB} MB of memory`);
  }
}

const listOf = (names: readonly string[]): string => names.map((name) => `"${name}"`).join(', ');

/** The only sheet with cells, or the only one whose header names the most inputs. */
function chooseSheet(file: string, sheets: readonly SheetRows[], inputs: readonly string[]): SheetRows | undefined {
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const named = filled.map(({ rows }) => findHeader(rows, inputs).named);
  const most = Math.max(...named);
  const best = filled.filter((_, index) => named[index] === most);
  if (best.length <= 1) return best[0];
  const which = most > 0 ? "name the flow's inputs" : 'have data';
  throw badArgs(`${file}: the sheets ${listOf(best.map(({ name }) => name))} ${which}.`, 'Choose one with --sheet.');
}

export async function readSheet(file: string, sheet: string | undefined, inputs: readonly string[]): Promise<Table> {
  const bytes = readBytes(file, MAX_BYTES);
  const answer = await readInThread(file, { bytes, sheet, maxUnpackedBytes: MAX_UNPACKED_BYTES });
  if (answer.kind === 'too-large') throw tooLarge(file, answer.why);
  if (answer.kind === 'unreadable') {
    throw invalidFile(
      `${file} cannot be read as an .xlsx workbook. It is damaged, has a password, or is another kind of file.`,
      'Open it in a spreadsheet app, and save it as .xlsx with no password.',
    );
  }
  const hidden = answer.hidden.length > 0 ? ` Hidden: ${listOf(answer.hidden)}.` : '';
  const hint = `Give --sheet a name or a number. The sheets: ${listOf(answer.shown)}.${hidden}`;
  const chosen = sheet === undefined ? chooseSheet(file, answer.sheets, inputs) : answer.sheets[0];
  if (chosen) return { source: `${file}, sheet "${chosen.name}"`, unit: 'row', rows: chosen.rows };
  if (sheet === undefined) throw invalidFile(`${file} shows no sheet with data.`, hint);
  throw badArgs(`${file} has no sheet "${sheet}".`, hint);
}
