// From a table's rows to items. No message here quotes a cell, since any column may hold passwords.
import { createHash } from 'node:crypto';
import { badArgs } from '../../core/errors.ts';
import { invalidFile } from '../../session/stored.ts';
import { plainName } from '../file/placeholders.ts';
import { MAX_ROUNDS } from '../file/vocabulary.ts';
import { findDoubtfulRows } from './doubtful-rows.ts';
import { findHeader } from './header.ts';
import { type DataItem, type Fields, tooManyItems } from './item.ts';
import { isFilled, placeOf, type Row, type Table } from './row.ts';
import { formatRanges, isInRange, type Range } from './row-ranges.ts';

const MAX_DOUBTS_NAMED = 5;
const MAX_SUGGESTION_LENGTH = 400;

/** The position of each column that has a name. */
type Columns = ReadonlyMap<string, number>;

function columnsOf(table: Table, header: Row): Columns {
  const named = header.cells.flatMap((cell, index) => (isFilled(cell) ? [[plainName(cell), index] as const] : []));
  const columns = new Map(named);
  if (columns.size < named.length)
    throw invalidFile(`${placeOf(table, header)}: two columns have the same name.`, 'Give each its own in the header.');
  return columns;
}

function refuseDoubtfulRows(table: Table, header: Row, rows: readonly Row[]): void {
  const doubts = findDoubtfulRows(header, rows);
  if (doubts.length === 0) return;
  const named = doubts.slice(0, MAX_DOUBTS_NAMED).map(({ row, why }) => `${placeOf(table, row)}: ${why}.`);
  const more = doubts.length > named.length ? [`${doubts.length - named.length} more rows are in doubt.`] : [];
  const numbers = rows.map(({ number }) => number);
  const others = formatRanges(numbers, new Set(doubts.map(({ row }) => row.number)));
  const them = doubts.length > 1 ? 'them' : 'it';
  const leaveOut =
    others && others.length <= MAX_SUGGESTION_LENGTH ? `--rows ${others} leaves ${them} out` : `remove ${them}`;
  throw invalidFile(
    [...named, ...more].join(' '),
    `Say which rows are data: --rows ${numbers[0]}- takes all, or ${leaveOut}.`,
  );
}

function rowsIn({ source, unit }: Table, rows: readonly Row[], ranges: readonly Range[]): Row[] {
  const empty = ranges.find((range) => !rows.some(({ number }) => isInRange(number, range)));
  if (empty) {
    const hint = `Its data is in ${unit}s ${rows[0]?.number} to ${rows.at(-1)?.number}.`;
    throw badArgs(`--rows ${empty.text} names no row of data in ${source}.`, hint);
  }
  return rows.filter(({ number }) => ranges.some((range) => isInRange(number, range)));
}

/** A CSV row of another length may have its cells in the wrong columns. A sheet may have notes beside its table. */
function requireFit(table: Table, header: Row, row: Row): void {
  const { cells } = row;
  const width = header.cells.findLastIndex(isFilled) + 1;
  if (table.unit === 'line' && (cells.length < width || cells.slice(width).some(isFilled))) {
    throw invalidFile(
      `${placeOf(table, row)}: the row has ${cells.length} cells, and the header on line ${header.number} names ${width}.`,
      'Put a cell that holds the separator in quotes. If the row is not data, leave it out with --rows.',
    );
  }
  for (const [index, { message }] of header.faults ?? []) {
    if (isFilled(cells[index]))
      throw invalidFile(`${placeOf(table, header)}: ${message}.`, 'Give each column of data a header cell of its own.');
  }
}

/** A row is known by what it holds, since its number changes when another is put in above it. Journals store these. */
function idsOf(header: Row, columns: Columns, rows: readonly Row[]): Map<Row, string> {
  const names = (header.untrimmed ?? header.cells).map(plainName);
  const copies = new Map<string, number>();
  return new Map(
    rows.map((row) => {
      const named = [...columns.values()].map((index) => [names[index], (row.untrimmed ?? row.cells)[index] ?? '']);
      const digest = createHash('sha256').update(JSON.stringify(named)).digest('hex').slice(0, 12);
      copies.set(digest, (copies.get(digest) ?? 0) + 1);
      return [row, `${digest}-${copies.get(digest)}`];
    }),
  );
}

/** The rows share one map of the columns. A map for each would take gigabytes for a wide file. */
const fieldsOf = ({ source }: Table, columns: Columns, { cells, faults }: Row): Fields => ({
  get(name) {
    const index = columns.get(name);
    if (index === undefined) return undefined;
    return () => {
      const fault = faults?.get(index);
      if (fault) throw invalidFile(`${source}: ${fault.message}.`, fault.hint);
      return cells[index] ?? '';
    };
  },
  keys: () => columns.keys(),
});

export function itemsOfTable(
  table: Table,
  inputs: readonly string[],
  ranges: readonly Range[] | undefined,
): DataItem[] {
  const [header, ...below] = table.rows.slice(findHeader(table.rows, inputs).index);
  const noRows = invalidFile(`${table.source} has no rows under its header.`, 'Check the path.');
  if (!header) throw noRows;
  if (below.length > MAX_ROUNDS) throw tooManyItems(table.source);
  const columns = columnsOf(table, header);
  const isInTable = ({ cells, faults }: Row): boolean =>
    [...columns.values()].some((index) => isFilled(cells[index]) || faults?.has(index));
  const rows = table.unit === 'row' ? below.filter(isInTable) : below;
  if (rows.length === 0) throw noRows;
  if (!ranges) refuseDoubtfulRows(table, header, rows);
  const chosen = new Set(ranges ? rowsIn(table, rows, ranges) : rows);
  for (const row of chosen) requireFit(table, header, row);
  return [...idsOf(header, columns, rows)]
    .filter(([row]) => chosen.has(row))
    .map(([row, id]) => ({ id, label: `${table.unit} ${row.number}`, fields: fieldsOf(table, columns, row) }));
}
