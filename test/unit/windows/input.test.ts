import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyInput, keyStrokes, type Layout, textStrokes } from '../../../adapters/windows/keys.ts';
import { normalised } from '../../../adapters/windows/pointer.ts';
import { kindOf, type Traits } from '../../../adapters/windows/stack.ts';
import * as C from '../../../adapters/windows/win32/constants.ts';
import { NAMED_KEYS } from '../../../src/core/act/keys.ts';

test('every pixel of monitors at any origin survives the trip through 65,536 steps', () => {
  const [origin, length] = [fc.integer({ min: -8000, max: 0 }), fc.integer({ min: 640, max: 16_000 })];
  const screens = fc.record({ x: origin, y: origin, width: length, height: length });
  const survives = fc.property(screens, fc.nat(), fc.nat(), (screen, across, down) => {
    const point = { x: screen.x + (across % screen.width), y: screen.y + (down % screen.height) };
    const { dx, dy } = normalised(point, screen);
    expect({ x: screen.x + ((dx * screen.width) >> 16), y: screen.y + ((dy * screen.height) >> 16) }).toEqual(point);
  });
  fc.assert(survives, { seed: 7, numRuns: 1000 });
});

/** A French keyboard, as far as it is asked: A is where Q is, and the digits and @ need a modifier. */
const FRENCH: Layout = {
  keyOf: (character) => ({ '1': 0x131, '@': 0x630 })[character] ?? -1,
  scanCodeOf: (virtualKey) => ({ 65: 0x10, 48: 0x0b, 49: 0x02 })[virtualKey] ?? 0,
};

test("each named key is a key of its own, but for a phone's", () => {
  const lacking = NAMED_KEYS.filter((key) => !keyStrokes(key, FRENCH));
  const sent = NAMED_KEYS.flatMap((key) => keyStrokes(key, FRENCH) ?? []).map((stroke) =>
    JSON.stringify(keyInput(stroke, true)),
  );
  expect(lacking).toEqual(['AppSwitch', 'Power', 'WakeUp']);
  expect(new Set(sent).size).toBe(NAMED_KEYS.length - lacking.length);
});

test("a character goes by the app's layout, and as text where that has no key for it", () => {
  expect(['a', '1', '@', '한'].map((key) => keyStrokes(key, FRENCH))).toEqual([
    [{ scan: 0x10 }],
    [{ scan: 0x02 }],
    [{ scan: 0x1d }, { scan: 0x38 }, { scan: 0x0b }],
    [{ unit: 0xd55c }],
  ]);
  expect(textStrokes('😀')).toEqual([{ unit: 0xd83d }, { unit: 0xde00 }]);
});

test.each<[string, Partial<Traits>, string]>([
  ['a borderless game', { style: C.WS_POPUP }, 'window'],
  ['a dialog that draws its own frame', { style: C.WS_POPUP, owner: 'disabled' }, 'window'],
  [
    'a palette with a title bar',
    { style: C.WS_CAPTION, extendedStyle: C.WS_EX_TOOLWINDOW, owner: 'enabled' },
    'window',
  ],
  ['a classic menu', { className: '#32768' }, 'popup'],
  ["a toolkit's own list", { style: C.WS_POPUP, owner: 'enabled' }, 'popup'],
  ['a frame counter', { extendedStyle: C.WS_EX_LAYERED | C.WS_EX_TRANSPARENT | C.WS_EX_TOOLWINDOW }, 'overlay'],
  ['the taskbar', { className: 'Shell_TrayWnd' }, 'furniture'],
])('%s is sorted rightly', (_, traits, kind) => {
  expect(kindOf({ className: 'App', style: 0, extendedStyle: 0, owner: 'none', hasTitle: true, ...traits })).toBe(kind);
});
