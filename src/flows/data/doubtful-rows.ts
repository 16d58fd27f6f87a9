// Rows under a header that may not be data: totals, units, a second header, notes, and rows that a sheet hides.
// Each rule needs two signs, such as a word and a shape, so that ordinary data passes.
import { plainName } from '../file/placeholders.ts';
import { filledCount, isFilled, type Row } from './row.ts';
import { NOTE_START, TOTAL_LABEL, TOTAL_WORD, UNIT } from './table-words.ts';

export interface Doubt {
  readonly row: Row;
  /** It quotes no cell. */
  readonly why: string;
}

/** No label, unit or number is longer, and only so much of a note is looked at. */
const MAX_CELL_LENGTH = 200;
/** Labels and sums show in the first columns too, and a wide table would take many seconds. */
const MAX_COLUMNS = 30;
/** A column holds numbers, or is always filled, if this share of its cells says so. */
const MOST = 0.6;
/** Longer than people's names, as a rule. */
const SENTENCE_WORDS = 6;
/** A number, with a sign, a currency or a short unit. */
const NUMBER =
  /^(?<sign>[-−(△▲])?(?:[A-Z]{1,3} ?)?\p{Sc}? ?(?<minus>-)?(?<digits>\d[\d.,' ]*?) ?(?:\p{Sc}|%|\p{L}{1,3})?\)?$/u;
const DASH = /^[-–—]*$/;

/** A cell's value if its decimal mark is a point, and if it is a comma. */
type Readings = readonly [number, number];

interface Column {
  readonly index: number;
  readonly holdsNumbers: boolean;
  readonly isMostlyFilled: boolean;
}

const textAt = ({ cells }: Row, index: number): string =>
  (cells[index] ?? '').slice(0, MAX_CELL_LENGTH).normalize('NFKC').trim();

function readingsOf(text: string): Readings | undefined {
  const { sign, minus, digits } = NUMBER.exec(text)?.groups ?? {};
  if (digits === undefined) return undefined;
  const read = (others: RegExp): number =>
    (sign || minus ? -1 : 1) * Number(digits.replace(others, '').replace(',', '.'));
  return [read(/[^\d.]/g), read(/[^\d,]/g)];
}

function describeColumn(rows: readonly Row[], index: number): Column {
  const filled = rows.map((row) => textAt(row, index)).filter(Boolean);
  const numbers = filled.filter((text) => NUMBER.test(text));
  return {
    index,
    holdsNumbers: numbers.length > 0 && numbers.length >= MOST * filled.length,
    isMostlyFilled: filled.length >= MOST * rows.length,
  };
}

/** The sums of the columns of numbers, over a run of rows. */
class Sums {
  readonly #sums = new Map<number, { readonly readings: Readings; readonly count: number }>();

  add(numbers: ReadonlyMap<number, Readings>): void {
    for (const [index, [point, comma]] of numbers) {
      const { readings, count } = this.#sums.get(index) ?? { readings: [0, 0], count: 0 };
      this.#sums.set(index, { readings: [readings[0] + point, readings[1] + comma], count: count + 1 });
    }
  }

  /** Whether a cell is the sum of two or more, less what rounding to cents may lose. */
  matches(index: number, cell: Readings): boolean {
    const { readings, count = 0 } = this.#sums.get(index) ?? {};
    const isSum = (value: number, at: number): boolean =>
      value !== 0 && Math.abs(value - (readings?.[at] ?? 0)) <= Math.min(0.005 * count, Math.abs(value) / 1000);
    return count > 1 && cell.some(isSum);
  }
}

function numbersIn(row: Row, columns: readonly Column[]): Map<number, Readings> {
  return new Map(
    columns.flatMap(({ index }) => {
      const readings = readingsOf(textAt(row, index));
      return readings ? [[index, readings] as const] : [];
    }),
  );
}

function whyTotals(row: Row, columns: readonly Column[], sumCount: number, numberCount: number): string | undefined {
  if (row.hasSum) return 'a formula in it adds up the rows above';
  if (columns.length < 2) return undefined;
  const texts = columns.map(({ index }) => textAt(row, index)).filter((text) => !DASH.test(text) && !NUMBER.test(text));
  const hasLabel = texts.some((text) => TOTAL_LABEL.test(text));
  const hasGap = columns.some(({ index, isMostlyFilled }) => isMostlyFilled && DASH.test(textAt(row, index)));
  if (hasLabel && sumCount > 0) return 'it is labelled as one, and holds the sum of the rows above';
  const first = columns.map(({ index }) => textAt(row, index)).find(Boolean);
  if (hasLabel && texts.length === 1 && texts[0] === first && (numberCount > 0 || hasGap))
    return 'it is labelled as one, and has no other text';
  const isAllSums = sumCount > 0 && sumCount === numberCount;
  const isNamedSo = texts.length === 1 && texts.some((text) => TOTAL_WORD.test(text));
  // One sum may be chance, as in 1, 2, 3.
  const hasNoName = hasGap && (texts.length === 0 || (texts.length === 1 && sumCount > 1));
  return isAllSums && (isNamedSo || hasNoName) ? 'its numbers are the sums of the rows above' : undefined;
}

function findTotals(rows: readonly Row[], columns: readonly Column[]): Doubt[] {
  const doubts: Doubt[] = [];
  const overall = new Sums();
  let section = new Sums();
  for (const row of rows) {
    const numbers = numbersIn(row, columns);
    const sums = [...numbers].filter(([index, cell]) => overall.matches(index, cell) || section.matches(index, cell));
    const why = whyTotals(row, columns, sums.length, numbers.size);
    if (why) {
      doubts.push({ row, why: `this looks like a totals row: ${why}` });
      section = new Sums();
    } else for (const sum of [overall, section]) sum.add(numbers);
  }
  return doubts;
}

/** `columns` describes the rows below it. */
function isUnitsRow(row: Row, columns: readonly Column[]): boolean {
  const textsOf = (holdingNumbers: boolean): string[] =>
    columns
      .filter(({ holdsNumbers }) => holdsNumbers === holdingNumbers)
      .map(({ index }) => textAt(row, index))
      .filter((text) => !DASH.test(text));
  const [overNumbers, overText] = [textsOf(true), textsOf(false)];
  // A dash stands for no unit.
  if (row.cells.some(isFilled) && row.cells.every((cell) => DASH.test(cell.trim()))) return true;
  if (overNumbers.length === 0 || overNumbers.some((text) => NUMBER.test(text))) return false;
  if (overNumbers.some((text) => UNIT.test(text))) return true;
  const isBracketed = (text: string): boolean => /^[([].*[)\]]$/.test(text);
  const lacksText = columns.some(({ holdsNumbers, isMostlyFilled }) => isMostlyFilled && !holdsNumbers);
  return overText.every(isBracketed) && (overNumbers.every(isBracketed) || (lacksText && overText.length === 0));
}

/** Rows of one cell that start as a note does, or that end a table of fuller rows with a sentence. */
function findNotes(rows: readonly Row[], columns: readonly Column[]): Row[] {
  const lastFull = rows.findLastIndex((row) => filledCount(row) > 1);
  const isSparse = rows.slice(0, lastFull + 1).filter((row) => filledCount(row) === 1).length > lastFull / 2;
  return rows.filter((row, at) => {
    if (filledCount(row) !== 1) return false;
    const text = textAt(row, row.cells.findIndex(isFilled));
    const above = rows[at - 1];
    const isSetApart = above !== undefined && row.number > above.number + above.cells.join('').split('\n').length;
    if (NOTE_START.test(text)) return (columns.length > 1 && !isSparse) || (isSetApart && at > lastFull);
    if (at < lastFull || isSparse) return false;
    const words = text.split(/\s+/).length;
    return words >= (isSetApart ? SENTENCE_WORDS / 2 : SENTENCE_WORDS) || /。$|[다음함]\.$/.test(text);
  });
}

/** In the order of the rows, with one reason for each. */
export function findDoubtfulRows(header: Row, rows: readonly Row[]): Doubt[] {
  const reasons = new Map<Row, string>();
  const others = (): Row[] => rows.filter((row) => !reasons.has(row));
  const indexes = header.cells.flatMap((cell, index) => (isFilled(cell) ? [index] : []));
  const describe = (some: readonly Row[]): Column[] =>
    indexes.slice(0, MAX_COLUMNS).map((index) => describeColumn(some, index));

  const isHeader = ({ cells }: Row): boolean =>
    indexes.every((index) => plainName(cells[index] ?? '') === plainName(header.cells[index] ?? ''));
  for (const row of rows.filter(isHeader)) reasons.set(row, 'this repeats the header');
  const [first, ...rest] = others();
  const columns = describe(rest);
  if (first && isUnitsRow(first, columns))
    reasons.set(first, 'this looks like a units row: it has units or dashes where the rows below have values');
  for (const { row, why } of findTotals(others(), describe(others()))) reasons.set(row, why);
  for (const row of findNotes(rows, columns).filter((note) => !reasons.has(note)))
    reasons.set(row, 'this looks like a note: it is one cell of text, in a table of fuller rows');
  for (const row of others().filter(({ isHidden }) => isHidden)) reasons.set(row, 'this row is hidden or filtered out');
  return rows.flatMap((row) => {
    const why = reasons.get(row);
    return why ? [{ row, why }] : [];
  });
}
