// The log files that a session knows of.
import { statSync } from 'node:fs';
import { messageOf, TapsightError } from '../core/errors.ts';
import { LogFile, type LogText } from './log-file.ts';

const MAX_FILES = 100;
/** Apps write to their logs directly, so that they can outlive the session. A log can pass its limit for this long. */
const CAP_INTERVAL_MS = 100;

export class Logs {
  readonly #watched = new Map<string, LogFile>();
  readonly #capped = new Map<string, LogFile>();
  #capping: NodeJS.Timeout | undefined;
  #lastAction = 0;

  /** From now on the file is marked at each action. */
  watch(path: string): LogFile {
    const file = this.#watched.get(path) ?? this.#capped.get(path) ?? new LogFile(path);
    this.#watched.set(path, file);
    const [oldest] = this.#watched.keys();
    if (oldest && this.#watched.size > MAX_FILES) this.#watched.delete(oldest);
    return file;
  }

  /** Keeps a file of the session's own within its limit, for as long as it exists. */
  cap(path: string): void {
    this.#capped.set(path, this.watch(path));
    this.#capping ??= setInterval(() => this.#capAll(), CAP_INTERVAL_MS).unref();
  }

  /** An action is about to be sent. */
  mark(): void {
    this.#lastAction = Date.now();
    for (const file of this.#watched.values()) file.mark();
  }

  /** A file that does not exist yet is an error, unless it `mayBeMissing`. */
  async read(path: string, { all = false, mayBeMissing = false }): Promise<LogText> {
    const file = this.watch(path);
    try {
      const stats = statSync(path, { throwIfNoEntry: !mayBeMissing });
      if (!stats) return { lines: [], since: 'start', complete: true };
      if (!stats.isFile()) throw new Error('it is not a regular file');
      return file.read(stats, all, this.#lastAction);
    } catch (error) {
      throw new TapsightError('INVALID_FILE', `The log ${path} cannot be read: ${messageOf(error)}`, {
        hint: 'Check the path.',
      });
    }
  }

  #capAll(): void {
    for (const [path, file] of this.#capped) {
      try {
        file.cap();
      } catch (error) {
        // Any other fault may pass, as when a virus scanner has the file open.
        if ((error as NodeJS.ErrnoException).code === 'ENOENT') this.#capped.delete(path);
      }
    }
  }
}
