// Where a session keeps its files and listens. The thin client loads this, so it stays light.
import { join, resolve } from 'node:path';
import type { Env } from '../core/adapter.ts';

/** A Unix socket's path has room for 104 bytes on macOS and 108 on Linux. */
const MAX_SOCKET_PATH = 100;

export interface Endpoint {
  readonly socket: string;
  /** Where the socket is a named pipe, which no file permission protects. */
  readonly keyFile?: string;
}

export interface Address extends Endpoint {
  readonly name: string;
  readonly home: string;
  readonly folder: string;
}

/** Letters of any script, but without `\p{L}`, which takes each command a millisecond to compile. */
export const isSessionName = (name: string): boolean => /^(?![._-])[\w.\u00c0-\u1fff\u3040-\ud7a3-]{1,64}$/.test(name);

function homeOf(env: Env): string {
  if (env.TAPSIGHT_HOME) return resolve(env.TAPSIGHT_HOME);
  const user = env.HOME ?? env.USERPROFILE ?? '.';
  if (process.platform === 'win32') return resolve(env.LOCALAPPDATA ?? user, 'tapsight');
  if (process.platform === 'darwin') return resolve(user, 'Library', 'Application Support', 'tapsight');
  return resolve(env.XDG_STATE_HOME || join(user, '.local', 'state'), 'tapsight');
}

/** FNV-1a, since loading node:crypto would cost each command a few milliseconds. */
function digest(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}

/** Without a name, each display has a session of its own. */
export function addressOf(chosen: string | undefined, env: Env): Address {
  const display = (env.DISPLAY || env.WAYLAND_DISPLAY)
    ?.replace(/\.0$/, '')
    .replace(/^:/, '')
    .replace(/[^\w.]+/g, '-')
    .slice(-50);
  const name = chosen ?? (env.TAPSIGHT_SESSION || (display ? `display-${display}` : 'default'));
  const home = homeOf(env);
  const folder = join(home, 'sessions', name);
  if (process.platform === 'win32') {
    // Paths that differ only in case name one folder.
    const socket = `\\\\.\\pipe\\tapsight-${digest(folder.toLowerCase())}`;
    return { name, home, folder, socket, keyFile: join(folder, 'key') };
  }
  const beside = join(folder, 'socket');
  const fits = Buffer.byteLength(beside) <= MAX_SOCKET_PATH;
  return { name, home, folder, socket: fits ? beside : join(`/tmp/tapsight-${process.getuid?.()}`, digest(folder)) };
}
