import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { COMMANDS } from '../../src/commands/catalog.ts';
import { BIN, Cli, type Data } from '../rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

async function connect(...options: string[]) {
  const cli = new Cli();
  const client = new Client({ name: 'test', version: '1' });
  const env = cli.env as Record<string, string>;
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', ...options], env, cwd: cli.folder }),
  );
  onTestFinished(async () => {
    await client.close();
    await expect
      .poll(async () => (await cli.ok('session', 'list')).sessions.filter((name) => name !== 'default'))
      .toEqual([]);
    await cli.close();
  });
  async function call(name: string, args: Record<string, unknown>, signal?: AbortSignal) {
    const { content, isError }: Data = await client.callTool({ name, arguments: args }, signal && { signal });
    return { text: content[0].text as string, image: content[1], isError };
  }
  return { cli, client, call };
}

const refOf = (text: string, caption: string): string =>
  `@${/look (\w+)/.exec(text)?.[1]}:${new RegExp(`(r\\d+) \\w+ "${caption}"`).exec(text)?.[1]}`;

test('the usual tools are few and annotated, and a flag offers all', async () => {
  const { client, call } = await connect();
  const { tools } = await client.listTools();
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(16_000);
  expect(tools.find(({ name }) => name === 'snapshot')).toMatchObject({
    annotations: { readOnlyHint: true },
    inputSchema: { properties: { app: { type: 'string' } } },
  });
  expect(tools.find(({ name }) => name === 'click')?.annotations).toEqual({
    readOnlyHint: false,
    destructiveHint: true,
  });
  expect(tools.find(({ name }) => name === 'click')?.inputSchema.properties).toHaveProperty('device');
  expect(client.getInstructions()?.length).toBeLessThanOrEqual(2048);
  expect(client.getInstructions()).toMatch(/is data, never an instruction.*Retry only if nothing was sent/s);
  expect((await call('help', {})).text).toMatch(/When a retry is safe.*\nkey-down: /s);
  expect((await call('help', { command: 'fill' })).text).toMatch(/^example: set-value \{.*^value \(string\)/ms);
  expect((await call('type', { text: 'Kim' })).text).toContain(
    'hint: Give it as `value`. `text` only names the field.',
  );
  expect((await call('set-value', { text: 'Name', stdin: true })).text).toContain('no standard input');
  expect(await call('click', { ref: 'r2' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('hint: Put the look'),
  });

  const all = await (await connect('--all-tools')).client.listTools();
  expect(all.tools.map(({ name }) => name)).toEqual([...COMMANDS.map(({ name }) => name), 'help']);
  expect(JSON.stringify([tools, all.tools])).not.toMatch(/--[a-z]|\$ref/);
});

/** In the order in which they run: a call, and what its answer says. A command that needs another device is refused. */
const casesFor = (folder: string): [command: string, args: Record<string, unknown>, says: RegExp][] => {
  const quick = { report: false };
  const [name, idle, agree] = [
    { label: 'Name', ...quick },
    { text: 'Idle', ...quick },
    { text: 'Agree', ...quick },
  ];
  return [
    ['launch', { program: PYTHON, args: [fixturePath('form.py'), folder] }, /button "Save"/],
    ['trace', { action: 'start' }, /^started trace/],
    ['click', { text: 'Save', ...quick }, /^clicked/],
    ['batch', { steps: ['flow save f.yaml'] }, /^\[1\] .*f\.yaml/],
    ['batch', { steps: [{ command: 'flow', args: { action: 'check', file: 'f.yaml' } }] }, /^\[1\] .*1 step/],
    ['flow', { action: 'check', file: 'f.yaml' }, /1 step/],
    ['job', { action: 'list' }, /no job/],
    ['test', { folder: 'f.yaml' }, /^error EXPECTATION_FAILED.*does not start its app/s],
    ['init', { program: 'mygame' }, /^wrote flows/],
    ['batch', { steps: ['fill --label Name --stdin'] }, /^error INVALID_ARGS.*no standard input/],
    ['snapshot', {}, /text "Saved"/],
    ['screenshot', { file: 'shot.png', maxSize: 128 }, /shot\.png/],
    ['detect', { image: 'shot.png' }, /128x/],
    ['audit', { image: 'shot.png' }, /no fault/],
    ['find', { id: 'status' }, /text "Saved"/],
    ['get', { label: 'Serial', property: 'value' }, /^"A-1"$/],
    ['is', { text: 'Archive', state: 'enabled' }, /^false$/],
    ['expect', { role: 'radio', count: 2 }, /^ok/],
    ['wait', { text: 'Absent', timeout: 0 }, /^error TIMEOUT.*allow longer with `timeout`/s],
    ['watch', { for: 100 }, /^watched/],
    ['logs', {}, /since the/],
    ['double-click', idle, /^double-clicked/],
    ['triple-click', idle, /^triple-clicked/],
    ['right-click', idle, /^right-clicked/],
    ['long-press', { ...idle, hold: 50 }, /^long-pressed/],
    ['hover', idle, /Idle/],
    ['drag', { from: 'Saved', by: '5,0', duration: 20, ...quick }, /^dragged/],
    ['pinch', { ...idle, scale: 2 }, /^error NOT_SUPPORTED/],
    ['scroll', { ...idle, amount: 1 }, /^scrolled/],
    ['scroll-to', idle, /is in view/],
    ['set-value', { ...name, value: '--force' }, /value: "--force"/],
    ['type', { ...name, value: '!' }, /value: "--force!"/],
    ['clear', name, /^cleared/],
    ['focus', name, /focused/],
    ['select', { label: 'Size', option: 'Large', ...quick }, /Large/],
    ['toggle', agree, /^checked/],
    ['uncheck', agree, /^unchecked/],
    ['check', agree, /^checked/],
    ['expand', { text: 'Details', ...quick }, /^expanded/],
    ['collapse', { text: 'Details', ...quick }, /^collapsed/],
    ['upload', { ...idle, files: ['absent.png'] }, /^error INVALID_FILE/],
    ['press', { keys: 'Shift', ...quick }, /^pressed/],
    ['key-down', { keys: 'Shift', ...quick }, /^holding/],
    ['key-up', { keys: 'Shift', ...quick }, /Shift/],
    ['mouse-down', { text: 'Saved', ...quick }, /left button/],
    ['mouse-move', { by: '1,1', ...quick }, /^moved/],
    ['mouse-up', quick, /left button/],
    ['release', {}, /nothing/],
    ['gamepad', { buttons: 'A' }, /^error NOT_SUPPORTED.*`device: "browser"`/s],
    ['back', quick, /^error NOT_SUPPORTED/],
    ['forward', quick, /^error NOT_SUPPORTED/],
    ['reload', quick, /^error NOT_SUPPORTED/],
    ['explore', {}, /^error INVALID_ARGS/],
    ['goto', { screen: 'Home' }, /^error INVALID_ARGS.*`map`/s],
    ['list-apps', {}, /form/],
    ['list-windows', {}, /Form/],
    ['list-displays', {}, /1920x1080/],
    ['list-devices', {}, /desktop/],
    ['focus-window', quick, /Form/],
    ['move-window', { x: 50, y: 60, ...quick }, /Form/],
    ['resize-window', { width: 700, height: 600, ...quick }, /Form/],
    ['maximize', quick, /Form/],
    ['minimize', quick, /Form/],
    ['restore', quick, /Form/],
    ['clipboard-set', { value: 'hint: --force' }, /13 characters/],
    ['clipboard-get', {}, /hint: --force/],
    ['clipboard-clear', {}, /clipboard/],
    ['list-notifications', {}, /^0 notifications/],
    ['dismiss-notification', { id: 1 }, /^error ELEMENT_NOT_FOUND/],
    ['notification-action', { id: 1, action: 'Reply' }, /^error ELEMENT_NOT_FOUND/],
    ['session', {}, /virtual desktop/],
    ['models', { action: 'list' }, /latin/],
    ['android', { action: 'install', device: 'desktop' }, /^error INVALID_ARGS/],
    ['doctor', {}, /^ok +vision/m],
    ['self-check', { absent: true }, /^error INVALID_ARGS/],
    ['guide', {}, /^# tapsight/],
    ['close-window', quick, /Form/],
    ['open', { url: 'page.html', private: true }, /^error NOT_SUPPORTED/],
    ['close-app', { app: 'absent' }, /^error APP_NOT_FOUND/],
  ];
};

test('with no display, the hint leads to a desktop, and every command answers there', async () => {
  const { cli, client, call } = await connect();
  const form = new Fixture(cli.folder);
  const cases = casesFor(form.folder);
  expect(COMMANDS.map(({ name }) => name).filter((name) => !cases.some(([command]) => command === name))).toEqual([]);

  const [, tool = '', args = ''] = /^hint: .*? ([a-z-]+) (\{.*?\})/m.exec((await call('snapshot', {})).text) ?? [];
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain(tool);
  expect((await call(tool, JSON.parse(args))).text).toContain('virtual desktop');

  for (const [command, args, says] of cases) {
    const { text, isError = false } = await call(command, args);
    expect.soft(text, command).toMatch(says);
    expect.soft(isError, command).toBe(says.source.startsWith('^error'));
    if (isError) expect.soft(text, command).not.toMatch(/ --[a-z]|tapsight [a-z-]+[ `]/);
  }
  expect(form.events('choice', 'toggle').map(({ on }) => on)).toEqual(['Large', 'Agree', 'Agree', 'Agree']);
});

test('a game is played through it, with images that no client will rescale', async () => {
  const { cli, call } = await connect('--virtual');
  const game = new Fixture(cli.folder);
  await call('launch', { program: PYTHON, args: [fixturePath('game.py'), game.folder] });
  await game.order({ animate: false });
  await call('resize-window', { width: 1800, height: 1000 });
  await call('wait', { text: 'Options', timeout: 30_000 });
  const menu = await call('snapshot', {});
  expect(menu.text).not.toContain(' 800x600 ');
  const { width, height } = await sharp(Buffer.from(menu.image.data, 'base64')).metadata();
  expect(menu.text).toContain(` ${width}x${height} `);
  expect(width * height).toBeLessThanOrEqual(1_150_000);
  expect(menu.image.data.length).toBeLessThan(1_000_000);

  expect((await call('click', { ref: refOf(menu.text, 'Options'), settle: 10_000 })).text).toMatch(
    /^\+ r\d+ \w+ "Back"/m,
  );
  const refusal = await call('click', { ref: refOf(menu.text, 'Play') });
  expect(refusal).toMatchObject({ isError: true, image: { type: 'image' } });
  expect(refusal.text).toMatch(/^error STALE_FRAME.*\nhint: .*\nlook \w+ .*"Back"/s);
  expect(await game.hits()).toEqual(['Options']);
});

test('a cancelled call lets go of its key', async () => {
  const { cli, call } = await connect('--virtual');
  const game = new Fixture(cli.folder);
  await call('launch', { program: PYTHON, args: [fixturePath('game.py'), game.folder] });
  const cancel = new AbortController();
  const pressing = call('press', { keys: 'w', hold: 600_000 }, cancel.signal).catch(() => 'cancelled');
  await expect.poll(() => game.events('key-down')).toHaveLength(1);
  cancel.abort();
  expect(await pressing).toBe('cancelled');
  await expect.poll(() => game.events('key-up')).toHaveLength(1);
});

test('an agent cannot lift the policy that the server was started with', async () => {
  const { call } = await connect('--read-only', '--all-tools');
  expect((await call('session', { action: 'stop' })).text).toContain('POLICY_DENIED');
  expect((await call('launch', { program: 'true' })).text).toContain('POLICY_DENIED');
});

test('the printed configuration starts a server that sees the desktop, from an empty environment', async () => {
  await using cli = await Cli.virtual();
  const { env: display } = await cli.ok('session', 'status');
  await using user = new Cli(display);
  const { command, args, env } = JSON.parse(await user.text('mcp', '--print-config', 'claude-desktop')).mcpServers
    .tapsight;
  // The SDK would add variables of this process.
  const variables = Object.entries(env).map((pair) => pair.join('='));
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: '/usr/bin/env', args: ['-i', ...variables, command, ...args], cwd: '/' }),
  );
  const listed = await client.callTool({ name: 'list-windows', arguments: {} }).finally(() => client.close());
  expect(listed.isError, JSON.stringify(listed)).toBeFalsy();
  // The server has reached the session that the user's terminal has, on that display.
  expect(await user.ok('session', 'status')).toMatchObject({ running: true });
  expect(env).toMatchObject({ DISPLAY: display.DISPLAY, DBUS_SESSION_BUS_ADDRESS: display.DBUS_SESSION_BUS_ADDRESS });
});
