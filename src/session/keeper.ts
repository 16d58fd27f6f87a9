// A session's secrets across a crash. The app may still show them then, and they must not go to the disk, so a second
// small process holds a copy in its memory and gives it to the next resident process.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { VERSION } from '../version.ts';
import type { Address } from './address.ts';
import { exchange } from './exchange.ts';
import { makePrivateFolder } from './files.ts';
import { recordPid } from './pid-file.ts';
import type { Secrets } from './secrets.ts';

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

export const dismissKeeper = (session: Address): void =>
  rmSync(keeperOf(session).folder, { recursive: true, force: true });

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
    if (!existsSync(address.folder)) return;
    const request = { version: VERSION, cwd: '', env: {}, call: { command: 'secrets', args: {} } };
    const outcome = await exchange(address, request, {});
    if (outcome.type !== 'answer' || !outcome.envelope.ok) return;
    for (const secret of z.array(z.string()).parse(outcome.envelope.data)) this.keep(secret);
  }

  /** Does not wait for the keeper to start: what is in its pipe outlasts this process. */
  keep(secret: string): void {
    this.#secrets.add(secret);
    this.#child ??= this.#start();
    this.#child.stdin?.write(`${JSON.stringify(secret)}\n`);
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
