// Writing files so that a crash or a full disk leaves none half written.
import {
  appendFileSync,
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, STORAGE_HINT, TapsightError } from '../core/errors.ts';

/** The mode of a file that only its owner can read. */
export const PRIVATE = 0o600;

/** Runs a write, and says what to do if it fails. */
export function storing<T>(path: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw new TapsightError('STORAGE_FAILED', `${path} could not be written: ${messageOf(error)}`, {
      hint: STORAGE_HINT,
    });
  }
}

/** Looks hold whatever was on screen, and the socket drives the desktop, so no other user may reach either. */
export function makePrivateFolder(folder: string): void {
  const isPrivate = storing(folder, () => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!process.getuid) return true;
    const { uid, mode } = lstatSync(folder);
    if (uid !== process.getuid()) return false;
    if (mode & 0o077) chmodSync(folder, mode & 0o700);
    // Some file systems, such as a Windows drive under WSL, ignore the change.
    return (lstatSync(folder).mode & 0o077) === 0;
  });
  if (isPrivate) return;
  throw new TapsightError('PERM_DENIED', `${folder} belongs to another user, or cannot be closed to others.`, {
    hint: 'Point TAPSIGHT_HOME at a short path of your own, on a file system with Unix permissions.',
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
export function writeWhole(file: string, content: string | Uint8Array, { mode = 0o666, flush = false } = {}): void {
  const partial = `${file}.${process.pid}.partial`;
  storing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(partial, content, { mode, flush });
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
  });
}

/** For what only its owner may read, and a power cut must not lose. */
export const writePrivate = (file: string, content: string | Uint8Array): void =>
  writeWhole(file, content, { mode: PRIVATE, flush: true });

/** Adds one line of JSON. A part of one is taken back, or the next line would run into it and spoil the file. */
export function appendLine(file: string, value: object, { flush = false } = {}): number {
  const line = `${JSON.stringify(value)}\n`;
  return storing(file, () => {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    try {
      appendFileSync(file, line, { mode: PRIVATE, flush });
    } catch (error) {
      if (statSync(file, { throwIfNoEntry: false })?.size) truncateSync(file, size);
      throw error;
    }
    return size + Buffer.byteLength(line);
  });
}

export const writeJson = (file: string, value: unknown): void =>
  writeWhole(file, JSON.stringify(value), { mode: PRIVATE });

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
