// Where a document lies in the frame. Every document, however deeply nested, reports in the frame's own pixels.
import { intersect, type Point, type Rect } from '../../src/core/geometry.ts';

export interface Place {
  /** Where the document's viewport starts. */
  readonly origin: Point;
  /** Frame pixels per CSS pixel, across and down. */
  readonly scale: Point;
  /** The part of the frame in which it shows. Missing when it is scrolled away. */
  readonly clip: Rect | undefined;
  /** Its iframe is rotated, skewed or mirrored, which `origin` and `scale` cannot express. */
  readonly isTurned?: boolean | undefined;
}

export const boxInFrame = ({ origin, scale }: Place, box: Rect): Rect => ({
  x: origin.x + box.x * scale.x,
  y: origin.y + box.y * scale.y,
  width: box.width * scale.x,
  height: box.height * scale.y,
});

export const pointInDocument = ({ origin, scale }: Place, point: Point): Point => ({
  x: (point.x - origin.x) / scale.x,
  y: (point.y - origin.y) / scale.y,
});

export const partIn = (box: Rect, clip: Rect | undefined): Rect | undefined => clip && intersect(box, clip);

/** The place of a document that fills `content`, a box of the outer one which a CSS transform has scaled by `zoom`. */
export function nested(outer: Place, content: Rect, zoom: Point): Place {
  const box = boxInFrame(outer, content);
  return {
    origin: { x: box.x, y: box.y },
    scale: { x: outer.scale.x * zoom.x, y: outer.scale.y * zoom.y },
    clip: partIn(box, outer.clip),
  };
}

/** Close to both edges, since a target may peep out from under its cover by only a strip. */
const STOPS = [0.04, 0.2, 0.35, 0.5, 0.65, 0.8, 0.96];

/** Points spread over a box, the middle first. */
export function probesOf({ x, y, width, height }: Rect): Point[] {
  const remoteness = ([across = 0, down = 0]: number[]): number => Math.hypot(across - 0.5, down - 0.5);
  return STOPS.flatMap((down) => STOPS.map((across) => [across, down] as [number, number]))
    .sort((a, b) => remoteness(a) - remoteness(b))
    .map(([across, down]) => ({ x: x + across * width, y: y + down * height }));
}

/** The one nearest to the middle of them all, which leaves the most room for error. */
export function innermost(points: readonly Point[]): Point | undefined {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const [x, y] = [mean('x'), mean('y')];
  const remoteness = (point: Point): number => Math.hypot(point.x - x, point.y - y);
  return points.toSorted((a, b) => remoteness(a) - remoteness(b))[0];
}
