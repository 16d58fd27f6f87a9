// What a box lies on, and what has come to rest in a part of the picture.
import type { Surface } from '../../src/core/comparison.ts';
import { grow, intersect, type Rect, whole } from '../../src/core/geometry.ts';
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
/** A plate differs from its panel by more than this. Scenery that is seen through the panel does not. */
const PLATE_CONTRAST = 28;
/** In pixels. A lower bar is a rule or a progress bar, and has no room for a caption. */
const MIN_PLATE_HEIGHT = 14;
/** The share of a plate's top and bottom that is straight, even if its ends are round. */
const STRAIGHT_SHARE = 0.6;

/** The median is quick, but where no colour takes half of the samples it is a mixture that shows nowhere. */
function usualColour(samples: readonly number[]): number {
  const likes = (colour: number): number[] => samples.filter((each) => contrast(each, colour) < BOLD_EDGE / 2);
  const median = medianColour(samples);
  if (2 * likes(median).length > samples.length) return median;
  const groups = samples.filter((_, index) => index % 7 === 0).map(likes);
  return medianColour(groups.reduce((most, group) => (group.length > most.length ? group : most)));
}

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
  const colour = usualColour(samples);
  return {
    colour,
    inkShare: samples.filter((each) => contrast(each, colour) >= BOLD_EDGE).length / samples.length,
    isClosed: sides.every((flat) => flat.length < PROBES.length / 2),
  };
}

/** The shapes inside a panel that have a straight top and bottom, as the plate or the border of a button has. */
export function platesIn(picture: Picture, panel: Rect): Rect[] {
  const inner = intersect(grow(panel, -BOX_ERROR / 2), whole(picture));
  if (!inner) return [];
  const ground = surfaceOf(picture, panel).colour;
  const mask = Uint8Array.from(coloursIn(picture, inner), (colour) =>
    Number(contrast(colour, ground) > PLATE_CONTRAST),
  );
  const isStraight = ({ x, width }: Rect, row: number): boolean => {
    const start = row * inner.width + x + Math.round(((1 - STRAIGHT_SHARE) / 2) * width);
    return !mask.subarray(start, start + Math.round(STRAIGHT_SHARE * width)).includes(0);
  };
  // The outermost row may be blurred, and a border may be only that one row.
  const hasSide = (box: Rect, row: number, inwards: number): boolean =>
    isStraight(box, row) || isStraight(box, row + inwards);
  return clustersOf(mask, inner, 1)
    .map(({ bounds }) => bounds)
    .filter((box) => box.height >= MIN_PLATE_HEIGHT && box.width < inner.width - BOX_ERROR)
    .filter((box) => hasSide(box, box.y, 1) && hasSide(box, box.y + box.height - 1, -1))
    .map((box) => ({ ...box, x: inner.x + box.x, y: inner.y + box.y }));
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
