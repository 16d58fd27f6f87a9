// From the detector's answer for each 4 px cell to boxes.
import { intersect, type Rect, type Size, whole } from '../../src/core/geometry.ts';
import type { Box } from './box.ts';

export const CELL = 4;
const KINDS = ['text', 'control'] as const;

export interface Cells extends Size {
  /** For each cell and kind, the logit of "this is the core of a box". */
  readonly cores: Float32Array;
  /** For each cell and kind, the log of the distance in cells to that box's left, top, right and bottom. */
  readonly edges: Float32Array;
}

/** A probability of 0.3: low enough that a long line's core holds together. */
const CORE_LOGIT = -0.85;
/** Touching cells belong to one box only if they put its middle within this share of its shorter side of each other. */
const AGREEMENT = 0.45;
/** A true core fills about a quarter of its box. Below this share, a few cells are guessing at a large box. */
const FULL_SUPPORT = 0.12;

interface Vote {
  readonly x: number;
  readonly y: number;
  readonly probability: number;
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

const distanceAt = (edges: Float32Array, at: number): number => CELL * Math.exp(edges[at] ?? 0);

function voteOf({ cores, edges, width }: Cells, slot: number): Vote {
  const cell = Math.floor(slot / KINDS.length);
  const x = ((cell % width) + 0.5) * CELL;
  const y = (Math.floor(cell / width) + 0.5) * CELL;
  const probability = 1 / (1 + Math.exp(-(cores[slot] ?? 0)));
  return {
    x,
    y,
    probability,
    left: x - distanceAt(edges, 4 * slot),
    top: y - distanceAt(edges, 4 * slot + 1),
    right: x + distanceAt(edges, 4 * slot + 2),
    bottom: y + distanceAt(edges, 4 * slot + 3),
  };
}

/** Only the short axis is compared, since no cell of a long line knows where both of its ends are. */
function agree(a: Vote, b: Vote): boolean {
  const height = Math.min(a.bottom - a.top, b.bottom - b.top);
  const width = Math.min(a.right - a.left, b.right - b.left);
  const down = Math.abs(a.top + a.bottom - b.top - b.bottom) / 2;
  const across = Math.abs(a.left + a.right - b.left - b.right) / 2;
  return (down < AGREEMENT * height || height > 2 * width) && (across < AGREEMENT * width || width > 2 * height);
}

/** Each edge is taken from the cells that are nearest to it and surest. */
function boundsOf(votes: readonly Vote[]): Rect {
  const edge = (side: 'left' | 'top' | 'right' | 'bottom', axis: 'x' | 'y', outward: 1 | -1): number => {
    const outermost = votes.reduce((most, vote) => Math.max(most, outward * vote[axis]), Number.NEGATIVE_INFINITY);
    let sum = 0;
    let total = 0;
    for (const vote of votes) {
      const weight = (vote.probability / (1 + (outermost - outward * vote[axis]) / (2 * CELL)) ** 2) ** 2;
      sum += weight * vote[side];
      total += weight;
    }
    return Math.round(sum / total);
  };
  const [x, y] = [edge('left', 'x', -1), edge('top', 'y', -1)];
  return { x, y, width: edge('right', 'x', 1) - x, height: edge('bottom', 'y', 1) - y };
}

/** The mean probability of the surer half of the cells, so that a core's fading rim does not count against it. */
function scoreOf(votes: readonly Vote[]): number {
  const surer = new Float32Array(votes.map((vote) => vote.probability)).sort().subarray(votes.length >> 1);
  return surer.reduce((sum, probability) => sum + probability) / surer.length;
}

function groupFrom(cells: Cells, first: number, taken: Uint8Array): Vote[] {
  const row = cells.width * KINDS.length;
  const group = [{ slot: first, vote: voteOf(cells, first) }];
  taken[first] = 1;
  for (const { slot, vote } of group) {
    for (const next of [slot - row, slot + row, slot - KINDS.length, slot + KINDS.length]) {
      if (taken[next] !== 0 || (cells.cores[next] ?? CORE_LOGIT) <= CORE_LOGIT) continue;
      const other = voteOf(cells, next);
      const touches = Math.abs(other.x - vote.x) + Math.abs(other.y - vote.y) === CELL;
      if (!touches || !agree(vote, other)) continue;
      taken[next] = 1;
      group.push({ slot: next, vote: other });
    }
  }
  return group.map(({ vote }) => vote);
}

export function boxesOf(cells: Cells, picture: Size): Box[] {
  const { cores } = cells;
  const taken = new Uint8Array(cores.length);
  const boxes: Box[] = [];
  for (let slot = 0; slot < cores.length; slot++) {
    if ((cores[slot] ?? CORE_LOGIT) <= CORE_LOGIT || taken[slot]) continue;
    const votes = groupFrom(cells, slot, taken);
    const bounds = intersect(boundsOf(votes), whole(picture));
    if (!bounds) continue;
    const support = Math.min(1, (votes.length * CELL * CELL) / (FULL_SUPPORT * bounds.width * bounds.height));
    boxes.push({ kind: slot % KINDS.length ? 'control' : 'text', bounds, score: scoreOf(votes) * Math.sqrt(support) });
  }
  return boxes;
}

/** Writes the cells of `part` from `patch`, whose first cell lies at `origin`. All three are in cells. */
export function paste(target: Cells, patch: Cells, origin: Rect, part: Rect): void {
  for (const [map, depth] of [
    ['cores', KINDS.length],
    ['edges', 4 * KINDS.length],
  ] as const) {
    for (let y = part.y; y < part.y + part.height; y++) {
      const from = depth * ((y - origin.y) * patch.width + part.x - origin.x);
      target[map].set(patch[map].subarray(from, from + depth * part.width), depth * (y * target.width + part.x));
    }
  }
}
