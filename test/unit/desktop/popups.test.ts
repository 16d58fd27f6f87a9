import fc from 'fast-check';
import { expect, test } from 'vitest';
import { includingPopups, type Popup, widen } from '../../../adapters/desktop/popups.ts';
import type { Adapter, Window } from '../../../src/core/adapter.ts';
import { area, type Rect, type Size, toFrame, toScreen } from '../../../src/core/geometry.ts';
import { framedLike, shiftBetween, shifted, withoutPopups } from '../../../src/core/look/reframe.ts';

const windowOf = (more: Partial<Window> = {}): Window =>
  ({
    id: '1',
    pid: 1,
    origin: { screenX: 100, screenY: 100 },
    size: { width: 60, height: 40 },
    pixelRatio: 1,
    ...more,
  }) as Window;
const filled = (size: Size, shade: number) => ({ ...size, data: new Uint8Array(4 * area(size)).fill(shade) });
const popupAt = (place: Rect, isMenu = true): Popup => ({
  place,
  isMenu,
  belongsTo: ({ pid }) => pid === 1,
  read: async () => filled({ width: place.width, height: place.height }, 200),
});
const widened = (window: Window, ...popups: Popup[]): Window => widen(window, [window], popups);

const [position, side] = [fc.integer({ min: 0, max: 220 }), fc.integer({ min: 12, max: 80 })];
const menus = fc.array(
  fc.record({ x: position, y: position, width: side, height: side }).map((place) => popupAt(place)),
  { maxLength: 3 },
);

test('a point moved from one frame to another stays the same point of the screen, at any scale', () => {
  fc.assert(
    fc.property(menus, menus, fc.constantFrom(1, 2), (some, others, pixelRatio) => {
      const window = windowOf({ pixelRatio });
      const [from, to] = [widened(window, ...some), widened(window, ...others)];
      const point = { x: 7, y: 9 };
      expect(toScreen(to, shifted(point, shiftBetween(from, to) ?? { x: 0, y: 0 }))).toEqual(toScreen(from, point));
      expect(framedLike(to, from)).toEqual(from);
      expect(withoutPopups(from)).toEqual(window);
    }),
    { seed: 13 },
  );
});

test('the frame shows each popup where the pointer reaches it, and refuses a press beside them', async () => {
  const menu = popupAt({ x: 70, y: 130, width: 20, height: 50 });
  const { windows, capture } = includingPopups(
    {
      windows: { list: async () => [windowOf()], coverAt: async () => undefined },
      capture: { grab: async ({ size }: Window) => filled(size, 90) },
    } as unknown as Adapter,
    async () => [menu],
  );
  const [window = expect.unreachable()] = await windows.list();
  const picture = await capture.grab(window);
  const at = async (screenX: number, screenY: number) => {
    const { x, y } = toFrame(window, { screenX, screenY });
    return [picture.data[4 * (y * picture.width + x)], await windows.coverAt(window, { screenX, screenY })];
  };
  expect(window.size).toEqual({ width: 90, height: 80 });
  expect(await at(70, 179)).toEqual([200, undefined]);
  expect(await at(159, 100)).toEqual([90, undefined]);
  expect(await at(120, 170)).toEqual([0, 'what lies beside the window']);
});

test("a far gadget, a thin shadow and another window's menu leave the frame as it is", () => {
  const [window, front] = [windowOf(), windowOf({ id: '2', focused: true })];
  expect(widened(window, popupAt({ x: 900, y: 700, width: 200, height: 80 }, false))).toEqual(window);
  expect(widened(window, popupAt({ x: 92, y: 100, width: 8, height: 40 }, false))).toEqual(window);
  expect(widen(window, [window, front], [popupAt({ x: 100, y: 130, width: 50, height: 90 })])).toEqual(window);
});
