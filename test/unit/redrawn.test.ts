// The last check before "no change", on drawn frames of a 30 fps game.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { type Point, type Rect, sharedArea, whole } from '../../src/core/geometry.ts';
import type { Vision } from '../../src/core/operation.ts';
import { ClockWatch } from '../../src/core/report/clocks.ts';
import { findRedrawn } from '../../src/core/report/redrawn.ts';
import type { Picture } from '../../src/core/vision.ts';
import { comparer } from '../../vision/compare/comparer.ts';
import { box, lookOf, region } from './support.ts';

const SIZE = { width: 320, height: 200 };
const SEEDED = { seed: 7, numRuns: 20 };
/** The action comes just after `before`. */
const FRAMES = { lastSeen: 0, earlier: 40, before: 42, first: 48, rested: 62, previous: 68, after: 72 };

type Paint = (place: Rect, grey: number) => void;
type Scene = (paint: Paint, frame: number, isAfter: boolean) => void;

function draw(frame: number, scenes: readonly Scene[]): Picture {
  const pixels = new Int32Array(SIZE.width * SIZE.height);
  const paint: Paint = ({ x, y, width, height }, grey) => {
    const [left, right] = [Math.max(0, Math.round(x)), Math.min(SIZE.width, Math.round(x) + width)];
    for (let row = Math.max(0, Math.round(y)); row < Math.min(SIZE.height, Math.round(y) + height); row += 1) {
      if (left < right) pixels.fill(grey * 0x10101, row * SIZE.width + left, row * SIZE.width + right);
    }
  };
  for (const scene of scenes) scene(paint, frame, frame > FRAMES.before);
  return { ...SIZE, data: new Uint8Array(pixels.buffer) };
}

function redrawnIn(scenes: readonly Scene[], visited?: Point): Rect[] {
  const at = (name: keyof typeof FRAMES) => draw(FRAMES[name], scenes);
  const look = lookOf([], { mode: 'vision', silent: [whole(SIZE)], pointer: { x: -500, y: 0 } });
  const watched = {
    ...{ lastSeen: at('lastSeen'), earlier: at('earlier'), before: at('before'), first: at('first') },
    ...{ recent: [at('rested'), at('previous')], after: at('after'), outlastsBlink: true },
  };
  return findRedrawn(comparer as Vision, [look, look], watched, { explained: [], visited });
}

const noise = (...keys: number[]): number => Math.abs(Math.sin(keys.reduce((sum, key) => 31.7 * sum + key, 1))) * 1e4;

const bricks: Scene = (paint) => {
  for (let index = 0; index < 24; index += 1) paint(box(16 + 36 * (index % 8), 16 + 20 * (index >> 3), 30, 12), 120);
};

const SCENERY: Record<string, (speed: number, seed: number) => Scene> = {
  'a ball in front of bricks': (speed, seed) => (paint, frame, isAfter) => {
    bricks(paint, frame, isAfter);
    const bounce = (distance: number, length: number) => Math.abs((distance % (2 * length)) - length);
    paint(box(bounce(seed + 3 * speed * frame, 310), bounce(seed + 2 * speed * frame, 190), 9, 9), 250);
  },
  'falling stars': (speed, seed) => (paint, frame) => {
    for (let star = 0; star < 200; star += 1) {
      paint(box(noise(star, seed) % 320, (noise(seed, star) + speed * frame) % 200, 2, 2), 160);
    }
  },
  'scrolling tiles': (speed, seed) => (paint, frame) => {
    for (let tile = 0; tile < 50 * 17; tile += 1) {
      paint(
        box(12 * (tile % 50) - speed * frame, 12 * Math.floor(tile / 50), 12, 12),
        Math.floor(noise(tile, seed) % 110),
      );
    }
  },
  'a cloud in front of bricks': (speed, seed) => (paint, frame, isAfter) => {
    bricks(paint, frame, isAfter);
    paint(box((seed % 100) + (speed * frame) / 2, seed % 60, 70, 36), 200);
  },
};

describe.each(Object.entries(SCENERY))('with %s', (_, sceneryOf) => {
  const sceneries = fc
    .tuple(fc.double({ min: 0.7, max: 3, noNaN: true }), fc.nat(999))
    .map(([speed, seed]) => sceneryOf(speed, seed));

  test('the scenery alone is no change', () => {
    fc.assert(
      fc.property(sceneries, (scenery) => void expect(redrawnIn([scenery])).toEqual([])),
      SEEDED,
    );
  });

  test('a paddle that has moved is found', () => {
    const moves = fc.record({ from: fc.integer({ min: 190, max: 270 }), by: fc.integer({ min: 40, max: 180 }) });
    fc.assert(
      fc.property(sceneries, moves, (scenery, { from, by }) => {
        const paddle: Scene = (paint, _, isAfter) => paint(box(from - (isAfter ? by : 0), 180, 40, 8), 220);
        const found = redrawnIn([scenery, paddle]);
        expect(found).not.toEqual([]);
        for (const place of found) expect(sharedArea(place, box(0, 180, 320, 8))).toBeGreaterThan(0);
      }),
      SEEDED,
    );
  });
});

describe('on a still screen', () => {
  test('a ball that the action has set off is a change, though it is still flying', () => {
    const ball: Scene = (paint, frame) => paint(box(100, 180 - 4 * Math.max(0, frame - FRAMES.before), 9, 9), 250);
    expect(redrawnIn([ball])).not.toEqual([]);
  });

  test.each([0, 4, 8, 12, 16, 20, 24, 28])('a caret that blinks is none, in phase %i', (phase) => {
    const caret: Scene = (paint, frame) => paint(box(100, 100, 2, 20), (frame + phase) % 32 < 16 ? 250 : 0);
    expect(redrawnIn([caret])).toEqual([]);
  });

  test('a pointer that the game draws is none', () => {
    const pointer: Scene = (paint, _, isAfter) => paint(box(100, 100, 18, 24), isAfter ? 250 : 0);
    expect(redrawnIn([pointer], { x: 100, y: 100 })).toEqual([]);
  });
});

describe('a changed text', () => {
  /** Whether it is listed after each look. The looks are half a second apart. */
  function listed(was: string, names: string[], wasTicking = false): boolean[] {
    const clocks = new ClockWatch(new Set(wasTicking ? [1] : []));
    const text = (name: string) => region(1, 'text', name, box(0, 0, 90, 20));
    return names.map((name, index) => {
      const changed = name === was ? [] : [{ item: text(name), was: text(was) }];
      const timing = { elapsed: 200 + 500 * index, waited: 500 * index, isFirstLook: index === 0 };
      return clocks.sift({ appeared: [], disappeared: [], changed }, timing).changes.changed.length > 0;
    });
  }

  test.each([
    ['Time 0:59', ['Time 1:00', 'Time 1:00', 'Time 1:01', 'Time 1:01'], false],
    ['Closes in 18s', ['Closes in 18s', 'Closes in 17s', 'Closes in 17s', 'Closes in 16s'], false],
    ['남은 시간 9초', ['남은 시간 8초', '남은 시간 8초', '남은 시간 7초', '남은 시간 7초'], false],
    ['Uptime 41', ['Uptime 42', 'Uptime 42', 'Uptime 43', 'Uptime 43'], true],
  ])('is left out if it is a clock: %s', (was, names, wasTicking) => {
    expect(listed(was, names, wasTicking)).not.toContain(true);
  });

  test.each([
    ['Alarm 7:30', 'Alarm 7:31', false],
    ['0:10', '1:30', true],
    ['Gold 100', 'Gold 70', true],
    ['Gold 100', 'Gold 101', false],
    ['Lap 1 0:41', 'Lap 2 0:42', true],
  ])('is listed if it is no tick: %s to %s', (was, name, wasTicking) => {
    expect(listed(was, Array(4).fill(name), wasTicking).at(-1)).toBe(true);
  });
});
