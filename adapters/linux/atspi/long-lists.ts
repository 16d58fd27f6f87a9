// Finding the few rows that are in view, in time that does not grow with the list.
import type { Rect } from '../../../src/core/geometry.ts';
import type { Accessible } from './accessible.ts';

/** Up to this many children or cells are all read, so that those scrolled away can be found. */
export const MANY_CHILDREN = 300;
/** More than a 4K screen shows. */
const MAX_ROWS = 150;
const MAX_COLUMNS = 60;
/** No list has this many, and no spreadsheet fewer. */
const SHEET_COLUMNS = 256;

export interface Visible {
  readonly nodes: readonly Accessible[];
  readonly unread: number;
}

export interface VisibleTable {
  readonly headers: readonly Accessible[];
  readonly rows: readonly (readonly Accessible[])[];
  /** A spreadsheet, whose cells hold text and nothing else. */
  readonly isSheet: boolean;
  readonly unread: number;
  readonly unreadColumns: number;
}

const range = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);

const present = async (nodes: Promise<Accessible | undefined>[]): Promise<Accessible[]> =>
  (await Promise.all(nodes)).filter((node) => node !== undefined);

/** The first index in `[from, to)` that is `past`, given that all later ones are too. */
async function bisect(from: number, to: number, past: (index: number) => Promise<boolean>): Promise<number> {
  if (from >= to) return from;
  const middle = Math.floor((from + to) / 2);
  return (await past(middle)) ? bisect(from, middle, past) : bisect(middle + 1, to, past);
}

/** For a container whose children run from top to bottom. */
export async function childrenInView(
  node: Accessible,
  count: number,
  view: Rect | undefined,
  coordinates: number,
): Promise<Visible> {
  if (!view) return { nodes: [], unread: count };
  const endsPast =
    (y: number) =>
    async (index: number): Promise<boolean> => {
      const place = await (await node.child(index))?.extents(coordinates);
      return !place || place.y + place.height > y;
    };
  const first = await bisect(0, count, endsPast(view.y));
  const last = await bisect(first, Math.min(count, first + MANY_CHILDREN), endsPast(view.y + view.height));
  const nodes = await present(range(first, Math.min(count, last + 1)).map((index) => node.child(index)));
  return { nodes, unread: count - nodes.length };
}

/** The row and column at a point, trying inwards from it, since headers, borders and scroll bars hold no cell. */
async function cellNear(
  table: Accessible,
  x: number,
  y: number,
  step: number,
  coordinates: number,
): Promise<[number, number] | undefined> {
  for (const [across, down] of [
    [2, 2],
    [2, 14],
    [2, 30],
    [20, 46],
    [48, 64],
  ] as const) {
    const cell = await table.follow(
      'Component.GetAccessibleAtPoint',
      'iiu',
      x + step * across,
      y + step * down,
      coordinates,
    );
    if (!cell || (await cell.role()).includes('header')) continue;
    const knowsPlace = (await cell.interfaces()).includes('TableCell');
    const position = knowsPlace ? await cell.get<[number, number]>('TableCell.Position') : undefined;
    if (position && position[0] >= 0) return position;
    const index = await cell.call<number>('Accessible.GetIndexInParent');
    const [row = -1, column = -1] = await Promise.all(
      ['Row', 'Column'].map((axis) => table.ask<number>(`Table.Get${axis}AtIndex`, 'i', index)),
    );
    if (row >= 0 && column >= 0) return [row, column];
  }
  return undefined;
}

/** Undefined for a node that is no AT-SPI table. */
export async function tableInView(
  table: Accessible,
  view: Rect | undefined,
  coordinates: number,
): Promise<VisibleTable | undefined> {
  if (!(await table.interfaces()).includes('Table')) return undefined;
  const [rowCount, columnCount] = await Promise.all([
    table.get<number>('Table.NRows'),
    table.get<number>('Table.NColumns'),
  ]);
  if (rowCount === undefined || !columnCount) return undefined;
  let [rows, columns] = [range(0, Math.min(rowCount, MANY_CHILDREN)), range(0, Math.min(columnCount, MANY_CHILDREN))];
  if (rowCount * columnCount > MANY_CHILDREN) {
    const [first = [0, 0], last] = view
      ? await Promise.all([
          cellNear(table, view.x, view.y, 1, coordinates),
          cellNear(table, view.x + view.width, view.y + view.height, -1, coordinates),
        ])
      : [];
    // With no cell in the far corner, the table ends before the view does.
    rows = view ? range(first[0], Math.min(first[0] + MAX_ROWS, last ? last[0] + 1 : rowCount)) : [];
    // With every row in view, nothing else would say that a part was not read.
    const isReadWhole = rows.length === rowCount && rowCount * columnCount <= MAX_ROWS * MAX_COLUMNS;
    if (columnCount > MAX_COLUMNS && !isReadWhole)
      columns = range(first[1], Math.min(first[1] + MAX_COLUMNS, last ? last[1] + 1 : columnCount));
  }
  const [headers = [], ...cells] = await Promise.all([
    present(columns.map((column) => table.follow('Table.GetColumnHeader', 'i', column))),
    ...rows.map((row) => present(columns.map((column) => table.follow('Table.GetAccessibleAt', 'ii', row, column)))),
  ]);
  return {
    headers,
    rows: cells,
    isSheet: columnCount >= SHEET_COLUMNS,
    unread: rowCount - rows.length,
    unreadColumns: columnCount - columns.length,
  };
}
