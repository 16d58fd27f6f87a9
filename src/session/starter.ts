// Starting a session's resident process: one, however many clients ask at once.
import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Env } from '../core/adapter.ts';
import { TapsightError } from '../core/errors.ts';
import { poll } from '../core/time.ts';
import type { Address, Endpoint } from './address.ts';
import { makePrivateFolder, storing } from './files.ts';
import { greet } from './handshake.ts';
import { loadInheritanceGuard } from './inherited-handles.ts';
import { recordPid } from './pid-file.ts';
import { splitSecretInputs } from './secret-inputs.ts';

const START_TIMEOUT_MS = 20_000;
/** Reading a tree makes megabytes of short-lived objects, and a small nursery spends a quarter of the time on them. */
const NODE_FLAGS = ['--min-semi-space-size=16'];

export const isListening = ({ socket: path, keyFile }: Endpoint): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(path, async () => {
      resolve(!keyFile || (await greet(socket, keyFile)));
      socket.destroy();
    });
    socket.on('error', () => resolve(false));
  });

/** Of many clients that start at once, the one that makes the folder starts the process. */
function takeLock(lock: string): boolean {
  const age = Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  return storing(lock, () => {
    if (age > START_TIMEOUT_MS / 2) rmSync(lock, { recursive: true, force: true });
    try {
      mkdirSync(lock);
      return true;
    } catch (error) {
      if (existsSync(lock) || (error as NodeJS.ErrnoException).code === 'EEXIST') return false;
      throw error;
    }
  });
}

async function spawnResident(address: Address, env: Env): Promise<void> {
  const withoutInheritance = await loadInheritanceGuard();
  const logFile = join(address.folder, 'resident.log');
  const log = storing(logFile, () => openSync(logFile, 'w', 0o600));
  const script = fileURLToPath(import.meta.resolve('#resident'));
  const child = withoutInheritance(() =>
    spawn(process.execPath, [...NODE_FLAGS, script, address.name], {
      cwd: address.home,
      env: { ...splitSecretInputs(env).env, TAPSIGHT_HOME: address.home },
      detached: true,
      windowsHide: true,
      stdio: ['ignore', log, log],
    }),
  );
  closeSync(log);
  child.on('error', () => {}).unref();
  try {
    if (child.pid) recordPid(address.folder, child.pid);
    const hasEnded = (): boolean => (child.exitCode ?? child.signalCode) !== null;
    const patience = { timeout: START_TIMEOUT_MS, interval: 15 };
    if (
      await poll(
        () => isListening(address),
        (isUp) => isUp || hasEnded(),
        patience,
      )
    )
      return;
    const complaint = readFileSync(logFile, 'utf8').slice(-400).trim();
    throw new TapsightError('SESSION_LOST', `The resident process did not start. ${complaint}`.trim(), {
      hint: `See ${logFile}. If the disk has room and a module is missing, install tapsight again.`,
      details: { reason: 'no-start' },
    });
  } catch (error) {
    child.kill('SIGKILL');
    throw error;
  }
}

export async function start(address: Address, env: Env): Promise<void> {
  makePrivateFolder(address.folder);
  if (!address.keyFile) makePrivateFolder(dirname(address.socket));
  const lock = join(address.folder, 'starting');
  const hasTurn = async (): Promise<'running' | 'mine' | undefined> =>
    (await isListening(address)) ? 'running' : takeLock(lock) ? 'mine' : undefined;
  if ((await poll(hasTurn, Boolean, { timeout: START_TIMEOUT_MS })) !== 'mine') return;
  try {
    if (!(await isListening(address))) await spawnResident(address, env);
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}
