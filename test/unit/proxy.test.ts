// Downloads, with a proxy and a mirror of the test's own.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { fetchFor } from '../../src/commands/proxy.ts';
import { Cli } from '../rig/cli.ts';

/** On this machine, and not one of the names that never go through a proxy. */
const MIRROR = '127.0.0.2';

async function serve(host: string, name: string): Promise<[address: string, Server]> {
  const server = createServer((_, response) => response.end(name)).listen(0, host);
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return [`${host}:${(server.address() as AddressInfo).port}`, server];
}

test('a proxy is used unless NO_PROXY lists the host or the host is this machine', async () => {
  const [[proxy], [mirror], [local]] = await Promise.all([
    serve('127.0.0.1', 'proxy'),
    serve(MIRROR, 'direct'),
    serve('127.0.0.1', 'direct'),
  ]);
  const answerOf = async (host: string, env: Record<string, string>) =>
    (await fetchFor(env)(`http://${host}/`, { signal: AbortSignal.timeout(30_000) })).text();
  expect(await answerOf(mirror, { HTTP_PROXY: `http://${proxy}` })).toBe('proxy');
  expect(await answerOf(mirror, { http_proxy: proxy, NO_PROXY: 'other.test' })).toBe('proxy');
  expect(await answerOf(mirror, { HTTP_PROXY: proxy, no_proxy: `other.test, ${MIRROR}` })).toBe('direct');
  expect(await answerOf(mirror, { HTTP_PROXY: proxy, NO_PROXY: '*' })).toBe('direct');
  expect(await answerOf(local, { HTTP_PROXY: proxy })).toBe('direct');
});

test('`models add` uses the HTTPS_PROXY of its own command line, and keeps the password out of its error', async () => {
  const [[proxy, server], [mirror]] = await Promise.all([serve('127.0.0.1', 'proxy'), serve(MIRROR, 'direct')]);
  const tunnels = new Set<string>();
  server.on('connect', ({ url, headers }, socket) => {
    tunnels.add(`${url} ${headers['proxy-authorization']}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await using cli = new Cli();
  const { models } = await cli.ok('models', 'list');
  const { name } = models.find(({ state }: { state: string }) => state === 'available');
  cli.env.HTTPS_PROXY = `http://ada:hunter2@${proxy}`;
  const error = await cli.refused('models', 'add', name, '--base-url', `https://${mirror}`);
  expect([...tunnels]).toEqual([`${mirror} Basic ${btoa('ada:hunter2')}`]);
  expect(error.message).toMatch(/proxy.*403/);
  expect(JSON.stringify(error)).not.toContain('hunter2');
});
