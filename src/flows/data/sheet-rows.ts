// The rows of a sheet, with each cell as a spreadsheet app displays it.
import { dateToSerial } from 'hucre';
import { type Cell, type CellValue, cellRef, colToLetter, type Sheet } from 'hucre/xlsx';
import { format } from 'numfmt';
import { type CellFault, isFilled, MAX_ROWS_READ, type Row } from './row.ts';

export interface Display {
  /** Its dates count from 1904, as in old Mac workbooks. */
  readonly is1904: boolean;
  readonly declaredFormats: ReadonlySet<string>;
}

const DAYS_FROM_1900_TO_1904 = 1462;
/** A spreadsheet keeps so many digits of a number, and turns the rest to zeros. */
const DIGITS_KEPT = 15;
/** The built-in short dates. They are displayed in the order of the reader's region, which the file does not hold. */
const REGIONAL_DATES = new Map([
  ['m/d/yyyy', 'yyyy-mm-dd'],
  ['m/d/yyyy h:mm', 'yyyy-mm-dd hh:mm'],
]);
const SYSTEM_DATE = /^\[\$-(F800|x-sysdate)\]/i;
const SYSTEM_TIME = /^\[\$-(F400|x-systime)\]/i;
const ELAPSED_TIME = /\[(h+|m+|s+)\]/i;

function dateFormat(serial: number, code: string | undefined, { declaredFormats }: Display): string {
  // The built-in formats of East Asian regions have no code.
  if (code === undefined) return serial < 1 ? 'hh:mm:ss' : `yyyy-mm-dd${Number.isInteger(serial) ? '' : ' hh:mm:ss'}`;
  if (SYSTEM_DATE.test(code)) return 'yyyy-mm-dd';
  if (SYSTEM_TIME.test(code)) return 'hh:mm:ss';
  return declaredFormats.has(code) ? code : (REGIONAL_DATES.get(code) ?? code);
}

/** Throws if the format cannot be applied. */
function formatted(value: number | Date, code: string | undefined, display: Display): string {
  const apply = (pattern: string, number: number): string =>
    format(pattern, number, { dateErrorThrows: true, dateSpanLarge: false }).trim();
  if (typeof value === 'number') {
    if (code !== undefined && !/^(general|@)$/i.test(code)) return apply(code, value);
    // What "General" displays depends on the column's width: 1.23457E+11 for an order number.
    return value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: DIGITS_KEPT });
  }
  const serial = dateToSerial(value, display.is1904);
  const pattern = dateFormat(serial, code, display);
  return apply(pattern, serial + (display.is1904 && !ELAPSED_TIME.test(pattern) ? DAYS_FROM_1900_TO_1904 : 0));
}

/** A fault's message goes on from the cell's address. */
function displayed(value: CellValue, cell: Cell | undefined, display: Display): string | CellFault {
  if (cell?.type === 'error')
    return { message: `holds the error ${value}`, hint: 'Fix the cell, or leave its row out with --rows.' };
  if (value === null && cell?.formula !== undefined)
    return {
      message: 'has a formula with no saved result',
      hint: 'Open the workbook in a spreadsheet app and save it.',
    };
  if (value === null) return '';
  if (typeof value === 'string') return value.replace(/\r\n?/g, '\n');
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  const code = cell?.style?.numFmt;
  if (typeof value === 'number' && Math.abs(value) >= 10 ** DIGITS_KEPT && !/E[+-]/i.test(code ?? '')) {
    const message = `holds a number of more than ${DIGITS_KEPT} digits, of which a spreadsheet loses the last`;
    return { message, hint: 'Format the cell as text, and enter the number again.' };
  }
  try {
    return formatted(value, code, display);
  } catch {
    return { message: 'cannot be displayed in its number format', hint: 'Give the cell another format.' };
  }
}

function addsUpColumn(formula: string | undefined, column: number): boolean {
  if (!formula) return false;
  const own = `\\$?${colToLetter(column)}\\$?\\d+`;
  return new RegExp(`^(SUM\\(${own}:${own}|SUBTOTAL\\(\\d+,(${own}:${own}|[^[]*\\[[^@[]+\\]))\\)$`).test(formula);
}

function rowOf(sheet: Sheet, index: number, display: Display): Row | undefined {
  const faults = new Map<number, CellFault>();
  let hasSum = false;
  const cells = (sheet.rows[index] ?? []).map((value, column) => {
    const cell = sheet.cells?.get(`${index},${column}`);
    hasSum ||= addsUpColumn(cell?.formula, column);
    const text = displayed(value, cell, display);
    if (typeof text === 'string') return text;
    faults.set(column, { ...text, message: `the cell ${cellRef(index, column)} ${text.message}` });
    return cell?.type === 'error' ? String(value) : '';
  });
  if (faults.size === 0 && !cells.some(isFilled)) return undefined;
  // A merged value may be meant for each of its rows, as a group's name is, or only once, as an amount is.
  for (const { startRow, endRow, startCol, endCol } of sheet.merges ?? []) {
    if (index < startRow || index > endRow) continue;
    for (let column = startCol + Number(index === startRow); column <= Math.min(endCol, cells.length - 1); column++) {
      const message = `the cell ${cellRef(index, column)} is merged into ${cellRef(startRow, startCol)}`;
      faults.set(column, { message, hint: 'Unmerge the cells, and fill in each of them.' });
      cells[column] = '';
    }
  }
  const isHidden = sheet.rowDefs?.get(index)?.hidden === true;
  return { number: index + 1, cells: cells.slice(0, cells.findLastIndex(isFilled) + 1), faults, isHidden, hasSum };
}

export function rowsOfSheet(sheet: Sheet, display: Display): Row[] {
  const rows: Row[] = [];
  for (let index = 0; index < sheet.rows.length && rows.length < MAX_ROWS_READ; index++) {
    const row = rowOf(sheet, index, display);
    if (row) rows.push(row);
  }
  return rows;
}
