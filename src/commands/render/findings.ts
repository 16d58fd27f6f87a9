import type { Rect } from '../../core/geometry.ts';
import { inert, quote } from '../../core/wording.ts';

const MAX_TEXT = 100;
/** A longer cell does not widen its column. */
const MAX_COLUMN = 44;

export interface Listed {
  readonly kind: string;
  readonly text: string;
  readonly screen?: string | undefined;
  readonly control?: string | undefined;
  readonly bounds?: Rect | undefined;
  readonly flow?: string | undefined;
}

function cellsOf({ kind, text, screen, control, bounds, flow }: Listed): string[] {
  if (screen === undefined) {
    const place = bounds ? `${bounds.x},${bounds.y},${bounds.width},${bounds.height}` : '';
    return [kind, quote(text, MAX_TEXT), place];
  }
  const isCaption = kind.endsWith('-text') || kind === 'missing-glyph';
  const subject = isCaption ? text : control;
  const place = `${inert(screen)}${subject ? ` > ${quote(subject, MAX_TEXT)}` : ''}`;
  return [kind, place, isCaption || kind === 'dead-control' ? '' : inert(text.slice(0, MAX_TEXT)), inert(flow ?? '')];
}

/** One line each, in columns. */
export function renderFindings(findings: readonly Listed[]): string[] {
  const rows = findings.map(cellsOf);
  const widthOf = (column: number): number =>
    Math.min(MAX_COLUMN, Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join('  ')
      .trimEnd(),
  );
}
