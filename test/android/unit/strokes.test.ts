import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pinchStrokes, scrollStrokes, strokeScript } from '../../../adapters/android/input/strokes.ts';
import type { Stroke } from '../../../src/core/adapter.ts';
import { hasCode } from '../../../src/core/errors.ts';
import { contains, type ScreenPoint, whole } from '../../../src/core/geometry.ts';

fc.configureGlobal({ seed: 6, numRuns: 300 });

const at = (screenX: number, screenY: number): ScreenPoint => ({ screenX, screenY });
const side = fc.integer({ min: 480, max: 3200 });
const percent = fc.integer({ min: 0, max: 99 });
const places = fc.tuple(side, side, percent, percent).map(([width, height, across, down]) => ({
  screen: { width, height },
  point: at((width * across) / 100, (height * down) / 100),
}));

/** A gesture may be refused for want of room, and in no other way. */
function unlessRefused(make: () => Stroke[]): Stroke[] {
  try {
    return make();
  } catch (error) {
    fc.pre(!hasCode(error, 'NOT_SUPPORTED'));
    throw error;
  }
}

const endsOf = ({ corners }: Stroke): [ScreenPoint, ScreenPoint] => [corners[0], corners.at(-1) ?? corners[0]];
const span = (a: ScreenPoint, b: ScreenPoint): number => Math.hypot(a.screenX - b.screenX, a.screenY - b.screenY);

test('a scroll stays on the screen, goes the whole way against the view, and is never short enough to be a tap', () => {
  const ways = fc.constantFrom([0, 1], [0, -1], [1, 0], [-1, 0]);
  fc.assert(
    fc.property(places, ways, fc.integer({ min: 1, max: 40 }), ({ screen, point }, [across, down], notches) => {
      const swipes = unlessRefused(() => scrollStrokes(point, across * notches, down * notches, screen)).map(endsOf);
      const shorter = Math.min(screen.width, screen.height);
      let travelled = 0;
      for (const [from, to] of swipes) {
        expect(contains(whole(screen), { x: to.screenX, y: to.screenY })).toBe(true);
        expect(span(from, to)).toBeGreaterThan(shorter / 21);
        travelled += (from.screenX - to.screenX) * across + (from.screenY - to.screenY) * down;
      }
      expect(travelled).toBeCloseTo((notches * shorter) / 12);
    }),
  );
});

test('a pinch stays on the screen, about its centre, and scales by what was asked', () => {
  fc.assert(
    fc.property(places, fc.double({ min: 0.05, max: 20, noNaN: true }), ({ screen, point }, scale) => {
      const [one, other] = unlessRefused(() => pinchStrokes(point, scale, 400, screen)).map(endsOf);
      if (!one || !other) return expect.unreachable();
      expect(span(one[1], other[1]) / span(one[0], other[0])).toBeCloseTo(scale);
      expect(span(one[1], point)).toBeCloseTo(span(other[1], point));
      for (const end of [...one, ...other])
        expect(contains(whole(screen), { x: end.screenX, y: end.screenY })).toBe(true);
    }),
  );
});

test('a stroke uses what each version of `input` does well', () => {
  const drag: Stroke = { corners: [at(10, 20), at(110, 20)], dwell: 60, duration: 100, hold: 60 };
  expect(strokeScript({ ...drag, corners: [at(10.4, 20)], dwell: 0, duration: 0 }, 28).source).toBe(
    'input swipe 10 20 10 20 60',
  );
  expect(strokeScript(drag, 30).source).toBe('input swipe 10 20 110 20 100');
  expect(strokeScript({ ...drag, hold: 0 }, 35).source).toBe('input swipe 10 20 110 20 100');
  expect(strokeScript(drag, 31).source.replaceAll('input motionevent ', '')).toBe(
    "'DOWN' 10 20; sleep 0.06; sleep 0.02; 'MOVE' 60 20; sleep 0.02; 'MOVE' 110 20; sleep 0.06; 'UP' 110 20",
  );
  expect(() => strokeScript({ ...drag, hold: 2000 }, 28)).toThrow('needs Android 10');
});
