// The part of a window that `--region` names.
import { badArgs } from '../errors.ts';
import { intersect, type Rect, type Size, scaleRect, shareInside, whole } from '../geometry.ts';
import type { Item } from './look.ts';

/** `region` is `X,Y,W,H` in the caller's pixels, of which there are `scale` to each captured one. */
export function areaOf(region: string, scale: number): Rect {
  const [x = 0, y = 0, width = 0, height = 0] = region.split(/\D+/).map(Number);
  return scaleRect({ x, y, width, height }, 1 / scale);
}

export function areaInFrame(region: string, scale: number, frame: Size): Rect {
  const area = intersect(areaOf(region, scale), whole(frame));
  if (area) return area;
  const { width, height } = scaleRect(whole(frame), scale);
  throw badArgs(
    `--region ${region} is outside the image, which is ${width}x${height}.`,
    'Give X,Y,WIDTH,HEIGHT in its pixels.',
  );
}

/** An item is in an area if half of it is, or if it is a field or a line of text that the area is a part of. */
export function itemsIn(items: readonly Item[], area: Rect): Item[] {
  const inside = items.filter(({ visible }) => visible && shareInside(visible, area) >= 0.5);
  if (inside.some(({ name, value }) => name || value)) return inside;
  const isAround = ({ visible, name, value }: Item): boolean =>
    Boolean(name || value) &&
    visible !== undefined &&
    visible.height <= 2 * area.height &&
    shareInside(area, visible) >= 0.5;
  return items.filter((item) => inside.includes(item) || isAround(item));
}
