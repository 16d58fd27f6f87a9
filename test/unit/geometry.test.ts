import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stepsAlong } from '../../src/core/act/path.ts';
import {
  area,
  centre,
  clearOf,
  contains,
  gap,
  intersect,
  iou,
  scaleRect,
  shareInside,
  toFrame,
  toScreen,
  union,
  whole,
} from '../../src/core/geometry.ts';
import { frameOf } from '../../src/core/look/published.ts';
import { pointOf } from '../../src/core/look/ref.ts';
import { inReadingOrder } from '../../src/core/reading-order.ts';
import { box, lookOf, SEEDED, windowOf } from './support.ts';

const coordinate = fc.integer({ min: -200, max: 200 });
const length = fc.integer({ min: 1, max: 200 });
const rects = fc.record({ x: coordinate, y: coordinate, width: length, height: length });
const holds = <T extends [unknown, ...unknown[]]>(property: fc.IProperty<T>) => fc.assert(property, SEEDED);

test('an intersection lies in both rectangles, and a union holds both', () =>
  holds(
    fc.property(rects, rects, (a, b) => {
      const shared = intersect(a, b);
      expect([shareInside(a, union(a, b)), shareInside(b, union(a, b))]).toEqual([1, 1]);
      expect(iou(a, b)).toBe(iou(b, a));
      if (shared) expect([shareInside(shared, a), shareInside(shared, b), gap(a, b)]).toEqual([1, 1, 0]);
      else expect(iou(a, b)).toBe(0);
      expect(contains(a, centre(a))).toBe(true);
    }),
  ));

test('what is clear of some covers touches none of them', () =>
  holds(
    fc.property(rects, fc.array(rects, { maxLength: 4 }), (place, covers) => {
      const free = clearOf(place, covers);
      fc.pre(free !== undefined);
      expect(shareInside(free, place)).toBe(1);
      expect(covers.filter((cover) => intersect(cover, free))).toEqual([]);
    }),
  ));

test('a frame point comes back from the screen, at any origin and pixel ratio', () =>
  holds(
    fc.property(rects, fc.constantFrom(1, 1.25, 1.5, 2, 3), ({ x, y, width, height }, pixelRatio) => {
      const placement = { origin: { screenX: x, screenY: y }, pixelRatio };
      expect(toFrame(placement, toScreen(placement, { x: width, y: height }))).toEqual({
        x: expect.closeTo(width),
        y: expect.closeTo(height),
      });
    }),
  ));

test('every pixel of a scaled image is a pixel of the capture, at the same place', () => {
  const side = fc.integer({ min: 64, max: 4000 });
  const share = fc.double({ min: 0, max: 0.999999, noNaN: true });
  holds(
    fc.property(side, side, side, share, share, (width, height, maxSize, across, down) => {
      const look = lookOf([], { window: windowOf({ size: { width, height } }), options: { mode: 'auto', maxSize } });
      const frame = frameOf(look);
      const given = { x: Math.floor(across * frame.width), y: Math.floor(down * frame.height) };
      const captured = pointOf(look, given);
      expect(Math.max(frame.width, frame.height)).toBe(Math.min(maxSize, Math.max(width, height)));
      expect(contains(whole({ width, height }), captured)).toBe(true);
      expect(Math.abs((captured.x * frame.width) / width - given.x)).toBeLessThan(1.5);
      expect(() => pointOf(look, { x: frame.width, y: 0 })).toThrow('outside');
    }),
  );
});

test('scaling keeps a rectangle at least a pixel, and neighbours together', () =>
  holds(
    fc.property(rects, fc.double({ min: 0.1, max: 3, noNaN: true }), (rect, factor) => {
      const [own, next] = [scaleRect(rect, factor), scaleRect({ ...rect, x: rect.x + rect.width }, factor)];
      expect(area(own)).toBeGreaterThan(0);
      expect(gap(own, next)).toBe(0);
    }),
  ));

test('a path goes through each of its corners in turn', () => {
  const corners = fc.array(fc.record({ screenX: coordinate, screenY: coordinate }), { minLength: 2, maxLength: 6 });
  holds(
    fc.property(corners, length, (through, count) => {
      const steps = stepsAlong(through, count);
      expect(steps.filter((step) => through.includes(step))).toEqual(through.slice(1));
      expect(steps.at(-1)).toBe(through.at(-1));
      expect(steps.length).toBeLessThanOrEqual(count + through.length);
    }),
  );
});

test('reading order is by lines, also where a line is a little uneven', () => {
  const inOrder = [box(0, 3, 20, 20), box(50, 0, 20, 20), box(90, 5, 20, 14), box(10, 30, 20, 20)].map((bounds) => ({
    bounds,
  }));
  holds(
    fc.property(
      fc.shuffledSubarray(inOrder, { minLength: 4 }),
      (mixed) => void expect(inReadingOrder(mixed)).toEqual(inOrder),
    ),
  );
});
