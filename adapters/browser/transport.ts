// What carries the protocol's messages, and the pipe that does so for a browser that tapsight started.
import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';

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
