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
  expect(client.getInstructions()).toContain('When a retry is safe');
  expect(await call('click', { ref: 'r2' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('hint: Put the look'),
  });

  const all = await (await connect('--all-tools')).client.listTools();
  expect(all.tools.map(({ name }) => name)).toEqual(COMMANDS.map(({ name }) => name));
});

test('OpenTTD is played through it, with images that no client will rescale', async () => {
  const { call } = await connect('--virtual');
  await call('launch', { program: 'openttd', args: '-v sdl -s null -m null -x -r 1800x1000'.split(' ') });
  await call('wait', { text: 'New Game', timeout: 30_000 });
  const menu = await call('snapshot', { app: 'openttd' });
  const { width, height } = await sharp(Buffer.from(menu.image.data, 'base64')).metadata();
  expect(menu.text).toContain(` ${width}x${height} `);
  expect(width * height).toBeLessThanOrEqual(1_150_000);
  expect(menu.image.data.length).toBeLessThan(1_000_000);

  expect((await call('click', { ref: refOf(menu.text, 'New Game'), settle: 10_000 })).text).toMatch(
    /^\+ r\d+ \w+ "Generate"/m,
  );
  const refusal = await call('click', { ref: refOf(menu.text, 'Load Game') });
  expect(refusal).toMatchObject({ isError: true, image: { type: 'image' } });
  expect(refusal.text).toMatch(/^error STALE_FRAME.*\nhint: .*\nlook \w+ .*"Generate"/s);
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
