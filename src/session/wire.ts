// What a client and a resident process say to each other: one request per connection, in lines of JSON.
import type { Socket } from 'node:net';
import type { Env } from '../core/adapter.ts';
import type { Failure } from '../core/errors.ts';

/** Well above the largest request, which is a megabyte of text to type. */
const MAX_LINE = 64 << 20;

export type Envelope<Data = unknown> =
  | { readonly version: 1; readonly ok: true; readonly command: string; readonly data: Data }
  | { readonly version: 1; readonly ok: false; readonly command: string; readonly error: Failure };

export interface Call {
  readonly command: string;
  readonly args: Readonly<Record<string, unknown>>;
}

/** The one call that every version understands. */
export const isStop = ({ command, args }: Call): boolean => command === 'session' && args.action === 'stop';

/** A command line is parsed by the resident process, which has the declarations loaded already. */
export type Request = { readonly version: string; readonly cwd: string; readonly env: Env } & (
  | { readonly argv: readonly string[] }
  | { readonly call: Call }
);

export interface Printed {
  readonly stdout: string;
  readonly stderr: string;
  readonly status: number;
}

export type Reply =
  | { readonly type: 'answer'; readonly envelope: Envelope; readonly text: string }
  | ({ readonly type: 'printed' } & Printed)
  /** Nothing was run. The client must deal with this command line itself, or start a newer resident process. */
  | { readonly type: 'declined' }
  | { readonly type: 'progress'; readonly text: string }
  | { readonly type: 'on-interrupt'; readonly text: string }
  | { readonly type: 'needs-input' };

/** The client's standard input in base64, or undefined if there is too much of it. */
export interface Input {
  readonly input: string | undefined;
  /** The caller has none, as over MCP or in the library. */
  readonly isMissing?: boolean;
}

export const send = (socket: Socket, message: Request | Reply | Input): void =>
  void socket.write(`${JSON.stringify(message)}\n`);

export function onMessage<Message>(socket: Socket, listener: (message: Message) => void): void {
  let buffered = '';
  socket.setEncoding('utf8');
  socket.on('data', (chunk: string) => {
    buffered += chunk;
    if (buffered.length > MAX_LINE) return void socket.destroy();
    if (!chunk.includes('\n')) return;
    const lines = buffered.split('\n');
    buffered = lines.pop() ?? '';
    for (const line of lines) {
      let message: Message;
      try {
        message = JSON.parse(line);
      } catch {
        return void socket.destroy();
      }
      listener(message);
    }
  });
}
