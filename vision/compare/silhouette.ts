// Which pixels of a place are a thing's own. Their colours are rare in the scenery around it.
import { area, contains, gap, grow, intersect, type Point, type Rect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { clustersOf } from './clusters.ts';
import { coloursIn, contrast } from './patch.ts';

/** A colour is common where it takes this share of the pixels. */
const COMMON = 0.02;
/** In pixels: where the scenery around a box begins and ends. */
const BAND = { from: 4, to: 20 };
/** In pixels: how far a thing reaches from a point on it. */
const REACH = 72;
/** Fewer pixels are a speck. */
export const LEAST_PIXELS = 16;
/** Colours are counted in steps of 16 in each channel. */
const STEP = { mask: 0xf0f0f0, size: 16 };

/** Whether a colour is like one that is common among `colours`. */
export function paletteOf(colours: readonly number[]): (colour: number) => boolean {
  const counts = new Map<number, number>();
  for (const colour of colours) counts.set(colour & STEP.mask, (counts.get(colour & STEP.mask) ?? 0) + 1);
  const answers = new Map<number, boolean>();
  return (colour) => {
    const step = colour & STEP.mask;
    if (!answers.has(step)) {
      const near = [...counts].reduce(
        (sum, [other, count]) => sum + (contrast(other, step) <= STEP.size ? count : 0),
        0,
      );
      answers.set(step, near > 0 && near >= COMMON * colours.length);
    }
    return answers.get(step) === true;
  };
}

/** For each pixel of `box`, whether its colour is rare in a band around `box`. */
export function foreignIn(picture: Picture, box: Rect): Uint8Array {
  const [inner, outer] = [grow(box, BAND.from), intersect(grow(box, BAND.to), whole(picture)) ?? box];
  const isInBand = (at: number): boolean =>
    !contains(inner, { x: outer.x + (at % outer.width), y: outer.y + Math.floor(at / outer.width) });
  const isScenery = paletteOf([...coloursIn(picture, outer)].filter((_, at) => isInBand(at)));
  return Uint8Array.from(coloursIn(picture, box), (colour) => Number(!isScenery(colour)));
}

/** The box of the shape that a point lies on or in. */
export function shapeAt(picture: Picture, point: Point): Rect | undefined {
  const spot = { ...point, width: 1, height: 1 };
  const view = intersect(grow(spot, REACH), whole(picture)) ?? spot;
  const shapes = clustersOf(foreignIn(picture, view), view, 2)
    .filter(({ members }) => members.length >= LEAST_PIXELS)
    .map(({ bounds }) => ({ ...bounds, x: bounds.x + view.x, y: bounds.y + view.y }))
    .filter((bounds) => gap(bounds, spot) <= 2);
  return shapes.sort((a, b) => area(b) - area(a))[0];
}
