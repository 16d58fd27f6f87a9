import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { frameCorner } from '../../adapters/linux/atspi/dialect.ts';
import { readKeymap } from '../../adapters/linux/wayland/keymap.ts';
import { decode, encode, HEADER, REQUEST } from '../../adapters/linux/wayland/protocol/messages.ts';
import { copyInto, crop, upright } from '../../adapters/linux/wayland/raster.ts';
import { Feed } from '../../adapters/linux/wayland/remote/feed.ts';
import { type Mouse, pointerOf } from '../../adapters/linux/wayland/screen.ts';
import { locate, marksOf, opaquePart } from '../../adapters/linux/wayland/windows/locate.ts';
import { keysymOf } from '../../adapters/linux/x11/keysyms.ts';
import type { Point } from '../../src/core/geometry.ts';

const SEEDED = { seed: 7, numRuns: 60 };

function noise(width: number, height: number, seed: number) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1103515245) + 12345) | 0;
    return state | 0xff000000;
  };
  return { width, height, pixels: Int32Array.from({ length: width * height }, next) };
}

describe('the wire format', () => {
  test('is exactly what libwayland sends for a bind', () => {
    expect(encode(2, REQUEST.bind, [9, 'wl_shm', 1, 5]).bytes.toString('hex')).toBe(
      ['02000000', '00002000', '09000000', '07000000', '776c5f73686d0000', '01000000', '05000000'].join(''),
    );
  });

  test('gives back what it was given, with descriptors beside the bytes', () => {
    const values = fc.tuple(
      fc.nat(2 ** 32 - 1),
      fc.string({ unit: 'grapheme' }),
      fc.nat(99),
      fc.integer(),
      fc.constant(-2.25),
    );
    const roundTrip = fc.property(values, (given) => {
      const { bytes, fds } = encode(3, [1, 'ushif'], given);
      expect([bytes.length % 4, bytes.readUInt16LE(6)]).toEqual([0, bytes.length]);
      expect(decode('ushif', bytes.subarray(HEADER), fds)).toEqual(given);
    });
    fc.assert(roundTrip, SEEDED);
  });
});

test('a monitor that is turned is read upright', () => {
  const raster = { width: 3, height: 2, pixels: Int32Array.of(1, 2, 3, 4, 5, 6) };
  expect([...upright(raster, 0, true).pixels]).toEqual([4, 5, 6, 1, 2, 3]);
  expect([...upright(raster, 2, false).pixels]).toEqual([6, 5, 4, 3, 2, 1]);
  expect(upright(upright(raster, 1, false), 3, false)).toEqual(raster);
});

describe('a window is located by its pixels', () => {
  const size = { width: 120, height: 90 };
  const window = noise(size.width, size.height, 1);
  const own = crop(window, { x: -26, y: -23, width: 300, height: 200 });
  const marks = marksOf(own, opaquePart(own) ?? expect.unreachable());
  const screenWith = (...corners: [number, number][]) => {
    const screen = noise(400, 300, 2);
    for (const [x, y] of corners) copyInto(screen.pixels, { ...screen, x: -x, y: -y }, window);
    return screen;
  };

  test('without its shadow', () => expect(opaquePart(own)).toEqual({ x: 26, y: 23, ...size }));

  test('wherever it lies, also partly off the screen', () => {
    const found = fc.property(fc.integer({ min: -50, max: 330 }), fc.integer({ min: -30, max: 240 }), (x, y) => {
      expect(locate(marks, screenWith([x, y]))).toEqual({ x, y });
    });
    fc.assert(found, SEEDED);
  });

  test('and not at all if it is missing, or has a twin', () => {
    expect(locate(marks, screenWith())).toBeUndefined();
    expect(locate(marks, screenWith([0, 0], [200, 150]))).toBeUndefined();
  });
});

test.each([
  ['a shadow', { width: 692, height: 532 }, [{ x: 26, y: 23, width: 640, height: 37 }], { x: 26, y: 23 }],
  ['no shadow', { width: 640, height: 480 }, [], { x: 0, y: 0 }],
  ['a title bar that it does not count', { width: 634, height: 447 }, [], { x: -3, y: -30 }],
  ['a tile that it cannot fill', { width: 440, height: 280 }, [], { x: -100, y: -100 }],
  [
    'a tile that it does not fit',
    { width: 900, height: 480 },
    [{ x: 0, y: 0, width: 900, height: 480 }],
    { x: 0, y: 0 },
  ],
])('the frame of an app with %s is found in its own coordinates', (_, size, parts, corner) => {
  expect(frameCorner({ extents: { x: 0, y: 0, ...size }, parts }, 640, 480)).toMatchObject(corner);
});

test('a keymap gives each layout its own keys, under the keysyms that text has', () => {
  const { layouts } = readKeymap(`xkb_keymap { xkb_keycodes { include "evdev" }; xkb_types { include "complete" };
    xkb_compat { include "complete" }; xkb_symbols { include "pc+fr+ru:2" }; };`);
  const strokes = (key: string) => layouts.map((layout) => layout.get(keysymOf(key)));
  expect(strokes('a')).toMatchObject([{ code: 16, level: 0 }, undefined]);
  expect(strokes('Ф')).toMatchObject([undefined, { code: 30, level: 1, keysym: 0x6e6 }]);
  expect(strokes('\n')).toMatchObject([{ code: 28 }, { code: 28 }]);
});

test('a press goes where the pointer was aimed, even if a person has moved the mouse since', async () => {
  const presses: Point[] = [];
  const at = { x: 0, y: 0 };
  const mouse: Mouse = {
    moveTo: async (point) => void Object.assign(at, point),
    moveBy: async (across, down) => void Object.assign(at, { x: at.x + across, y: at.y + down }),
    button: async (_, down) => void (down && presses.push({ x: Math.floor(at.x), y: Math.floor(at.y) })),
    turn: async () => {},
  };
  const pointer = pointerOf(mouse);
  await pointer.move({ screenX: 10, screenY: 20 });
  await mouse.moveBy(300, 300);
  await pointer.button('left', true);
  expect(presses).toEqual([{ x: 10, y: 20 }]);
});

test('a stream whose first picture is lost is started again', async () => {
  const picture = { width: 1, height: 1, pixels: new Int32Array(1) };
  let starts = 0;
  const feed = new Feed({
    take: () => (starts > 1 ? picture : undefined),
    setActive: (active) => {
      starts += Number(active);
    },
    hasFailed: () => false,
    close() {},
  });
  expect(await feed.latest()).toBe(picture);
  feed.close();
});
