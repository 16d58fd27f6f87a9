// A stand-in for Chrome's debugging port, with the rules of its devtools_http_handler.cc.
import { createHash } from 'node:crypto';
import dns from 'node:dns';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { attach } from '../../adapters/browser/attach.ts';

const WEBSOCKET_KEY = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const HERE = [{ address: '127.0.0.1', family: 4 }];

vi.mock('node:dns/promises', () => ({ lookup: async () => HERE }));

/** `asks` is the mode of the switch in chrome://inspect: no HTTP, and a dialog for each connection. */
async function serve(asks: boolean) {
  const dialogs: { allow(): void; cancel(): void }[] = [];
  const sockets: Duplex[] = [];
  const server = createServer(({ headers }, response) => {
    const { hostname } = new URL(`http://${headers.host}`);
    if (!isIP(hostname) && hostname !== 'localhost')
      response.writeHead(500).end('Host header is specified and is not an IP address or localhost.');
    else if (asks) response.writeHead(404).end();
    else response.end(JSON.stringify({ webSocketDebuggerUrl: 'ws://localhost/devtools/browser/id' }));
  }).listen(0, '127.0.0.1');
  server.on('upgrade', ({ url, headers }, socket) => {
    sockets.push(socket);
    const accept = createHash('sha1').update(`${headers['sec-websocket-key']}${WEBSOCKET_KEY}`).digest('base64');
    const allow = () =>
      socket.write(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
    const cancel = () => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    if (!url?.startsWith(asks ? '/devtools/browser' : '/devtools/browser/id')) cancel();
    else if (asks) dialogs.push({ allow, cancel });
    else allow();
  });
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close().closeAllConnections();
  });
  await once(server, 'listening');
  return {
    dialogs,
    sockets,
    at: (host: string) => new URL(`http://${host}:${(server.address() as AddressInfo).port}`),
  };
}

test('a browser is reached by a host name, which Chrome itself refuses', async () => {
  const chrome = await serve(false);
  const lookup = (_: string, { all }: dns.LookupOptions, done: (...result: unknown[]) => void) =>
    all ? done(null, HERE) : done(null, '127.0.0.1', 4);
  const spy = vi.spyOn(dns, 'lookup').mockImplementation(lookup as never);
  onTestFinished(() => spy.mockRestore());
  await attach(chrome.at('chrome.test'));
  expect(chrome.sockets).toHaveLength(1);
});

test('the switch in chrome://inspect raises one dialog, however many commands wait for its answer', async () => {
  const { dialogs, at } = await serve(true);
  const reasonOf = (ms: number, endpoint = at('127.0.0.1')) =>
    attach(endpoint, ms).then(
      () => 'connected',
      (error) => `${error.code} ${error.details.reason}`,
    );
  expect([await reasonOf(20), await reasonOf(20)]).toEqual(Array(2).fill('PERM_DENIED consent-pending'));
  await expect.poll(() => dialogs).toHaveLength(1);
  dialogs[0]?.allow();
  expect(await reasonOf(30_000)).toBe('connected');

  const second = reasonOf(30_000, new URL(`ws://${at('127.0.0.1').host}/devtools/browser/id`));
  await expect.poll(() => dialogs).toHaveLength(2);
  dialogs[1]?.cancel();
  expect(await second).toBe('PERM_DENIED consent-refused');
});
