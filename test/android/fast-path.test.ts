// With Appium's server installed. The server is a stand-in, reached through the real adb and adbd.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Cli, type Data, namesOf, refIn } from '../rig/cli.ts';
import type { Bench } from './rig/bench.ts';
import { FORM, GAME, type Phone } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
let cli: Cli;
onePhone(async (rig) => {
  ({ bench, phone, cli } = rig);
  await phone.installServer(cli);
  await phone.reset();
});

test('a screen that never rests is read with no idle wait and no dump', async () => {
  await phone.order({ restless: true });
  const form = await phone.launch(cli, FORM);
  expect(form.look).toMatchObject({ mode: 'tree', complete: true });
  expect(namesOf((await cli.ok('tap', refIn(form.look, 'Save'))).changes.changed)).toEqual(['Saved']);
  expect(await form.hits()).toEqual(['Save']);
  expect([phone.events('idle-wait'), phone.calls('uiautomator'), phone.calls('input')]).toEqual([[], [], []]);
});

test('Hangul and emoji are typed, whole, and a password is never corrupted', async () => {
  const form = await phone.launch(cli, FORM);
  const text = `한글 é😀 "%s"; $(id)\nascii\n경로 C:\\n`;
  expect((await cli.ok('type', refIn(form.look, 'Serial'), text)).value).toBe(`A-1${text}`);

  const password = refIn(form.look, 'Password');
  await cli.ok('fill', password, '비밀', '--no-report');
  const refusal = await cli.refused('type', password, '번호');
  expect(refusal).toMatchObject({ code: 'NOT_SUPPORTED', delivery: 'not_delivered' });
  expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Password', text: '비밀' });
});

test('in a game, a drag lands, a pinch has two fingers, and text with no field to take it is refused', async () => {
  const game = await phone.launch(cli, GAME);
  await game.order({ scene: 'pad' });
  const look = await cli.ok('snapshot');
  await cli.ok('drag', refIn(look, 'Card'), refIn(look, 'Slot 30'), '--no-report');
  expect((await game.received('press', 'release')).map(({ on }) => on)).toEqual(['Card', 'Slot 30']);

  await cli.ok('pinch', `@${look.id}:400,300`, '--scale', 2, '--force', '--no-report');
  const [{ paths }] = await phone.received('fingers');
  expect(paths.map((path: Data) => path.join(' to '))).toEqual(['300,300 to 200,300', '500,300 to 600,300']);

  const refusal = await cli.refused('type', '비밀');
  expect(refusal).toMatchObject({ code: 'NOT_SUPPORTED', delivery: 'not_delivered' });
  expect(JSON.stringify(refusal)).not.toContain('비밀');
});

test('a server that Android has ended is started again, and the session ends it', async () => {
  await phone.launch(cli, FORM);
  const before = phone.calls('am').length;
  await phone.order({ evict: true });
  expect(await cli.ok('snapshot', '--device', 'android')).toMatchObject({ mode: 'tree', complete: true });
  await cli.ok('session', 'stop');
  expect(
    phone
      .calls('am')
      .slice(before)
      .map(([command]) => command),
  ).toEqual(['force-stop', 'instrument', 'force-stop']);
});

test('what is not the published package is not installed', async () => {
  const folder = join(cli.folder, 'bin');
  const apks = 'node_modules/appium-uiautomator2-server/apks';
  const files = ['v10.6.6', 'debug-androidTest'].map((name) => `${apks}/appium-uiautomator2-server-${name}.apk`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'npm'), `#!/bin/sh\nmkdir -p ${apks}; touch ${files.join(' ')}\n`, { mode: 0o755 });
  await using fooled = bench.cli({ PATH: `${folder}:/usr/bin:/bin` });
  expect((await fooled.refused('android', 'install')).message).toContain('as it was published');
  expect((await fooled.refused('android', 'install', '--from', folder)).code).toBe('INVALID_FILE');
  await fooled.ok('session', 'start', '--read-only');
  expect((await fooled.refused('android', 'uninstall')).code).toBe('POLICY_DENIED');
  expect(phone.calls('cmd')).toEqual([]);
});

test('uninstalling brings the stock tools back, and a server that tapsight did not install is left alone', async () => {
  await phone.launch(cli, FORM);
  await cli.ok('android', 'uninstall');
  expect(phone.calls('cmd').filter((args) => args[1] === 'uninstall')).toHaveLength(2);

  await phone.reset();
  await cli.ok('session', 'stop');
  await phone.order({ sideload: true });
  expect((await cli.ok('snapshot', '--device', 'android')).complete).toBe(true);
  expect([phone.calls('uiautomator').length, phone.calls('am')]).toEqual([1, []]);
});
