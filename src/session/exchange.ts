// One request to a resident process that is already running. The thin client loads this, so it stays light.
import { lstatSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname } from 'node:path';
import type { Address, Endpoint } from './address.ts';
import { greet } from './handshake.ts';
import { onMessage, type Reply, type Request, send } from './wire.ts';

export const MAX_INPUT_BYTES = 1 << 20;
/**
 * The resident process says that it is alive every few seconds while it works. Silence is counted in ticks and not by the
 * clock, so that time for which this process was itself suspended is not held against it.
 */
const SILENT_TICKS = 18;
const TICK_MS = 1000;
/** A silent process is asked about this often. While it computes it is left alone, since its desktop would end with it. */
const SAMPLE_TICKS = 6;
/** No input within the limits keeps it from its heartbeat for so long, so it is in an endless loop. */
const BUSY_TICKS = 600;

export type Loss = 'died' | 'froze';

export type Outcome =
  Extract<Reply, { type: 'answer' | 'printed' | 'declined' }> | { type: 'absent' } | { type: 'lost'; how: Loss };

export interface Listeners {
  readonly onProgress?: ((text: string) => void) | undefined;
  readonly onProgressEnd?: (() => void) | undefined;
  /** Is given what to print if the user interrupts the command. */
  readonly onInterrupt?: ((text: string) => void) | undefined;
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

/** A request carries the caller's environment, so it never goes to a socket that another user could have made. */
function isInOwnFolder(socket: string): boolean {
  try {
    return lstatSync(dirname(socket)).uid === process.getuid?.();
  } catch {
    return false;
  }
}

/** `absent` means that nobody was listening, so that the request was not seen. Hanging up cancels a command. */
export async function exchange(
  { socket: path, keyFile, folder }: Endpoint & Pick<Address, 'folder'>,
  request: Request,
  listeners: Listeners,
): Promise<Outcome> {
  const { onProgress, onProgressEnd, onInterrupt, input, signal } = listeners;
  if (!keyFile && !isInOwnFolder(path)) return { type: 'absent' };
  return new Promise((resolve) => {
    let outcome: Outcome = { type: 'absent' };
    let showsProgress = false;
    let [silence, workedAt] = [0, 0];
    const socket = connect({ path, ...(signal && { signal }) }, async () => {
      if (keyFile && !(await greet(socket, keyFile, BUSY_TICKS * TICK_MS))) return;
      outcome = { type: 'lost', how: 'died' };
      onMessage(socket, onReply);
      send(socket, request);
    });
    let isWorking: (() => Promise<boolean>) | undefined;
    const watchdog = setInterval(async () => {
      const ticks = ++silence;
      if (ticks % SAMPLE_TICKS !== 0) return;
      isWorking ??= (await import('./busy.ts')).watchWork(folder);
      if (await isWorking()) workedAt = ticks;
      const hasAnswered = silence < ticks;
      if (hasAnswered || (ticks - workedAt < SILENT_TICKS && ticks < BUSY_TICKS)) return;
      outcome = { type: 'lost', how: 'froze' };
      socket.destroy();
    }, TICK_MS);
    socket.on('error', () => {});
    socket.on('close', () => {
      clearInterval(watchdog);
      resolve(outcome);
    });
    function onReply(reply: Reply): void {
      [silence, workedAt] = [0, 0];
      if (reply.type === 'needs-input')
        void readInput(input).then((text) => send(socket, { input: text, isMissing: !input }));
      else if (reply.type === 'on-interrupt') onInterrupt?.(reply.text);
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
