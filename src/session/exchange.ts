// One request to a resident process that is already running. The thin client loads this, so it stays light.
import { connect } from 'node:net';
import type { Endpoint } from './address.ts';
import { greet } from './handshake.ts';
import { onMessage, type Reply, type Request, send } from './wire.ts';

export const MAX_INPUT_BYTES = 1 << 20;
/** The resident process says that it is alive every few seconds while it works. */
const SILENCE_MS = 20_000;

export type Outcome =
  Extract<Reply, { type: 'answer' | 'printed' | 'declined' }> | { type: 'absent' } | { type: 'lost' };

export interface Listeners {
  readonly onProgress?: ((text: string) => void) | undefined;
  readonly onProgressEnd?: (() => void) | undefined;
  /** The caller's standard input, if it has one to give. */
  readonly input?: (() => AsyncIterable<Buffer>) | undefined;
  readonly signal?: AbortSignal | undefined;
}

async function readInput(input: Listeners['input']): Promise<string | undefined> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of input?.() ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_INPUT_BYTES) return undefined;
  }
  return bytes.toString('base64');
}

/** `absent` means that nobody was listening, so that the request was not seen. Hanging up cancels a command. */
export function exchange(
  { socket: path, keyFile }: Endpoint,
  request: Request,
  listeners: Listeners,
): Promise<Outcome> {
  const { onProgress, onProgressEnd, input, signal } = listeners;
  return new Promise((resolve) => {
    let outcome: Outcome = { type: 'absent' };
    let showsProgress = false;
    const socket = connect({ path, ...(signal && { signal }) }, async () => {
      if (keyFile && !(await greet(socket, keyFile))) return;
      outcome = { type: 'lost' };
      onMessage(socket, onReply);
      send(socket, request);
    });
    socket.setTimeout(SILENCE_MS, () => socket.destroy());
    socket.on('error', () => {});
    socket.on('close', () => resolve(outcome));
    function onReply(reply: Reply): void {
      if (reply.type === 'needs-input') void readInput(input).then((text) => send(socket, { input: text }));
      else if (reply.type !== 'progress') {
        if (showsProgress) onProgressEnd?.();
        resolve(reply);
      } else if (reply.text) {
        showsProgress = true;
        onProgress?.(reply.text);
      }
    }
  });
}
