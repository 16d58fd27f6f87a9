// Windows, input, the clipboard and programs, in Windows Node under Wine.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import type { Check } from '../../src/core/adapter.ts';
import { centre } from '../../src/core/geometry.ts';
import { type Data, refIn } from '../rig/cli.ts';
import { CANVAS, PLATE, screenshot } from './rig/pixels.ts';
import { NODE_EXE } from './rig/set-up.ts';
import { BIN, WineCli, windowsPath } from './rig/wine.ts';

let cli: WineCli;
beforeAll(async () => {
  cli = await WineCli.start();
});
afterEach(() => cli.closeAll());
afterAll(() => cli?.close());

const windows = async (): Promise<Data[]> => (await cli.ok('list-windows')).windows;

test('the self-check passes but for the tree, which Wine lacks', async () => {
  const { code, details } = await cli.refused('self-check');
  const named = (ok: boolean): string[] =>
    details.checks.filter((check: Check) => check.ok === ok).map(({ name }: Check) => name);
  expect(code).toBe('EXPECTATION_FAILED');
  expect(named(false)).toEqual(['tree', 'elements', 'element actions', 'element bounds']);
  expect(named(true)).toEqual(
    expect.arrayContaining(['vision', 'windows', 'tap', 'text', 'held key', 'wheel', 'clipboard', 'close']),
  );
  expect(await windows()).toEqual([]);
});

test('a window is moved, resized and maximized by its frame', async () => {
  await cli.launchSpecimen();
  await cli.ok('maximize', '--no-report');
  await cli.ok('resize-window', 640, 400, '--no-report');
  await cli.ok('move-window', 300, 200, '--no-report');
  expect(await windows()).toMatchObject([
    {
      app: 'node',
      title: 'Specimen',
      focused: true,
      maximized: false,
      bounds: { x: 300, y: 200, width: 640, height: 400 },
    },
  ]);
  expect((await cli.ok('screenshot')).frame).toEqual({ width: 640, height: 400 });
});

test("a covered target is refused, and the cover's pixels never pass for the window's", async () => {
  const look = await cli.launchSpecimen();
  const plate = centre((await screenshot(cli)).boxOf(PLATE));
  const [{ bounds }] = await windows();
  await cli.launch('notepad');
  await cli.ok('move-window', bounds.x + plate.x - 40, bounds.y + 40, '--no-report');

  const covered = await screenshot(cli, '--pid', look.pid);
  expect(covered.colourAt(40, plate.y)).toBe(CANVAS);
  // Wine keeps no pixels for a covered part, so every method comes out black there.
  expect([covered.colourAt(plate.x + 80, plate.y), covered.complete]).toEqual(['000000', false]);
  expect(await cli.refused('tap', refIn(look, 'Play'))).toMatchObject({
    code: 'TARGET_COVERED',
    message: expect.stringContaining('Notepad'),
  });

  await cli.ok('focus-window', '--pid', look.pid);
  await cli.ok('tap', refIn(look, 'Play'), '--no-report');
  await expect.poll(() => cli.printed(look.pid)).toEqual(['tap Play']);
});

test("an app's own menu is part of its frame, and its modal dialog blocks it", async () => {
  await cli.launch('notepad');
  await cli.ok('type', 'unsaved', '--no-report');
  await cli.ok('press', 'Alt+F', '--no-report');
  await cli.ok('tap', '--text', 'Exit', '--timeout', 15_000, '--no-report');
  await expect.poll(windows).toHaveLength(2);
  const [dialog, main] = await windows();
  expect(dialog).toMatchObject({ modal: true, owner: main.id });
  expect((await cli.refused('press', 'a', '--window-id', main.id)).details.reason).toBe('modal');
});

test('a game that pauses in the background gets the focus from `launch`, and borrows it for a wait', async () => {
  const { pid: other } = await cli.launchSpecimen();
  const { pid } = await cli.launch(...cli.script('unity.mjs'));
  expect(await cli.printed(pid)).toEqual(['running 1']);
  await cli.ok('focus-window', '--pid', other, '--no-report');
  await cli.ok('wait', '--pid', pid, '--log', 'running 2');
  await expect.poll(() => cli.printed(pid)).toEqual(['running 1', 'paused', 'running 2', 'paused']);
});

test('extended keys, shifted characters, the right button and relative motion arrive', async () => {
  const { pid } = await cli.launchSpecimen();
  const shot = await screenshot(cli);
  const plate = shot.boxOf(PLATE);
  await cli.ok('mouse-move', `${shot.id}:${plate.x - 20},${plate.y + 10}`, '--no-report');
  await cli.ok('mouse-move', '--by', '40,0', '--no-report');
  await cli.ok(
    'batch',
    '--steps',
    'mouse-down --no-report',
    '--steps',
    'mouse-up --no-report',
    '--steps',
    'press Left Numpad4 ? --no-report',
  );
  await cli.ok('mouse-down', '--button', 'right', '--no-report');
  await cli.ok('release');
  const presses = async (): Promise<string[]> =>
    (await cli.printed(pid))
      .filter((line) => /^(tap|down|right|typed .*\?)/.test(line))
      .map((line) => line.replace(/^down .* scan /, '').replace(/^typed .*/, '?'));
  await expect.poll(presses).toEqual(['tap Play', ...[0x14b, 0x4b, 0x2a, 0x35].map(String), '?', 'right button']);
});

test('the clipboard is shared with other apps, both ways', async () => {
  await cli.launch('notepad');
  await cli.ok('clipboard-set', '복사 😀');
  await cli.ok('press', 'Ctrl+V Ctrl+V Ctrl+A Ctrl+C', '--no-report');
  await expect.poll(() => cli.ok('clipboard-get')).toEqual({ text: '복사 😀복사 😀' });
  await cli.ok('clipboard-clear');
  expect(await cli.ok('clipboard-get')).toEqual({ text: null });
});

test('input to an elevated window is refused, and none is sent', async () => {
  const look = await cli.launchSpecimen();
  await cli.ok('tap', refIn(look, 'Play'), '--no-report');
  const { id } = await screenshot(cli);
  cli.elevate((await windows())[0].id);
  for (const words of [['tap', `${id}:60,260`], ['press', 'a'], ['type', 'a'], ['minimize']]) {
    expect(await cli.refused(...words)).toMatchObject({
      code: 'PERM_DENIED',
      delivery: 'not_delivered',
      details: { reason: 'elevated' },
    });
  }
  expect((await cli.ok('snapshot')).reason).toContain('runs as administrator');
  expect((await cli.ok('doctor')).checks).toContainEqual(expect.objectContaining({ name: 'input', ok: false }));
  cli.elevate('');
  await cli.ok('type', 'z', '--no-report');
  await expect.poll(() => cli.printed(look.pid)).toEqual(['tap Play', 'typed z']);
});

test('programs are found as the Run box finds them, and files open in their apps', async () => {
  expect(await cli.refused('launch', 'no-such-program')).toMatchObject({
    code: 'APP_NOT_FOUND',
    delivery: 'not_delivered',
  });
  expect((await cli.refused('launch', 'start.bat')).code).toBe('NOT_SUPPORTED');
  const key = 'HKCU\\SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\App Paths\\mines.exe';
  await cli.wine(['reg', 'add', key, '/ve', '/d', 'C:\\windows\\system32\\winemine.exe']);
  expect((await cli.launch('mines')).app).toBe('winemine');

  await cli.wine(['reg', 'add', 'HKCR\\.txt', '/ve', '/d', 'txtfile']);
  writeFileSync(join(cli.folder, '노트 & more.txt'), 'Some words to read');
  expect((await cli.ok('open', '노트 & more.txt', '--mode', 'vision')).window.title).toContain('노트 & more.txt');
  expect((await cli.refused('open', 'missing.txt')).details.lines).toEqual([expect.stringContaining('no such file')]);
});

test('cmd runs the command line, and a script that PowerShell wrote is read', async () => {
  writeFileSync(join(cli.folder, 'steps.txt'), '\uFEFFclipboard-set "한 줄"\r\nclipboard-get\r\n', 'utf16le');
  writeFileSync(join(cli.folder, 'tapsight.cmd'), `@"${windowsPath(NODE_EXE)}" "${BIN}" %*\r\n`);
  const { status, stdout } = await cli.wine(['cmd', '/c', 'tapsight batch steps.txt']);
  expect([status, stdout]).toEqual([0, expect.stringContaining('"한 줄"')]);
});

test('a session stops while its app runs on, is never virtual, and starts without holding the caller’s pipe', async () => {
  const { pid } = await cli.launchSpecimen();
  await cli.ok('session', 'stop');
  await expect.poll(async () => (await cli.ok('session', 'status')).running).toBe(false);
  expect((await cli.refused('session', 'start', '--virtual')).code).toBe('NOT_SUPPORTED');
  expect((await cli.refused('list-windows')).code).toBe('NOT_SUPPORTED');
  await cli.ok('session', 'stop');
  await expect.poll(async () => (await cli.ok('session', 'status')).running).toBe(false);
  const { stdout } = await cli.wine([...cli.script('powershell.mjs'), BIN, 'list-windows', '--json']);
  const { output, isPipeClosed } = JSON.parse(stdout);
  expect([JSON.parse(output).data.windows, isPipeClosed]).toMatchObject([[{ pid }], true]);
});
