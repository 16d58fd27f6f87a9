// The vector loops of the template search, against the same sums made one number at a time.
import { describe, expect, it } from 'vitest';
import { whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { crop, halved } from '../../vision/pixels.ts';
import { locate } from '../../vision/template/locate.ts';
import { brightnessUnder, correlation, type Pattern, patternOf } from '../../vision/template/pattern.ts';
import { Pyramid } from '../../vision/template/pyramid.ts';
import { Stencils } from '../../vision/template/stencils.ts';
import { draw, iconButton, scenery } from './support/scenes.ts';

const STAR = { x: 301, y: 251, width: 45, height: 43 };
/** Its sides are odd, so that no row ends with a whole vector. */
const picture = crop(await draw([scenery(0), iconButton(STAR, 'star')]), { x: 0, y: 0, width: 637, height: 399 });
const opaque = crop(picture, STAR);
const holed = { ...opaque, data: opaque.data.map((byte, at) => (at % 4 === 3 && (at >> 2) % 45 > 33 ? 0 : byte)) };

const coloursOf = ({ data }: Picture): Buffer => Buffer.from(data.filter((_, at) => at % 4 < 3));

function greyCorrelation(pattern: Pattern, x: number, y: number): number {
  const found = [...brightnessUnder(picture, pattern, { x, y })];
  const mean = found.reduce((sum, value) => sum + value) / found.length;
  const product = found.reduce((sum, value, at) => sum + value * (pattern.grey[at] ?? 0), 0);
  return product / Math.hypot(...found.map((value) => value - mean));
}

it('a pyramid halves a picture', () => {
  expect(coloursOf(new Pyramid(picture).picture(2)).equals(coloursOf(halved(halved(picture))))).toBe(true);
});

describe.each([
  ['an opaque template', opaque],
  ['a template with see-through pixels', holed],
])('%s', (_, template) => {
  it.each([13, 45, 70])('has the exact correlation, nearly, at a width of %i', (width) => {
    const [pyramid, size] = [new Pyramid(picture), { width, height: width - 2 }];
    const stencil = new Stencils(pyramid.space, template).at(size);
    for (const at of [STAR, { x: 290, y: 260 }, { x: 637 - size.width, y: 399 - size.height }]) {
      const exact = correlation(picture, patternOf(template, size), at);
      expect(pyramid.correlation(0, stencil, at.x, at.y)).toBeCloseTo(exact, 2);
    }
  });

  it('has bright spots that lie in the picture, with their exact scores', () => {
    const pattern = patternOf(template, { width: 11, height: 10 });
    const spots = new Pyramid(picture).brightSpots(0, pattern, 0.3);
    expect(spots.length).toBeGreaterThan(20);
    for (const { x, y, score } of spots) {
      expect(x + 11 <= picture.width && y + 10 <= picture.height).toBe(true);
      expect(Math.abs(score - greyCorrelation(pattern, x, y))).toBeLessThan(0.01);
    }
  });
});

it.each([
  ['first', { x: 301, y: 251, width: 200, height: 100 }],
  ['last', { x: 146, y: 194, width: 200, height: 100 }],
])('a copy is found in the %s corner of a picture', async (_, part) => {
  const bounds = { ...STAR, x: STAR.x - part.x, y: STAR.y - part.y };
  expect((await locate(crop(picture, part), opaque)).matches).toEqual([{ bounds, score: 1 }]);
});

it('searches at the same time, and after each other, keep to their own pictures', async () => {
  const empty = crop(await draw([scenery(0)]), whole(picture));
  await locate(picture, opaque);
  const searches = await Promise.all([empty, picture, empty].map((each) => locate(each, opaque)));
  expect(searches.map(({ matches }) => matches.map(({ bounds }) => bounds))).toEqual([[], [STAR], []]);
});
