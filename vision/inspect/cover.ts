// Tells a line that its own control cuts off from one that a dialog or a menu lies over.
import { centre, type Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { coloursOf, contrast, SAME_COLOUR } from '../compare/patch.ts';

/** In heights of the line: how far from its end the edge is looked for, and how far the edge's corners are followed. */
const REACH = { edge: 0.6, corner: 3 };
/** In heights of the line. A shorter edge is a letter's. */
const LEAST_EDGE = 1.6;
/** A longer one is a drawer's or a pane's, unless it plainly turns towards the line. */
const LONG_EDGE = 8;
/** A rounded corner turns within this many pixels. */
const RADIUS = 10;

/**
 * Whether the edge at one end of a line belongs to something that lies beyond that end. The edge of the line's own
 * plate or panel turns towards the line at its corners. That of a cover turns away.
 */
export function isCovered(picture: Picture, line: Rect, side: -1 | 1): boolean {
  const colours = coloursOf(picture);
  const { width, height } = picture;
  const differ = (x: number, y: number, across: number, down: number): boolean =>
    x >= 0 &&
    y >= 0 &&
    x + across < width &&
    y + down < height &&
    contrast(colours[y * width + x] ?? 0, colours[(y + down) * width + x + across] ?? 0) > SAME_COLOUR;
  const middle = centre(line).y;
  function endOf(x: number, way: number): number {
    let y = middle;
    // The edge vanishes for a pixel or two where something of the same colour meets it.
    while ([1, 2, 3].some((step) => differ(x, y + way * step, 1, 0))) y += way;
    return y;
  }

  const [end, reach] = [side < 0 ? line.x : line.x + line.width, Math.ceil(REACH.edge * line.height)];
  const [edge] = Array.from({ length: 2 * reach }, (_, step) => end - reach + step)
    .map((x) => ({ x, top: endOf(x, -1), bottom: endOf(x, 1) }))
    .sort((a, b) => b.bottom - b.top - (a.bottom - a.top));
  if (!edge || edge.bottom - edge.top < LEAST_EDGE * line.height) return false;

  const length = REACH.corner * line.height;
  const runAt = (y: number, way: number): number =>
    Array.from({ length }, (_, step) => edge.x + way * (RADIUS + step)).filter((x) => differ(x, y, 0, 1)).length;
  const turn = (y: number, outwards: number, way: number): number =>
    Math.max(...Array.from({ length: RADIUS + 3 }, (_, step) => runAt(y + outwards * (step - 2), way)));
  const turns = (way: number): number => turn(edge.top, -1, way) + turn(edge.bottom, 1, way);
  const isLong = edge.bottom - edge.top > LONG_EDGE * line.height;
  return turns(side) > turns(-side) + (isLong ? -length : length) / 2;
}
