// Reaching a session's resident process, and starting it if there is none.
import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Env } from '../core/adapter.ts';
import { TapsightError } from '../core/errors.ts';
import { cancelled, poll } from '../core/time.ts';
import { VERSION } from '../version.ts';
import { type Address, addressOf, type Endpoint, isSessionName } from './address.ts';
import { exchange, type Listeners } from './exchange.ts';
import { makePrivateFolder, storing } from './files.ts';
import { greet } from './handshake.ts';
import type { Call, Envelope } from './wire.ts';

const START_TIMEOUT_MS = 20_000;
/** Reading a tree makes megabytes of short-lived objects, and a small nursery spends a quarter of the time on them. */
const NODE_FLAGS = ['--min-semi-space-size=16'];

export interface Caller extends Listeners {
  readonly session: string | undefined;
  readonly cwd: string;
  readonly env: Env;
}

export interface Answer {
  readonly envelope: Envelope;
  /** The same, as compact text. */
  readonly text: string;
}

export function checkedAddress(session: string | undefined, env: Env): Address {
  const address = addressOf(session, env);
  if (isSessionName(address.name)) return address;
  throw new TapsightError('INVALID_ARGS', `${JSON.stringify(address.name.slice(0, 80))} cannot name a session.`, {
    hint: 'Use up to 64 letters, digits, dots, dashes and underscores.',
  });
}

export const isListening = ({ socket: path, keyFile }: Endpoint): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(path, async () => {
      resolve(!keyFile || (await greet(socket, keyFile)));
      socket.destroy();
    });
    socket.on('error', () => resolve(false));
  });

export const sessionLost = (): TapsightError =>
  new TapsightError('SESSION_LOST', "The session's resident process died or stopped answering during the command.", {
    hint: 'Look again before you retry. If it is frozen, end the process that `session start` named.',
    delivery: 'delivery_uncertain',
  });

/** Of many clients that start at once, the one that makes the folder starts the process. */
function takeLock(lock: string): boolean {
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (age > START_TIMEOUT_MS / 2) rmSync(lock, { recursive: true, force: true });
  return storing(lock, () => {
    try {
      mkdirSync(lock);
      return true;
    } catch (error) {
      if (existsSync(lock) || (error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  });
}

async function start(address: Address, env: Env): Promise<void> {
  for (const folder of [address.folder, ...(process.platform === 'win32' ? [] : [dirname(address.socket)])]) {
    makePrivateFolder(folder);
  }
  const [lock, logFile] = [join(address.folder, 'starting'), join(address.folder, 'resident.log')];
  const hasTurn = async (): Promise<'running' | 'mine' | undefined> =>
    (await isListening(address)) ? 'running' : takeLock(lock) ? 'mine' : undefined;
  if ((await poll(hasTurn, Boolean, { timeout: START_TIMEOUT_MS })) !== 'mine') return;
  try {
    if (await isListening(address)) return;
    const log = storing(logFile, () => openSync(logFile, 'w', 0o600));
    const child = spawn(
      process.execPath,
      [...NODE_FLAGS, fileURLToPath(import.meta.resolve('#resident')), address.name],
      {
        cwd: address.home,
        env: { ...env, TAPSIGHT_HOME: address.home },
        detached: true,
        windowsHide: true,
        stdio: ['ignore', log, log],
      },
    );
    closeSync(log);
    child.unref();
    const isUp = await poll(
      () => isListening(address),
      (up) => up || child.exitCode !== null,
      { timeout: START_TIMEOUT_MS, interval: 15 },
    );
    if (isUp) return;
    throw new TapsightError(
      'SESSION_LOST',
      `The resident process did not start: ${readFileSync(logFile, 'utf8').slice(-400).trim()}`,
      {
        hint: 'Install tapsight again; a dependency may be missing.',
      },
    );
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

/** Resolves to undefined if no resident process is running. */
export async function callIfRunning(call: Call, caller: Caller): Promise<Answer | undefined> {
  const address = checkedAddress(caller.session, caller.env);
  const outcome = await exchange(address, { version: VERSION, cwd: caller.cwd, env: caller.env, call }, caller);
  if (outcome.type === 'answer') return outcome;
  if (caller.signal?.aborted) throw cancelled().with({ delivery: 'delivery_uncertain' });
  if (outcome.type === 'absent') return undefined;
  throw sessionLost();
}

export async function callSession(call: Call, caller: Caller): Promise<Answer> {
  const running = await callIfRunning(call, caller);
  if (running) return running;
  await start(checkedAddress(caller.session, caller.env), caller.env);
  const answer = await callIfRunning(call, caller);
  if (answer) return answer;
  throw sessionLost().with({ delivery: 'not_delivered' });
}
