// The values that the rounds have read, as a CSV file that a spreadsheet opens safely.
import { existsSync } from 'node:fs';
import Papa from 'papaparse';
import { writeWhole } from '../../session/files.ts';
import { invalidFile, readBytes } from '../../session/stored.ts';
import type { Plan } from './plan.ts';
import { type RoundResult, STATUSES } from './result.ts';

const OWN_COLUMNS = ['round', 'item', 'status'];
/** Without it, Excel does not take the file for UTF-8. */
const BOM = '\ufeff';
const MAX_BYTES = 1 << 30;
/** What a spreadsheet would run as a formula. A number with a sign is none. */
const FORMULA = /^(?![-+]\p{Sc}?\d[\d.,]*%?$)\s*[-=+@＝＋－＠]|^[\t\r]/u;

/** A slip of the hand must not put results in the place of the user's own table. */
export function requireReplaceable(file: string): void {
  if (!existsSync(file)) return;
  const start = readBytes(file, MAX_BYTES).subarray(0, 40).toString();
  if (start === '' || start.replace(BOM, '').startsWith(OWN_COLUMNS.join())) return;
  throw invalidFile(`${file} is there already, and was not written by --collect.`, 'Give another name.');
}

export function writeCollected(file: string, { flow, rounds }: Plan, results: readonly RoundResult[]): void {
  const rows = results.map(({ index, status, values = {}, error }, at) => [
    index,
    rounds[at]?.item,
    STATUSES[status],
    ...flow.variables.map((name) => values[name]),
    error?.message,
  ]);
  const table = Papa.unparse([[...OWN_COLUMNS, ...flow.variables, 'error'], ...rows], { escapeFormulae: FORMULA });
  writeWhole(file, `${BOM}${table}\r\n`);
}
