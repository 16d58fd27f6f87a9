// A table as a CSV file or a sheet gives it, before its header is known.
import { MAX_ROUNDS } from '../file/vocabulary.ts';

/** How many rows that are not empty may stand above the header. */
export const MAX_TITLE_ROWS = 50;
/** A reader may stop here: a table with so many rows is refused, wherever its header is. */
export const MAX_ROWS_READ = MAX_TITLE_ROWS + MAX_ROUNDS + 2;

/** Why a cell of a sheet has no value that a flow may use. */
export interface CellFault {
  readonly message: string;
  readonly hint: string;
}

export interface Row {
  /** The line that it starts on, or its number in the sheet. */
  readonly number: number;
  readonly cells: readonly string[];
  /** The cells with the spaces that followed their separators. Journals know a row by these. */
  readonly untrimmed?: readonly string[] | undefined;
  /** By column. */
  readonly faults?: ReadonlyMap<number, CellFault>;
  readonly isHidden?: boolean;
  /** It has a formula that adds up the cells above it. */
  readonly hasSum?: boolean;
}

export interface Table {
  /** For messages: the file, and the sheet if it has any. */
  readonly source: string;
  /** What a row's number counts: the lines of a CSV file, or the rows of a sheet. */
  readonly unit: 'line' | 'row';
  /** Without the empty ones. */
  readonly rows: readonly Row[];
}

export const isFilled = (cell: string | undefined): boolean => Boolean(cell?.trim());

export const filledCount = ({ cells }: Row): number => cells.filter(isFilled).length;

export const placeOf = ({ source, unit }: Table, { number }: Row): string =>
  unit === 'line' ? `${source}:${number}` : `${source}, row ${number}`;
