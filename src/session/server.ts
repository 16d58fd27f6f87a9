// The resident process's socket.

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import type { Env } from '../core/adapter.ts';
import { badArgs, TapsightError } from '../core/errors.ts';
import type { Endpoint } from './address.ts';
import { MAX_INPUT_BYTES } from './exchange.ts';
import { admit, SECRET_BYTES } from './handshake.ts';
import { splitSecretInputs } from './secret-inputs.ts';
import { type Input, onMessage, type Reply, type Request, send } from './wire.ts';

const HEARTBEAT_MS = 5000;

/** The caller of one command. Paths and launched apps are the client's, not the resident process's. */
export interface Client {
  readonly cwd: string;
  /** Without `secretInputs`, so that no app, browser or helper inherits them. */
  readonly env: Env;
  /** The variables that hold the secrets of flows. */
  readonly secretInputs: Env;
  readonly signal: AbortSignal;
  readInput(): Promise<Uint8Array>;
  progress(text: string): void;
  /** Says what a terminal prints if its user interrupts the command. */
  onInterrupt(text: string): void;
}

export type Handler = (request: Request, client: Client) => Promise<Reply>;

function converse(socket: Socket, handle: Handler): void {
  const hangUp = new AbortController();
  let onInput: ((input: Input) => void) | undefined;
  let heartbeat: NodeJS.Timeout | undefined;
  socket.on('close', () => {
    clearInterval(heartbeat);
    hangUp.abort();
    onInput?.({ input: undefined });
  });

  async function readInput(): Promise<Uint8Array> {
    send(socket, { type: 'needs-input' });
    const { input, isMissing } = await new Promise<Input>((resolve) => {
      onInput = resolve;
    });
    if (isMissing) throw badArgs('This caller has no standard input to read.', 'Give the text as an argument.');
    if (input !== undefined) return Buffer.from(input, 'base64');
    throw new TapsightError('LIMIT_EXCEEDED', `Standard input is longer than ${MAX_INPUT_BYTES} bytes.`, {
      hint: 'Send it in parts.',
    });
  }

  onMessage<Request | Input>(socket, (message) => {
    if (heartbeat) return onInput?.(message as Input);
    const request = message as Request;
    const progress = (text: string): void => send(socket, { type: 'progress', text });
    heartbeat = setInterval(progress, HEARTBEAT_MS, '');
    handle(request, {
      cwd: request.cwd,
      ...splitSecretInputs(request.env),
      signal: hangUp.signal,
      readInput,
      progress,
      onInterrupt: (text) => send(socket, { type: 'on-interrupt', text }),
    }).then(
      (reply) => {
        send(socket, reply);
        socket.end();
      },
      (error: unknown) => {
        console.error(error);
        socket.destroy();
      },
    );
  });
}

/** The caller has made sure that no other process is listening there. */
export async function listen({ socket: path, keyFile }: Endpoint, handle: Handler): Promise<Server> {
  const keys = randomBytes(2 * SECRET_BYTES);
  if (!keyFile) rmSync(path, { force: true });
  const server = createServer(async (socket) => {
    socket.on('error', () => {});
    if (!keyFile || (await admit(socket, keys))) converse(socket, handle);
  }).listen(path);
  await once(server, 'listening');
  if (keyFile) writeFileSync(keyFile, keys, { mode: 0o600 });
  else chmodSync(path, 0o600);
  return server;
}
