// Proving, on Windows, that both ends of a pipe are the session's user. A pipe has no folder to hide in: anyone may
// open it for reading, or make it first and be sent the client's environment. The thin client loads this.
import { readFileSync } from 'node:fs';
import type { Socket } from 'node:net';

/** The key file holds two secrets of this length: the client's, then the resident process's. */
export const SECRET_BYTES = 32;
/** Either end sends its secret at once. */
const PATIENCE_MS = 20_000;

/** Hangs up, and resolves to false, unless the first thing that the other end says is `secret`. */
function hears(socket: Socket, secret: Buffer, patience = PATIENCE_MS): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => socket.destroy(), patience);
    let heard = Buffer.alloc(0);
    const onData = (chunk: Buffer): void => {
      heard = Buffer.concat([heard, chunk]);
      if (heard.length < SECRET_BYTES) return;
      const difference = secret.reduce((sum, byte, at) => sum | (byte ^ (heard[at] ?? 0)), 0);
      if (difference !== 0 || heard.length > SECRET_BYTES) return void socket.destroy();
      clearTimeout(timer);
      socket.off('data', onData);
      resolve(true);
    };
    socket.on('data', onData).once('close', () => {
      clearTimeout(timer);
      resolve(false);
    });
  });
}

/** The client speaks first. Its secret is worth nothing to an impostor, since each resident process makes new ones. */
export async function greet(socket: Socket, keyFile: string, patience?: number): Promise<boolean> {
  try {
    const keys = readFileSync(keyFile);
    if (keys.length !== 2 * SECRET_BYTES) throw new Error('The key file is cut short.');
    socket.write(keys.subarray(0, SECRET_BYTES));
    return await hears(socket, keys.subarray(SECRET_BYTES), patience);
  } catch {
    socket.destroy();
    return false;
  }
}

export async function admit(socket: Socket, keys: Buffer): Promise<boolean> {
  const isKnown = await hears(socket, keys.subarray(0, SECRET_BYTES));
  if (isKnown) socket.write(keys.subarray(SECRET_BYTES));
  return isKnown;
}
