// What a box lies on, and what has come to rest in a part of the picture.
import type { Surface } from '../../src/core/comparison.ts';
import { intersect, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { clustersOf } from './clusters.ts';
import { coloursIn, coloursOf, contrast, cut, medianColour, type Patch, SAME_COLOUR } from './patch.ts';

/** In pixels: how far a detected box may be from the edge of its plate. */
const BOX_ERROR = 6;
/** Where a side is probed, as shares of its length. Its ends may be rounded. */
const PROBES = [0.3, 0.4, 0.5, 0.6, 0.7];
/** An edge of a glyph or an icon has this much contrast. Scenery that is seen through a panel has less. */
const BOLD_EDGE = 40;
/** A mark has this many edges in each direction. A shape that slides keeps only the edges that run along its way. */
const MIN_MARK_EDGES = 5;

export function surfaceOf(picture: Picture, wanted: Rect): Surface {
  const place = intersect(wanted, whole(picture)) ?? { x: 0, y: 0, width: 1, height: 1 };
  const { x, y, width, height } = place;
  const colours = coloursOf(picture);
  function isFlat(left: number, top: number, across: number, down: number): boolean {
    const at = (step: number): number | undefined => {
      const [column, row] = [Math.round(left + step * across), Math.round(top + step * down)];
      return column < 0 || column >= picture.width ? undefined : colours[row * picture.width + column];
    };
    for (let step = -BOX_ERROR; step < BOX_ERROR; step++) {
      const [here, next] = [at(step), at(step + 2)];
      if (here === undefined || next === undefined || contrast(here, next) > SAME_COLOUR) return false;
    }
    return true;
  }
  const sides = [
    ...[y, y + height].map((row) => PROBES.filter((share) => isFlat(x + share * width, row, 0, 1))),
    ...[x, x + width].map((column) => PROBES.filter((share) => isFlat(column, y + share * height, 1, 0))),
  ];
  const step = Math.ceil(Math.sqrt((width * height) / 150));
  const samples = [...coloursIn(picture, place, step)];
  const colour = medianColour(samples);
  return {
    colour,
    inkShare: samples.filter((each) => contrast(each, colour) >= BOLD_EDGE).length / samples.length,
    isClosed: sides.every((flat) => flat.length < PROBES.length / 2),
  };
}

export function newMarks(before: Picture, now: readonly Picture[], zone: Rect): Rect[] {
  const [old, ...patches] = [before, ...now].map((picture) => cut(picture, zone)) as [Patch, ...Patch[]];
  const mask = new Uint8Array(old.colours.length);
  for (let edge = 0; edge < old.edges.length; edge++) {
    const is = patches[0]?.edges[edge] ?? 0;
    if (is < BOLD_EDGE || 3 * (old.edges[edge] ?? 0) > is) continue;
    // Scenery behind a mark changes the contrast of its edges, but does not take them away.
    if (patches.every(({ edges }) => 2 * (edges[edge] ?? 0) >= is))
      mask[edge >> 1] = (mask[edge >> 1] ?? 0) | (1 << (edge & 1));
  }
  return clustersOf(mask, old, 4)
    .filter(({ members }) =>
      [1, 2].every((way) => members.filter((at) => (mask[at] ?? 0) & way).length >= MIN_MARK_EDGES),
    )
    .map(({ bounds }) => ({ ...bounds, x: zone.x + bounds.x, y: zone.y + bounds.y }));
}
