// A close reading of an area that the caller says holds text, where the detector may have found none.
import { grow, intersect, onOneLine, type Rect, shareInside } from '../../src/core/geometry.ts';
import { keyOf, wholeWordsTest } from '../../src/core/select/caption.ts';
import type { Picture } from '../../src/core/vision.ts';
import { planes } from '../pixels.ts';
import { isBelieved, type Line } from '../regions.ts';
import { DOUBTFUL_BELOW, type Recogniser, WORDED } from './recogniser.ts';

/** In pixels. A higher area is a panel, and not one line. */
const TALLEST_LINE = 200;
const LEAST_HEIGHT = 6;
/** A row or a column is ink if its edges are this share as strong as those of the strongest. Each gives one box to try. */
const INK_SHARES = [0.12, 0.3, 0.5];
/** Out of 255. An area whose sharpest edge is weaker is blank. */
const LEAST_EDGE = 24;
/** Scenery may pass for text in one box, and seldom for the same text in two. */
const LEAST_AGREEING = 2;
const LEAST_CONFIDENCE = 0.6;

/** For each row and each column of the area, the strongest step in colour between neighbours. */
function edgesIn(picture: Picture, area: Rect): { rows: Float32Array; columns: Float32Array } {
  const { width, height } = area;
  const colours = planes(picture, area, area);
  const [rows, columns] = [new Float32Array(height), new Float32Array(width)];
  for (let at = 0; at < colours.length; at++) {
    const [x, y] = [at % width, Math.floor(at / width) % height];
    const stepTo = (other: number): number => Math.abs((colours[at] ?? 0) - (colours[other] ?? 0));
    // A rule above the text has no step along its row, and a frame beside it none down its column.
    if (x > 0) rows[y] = Math.max(rows[y] ?? 0, stepTo(at - 1));
    if (y > 0) columns[x] = Math.max(columns[x] ?? 0, stepTo(at - width));
  }
  return { rows, columns };
}

function span(edges: Float32Array, share: number): [number, number] {
  const least = share * Math.max(...edges);
  const first = edges.findIndex((edge) => edge >= least);
  return [first, edges.findLastIndex((edge) => edge >= least) + 1 - first];
}

/** The ink as tightly as it can be found, and the area itself with several margins taken off. */
function boxesToTry(picture: Picture, area: Rect): Rect[] {
  const { rows, columns } = edgesIn(picture, area);
  if (Math.max(...rows) < LEAST_EDGE) return [];
  const inks = INK_SHARES.map((share) => {
    const [[x, width], [y, height]] = [span(columns, share), span(rows, share)];
    return { x: area.x + x, y: area.y + y, width, height };
  });
  const [loose = area] = inks;
  const trimmed = [0.08, 0.16].map((share) => grow(loose, 0, -Math.round(share * loose.height)));
  return [...inks, ...trimmed].filter(({ height }) => height >= LEAST_HEIGHT);
}

/** The reading that most boxes and recognisers agree on. */
async function readAsLine(picture: Picture, area: Rect, recognisers: readonly Recogniser[]): Promise<Line | undefined> {
  const votes = new Map<string, Line[]>();
  for (const bounds of boxesToTry(picture, area)) {
    for (const recogniser of recognisers) {
      const line: Line = { kind: 'text', bounds, score: 1, ...(await recogniser.read(picture, bounds)) };
      if (!WORDED.test(line.text) || line.confidence < LEAST_CONFIDENCE) continue;
      votes.set(keyOf(line.text), [...(votes.get(keyOf(line.text)) ?? []), line]);
    }
  }
  const weight = (lines: readonly Line[] = []): number => lines.reduce((sum, { certainty }) => sum + certainty ** 2, 0);
  const [best = [], next] = [...votes.values()].sort((a, b) => weight(b) - weight(a));
  const [line] = best.toSorted((a, b) => b.certainty - a.certainty);
  if (!line || best.length < LEAST_AGREEING) return undefined;
  return { ...line, certainty: Math.min(line.certainty, weight(best) / (weight(best) + weight(next))) };
}

/** The lines, with what the area says in place of those in it, if it is one line and reads better as such. */
export async function withAreaRead(
  picture: Picture,
  area: Rect,
  lines: readonly Line[],
  recognisers: readonly Recogniser[],
): Promise<readonly Line[]> {
  const isInside = ({ bounds }: Line): boolean => shareInside(bounds, area) >= 0.5;
  const inside = lines.filter(isBelieved).filter(isInside);
  const isOneLine = inside.every((a) => inside.every((b) => onOneLine(a.bounds, b.bounds)));
  const close = isOneLine && area.height <= TALLEST_LINE ? await readAsLine(picture, area, recognisers) : undefined;
  if (!close) return lines;

  const isSure = ({ certainty }: Line): boolean => certainty >= DOUBTFUL_BELOW;
  const lengthOf = (...some: Line[]): number => keyOf(some.map(({ text }) => text).join('')).length;
  const isBetter =
    inside.length === 0 || (isSure(close) && (!inside.every(isSure) || lengthOf(close) > lengthOf(...inside)));
  // An area that cuts through a word or a number shows a part of it, which is not what the screen says.
  const cutsText = lines.some(
    (line) =>
      isBelieved(line) &&
      !isInside(line) &&
      intersect(line.bounds, close.bounds) &&
      !wholeWordsTest(close.text)(line.text),
  );
  return isBetter && !cutsText ? [...lines.filter((line) => !isInside(line)), close] : lines;
}
