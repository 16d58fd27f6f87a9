// The two ways to reach a browser: a pipe to one that we started, and a WebSocket to one that the user started.
import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { within } from '../../src/core/time.ts';
import { shownUrl } from './addresses.ts';

const CONNECT_MS = 10_000;

export interface ProtocolEvent {
  readonly method: string;
  readonly params: unknown;
  readonly sessionId?: string | undefined;
}

export interface Transport {
  readonly events: EventEmitter<{ event: [ProtocolEvent]; end: [] }>;
  /** A call that the browser turns down rejects with an error that has a `response`. */
  send(method: string, params: unknown, sessionId: string | undefined): Promise<unknown>;
  close(): Promise<void>;
}

/** File descriptors 3 and 4 of a browser that runs with `--remote-debugging-pipe`. */
interface Pipe {
  readonly toBrowser: Writable;
  readonly fromBrowser: Readable;
}

interface Reply {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

/** Each message is JSON that ends with a zero byte. A chunk may end anywhere, even inside a character. */
function onMessages(stream: Readable, take: (text: string) => void): void {
  let parts: Buffer[] = [];
  stream.on('data', (chunk: Buffer) => {
    let start = 0;
    for (let end = chunk.indexOf(0); end >= 0; end = chunk.indexOf(0, start)) {
      const message = Buffer.concat([...parts, chunk.subarray(start, end)]);
      [parts, start] = [[], end + 1];
      take(message.toString());
    }
    parts.push(chunk.subarray(start));
  });
}

export function pipeTransport({ toBrowser, fromBrowser }: Pipe): Transport {
  const events: Transport['events'] = new EventEmitter();
  const waiting = new Map<number, (reply: Reply) => void>();
  let count = 0;
  const close = async (): Promise<void> => {
    toBrowser.destroy();
    fromBrowser.destroy();
  };
  onMessages(fromBrowser, (text) => {
    let message: Reply | ProtocolEvent;
    try {
      message = JSON.parse(text);
    } catch {
      // The program does not speak the protocol.
      return void close();
    }
    if (!('id' in message)) return void events.emit('event', message);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  toBrowser.on('error', close);
  fromBrowser.on('error', close).on('close', () => events.emit('end'));
  return {
    events,
    send: (method, params, sessionId) =>
      new Promise((resolve, reject) => {
        const id = ++count;
        waiting.set(id, ({ result, error }) =>
          error ? reject(Object.assign(new Error(error.message), { response: error })) : resolve(result),
        );
        toBrowser.write(`${JSON.stringify({ id, method, params, sessionId })}\0`, (error) => error && reject(error));
      }),
    close,
  };
}

async function socketOf(endpoint: URL): Promise<string> {
  if (endpoint.protocol.startsWith('ws')) return endpoint.href;
  const response = await fetch(new URL('/json/version', endpoint), { signal: AbortSignal.timeout(CONNECT_MS) });
  const { webSocketDebuggerUrl } = (await response.json().catch(() => ({}))) as { webSocketDebuggerUrl?: unknown };
  if (typeof webSocketDebuggerUrl !== 'string') throw new Error('what answers there is not a debugging port');
  // Behind a forwarded port, the browser names an address that is only right on its own machine.
  return new URL(new URL(webSocketDebuggerUrl).pathname, endpoint).href.replace(/^http/, 'ws');
}

export async function socketTransport(endpoint: URL): Promise<Transport> {
  try {
    const { default: CDP } = await import('chrome-remote-interface');
    const opening = CDP({ target: await socketOf(endpoint), local: true });
    const client = await within(CONNECT_MS, opening, () => new Error('it does not answer'));
    const events: Transport['events'] = new EventEmitter();
    client.on('event', (event) => events.emit('event', event));
    client.on('disconnect', () => events.emit('end'));
    return { events, send: client.send.bind(client) as Transport['send'], close: () => client.close() };
  } catch (error) {
    const why = messageOf((error instanceof Error && error.cause) || error);
    throw new TapsightError('DEVICE_NOT_FOUND', `No browser can be reached at ${shownUrl(endpoint.origin)}: ${why}.`, {
      hint: 'Start it with --remote-debugging-port=PORT and a --user-data-dir of its own, or use --device browser.',
    });
  }
}
