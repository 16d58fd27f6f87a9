// Which row of a table is its header.
import { plainName } from '../file/placeholders.ts';
import { filledCount, MAX_TITLE_ROWS, type Row } from './row.ts';

export interface Header {
  /** Its position among the rows. Those before it are titles. */
  readonly index: number;
  /** How many of the flow's inputs it names. */
  readonly named: number;
}

/** The first row that names the most inputs. If none names any: the first row, less the titles of one cell above it. */
export function findHeader(rows: readonly Row[], inputs: readonly string[]): Header {
  const wanted = new Set(inputs);
  const top = rows.slice(0, MAX_TITLE_ROWS + 1);
  const widths = top.map(filledCount);
  const isWidestSoFar = (index: number): boolean =>
    widths.slice(0, index).every((width) => width < (widths[index] ?? 0));
  let best: Header | undefined;
  for (const [index, { cells }] of top.entries()) {
    const named = new Set(cells.map(plainName).filter((name) => wanted.has(name))).size;
    // A cell of data may happen to be the name of one input.
    const isPlausible = named > 1 || named === wanted.size || isWidestSoFar(index);
    if (isPlausible && named > (best?.named ?? 0)) best = { index, named };
  }
  if (best) return best;
  const firstWide = Math.max(
    0,
    widths.findIndex((width) => width > 1),
  );
  return { index: firstWide < rows.length - 1 ? firstWide : 0, named: 0 };
}
