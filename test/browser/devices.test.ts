// A browser beside other devices, and one that somebody else has started.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBrowser } from '../../adapters/browser/chromium.ts';
import { Connection } from '../../adapters/browser/connection.ts';
import { Cli, itemIn, refIn } from '../rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser(() => Cli.virtual());

test('one session carries a code from a page to a desktop app, plays a game, and returns to the page', async () => {
  const { cli } = bench;
  const page = await bench.open(
    '<input aria-label="Code" value="K-4711" readonly><button id="confirm">Confirm</button>',
  );
  const form = new Fixture(cli.folder);
  form.look = await cli.ok('launch', '--device', 'desktop', '--', PYTHON, fixturePath('form.py'), form.folder);
  await cli.ok('fill', refIn(form.look, 'Name', 'textbox'), itemIn(page.look, 'Code').value ?? '');
  const game = await Fixture.launch(cli, 'game.py');
  await cli.ok('tap', refIn(game.look, 'Play'), '--no-report');
  await cli.ok('click', refIn(page.look, 'Confirm'), '--no-report');
  expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Name', text: 'K-4711' });
  expect([await game.hits(), await page.hits()]).toEqual([['Play'], ['confirm']]);
});

test("an attached browser's tab is read and clicked, and is not replaced, nor closed with another tab's app", async () => {
  await using cli = new Cli();
  const profile = join(cli.folder, 'theirs');
  const chromium = await startBrowser({ ...cli.env, TAPSIGHT_BROWSER_ARGS: '--remote-debugging-port=0' }, profile);
  const theirs = new Connection(chromium.transport);
  const port = (): string => readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n')[0] ?? '';
  await expect.poll(port).toMatch(/^\d+$/);
  // It must have ended before its profile is removed with the session's folder.
  await using _theirs = { [Symbol.asyncDispose]: async () => void (await theirs.close().then(chromium.stop)) };
  const page = bench.site.add(cli, '<title>Theirs</title><button id="save">Save</button>');
  await theirs.browser.send('Target.createTarget', { url: page.url });
  await page.order();

  const device = ['--device', `browser:${port()}`];
  await cli.ok('click', '--text', 'Save', '--no-report', ...device);
  expect(await page.hits()).toEqual(['save']);
  await bench.site.open(cli, '<title>Ours</title>Ours', {}, ...device);
  await cli.ok('open', 'data:text/html,<a download=note.txt href=data:,hello>Get</a>', '--new-window');
  const { downloads } = await cli.ok('click', '--text', 'Get');
  expect(downloads[0].path).toMatch(/sessions.[^/]+.downloads.note\.txt$/);
  await cli.ok('close-app');
  await cli.ok('session', 'stop');
  const { targetInfos } = await theirs.browser.send('Target.getTargets', { filter: [{ type: 'page' }] });
  expect(targetInfos.map(({ title }) => title).sort()).toEqual(['Ours', 'Theirs']);
});

test('a browser that has been started asks no server for anything but the page', async () => {
  await using cli = new Cli();
  const log = join(cli.folder, 'net.json');
  cli.env.TAPSIGHT_BROWSER_ARGS = `--log-net-log='${log}'`;
  await bench.site.open(cli, '<form><input name="email"><input type="password"></form>');
  await cli.ok('session', 'stop');
  const hosts = [...readFileSync(log, 'utf8').matchAll(/"url":"https?:\/\/([^/"]+)/g)].map(([, host]) => host);
  expect(new Set(hosts.filter((host) => host !== 'localhost:0'))).toEqual(
    new Set([new URL(bench.site.add(cli, '').url).host]),
  );
});

test('a browser that is not there is an error that says what to do', async () => {
  await using cli = new Cli({ TAPSIGHT_BROWSER: '/nowhere/chrome' });
  const { host } = new URL(bench.site.add(cli, '').url);
  for (const [device, code, hint] of [
    ['browser', 'DEVICE_NOT_FOUND', 'TAPSIGHT_BROWSER'],
    [`browser:${host}`, 'DEVICE_NOT_FOUND', '--remote-debugging-port'],
    ['browser:nonsense', 'INVALID_ARGS', 'browser:9222'],
  ] as const) {
    expect(await cli.refused('snapshot', '--device', device)).toMatchObject({
      code,
      hint: expect.stringContaining(hint),
    });
  }
});
