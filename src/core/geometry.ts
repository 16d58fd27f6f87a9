/** A position in a frame: pixels from the top left of a window's client area. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Point, Size {}

/** A position in a device's own coordinates. Only input takes one, and only `toScreen` makes one from a frame point. */
export interface ScreenPoint {
  readonly screenX: number;
  readonly screenY: number;
}

/** Where a frame lies on its device. */
export interface Placement {
  readonly origin: ScreenPoint;
  /** Frame pixels per screen unit: 1 on X11, 2 on a Retina display. */
  readonly pixelRatio: number;
}

export function toScreen({ origin, pixelRatio }: Placement, point: Point): ScreenPoint {
  return { screenX: origin.screenX + point.x / pixelRatio, screenY: origin.screenY + point.y / pixelRatio };
}

export function toFrame({ origin, pixelRatio }: Placement, point: ScreenPoint): Point {
  return { x: (point.screenX - origin.screenX) * pixelRatio, y: (point.screenY - origin.screenY) * pixelRatio };
}

/** Whether two boxes stand on one line: the middle of one lies within the other's height. */
export const onOneLine = (a: Rect, b: Rect): boolean =>
  Math.abs(a.y + a.height / 2 - (b.y + b.height / 2)) < Math.max(a.height, b.height) / 2;

/** Whether one box is above the other for at least a part of its width. */
export const inOneColumn = (a: Rect, b: Rect): boolean => a.x < b.x + b.width && b.x < a.x + a.width;

export const area = ({ width, height }: Size): number => width * height;

export const whole = ({ width, height }: Size): Rect => ({ x: 0, y: 0, width, height });

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export const centre = (rect: Rect): Point => ({
  x: Math.floor(rect.x + rect.width / 2),
  y: Math.floor(rect.y + rect.height / 2),
});

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

export function intersect(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

/** The smallest rectangle that holds both. */
export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export function sharedArea(a: Rect, b: Rect): number {
  const shared = intersect(a, b);
  return shared ? area(shared) : 0;
}

/** Intersection over union: 1 for the same rectangle, 0 for two that do not touch. */
export function iou(a: Rect, b: Rect): number {
  const shared = sharedArea(a, b);
  return shared && shared / (area(a) + area(b) - shared);
}

/** The share of `inner` that lies in `outer`. */
export function shareInside(inner: Rect, outer: Rect): number {
  const shared = sharedArea(inner, outer);
  return shared && shared / area(inner);
}

/** The largest strip of `place` that is left beside the first cover, then beside the next, and so on. */
export function clearOf(place: Rect, [cover, ...others]: readonly Rect[]): Rect | undefined {
  if (!cover) return place;
  const shared = intersect(place, cover);
  if (!shared) return clearOf(place, others);
  const [right, bottom] = [shared.x + shared.width, shared.y + shared.height];
  const [largest] = [
    { ...place, height: shared.y - place.y },
    { ...place, width: shared.x - place.x },
    { ...place, y: bottom, height: place.y + place.height - bottom },
    { ...place, x: right, width: place.x + place.width - right },
  ].sort((a, b) => area(b) - area(a));
  return largest && area(largest) > 0 ? clearOf(largest, others) : undefined;
}

export const grow = (rect: Rect, across: number, down: number = across): Rect => ({
  x: rect.x - across,
  y: rect.y - down,
  width: rect.width + 2 * across,
  height: rect.height + 2 * down,
});

/** Scales the edges, so that neighbours stay neighbours, and keeps at least one pixel. */
export function scaleRect(rect: Rect, factor: number): Rect {
  const x = Math.round(rect.x * factor);
  const y = Math.round(rect.y * factor);
  return {
    x,
    y,
    width: Math.max(1, Math.round((rect.x + rect.width) * factor) - x),
    height: Math.max(1, Math.round((rect.y + rect.height) * factor) - y),
  };
}

/** The shortest distance between two rectangles' edges; 0 when they touch. */
export function gap(a: Rect, b: Rect): number {
  const across = Math.max(0, a.x - b.x - b.width, b.x - a.x - a.width);
  const down = Math.max(0, a.y - b.y - b.height, b.y - a.y - a.height);
  return Math.hypot(across, down);
}
