// Distances that were recorded in pixels, on a window of another size or density.
import type { Rect, Size } from '../../core/geometry.ts';

/** In pixels: two boxes around the same item differ by this much. */
const NOISE = 3;
/** Text is hinted, so its width and height grow by slightly different factors. */
const EVEN = 1.25;

/** How much an item has grown. One that was stretched along one side only, as by a larger window, has not. */
export function growthOf(was: Size, now: Size): number {
  const [across, down] = [now.width / was.width, now.height / was.height];
  const isKept = (side: keyof Size): boolean => Math.abs(now[side] - was[side]) <= NOISE;
  if (Math.max(across / down, down / across) <= EVEN) {
    const longer = was.width >= was.height ? 'width' : 'height';
    return isKept(longer) ? 1 : now[longer] / was[longer];
  }
  if (isKept('width') || isKept('height')) return 1;
  return Math.abs(Math.log(across)) < Math.abs(Math.log(down)) ? across : down;
}

/** Where a region is now, if it has kept its place beside an item. The part that leaves the frame is cut off. */
export function movedWith(region: Rect, was: Rect, now: Rect, frame: Size): Rect {
  const growth = growthOf(was, now);
  const across = (x: number): number => now.x + now.width / 2 + growth * (x - was.x - was.width / 2);
  const down = (y: number): number => now.y + now.height / 2 + growth * (y - was.y - was.height / 2);
  const within = (value: number, least: number, most: number): number =>
    Math.min(most, Math.max(least, Math.round(value)));
  const [x, y] = [within(across(region.x), 0, frame.width - 1), within(down(region.y), 0, frame.height - 1)];
  const right = within(across(region.x + region.width), x + 1, frame.width);
  const bottom = within(down(region.y + region.height), y + 1, frame.height);
  return { x, y, width: right - x, height: bottom - y };
}
