// The rows of a CSV file.
import Papa from 'papaparse';
import { invalidFile, tooMuch } from '../../session/stored.ts';
import { findHeader } from './header.ts';
import { filledCount, MAX_ROWS_READ, MAX_TITLE_ROWS, type Row, type Table } from './row.ts';
import type { ReadText } from './text-file.ts';

const MAX_BYTES = 20 << 20;
const MAX_COLUMNS = 20_000;
const SEPARATORS = [',', ';', '\t'];
/** Excel's way to name the separator. A spreadsheet that saves the file again may quote and pad the line. */
const SEPARATOR_LINE = /^"?sep=([^"\s]|\t)"?[,;\t ]*(?=\n)/i;

const SETTINGS = {
  newline: '\n',
  skipEmptyLines: 'greedy',
  // The fast mode would split the whole text before the first row could be counted.
  fastMode: false,
} as const;

interface Parsed {
  /** Those before the fault, if there is one. */
  readonly rows: Row[];
  readonly fault: Error | undefined;
}

function parse(file: string, text: string, separator: string, maxRows: number): Parsed {
  const rows: Row[] = [];
  let fault: Error | undefined;
  let [counted, line] = [0, 1];
  Papa.parse<string[]>(text, {
    ...SETTINGS,
    delimiter: separator,
    step({ data: cells, errors, meta: { cursor } }, parser) {
      const breaksIn = (part: string): number => part.split('\n').length - 1;
      line += breaksIn(text.slice(counted, cursor - 1));
      counted = cursor - 1;
      const number = Math.max(1, line - breaksIn(cells.join('')));
      const quotes = errors.find(({ type }) => type === 'Quotes');
      if (quotes) fault = invalidFile(`${file}:${number}: ${quotes.message}.`, 'Inside quotes, write a quote twice.');
      else if (cells.length > MAX_COLUMNS)
        fault = tooMuch(`${file}:${number}: more than ${MAX_COLUMNS} cells.`, 'Remove some.');
      else rows.push({ number, cells });
      if (fault || rows.length >= maxRows) parser.abort();
    },
  });
  return { rows, fault };
}

/** Papa Parse has no such setting, and takes a quote after a space for part of the cell. */
function withoutPadding(text: string, separator: string): string {
  if (!text.includes(`${separator} `)) return text;
  const escaped = `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`;
  // Quoted cells are matched too, so that a separator inside one is passed over.
  const cellStart = new RegExp(`(\\n|${escaped}|^)(?:(?<=${escaped}) +)?((?:"[^"]*")*)`, 'g');
  return text.replace(cellStart, '$1$2');
}

/** The one whose header names the most inputs. Papa Parse's guess settles a tie, but title rows can mislead it. */
function separatorOf(file: string, text: string, inputs: readonly string[]): string {
  const guess = Papa.parse(text, { ...SETTINGS, delimitersToGuess: SEPARATORS, preview: 1 }).meta.delimiter;
  const candidates = [...new Set([guess, ...SEPARATORS])].map((separator) => {
    const { rows } = parse(file, withoutPadding(text, separator), separator, MAX_TITLE_ROWS + 2);
    const { index, named } = findHeader(rows, inputs);
    const header = rows[index];
    return { separator, named, firstSplit: header && filledCount(header) > 1 ? header.number : text.length };
  });
  const [best] = candidates.sort((a, b) => b.named - a.named || (a.named > 0 ? 0 : a.firstSplit - b.firstSplit));
  return best?.separator ?? guess;
}

export function readCsv(file: string, readText: ReadText, inputs: readonly string[]): Table {
  const whole = readText(file, MAX_BYTES).replace(/\n$/, '');
  const text = whole.replace(SEPARATOR_LINE, '');
  const separator = SEPARATOR_LINE.exec(whole)?.[1] ?? separatorOf(file, text, inputs);
  const trimmed = withoutPadding(text, separator);
  const { rows, fault } = parse(file, trimmed, separator, MAX_ROWS_READ);
  if (fault) throw fault;
  const untrimmedRows = trimmed === text ? [] : parse(file, text, separator, MAX_ROWS_READ).rows;
  const untrimmedAt = new Map(untrimmedRows.map(({ number, cells }) => [number, cells]));
  const withUntrimmed = (row: Row): Row => {
    const untrimmed = untrimmedAt.get(row.number);
    return untrimmed?.length === row.cells.length ? { ...row, untrimmed } : row;
  };
  return { source: file, unit: 'line', rows: rows.map(withUntrimmed) };
}
