// A session's secrets across a crash. The app may still show them then, and they must not go to the disk, so a second
// small process holds a copy in its memory and gives it to the next resident process.
import { type ChildProcess, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { poll } from '../core/time.ts';
import { VERSION } from '../version.ts';
import type { Address } from './address.ts';
import { exchange, type Outcome } from './exchange.ts';
import { makePrivateFolder } from './files.ts';
import { isAlive, recordedPid, recordPid } from './pid-file.ts';
import type { Secrets } from './secrets.ts';

/** After a crash just behind the first secret, the keeper may still be starting. */
const START_MS = 3000;

/** The keeper ends when its folder is gone, or names another process. */
export function keeperOf(session: Address): Address {
  const folder = join(session.folder, 'keeper');
  return {
    ...session,
    folder,
    socket: `${session.socket}.k`,
    ...(session.keyFile && { keyFile: join(folder, 'key') }),
  };
}

export function dismissKeeper(session: Address): void {
  const { folder, socket, keyFile } = keeperOf(session);
  for (const path of keyFile ? [folder] : [folder, socket]) rmSync(path, { recursive: true, force: true });
}

export class Keeper {
  readonly #session: Address;
  readonly #secrets: Secrets;
  #child: ChildProcess | undefined;

  constructor(session: Address, secrets: Secrets) {
    this.#session = session;
    this.#secrets = secrets;
  }

  /** Takes over the secrets of the resident process before this one. */
  async recover(): Promise<void> {
    const address = keeperOf(this.#session);
    const pid = recordedPid(address.folder);
    if (pid === undefined) return;
    const request = { version: VERSION, cwd: '', env: {}, call: { command: 'secrets', args: {} } };
    const ask = (): Promise<Outcome> => exchange(address, request, {});
    const outcome = await poll(ask, ({ type }) => type !== 'absent' || !isAlive(pid), { timeout: START_MS });
    if (outcome.type !== 'answer' || !outcome.envelope.ok) return dismissKeeper(this.#session);
    for (const secret of z.array(z.string()).parse(outcome.envelope.data)) this.keep(secret);
  }

  /** Does not wait for the keeper to start: what is in its pipe outlasts this process. */
  keep(secret: string): void {
    this.#secrets.add(secret);
    try {
      this.#child ??= this.#start();
      this.#child.stdin?.write(`${JSON.stringify(secret)}\n`);
    } catch (error) {
      // The text may have been typed already, and a full disk must not make that look like a failure.
      console.error(error);
    }
  }

  #start(): ChildProcess {
    const { folder } = keeperOf(this.#session);
    makePrivateFolder(folder);
    const child = spawn(process.execPath, [fileURLToPath(import.meta.resolve('#keeper')), this.#session.name], {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    const forget = (): void => {
      this.#child = undefined;
    };
    child.on('error', forget).on('exit', forget);
    child.stdin?.on('error', () => {});
    if (child.pid) recordPid(folder, child.pid);
    return child;
  }
}
