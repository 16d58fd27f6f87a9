// The commands, on the fast path. scrcpy's server is a stand-in, reached through the real adb and adbd.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Cli, type Data, namesOf, refIn } from '../rig/cli.ts';
import type { Bench } from './rig/bench.ts';
import { FORM, GAME, type Phone, STAY_AWAKE, writeJar } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
let cli: Cli;
onePhone(async (rig) => {
  ({ bench, phone, cli } = rig);
  await phone.installServer(cli);
});

const STALE = { code: 'STALE_FRAME', delivery: 'not_delivered' };
const clipboard = (): string => phone.events('clipboard').at(-1).text;
const running = (): number =>
  phone.events('scrcpy').reduce((count, { started, ended }) => count + Number(!!started) - Number(!!ended), 0);

test('a game is played from the video, guarded as ever, with no port open', async () => {
  const game = await phone.launch(cli, GAME);
  const { changes } = await cli.ok('tap', refIn(game.look, 'Options'), '--settle', 20_000);
  expect(namesOf(changes.appeared)).toContain('Bruno');

  // The game draws after it has answered, so a second order waits for that.
  const show = (change: object): Promise<Data> => game.order(change).then(() => game.order());
  await show({ scene: 'shop' });
  const buy = refIn(await cli.ok('snapshot'), 'Buy 30');
  await show({ price: 80 });
  expect(await cli.refused('tap', buy)).toMatchObject({ ...STALE, details: { check: 'target' } });

  await show({ scene: 'pad' });
  const look = await cli.ok('snapshot');
  await cli.ok('drag', refIn(look, 'Card'), refIn(look, 'Slot 80'), '--no-report');
  await expect.poll(() => game.events('release')).toHaveLength(2);
  expect(
    game
      .events('press', 'release')
      .map(({ on }) => on)
      .slice(2),
  ).toEqual(['Card', 'Slot 80']);

  expect(phone.calls('input')).toEqual([]);
  expect(await bench.run('ss', '--listening', '--no-header', '--tcp', '--numeric')).toMatch(/^[^\n]*:7001 [^\n]*\n$/);
  expect(phone.leftovers()).toEqual([]);
});

test('coding noise is no reaction, and a pinch has two fingers', async () => {
  const form = await phone.launch(cli, FORM);
  expect(namesOf((await cli.ok('tap', refIn(form.look, 'Save'))).changes.changed)).toEqual(['Saved']);
  expect(await cli.ok('tap', refIn(form.look, 'Idle'))).toMatchObject({ changes: { reacted: false, repainted: [] } });

  const before = phone.events('touch').length;
  await cli.ok('pinch', `@${form.look.id}:300,600`, '--scale', 2, '--force', '--no-report');
  const ends = (): Data[] =>
    phone
      .events('touch')
      .slice(before)
      .filter(({ action }) => action !== 'MOVE');
  await expect
    .poll(() => ends().map(({ action, x, down }) => `${action} ${x} of ${down}`))
    .toEqual(['DOWN 200 of 1', 'DOWN 400 of 2', 'UP 100 of 2', 'UP 500 of 1']);
});

test('a tap leaves a held finger down where it is', async () => {
  const form = await phone.launch(cli, FORM);
  await cli.ok('mouse-down', refIn(form.look, 'Idle'), '--no-report');
  await cli.ok('tap', refIn(form.look, 'Save'), '--no-report');
  await expect.poll(() => form.hits()).toEqual(['Save']);
  await cli.ok('release');
  await expect.poll(() => form.hits()).toEqual(['Save', 'Idle']);

  await cli.ok('mouse-down', refIn(form.look, 'Idle'), '--finger', 1, '--no-report');
  await cli.ok('tap', refIn(form.look, 'Save'), '--no-report');
  await cli.ok('release');
  await expect.poll(() => form.hits()).toEqual(['Save', 'Idle', 'Save', 'Idle']);
});

test('any text is typed, the clipboard is put back, and a password is in no log', async () => {
  const form = await phone.launch(cli, FORM);
  await phone.order({ clipboard: 'their own', language: 'ko' });
  const text = `한글 é😀 "%s"; $(id)\nascii`;
  expect((await cli.ok('type', refIn(form.look, 'Serial'), text)).value).toBe(`A-1${text}`);

  await cli.ok('fill', refIn(form.look, 'Password'), '비밀번호', '--no-report');
  expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Password', text: '비밀번호' });
  expect(clipboard()).toBe('their own');
  const files = readdirSync(cli.folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  expect(files.filter((each) => readFileSync(join(each.parentPath, each.name)).includes('비밀번호'))).toEqual([]);
  expect(JSON.stringify(phone.events('call'))).not.toContain('비밀번호');
});

test('unplugged in mid-paste, the clipboard is emptied as soon as the phone is back', async () => {
  const form = await phone.launch(cli, FORM);
  await cli.ok('tap', refIn(form.look, 'Name'), '--no-report');
  await phone.order({ stalled: 'input' });
  const typing = cli.refused('type', '비밀');
  await expect.poll(() => form.events('text')).toHaveLength(1);
  await phone.unplug();
  expect(await typing).toMatchObject({ code: 'DEVICE_NOT_FOUND', delivery: 'delivery_uncertain' });
  expect(clipboard()).toBe('비밀');

  await phone.order({ stalled: null });
  await phone.plugIn();
  await cli.ok('snapshot');
  expect(clipboard()).toBe('');
});

test('the session ends both servers, and uninstalling removes only the Appium server that tapsight installed', async () => {
  await phone.launch(cli, FORM);
  await expect.poll(running).toBe(2);
  expect(phone.setting(STAY_AWAKE)).toBe('7');
  await cli.ok('session', 'stop');
  await expect.poll(() => [running(), phone.setting(STAY_AWAKE)]).toEqual([0, '0']);

  const removals = (): Data[] => phone.calls('cmd').filter((args) => args[1] === 'uninstall');
  await phone.order({ sideload: true });
  await cli.ok('android', 'uninstall');
  expect(removals()).toEqual([]);
  await bench.adb('shell', 'touch $TMPDIR/tapsight-appium');
  await cli.ok('android', 'uninstall');
  expect(removals()).toHaveLength(2);
  await cli.ok('snapshot', '--device', 'android');
  expect(running()).toBe(0);
});

test("the user's own scrcpy is found, in any version that tapsight speaks, until the fast path is turned off", async () => {
  const prefix = join(cli.folder, 'prefix');
  mkdirSync(join(prefix, 'bin'), { recursive: true });
  writeFileSync(join(prefix, 'bin', 'scrcpy'), '');
  writeJar(join(prefix, 'share', 'scrcpy'), '3.2');
  await using own = bench.cli({ PATH: `${join(prefix, 'bin')}:/usr/bin:/bin` });
  await own.ok('screenshot', '--device', 'android');
  await expect.poll(running).toBe(2);

  const newer = await own.refused('android', 'install', '--from', writeJar(own.folder, '4.0'));
  expect(newer.message).toContain('it is version 4.0, and tapsight supports 3.1 to 3.3');
  expect((await own.refused('android', 'install', '--from', join(prefix, 'bin', 'scrcpy'))).code).toBe('INVALID_FILE');

  await own.ok('android', 'uninstall');
  await own.ok('screenshot', '--device', 'android');
  await expect.poll(running).toBe(0);
  expect((await own.ok('android', 'install')).summary).toBe("scrcpy's server 3.2 is running");
  await own.ok('session', 'stop');
  await own.ok('session', 'start', '--read-only');
  const changes = phone.events('setting').length;
  await own.ok('list-windows', '--device', 'android');
  expect((await own.refused('android', 'uninstall')).code).toBe('POLICY_DENIED');
  expect(phone.events('setting')).toHaveLength(changes);
});
