// Devices that come and go, against the real adb server.
import { expect, test } from 'vitest';
import { type Cli, refIn } from '../rig/cli.ts';
import type { Bench } from './rig/bench.ts';
import { FORM, type Phone, STAY_AWAKE } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
let cli: Cli;
onePhone((rig) => ({ bench, phone, cli } = rig));

test('adbd is confined: unprivileged, on the loopback of a namespace that has nothing else', async () => {
  expect(await bench.run('ss', '--listening', '--numeric', '--no-header', '--tcp')).toMatch(
    /^LISTEN.* 127.0.0.1:7001 .*\n$/,
  );
  expect(await bench.run('ip', '-brief', 'link', 'show', 'up')).toMatch(/^lo .*\n$/);
  if (process.getuid?.() === 0) expect(await bench.adb('shell', 'id -un')).toBe('nobody\n');
});

test('no server and no such device each say what to do', async () => {
  await using lost = bench.cli({ ADB_SERVER_SOCKET: `localfilesystem:${bench.folder}/none` });
  expect(await lost.refused('snapshot', '--device', 'android')).toMatchObject({
    code: 'DEVICE_NOT_FOUND',
    hint: expect.stringContaining('adb start-server'),
    details: { reason: 'no-server' },
  });
  expect(await cli.refused('snapshot', '--device', 'android:R5CT')).toMatchObject({
    code: 'DEVICE_NOT_FOUND',
    hint: expect.stringContaining(phone.device),
    details: { reason: 'not-attached' },
  });
});

test('unplugged in mid-tap is uncertain, afterwards nothing is sent, and plugged in again the ref works', async () => {
  const form = await phone.launch(cli, FORM);
  await phone.order({ stalled: 'input' });
  const tapping = cli.refused('tap', refIn(form.look, 'Idle'));
  await expect.poll(() => form.events('click')).toHaveLength(1);
  await phone.unplug();
  expect(await tapping).toMatchObject({
    code: 'DEVICE_NOT_FOUND',
    delivery: 'delivery_uncertain',
    details: { reason: 'disconnected' },
  });
  expect(await cli.refused('tap', refIn(form.look, 'Save'))).toMatchObject({
    code: 'DEVICE_NOT_FOUND',
    delivery: 'not_delivered',
  });

  await phone.order({ stalled: null });
  await phone.plugIn();
  await cli.ok('tap', refIn(form.look, 'Save'), '--no-report');
  expect(await form.hits()).toEqual(['Idle', 'Save']);
});

test('unplugged after the tap, the tap still counts as sent', async () => {
  const form = await phone.launch(cli, FORM);
  const dumps = phone.calls('uiautomator').length;
  await phone.order({ stalled: 'uiautomator' });
  const tapping = cli.ok('tap', refIn(form.look, 'Save'));
  await expect.poll(() => phone.calls('uiautomator')).toHaveLength(dumps + 1);
  await phone.unplug();
  expect(await tapping).toMatchObject({
    delivery: 'delivered_unverified',
    warnings: [expect.stringContaining('unplugged')],
  });
  // The phone cleans up by itself, although the dump would never have ended.
  await expect.poll(() => [phone.setting(STAY_AWAKE), phone.leftovers()]).toEqual(['0', []]);
  await phone.plugIn();
});

test('of several devices one must be named, and each is driven from its own session', async () => {
  const second = await bench.phone();
  expect(await cli.refused('snapshot', '--device', 'android')).toMatchObject({
    code: 'AMBIGUOUS_TARGET',
    details: { devices: expect.arrayContaining([phone.device, second.device]) },
  });

  await using other = bench.cli({ ANDROID_SERIAL: second.serial });
  const [one, two] = await Promise.all([phone.launch(cli, FORM), second.launch(other, FORM)]);
  await Promise.all([
    cli.ok('tap', refIn(one.look, 'Save'), '--no-report'),
    other.ok('tap', '--text', 'Idle', '--device', 'android', '--no-report'),
  ]);
  expect([await one.hits(), await two.hits()]).toEqual([['Save'], ['Idle']]);
  await second.unplug();
});

test.each([
  ['unauthorized', 'PERM_DENIED', 'Allow USB debugging'],
  ['offline', 'DEVICE_NOT_FOUND', 'adb reconnect'],
] as const)('an %s device is listed as such, and refused with the next step', async (state, code, advice) => {
  const id = `android:${await bench.unready(state)}`;
  expect(await cli.refused('press', 'Back', '--device', id)).toMatchObject({
    code,
    delivery: 'not_delivered',
    hint: expect.stringContaining(advice),
    details: { reason: state },
  });
  const { devices } = await cli.ok('list-devices');
  expect(devices).toContainEqual({ id, ready: false, detail: state });
  expect(devices).toContainEqual(expect.objectContaining({ id: phone.device, ready: true }));
});
