import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { grow, intersect, shareInside, whole } from '../../src/core/geometry.ts';
import type { Mark, Picture } from '../../src/core/vision.ts';
import { imageFiles } from '../../vision/image-files.ts';
import { placeTags } from '../../vision/marks/placement.ts';
import { samePixels } from '../../vision/pixels.ts';
import { createReader } from '../../vision/reader.ts';
import { draw, iconButton, SCREEN } from './support/scenes.ts';
import { scratchFolder } from './support/scratch.ts';

async function marked(picture: Picture, marks: Mark[]): Promise<Picture> {
  const file = join(scratchFolder(), 'marked.png');
  await imageFiles.save(picture, file, { marks });
  return imageFiles.load(file);
}

describe('marks', { timeout: 60_000 }, () => {
  it('have numbers that can be read back', async () => {
    const numbers = [105, 236, 478, 90];
    const marks = numbers.map((number, index): Mark => {
      return { number, kind: 'control', bounds: { x: 120, y: 40 + 80 * index, width: 200, height: 40 } };
    });
    const regions = await createReader({ modelsFolder: scratchFolder() }).detect(await marked(await draw([]), marks));
    expect(regions.map(({ text }) => text).filter(Boolean)).toEqual(numbers.map(String));
  });

  it('hide nothing of a packed row of small icons', async () => {
    const icons = Array.from({ length: 24 }, (_, index) => ({ x: 20 + 22 * index, y: 100, width: 22, height: 22 }));
    const picture = await draw(icons.map((bounds) => iconButton(bounds, 'star')));
    const result = await marked(
      picture,
      icons.map((bounds, index) => ({ number: index + 1, kind: 'control', bounds })),
    );
    for (const bounds of icons) {
      expect(samePixels(picture, result, grow(bounds, -3))).toBe(true);
      expect(samePixels(picture, result, bounds)).toBe(false);
    }
  });

  it('are left out when they lie outside the picture', async () => {
    const picture = await draw([]);
    const result = await marked(picture, [
      { number: 1, kind: 'element', bounds: { x: 700, y: 9, width: 9, height: 9 } },
    ]);
    expect(samePixels(picture, result, whole(picture))).toBe(true);
  });

  it('keep their numbers inside the image and off each other', () => {
    const side = fc.integer({ min: 8, max: 120 });
    const boxes = fc.array(fc.record({ x: fc.nat(630), y: fc.nat(390), width: side, height: side }), { maxLength: 15 });
    const apart = fc.property(boxes, (all) => {
      const tags = all.map((bounds) => ({ bounds, size: { width: 20, height: 15 } }));
      const places = placeTags(tags, SCREEN).map(({ place }) => place);
      expect(places).toHaveLength(all.length);
      for (const place of places) {
        expect(shareInside(place, whole(SCREEN))).toBe(1);
        expect(places.filter((other) => intersect(other, place))).toEqual([place]);
      }
    });
    fc.assert(apart, { seed: 2, numRuns: 60 });
  });
});
