// A line in an odd font may be found in pieces, each of which cuts a letter in two.
import { gap, union } from '../../src/core/geometry.ts';
import type { Box } from './box.ts';

/** The share of the higher box's rows that the other must have too. */
const SHARED_ROWS = 0.7;

function continues({ bounds: a }: Box, { bounds: b }: Box): boolean {
  const shared = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return gap(a, b) === 0 && shared >= SHARED_ROWS * Math.max(a.height, b.height);
}

/** Lines that touch, end to end, become one. */
export function joinLines(lines: readonly Box[]): Box[] {
  const joined: Box[] = [];
  for (const line of lines.toSorted((a, b) => a.bounds.x - b.bounds.x)) {
    const index = joined.findIndex((start) => continues(start, line));
    const start = joined[index];
    if (start)
      joined[index] = { ...start, bounds: union(start.bounds, line.bounds), score: Math.max(start.score, line.score) };
    else joined.push(line);
  }
  return joined;
}
