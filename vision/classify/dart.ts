// The paper plane that stands for "send". The classifier has no name for it, and takes it for "play".
import { grow, type Point, type Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { contrast, cut, medianColour } from '../compare/patch.ts';

/** The share of each side of the box that may be a plate's border. */
const BORDER = 0.1;
const INK = 60;
/** The share of its convex hull that a dart fills. A triangle fills more, and a chevron less. */
const FILL = { least: 0.58, most: 0.91 };
/** The share of the hull that the largest triangle in it takes. That of an arrow with a shaft takes less. */
const TRIANGULAR = 0.8;
const LEAST_PIXELS = 40;

const turn = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

/** `points` are in order of rows. */
function hullOf(points: readonly Point[]): Point[] {
  const half = (some: readonly Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of some) {
      while (chain.length > 1 && turn(chain.at(-2) as Point, chain.at(-1) as Point, point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(points), ...half(points.toReversed())];
}

/** The ink, with whatever it encloses. */
function silhouetteIn(picture: Picture, box: Rect): Point[] {
  const { colours, width, height } = cut(picture, grow(box, -Math.round(BORDER * Math.min(box.width, box.height))));
  const pointAt = (at: number): Point => ({ x: at % width, y: Math.floor(at / width) });
  const isRim = ({ x, y }: Point): boolean => x === 0 || y === 0 || x === width - 1 || y === height - 1;
  const rim = [...colours.keys()].filter((at) => isRim(pointAt(at)));
  const ground = medianColour(rim.map((at) => colours[at] ?? 0));
  const outside = new Set(rim);
  for (const at of outside) {
    for (const next of [at - 1, at + 1, at - width, at + width])
      if (next >= 0 && next < colours.length && contrast(colours[next] ?? 0, ground) < INK) outside.add(next);
  }
  return [...colours.keys()].filter((at) => !outside.has(at)).map(pointAt);
}

export function isDart(picture: Picture, box: Rect): boolean {
  const points = silhouetteIn(picture, box);
  if (points.length < LEAST_PIXELS) return false;
  const hull = hullOf(points);
  const [first = { x: 0, y: 0 }] = hull;
  const area = hull.reduce((sum, point, at) => sum + Math.abs(turn(first, point, hull[at + 1] ?? first)) / 2, 0);
  const triangle = Math.max(...hull.flatMap((a) => hull.map((b) => Math.max(...hull.map((c) => turn(a, b, c) / 2)))));
  const isInHull = (point: Point): boolean => hull.every((a, at) => turn(a, hull[at + 1] ?? first, point) >= 0);
  const grid = Array.from({ length: box.width * box.height }, (_, at) => ({
    x: at % box.width,
    y: Math.floor(at / box.width),
  }));
  const fill = points.length / grid.filter(isInHull).length;
  return triangle >= TRIANGULAR * area && fill >= FILL.least && fill <= FILL.most;
}
