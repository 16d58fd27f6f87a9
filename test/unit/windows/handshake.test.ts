// The proof that a named pipe asks of both ends, here over a Unix socket.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { exchange } from '../../../src/session/exchange.ts';
import { SECRET_BYTES } from '../../../src/session/handshake.ts';
import { listen } from '../../../src/session/server.ts';
import type { Request } from '../../../src/session/wire.ts';

const REQUEST: Request = { version: '1', cwd: '/', env: { TOKEN: 'a secret of the client' }, argv: ['click'] };

let folder: string;
let endpoint: { socket: string; keyFile: string };
let server: Server;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'tapsight-test-'));
  endpoint = { socket: join(folder, 'pipe'), keyFile: join(folder, 'key') };
});
afterEach(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

test('only a client that can read the key is heard, and no other is told anything', async () => {
  const heard: Request[] = [];
  server = await listen(endpoint, async (request) => {
    heard.push(request);
    return { type: 'declined' };
  });
  const stranger = connect(endpoint.socket);
  stranger.write(`${JSON.stringify(REQUEST)}\n`);
  expect(await stranger.toArray()).toEqual([]);
  const guessed = join(folder, 'guess');
  writeFileSync(guessed, Buffer.alloc(2 * SECRET_BYTES));
  expect(await exchange({ ...endpoint, keyFile: guessed }, REQUEST, {})).toEqual({ type: 'absent' });
  expect(heard).toEqual([]);

  expect(await exchange(endpoint, REQUEST, {})).toEqual({ type: 'declined' });
  expect(heard).toEqual([REQUEST]);
});

test('another program on the same name is not sent the request', async () => {
  writeFileSync(endpoint.keyFile, 'c'.repeat(SECRET_BYTES) + 'r'.repeat(SECRET_BYTES));
  let received = '';
  server = createServer((socket) => socket.on('data', (chunk) => socket.write(chunk, () => (received += chunk))));
  await once(server.listen(endpoint.socket), 'listening');
  expect(await exchange(endpoint, REQUEST, {})).toEqual({ type: 'absent' });
  expect(received).toBe('c'.repeat(SECRET_BYTES));
});
