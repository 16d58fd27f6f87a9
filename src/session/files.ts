import { lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf, TapsightError } from '../core/errors.ts';

/** Runs a write to the state folder, and says what to do if it fails. */
export function storing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new TapsightError('STORAGE_FAILED', `${path} could not be written: ${messageOf(error)}`, {
      hint: 'Free some space, or point TAPSIGHT_HOME at a folder that you can write to.',
    });
  }
}

/** Looks hold whatever was on screen, and the socket drives the desktop, so no other user may reach either. */
export function makePrivateFolder(folder: string): void {
  storing(folder, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    if (process.getuid && (uid !== process.getuid() || mode & 0o077)) throw new Error('other users have access to it');
  });
}

/** On Windows, the log of an app that still runs keeps its name, and so its folder, until that app ends. */
export function discard(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (process.platform !== 'win32') throw error;
  }
}

/** A reader sees the old content or the new, never a part. */
export function writeJson(file: string, value: unknown): void {
  storing(file, () => {
    writeFileSync(`${file}.new`, JSON.stringify(value), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  });
}

/** Undefined if there is no such file. */
export function readJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw new TapsightError('INVALID_FILE', `${file} cannot be read: ${messageOf(error)}`, {
      hint: 'Run `tapsight session stop` to start the session afresh.',
    });
  }
}
