// The dots that lead from a name to its value. The detector takes each one, or a run of them, for a control.
import { gap, onOneLine } from '../../src/core/geometry.ts';
import { WORDED } from '../read/recogniser.ts';
import type { Line } from '../regions.ts';
import type { Box } from './box.ts';

/** In pixels. A page indicator's dots, which can be pressed, are larger. */
const LARGEST_DOT = 8;
/** In pixels. The detector misses a dot here and there, so a neighbour may be a few dots away. */
const REACH = 24;
const LEAST_NEIGHBOURS = 2;

/** In its own heights: the length of a run of dots. */
const LEAST_RUN = 5;

export const isLeader = ({ text, bounds: { width, height } }: Line): boolean =>
  !WORDED.test(text) && height <= LARGEST_DOT && width >= LEAST_RUN * height;

export function withoutDots(controls: readonly Box[]): Box[] {
  const dots = controls.filter(({ bounds }) => Math.max(bounds.width, bounds.height) <= LARGEST_DOT);
  const isInRun = (dot: Box): boolean =>
    dots.filter(({ bounds }) => onOneLine(bounds, dot.bounds) && gap(bounds, dot.bounds) <= REACH).length >
    LEAST_NEIGHBOURS;
  const leaders = new Set(dots.filter(isInRun));
  return controls.filter((control) => !leaders.has(control));
}
