// The input data of a flow: the items of a folder, or the rows of a CSV file or a workbook. They are only ever read.
import { statSync } from 'node:fs';
import { badArgs } from '../../core/errors.ts';
import { invalidFile, reading } from '../../session/stored.ts';
import { readCsv } from './csv.ts';
import { readFolder } from './folder.ts';
import type { DataItem } from './item.ts';
import { parseRanges } from './row-ranges.ts';
import { itemsOfTable } from './table.ts';
import { textReader } from './text-file.ts';
import { readSheet } from './workbook.ts';

export type { DataItem, Fields, Lack } from './item.ts';

export interface Items {
  readonly kind: 'folder' | 'table';
  readonly items: readonly DataItem[];
}

export interface DataOptions {
  /** The plain names that the flow wants from a table. They tell its header, its separator and its sheet. */
  readonly inputs: readonly string[];
  /** A sheet's name, or its number among those that show. */
  readonly sheet?: string | undefined;
  readonly encoding?: string | undefined;
  /** Line or row numbers, as in `2,4-9`. */
  readonly rows?: string | undefined;
}

const WORKBOOK = /\.xls[xm]$/i;
const OTHER_WORKBOOK = /\.(xlsb?|f?ods|numbers)$/i;

const OPTIONS_OF = {
  'a folder': ['encoding'],
  'a CSV file': ['encoding', 'rows'],
  'a workbook': ['sheet', 'rows'],
};

export async function readItems(path: string, options: DataOptions): Promise<Items> {
  const isFolder = reading(path, () => statSync(path)).isDirectory();
  if (OTHER_WORKBOOK.test(path))
    throw invalidFile(`${path} is a kind of workbook that tapsight does not read.`, 'Save it as .xlsx or "CSV UTF-8".');
  const form = isFolder ? 'a folder' : WORKBOOK.test(path) ? 'a workbook' : 'a CSV file';
  for (const name of ['sheet', 'encoding', 'rows'] as const) {
    if (options[name] !== undefined && !OPTIONS_OF[form].includes(name))
      throw badArgs(`--${name} does not apply to ${path}, which is ${form}.`, 'Leave it out.');
  }
  const { inputs, sheet, encoding, rows } = options;
  if (isFolder) return { kind: 'folder', items: readFolder(path, await textReader(encoding)) };
  const ranges = rows === undefined ? undefined : parseRanges(rows);
  const table =
    form === 'a workbook' ? await readSheet(path, sheet, inputs) : readCsv(path, await textReader(encoding), inputs);
  return { kind: 'table', items: itemsOfTable(table, inputs, ranges) };
}
