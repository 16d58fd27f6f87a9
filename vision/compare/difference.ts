import type { Difference } from '../../src/core/comparison.ts';
import { area, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { clustersOf } from './clusters.ts';
import { coloursIn, coloursOf, contrast, SAME_COLOUR } from './patch.ts';

const CELL = 8;

/** Whether `place` in one picture looks the same as the like rectangle at `to` in another. */
export function isIdentical(before: Picture, after: Picture, place: Rect, to: Point): boolean {
  const [from, onto] = [coloursIn(before, place), coloursIn(after, { ...place, x: to.x, y: to.y })];
  for (let at = 0; at < from.length; at++) {
    if (from[at] !== onto[at] && contrast(from[at] ?? 0, onto[at] ?? 0) > SAME_COLOUR) return false;
  }
  return true;
}

export function isOneColour(picture: Picture, place: Rect): boolean {
  const { x, y, width, height } = intersect(place, whole(picture)) ?? { ...place, width: 0, height: 0 };
  const colours = coloursOf(picture);
  const first = colours[y * picture.width + x] ?? 0;
  for (let row = y; row < y + height; row++) {
    for (let at = row * picture.width + x, end = at + width; at < end; at++) {
      const colour = colours[at] ?? 0;
      if (colour !== first && contrast(colour, first) > SAME_COLOUR) return false;
    }
  }
  return true;
}

export function difference(before: Picture, after: Picture, within: Rect = whole(before)): Difference {
  const ground = intersect(within, whole(before)) ?? whole({ width: 0, height: 0 });
  const { width, height } = ground;
  const grid = { width: Math.ceil(width / CELL), height: Math.ceil(height / CELL) };
  const cells = new Uint8Array(area(grid));
  const [from, to] = [coloursOf(before), coloursOf(after)];
  for (let y = 0; y < height; y++) {
    const first = (ground.y + y) * before.width + ground.x;
    const [start, end] = [4 * first, 4 * (first + width)];
    if (Buffer.compare(before.data.subarray(start, end), after.data.subarray(start, end)) === 0) continue;
    for (let column = 0, cell = Math.floor(y / CELL) * grid.width; column < grid.width; column++, cell++) {
      const last = first + Math.min(width, (column + 1) * CELL);
      for (let at = first + column * CELL; at < last && !cells[cell]; at++) {
        if (from[at] !== to[at] && contrast(from[at] ?? 0, to[at] ?? 0) > SAME_COLOUR) cells[cell] = 1;
      }
    }
  }

  const inPixels = (rect: Rect): Rect => {
    const [x, y] = [ground.x + rect.x * CELL, ground.y + rect.y * CELL];
    const scaled = { x, y, width: rect.width * CELL, height: rect.height * CELL };
    return intersect(scaled, ground) ?? scaled;
  };
  let patches: Rect[] | undefined;
  return {
    share(rect) {
      const part = intersect({ ...rect, x: rect.x - ground.x, y: rect.y - ground.y }, whole(ground));
      if (!part) return 0;
      let [differing, all] = [0, 0];
      for (let row = Math.floor(part.y / CELL); row * CELL < part.y + part.height; row++) {
        for (let column = Math.floor(part.x / CELL); column * CELL < part.x + part.width; column++, all++) {
          differing += cells[row * grid.width + column] ?? 0;
        }
      }
      return differing / all;
    },
    patches() {
      patches ??= clustersOf(cells, grid, 2)
        .map(({ bounds }) => inPixels(bounds))
        .sort((a, b) => area(b) - area(a));
      return patches;
    },
  };
}
