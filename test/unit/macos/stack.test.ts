// Windows from made-up answers of the window server and the AX API.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coverAt, type Outline, type Survey, windowsOf } from '../../../adapters/macos/stack.ts';
import type { Screen, Surface } from '../../../adapters/macos/system/quartz.ts';
import { type Rect, toScreen } from '../../../src/core/geometry.ts';

const RETINA: Screen = { name: 'built in', primary: true, x: 0, y: 0, width: 1440, height: 900, scale: 2 };
const SIDE: Screen = { name: 'side', primary: false, x: -1920, y: -180, width: 1920, height: 1080, scale: 1 };
const [EDITOR, OTHER, DOCK] = [10, 20, 30];

const surface = (id: number, pid: number, place: Rect, more: Partial<Surface> = {}): Surface => ({
  id,
  pid,
  app: `app ${pid}`,
  title: '',
  place,
  level: 0,
  ...more,
});
const outline = ({ pid, title, place }: Surface, more: Partial<Outline> = {}): Outline => ({
  pid,
  title,
  place,
  modal: false,
  fullscreen: false,
  ...more,
});
const survey = (onScreen: Surface[], more: Partial<Survey> = {}): Survey => ({
  screens: [RETINA, SIDE],
  onScreen,
  offScreen: [],
  outlines: [],
  front: EDITOR,
  ...more,
});

const main = surface(1, EDITOR, { x: 100, y: 100, width: 600, height: 400 }, { title: 'Notes' });
const inside = { x: 200, y: 128, width: 300, height: 200 };

test("a frame has its display's pixels, and its far corner is the window's in points", () => {
  const corners = fc.property(fc.constantFrom(RETINA, SIDE), fc.nat(800), fc.nat(400), (screen, across, down) => {
    const place = { x: screen.x + across, y: screen.y + down, width: 601, height: 403 };
    const window = windowsOf(survey([{ ...main, place }]))[0] ?? expect.unreachable();
    expect(window.size).toEqual({ width: 601 * screen.scale, height: 403 * screen.scale });
    expect(toScreen(window, { x: window.size.width, y: window.size.height })).toEqual({
      screenX: place.x + 601,
      screenY: place.y + 403,
    });
  });
  fc.assert(corners, { seed: 7, numRuns: 100 });
});

test('a sheet is a modal window with the focus, and a popover or a menu is no window', () => {
  const [sheet, popover, menu] = [
    surface(2, EDITOR, inside),
    surface(3, EDITOR, { ...inside, y: 400 }),
    surface(4, EDITOR, inside, { level: 101 }),
  ];
  const outlines = [outline(sheet, { modal: true, parent: main.place }), outline(main)];
  expect(windowsOf(survey([menu, popover, sheet, main], { outlines }))).toMatchObject([
    { id: '2', modal: true, owner: '1', focused: true },
    { id: '1', modal: false, focused: false },
  ]);
});

test('a window off the screen is minimized if its app still lists it, and else closed', () => {
  const closed = surface(2, EDITOR, inside, { title: 'Settings' });
  expect(windowsOf(survey([], { offScreen: [closed, main], outlines: [outline(main)] }))).toMatchObject([
    { id: '1', minimized: true },
  ]);
});

test('another app covers a point, an own menu does not, and the Dock only where it has a control', async () => {
  const dock = surface(5, DOCK, RETINA, { level: 20 });
  const cover = (over: Surface[], pid = EDITOR) =>
    coverAt(survey([...over, main]), '1', { x: 250, y: 200 }, async () => pid);
  const mail = surface(6, OTHER, inside, { title: 'Mail' });
  expect(await cover([dock, mail])).toBe('the window "Mail"');
  expect(await cover([surface(4, EDITOR, inside, { level: 101 }), mail])).toBeUndefined();
  expect(await cover([dock])).toBeUndefined();
  expect(await cover([dock], DOCK)).toBe('a window of app 30');
});
