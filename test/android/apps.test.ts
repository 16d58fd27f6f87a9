// Launching, logs, crashes and hangs.
import { expect, test } from 'vitest';
import { type Cli, refIn } from '../rig/cli.ts';
import type { Bench } from './rig/bench.ts';
import { FORM, type Phone, SETTINGS } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let bench: Bench;
let phone: Phone;
let cli: Cli;
onePhone((rig) => ({ bench, phone, cli } = rig));

test("logs holds the app's lines since the last action, and nobody else's", async () => {
  const form = await phone.launch(cli, FORM);
  await phone.order({ say: 'before the tap' });
  await cli.ok('expect', '--log', 'before the tap', '--timeout', 15_000);
  await cli.ok('tap', refIn(form.look, 'Idle'), '--no-report');
  await phone.order({ say: '레벨 2 loaded' });
  await cli.ok('expect', '--log', '레벨 2 loaded', '--timeout', 15_000);
  expect((await cli.ok('logs')).lines).toEqual([expect.stringMatching(/I App +: 레벨 2 loaded$/)]);

  await using later = bench.cli();
  const { lines } = await later.ok('logs', '--device', 'android', '--all');
  expect(lines.filter((line: string) => line.includes('before the tap'))).toHaveLength(1);

  await phone.launch(cli, SETTINGS, '--no-wait');
  await phone.order({ say: 'from Settings' });
  await cli.ok('expect', '--log', 'from Settings', '--app', SETTINGS, '--timeout', 15_000);
  const ofForm = (await cli.ok('logs', '--app', FORM, '--all')).lines.join('\n');
  expect([ofForm.includes('before the tap'), ofForm.includes('Settings')]).toEqual([true, false]);
});

test('a crash comes with the report of the tap that caused it', async () => {
  const form = await phone.launch(cli, FORM);
  await phone.order({ after: { tool: 'input', phone: { crash: 'java' } } });
  const text = await cli.text('tap', refIn(form.look, 'Save'));
  expect(text).toMatch(/^com.example.form crashed:\n\| AndroidRuntime: FATAL EXCEPTION.*no level 9.*Levels.java:42/s);
  const next = await cli.refused('tap', refIn(form.look, 'Save'));
  expect(next).toMatchObject({ code: 'APP_EXITED', delivery: 'not_delivered' });
  expect(next.details.incidents).toBeUndefined();
});

test("a native crash and a hang between commands come with the next answer, and another app's hang does not", async () => {
  await phone.launch(cli, FORM);
  await phone.order({ hang: 'com.example.other' });
  await phone.order({ hang: FORM });
  await phone.order({ crash: 'native' });
  // Once this line is in, so are all before it.
  await expect.poll(async () => (await cli.ok('logs')).lines.at(-1)).toContain(`Process ${FORM} (pid`);
  expect((await cli.ok('list-windows')).incidents).toEqual([
    { kind: 'hang', app: FORM, lines: expect.arrayContaining([expect.stringContaining('Input dispatching')]) },
    { kind: 'crash', app: FORM, lines: expect.arrayContaining([expect.stringContaining('libil2cpp.so')]) },
  ]);
});

test('an app that crashes as it starts is APP_EXITED, with its stack', async () => {
  await phone.order({ doomed: true });
  expect(await cli.refused('launch', '--device', 'android', SETTINGS)).toMatchObject({
    code: 'APP_EXITED',
    details: { incidents: [{ kind: 'crash', app: SETTINGS }] },
  });
});

test('a link opens its app after the splash screen, or the app chooser, and a wrong name starts nothing', async () => {
  const url = 'form://new?a=1&b=$(id)';
  await phone.order({ splash: 10 });
  const opened = await cli.ok('open', '--device', 'android', url);
  expect([opened.app, opened.pid, phone.events('splash').at(-1).left]).toEqual([FORM, opened.window.pid, 0]);
  expect(phone.calls('am').at(-1)?.at(-1)).toBe(url);
  expect((await cli.ok('launch', FORM)).window).toEqual(opened.window);
  await cli.ok('close-app', FORM);
  expect(phone.events('stopped')).toMatchObject([{ package: FORM, user: '0' }]);

  const chooser = await cli.ok('open', 'https://example.com');
  expect((await cli.ok('tap', refIn(chooser, 'Open with Form'))).changes.app).toBe(FORM);

  const MISSING = { code: 'APP_NOT_FOUND', delivery: 'not_delivered' };
  for (const name of ['com.example.none', `${FORM}/.Nowhere`, `${FORM}; reboot`]) {
    expect(await cli.refused('launch', name)).toMatchObject(MISSING);
  }
  expect(await cli.refused('open', 'nothing://takes/this')).toMatchObject(MISSING);
});
