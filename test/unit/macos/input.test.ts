// The events that would be posted on a Mac.
import { expect, test } from 'vitest';
import { MacInput } from '../../../adapters/macos/input.ts';
import { checkPermission } from '../../../adapters/macos/permissions.ts';
import { isMainProgramOf, parseProcesses } from '../../../adapters/macos/processes.ts';

const [COMMAND, SHIFT] = [0x100008, 0x20002];
/** French: A is where an American keyboard has Q. */
const LAYOUT = new Map([
  ['a', { code: 0x0c, shifted: false }],
  ['?', { code: 0x2e, shifted: true }],
]);

function mac({ isGranted = true } = {}): { input: MacInput; posted: object[] } {
  const posted: object[] = [];
  const input = new MacInput({
    mayControl: () => isGranted,
    cursor: () => ({ x: 10, y: 10 }),
    readLayout: () => LAYOUT,
    post: (event, modifiers) => posted.push({ ...event, modifiers }),
  });
  return { input, posted };
}

test('a move with a button down is a drag, and relative motion carries its own delta', async () => {
  const { input, posted } = mac();
  await input.button('right', true);
  await input.move({ screenX: -50.5, screenY: 30 });
  await input.button('right', false);
  await input.moveBy(7, -3);
  expect(posted).toMatchObject([
    { type: 3, clicks: 1 },
    { type: 7, button: 1, at: { x: -50.5, y: 30 } },
    { type: 4 },
    { type: 5, by: { x: 7, y: -3 } },
  ]);
});

test('a second press on the spot counts as a double click', async () => {
  const { input, posted } = mac();
  await Promise.all([true, false, true, false].map((down) => input.button('left', down)));
  expect(posted).toMatchObject([1, 1, 2, 2].map((clicks) => ({ clicks })));
});

test('Command+A goes by the layout, where the American place would quit the app', async () => {
  const { input, posted } = mac();
  for (const [key, down] of [
    ['Meta', true],
    ['a', true],
    ['a', false],
    ['Meta', false],
    ['?', true],
  ] as const)
    await input.key(key, down);
  expect(posted).toMatchObject([
    { code: 0x37, modifiers: COMMAND },
    { code: 0x0c, modifiers: COMMAND, down: true },
    { code: 0x0c, modifiers: COMMAND, down: false },
    { code: 0x37, modifiers: 0 },
    { code: 0x2e, modifiers: SHIFT },
  ]);
  await expect(input.key('ß', true)).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
});

test('text goes as text, a line end as Return, and the wheel by notches', async () => {
  const { input, posted } = mac();
  await input.type('😀\n', { delay: 0, signal: new AbortController().signal });
  await input.wheel(0, 2);
  expect(posted).toMatchObject([
    { text: '😀', down: true },
    { text: '😀', down: false },
    { code: 0x24 },
    { code: 0x24 },
    { up: -3 },
    { up: -3 },
  ]);
});

test('without the permission nothing is posted, and the answer says how to grant it', async () => {
  const { input, posted } = mac({ isGranted: false });
  const denied = { code: 'PERM_DENIED', hint: expect.stringContaining('Privacy & Security > Accessibility') };
  await expect(input.button('left', true)).rejects.toMatchObject(denied);
  await expect(input.key('a', true)).rejects.toMatchObject(denied);
  expect(posted).toEqual([]);
  expect(checkPermission('Screen Recording', false)).toMatchObject({
    ok: false,
    fix: expect.stringContaining('Privacy_ScreenCapture'),
  });
});

test("a bundle's process is found by a path with spaces and decomposed Hangul", () => {
  const path = `/Applications/${'내 게임'.normalize('NFD')}.app/Contents/MacOS/game`;
  const table = parseProcesses(`    1     0 /sbin/launchd\n45012     1 ${path}\n`);
  expect(table.filter((each) => isMainProgramOf(each, './내 게임.app'))).toEqual([{ pid: 45_012, parent: 1, path }]);
});
