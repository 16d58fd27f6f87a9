import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { contains, shareInside, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { changedPart, crop, fingerprint, halved, planes } from '../../vision/pixels.ts';
import { pixelAt } from './support/scenes.ts';

const side = fc.integer({ min: 2, max: 24 });
const pictures = fc.tuple(side, side).chain(([width, height]) => {
  const length = 4 * width * height;
  return fc.uint8Array({ minLength: length, maxLength: length }).map((data): Picture => ({ width, height, data }));
});
const withPoint = pictures.chain((picture) =>
  fc.record({ picture: fc.constant(picture), x: fc.nat(picture.width - 1), y: fc.nat(picture.height - 1) }),
);
const RUNS = { seed: 3, numRuns: 100 };

function flipped(picture: Picture, x: number, y: number): Picture {
  return { ...picture, data: picture.data.map((byte, at) => (at === 4 * (y * picture.width + x) ? byte ^ 1 : byte)) };
}

describe('pixels', () => {
  it('a changed part is the one block that holds the one difference', () => {
    const found = fc.property(withPoint, ({ picture, x, y }) => {
      expect(changedPart(picture, crop(picture, whole(picture)), 8)).toBeUndefined();
      const part = changedPart(picture, flipped(picture, x, y), 8);
      expect(part && contains(part, { x, y }) && shareInside(part, whole(picture))).toBe(1);
      expect(Math.max(part?.width ?? 9, part?.height ?? 9)).toBeLessThanOrEqual(8);
    });
    fc.assert(found, RUNS);
  });

  it('a fingerprint depends on the pixels and not on their place', () => {
    const same = fc.property(withPoint, ({ picture, x, y }) => {
      const rect = { x, y, width: picture.width - x, height: picture.height - y };
      expect(fingerprint(crop(picture, rect), whole(rect))).toBe(fingerprint(picture, rect));
      expect(fingerprint(flipped(picture, x, y), rect)).not.toBe(fingerprint(picture, rect));
    });
    fc.assert(same, RUNS);
  });

  it('a padded crop keeps its pixels in place, with black beyond them', () => {
    const padded = fc.property(withPoint, ({ picture, x, y }) => {
      const result = crop(picture, { x: 0, y: 0, width: x + 1, height: y + 1 }, { width: 32, height: 32 });
      expect(pixelAt(result, x, y)).toEqual(pixelAt(picture, x, y));
      expect([...pixelAt(result, x + 1, y), ...pixelAt(result, x, y + 1)]).toEqual(Array(8).fill(0));
    });
    fc.assert(padded, RUNS);
  });

  it('halving takes the mean of four, channel by channel', () => {
    const mean = fc.property(pictures, (picture) => {
      const four = [pixelAt(picture, 0, 0), pixelAt(picture, 1, 0), pixelAt(picture, 0, 1), pixelAt(picture, 1, 1)];
      const wanted = [0, 1, 2].map((part) => four.reduce((sum, pixel) => sum + (pixel[part] ?? 0), 0) >> 2);
      expect(pixelAt(halved(picture), 0, 0).slice(0, 3)).toEqual(wanted);
    });
    fc.assert(mean, RUNS);
  });

  it('planes are exact at the same size, and keep a flat colour at any other', () => {
    const scaled = fc.property(withPoint, side, side, ({ picture, x, y }, width, height) => {
      const green = planes(picture, whole(picture), picture)[(picture.height + y) * picture.width + x];
      expect(green).toBeCloseTo(pixelAt(picture, x, y)[1] ?? -1, 2);
      const flat = { ...picture, data: picture.data.map(() => 77) };
      const values = planes(flat, { x: x / 2, y: y / 2, width: picture.width - x, height: 1.5 }, { width, height });
      expect(values.every((value) => Math.abs(value - 77) < 0.01)).toBe(true);
    });
    fc.assert(scaled, RUNS);
  });
});
