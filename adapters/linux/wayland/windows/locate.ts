// Where a window lies on a monitor, from its own pixels. Each of a few hundred of them votes for the places on the
// monitor that have the same pixel with the same neighbours.
import type { Point, Rect } from '../../../../src/core/geometry.ts';
import type { Raster } from '../screen.ts';

const MOST_MARKS = 400;
/** A menu may hide the rest, or the window may have drawn another frame between the two pictures. */
const LEAST_SHARE = 0.2;
const LEAST_VOTES = 8;
/** A second place with this share of the winner's votes is a twin, and neither can be trusted. */
const TWIN = 0.9;
/** A mark that is found more often is a pattern. */
const MOST_HITS = 64;
const COLOUR = 0xffffff;
/** How far a mark's farther neighbours lie. */
const REACH = 3;

interface Mark extends Point {
  readonly key: number;
}

const isOpaque = (pixel: number | undefined): boolean => (pixel ?? 0) >>> 24 === 255;

/** The window without its shadow. Its corners may be round, so it is measured across its middle. */
export function opaquePart({ pixels, width, height }: Raster): Rect | undefined {
  const [first, last] = [pixels.findIndex(isOpaque), pixels.findLastIndex(isOpaque)];
  if (first < 0) return undefined;
  const [top, bottom] = [Math.floor(first / width), Math.min(height - 1, Math.floor(last / width))];
  const start = ((top + bottom) >> 1) * width;
  const middle = pixels.subarray(start, start + width);
  const [left, right] = [middle.findIndex(isOpaque), middle.findLastIndex(isOpaque)];
  return left < 0 ? undefined : { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}

/** Zero where the pixel is like the one to its right or the one below: such a place could slide. */
function keyAt({ pixels, width }: Raster, at: number): number {
  const [own, right, below] = [pixels[at] as number, pixels[at + 1] as number, pixels[at + width] as number];
  if (((own ^ right) & COLOUR) === 0 || ((own ^ below) & COLOUR) === 0) return 0;
  let key = 0;
  for (const pixel of [own, right, below, pixels[at + REACH], pixels[at + REACH * width]]) {
    key = Math.imul(key ^ ((pixel ?? 0) & COLOUR), 0x9e3779b1) >>> 2;
  }
  return key + 1;
}

/** Spread over the window, and counted from its corner. */
export function marksOf(own: Raster, part: Rect): Mark[] {
  const marks: Mark[] = [];
  const cell = Math.ceil(Math.sqrt((part.width * part.height) / (4 * MOST_MARKS)));
  const [width, height] = [part.width - REACH, part.height - REACH];

  function markIn(left: number, top: number): Mark | undefined {
    for (let y = top; y < Math.min(height, top + cell); y += 1) {
      for (let x = left; x < Math.min(width, left + cell); x += 1) {
        const at = (part.y + y) * own.width + part.x + x;
        const key = keyAt(own, at);
        if (key && isOpaque(own.pixels[at])) return { x, y, key };
      }
    }
    return undefined;
  }

  for (let top = 0; top < height; top += cell) {
    for (let left = 0; left < width; left += cell) marks.push(markIn(left, top) ?? { x: 0, y: 0, key: 0 });
  }
  const found = marks.filter(({ key }) => key);
  return found.filter((_, index) => index % Math.ceil(found.length / MOST_MARKS) === 0);
}

/** The share of the marks that the monitor shows with the window's corner at `corner`. */
export function shareShown(marks: readonly Mark[], monitor: Raster, corner: Point): number {
  const isShown = ({ x, y, key }: Mark): boolean =>
    x + corner.x >= 0 &&
    x + corner.x < monitor.width &&
    keyAt(monitor, (y + corner.y) * monitor.width + x + corner.x) === key;
  return marks.filter(isShown).length / Math.max(1, marks.length);
}

/** The window's corner, in the monitor's pixels. Undefined unless one place is clearly it. */
export function locate(marks: readonly Mark[], monitor: Raster): Point | undefined {
  const hits = new Map<number, number[]>(marks.map(({ key }) => [key, []]));
  for (let at = 0; at < monitor.width * (monitor.height - REACH); at += 1) {
    const key = keyAt(monitor, at);
    const places = key ? hits.get(key) : undefined;
    if (places && places.length <= MOST_HITS) places.push(at);
  }
  const votes = new Map<string, { corner: Point; count: number }>();
  for (const { x, y, key } of marks) {
    const places = hits.get(key) ?? [];
    for (const at of places.length > MOST_HITS ? [] : places) {
      const corner = { x: (at % monitor.width) - x, y: Math.floor(at / monitor.width) - y };
      const name = `${corner.x},${corner.y}`;
      votes.set(name, { corner, count: (votes.get(name)?.count ?? 0) + 1 });
    }
  }
  const [best, second] = [...votes.values()].sort((a, b) => b.count - a.count);
  if (!best || best.count < LEAST_VOTES || (second && second.count >= TWIN * best.count)) return undefined;
  return shareShown(marks, monitor, best.corner) >= LEAST_SHARE ? best.corner : undefined;
}
