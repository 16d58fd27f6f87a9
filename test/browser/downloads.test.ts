// What a page downloads is kept with the session, and reported.
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { safeName } from '../../adapters/browser/downloads.ts';
import { useBrowser } from './support/site.ts';

const bench = useBrowser();
const LINK = '<a download="../보고서 1.csv" href="data:text/csv,a;b">Export</a>';

/** Clicks, and returns what is reported by the time that the download has finished. */
async function download(): Promise<string> {
  const clicked = await bench.cli.ok('click', '--text', 'Export');
  const waited = await bench.cli.ok('wait', '--log', 'download finished');
  const { state, path } = (waited.downloads ?? clicked.downloads)[0];
  expect(state).toBe('finished');
  return path;
}

test('a download is reported, overwrites no other, and outlasts the session', async () => {
  await bench.open(LINK);
  const paths = [await download(), await download()];
  expect(paths.map((path) => basename(path))).toEqual(['보고서_1.csv', '보고서_1-2.csv']);
  await bench.cli.ok('session', 'stop');
  await bench.cli.ok('session', 'start');
  for (const path of paths) {
    expect(path.startsWith(join(bench.cli.env.TAPSIGHT_HOME ?? '?', 'sessions'))).toBe(true);
    expect(readFileSync(path, 'utf8')).toBe('a;b');
  }
});

test("a flow's answer reports the downloads of its steps", async () => {
  await bench.open(LINK);
  const flow = join(bench.cli.folder, 'export.yaml');
  writeFileSync(
    flow,
    'version: 1\ndevice: browser\nsteps:\n  - click: Export\n  - wait:\n    log: download finished\n',
  );
  expect((await bench.cli.ok('flow', 'run', flow)).downloads).toMatchObject([{ state: 'finished' }]);
});

test('one that is cut short by the end of the session is reported as failed, and leaves no part', async () => {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=endless.bin' }).write('x'.repeat(5000));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  await bench.open('<p>Page');
  await bench.cli.ok('open', `http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  await bench.cli.ok('wait', '--log', 'download started');
  const [{ state, path }] = (await bench.cli.ok('session', 'stop')).downloads;
  expect([state, basename(path), existsSync(path)]).toEqual(['failed', 'endless.bin', false]);
  expect(readdirSync(dirname(path)).filter((name) => !name.endsWith('.csv'))).toEqual([]);
});

test('any name that a page suggests becomes a plain file name', () => {
  expect(['../../.bashrc', 'NUL.txt', '', '-rf', 'a\u202Egpj.exe', '$(id).tar.gz'].map(safeName)).toEqual([
    'bashrc',
    'download-NUL.txt',
    'download',
    'rf',
    'a_gpj.exe',
    'id_.tar.gz',
  ]);
  const isPlain = (name: string): boolean => /^[^.-]/.test(name) && !/[\\/:*?"<>|\s\p{C}]|\.$/u.test(name);
  const names = fc.string({ unit: 'binary', maxLength: 400, size: 'max' }).map(safeName);
  fc.assert(
    fc.property(names, (name) => isPlain(name) && Buffer.byteLength(name) < 240),
    { seed: 1 },
  );
});
