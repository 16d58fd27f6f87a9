// Chromium as others package it: as a snap, and with a webview as in Electron. One real browser stands in for both.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { openBrowser } from '../../adapters/browser/adapter.ts';
import { findBrowser } from '../../adapters/browser/chromium.ts';
import type { Adapter, LaunchRequest } from '../../src/core/adapter.ts';
import type { DeviceRequest } from '../../src/core/driver.ts';

const home = mkdtempSync(join(tmpdir(), 'tapsight-snap-'));
const [state, common] = [join(home, '.local', 'state'), join(home, 'snap', 'chromium', 'common')];

vi.mock('node:os', async (original) => ({ ...(await original<object>()), userInfo: () => ({ homedir: home }) }));

// Chromium's PDF viewer is a real webview. Under another address, it passes for an app's.
vi.mock('../../adapters/browser/transport.ts', async (original) => {
  const { pipeTransport } = await original<typeof import('../../adapters/browser/transport.ts')>();
  const disguised: typeof pipeTransport = (pipe) => {
    const transport = pipeTransport(pipe);
    const send: typeof transport.send = async (method, params, session) => {
      if (method === 'Browser.setDownloadBehavior' && JSON.stringify(params).includes(`${home}/.`))
        throw new Error('A snap cannot write there.');
      const answer = JSON.stringify(await transport.send(method, params, session));
      return JSON.parse(method === 'Target.getTargets' ? answer.replaceAll('chrome-extension:', 'app:') : answer);
    };
    return { ...transport, send };
  };
  return { pipeTransport: disguised };
});

let browser: Adapter;
const open = (url: string) => browser.apps.open(url, {} as LaunchRequest);

beforeAll(async () => {
  const [launcher, script] = [join(home, 'snap', 'bin', 'chromium'), join(home, 'chromium-browser')];
  mkdirSync(join(launcher, '..'), { recursive: true });
  mkdirSync(state, { recursive: true });
  const confined = `case "$*" in *--user-data-dir=${home}/.*) echo 'SingletonLock: Permission denied' >&2; exit 21;; esac`;
  writeFileSync(launcher, `#!/bin/sh\n${confined}\nexec ${findBrowser(process.env)} "$@"`, { mode: 0o755 });
  writeFileSync(script, `#!/bin/sh\nexec ${launcher} "$@"`, { mode: 0o755 });
  const args = '--disable-features=PdfOopif --host-resolver-rules="MAP * ~NOTFOUND"';
  const env = { PATH: process.env.PATH, HOME: home, TAPSIGHT_BROWSER: script, TAPSIGHT_BROWSER_ARGS: args };
  const folders = { folder: state, lastingFolder: state, downloadFolder: join(state, 'downloads') };
  const request: DeviceRequest = { device: 'browser', env, clientEnv: env, virtual: undefined, ...folders };
  browser = await openBrowser(request);
});
afterAll(async () => {
  await browser?.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

test('a page says that its webview was not read', async () => {
  await open('data:text/html,<webview style="display: block; height: 99px"></webview>');
  const [page = expect.unreachable()] = await browser.windows.list();
  expect(await browser.tree?.read(page)).toMatchObject({ cut: expect.stringContaining('list-windows') });
});

test('a webview is a window behind its page, and can be read and captured', async () => {
  writeFileSync(join(home, 'broken.pdf'), '%PDF-1.1');
  await open(join(home, 'broken.pdf'));
  await expect
    .poll(browser.windows.list)
    .toMatchObject([{ focused: true }, { url: expect.stringMatching(/^chrome-extension:/) }]);
  const [, webview = expect.unreachable()] = await browser.windows.list();
  await expect.poll(async () => JSON.stringify(await browser.tree?.read(webview))).toContain('"role":"button"');
  expect(new Set((await browser.capture.grab(webview)).data).size).toBeGreaterThan(2);
});

test("a snap's download ends up in the session's folder, and its profile is removed", async () => {
  await open('data:text/html,<a id=a download=note.txt href=data:,hello></a><script>a.click()</script>');
  await expect.poll(() => readFileSync(join(state, 'downloads', 'note.txt'), 'utf8')).toBe('hello');
  expect(readdirSync(common)).toHaveLength(1);
  await browser.close();
  expect(readdirSync(common)).toEqual([]);
});
