// Log files, each with a mark at the last action, so that an old line is not taken for an answer to it.
import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { messageOf, TapsightError } from '../core/errors.ts';

/** At most this much of a log's end is read. */
const MAX_BYTES = 4 << 20;
const MAX_FILES = 100;

export interface LogText {
  readonly lines: readonly string[];
  /** A file that the session first hears of after the action has no mark, and is read from its start. */
  readonly since: 'last action' | 'start';
  /** False if earlier lines were left unread. */
  readonly complete: boolean;
}

interface Mark {
  readonly offset: number;
  readonly inode: number;
}

function endOf(file: string): Mark {
  try {
    const { size, ino } = statSync(file);
    return { offset: size, inode: ino };
  } catch {
    return { offset: 0, inode: 0 };
  }
}

export class Logs {
  readonly #marks = new Map<string, Mark | undefined>();
  #lastAction: number | undefined;

  /** From now on the file is marked at each action. */
  watch(file: string): void {
    if (!this.#marks.has(file)) this.#marks.set(file, undefined);
    const [oldest] = this.#marks.keys();
    if (oldest && this.#marks.size > MAX_FILES) this.#marks.delete(oldest);
  }

  /** An action is about to be sent. */
  mark(): void {
    this.#lastAction = Date.now();
    for (const file of this.#marks.keys()) this.#marks.set(file, endOf(file));
  }

  /** A file that does not exist yet is an error, unless it `mayBeMissing`. */
  async read(file: string, { all = false, mayBeMissing = false }): Promise<LogText> {
    this.watch(file);
    try {
      const stats = statSync(file, { throwIfNoEntry: !mayBeMissing });
      if (!stats) return { lines: [], since: 'start', complete: true };
      if (!stats.isFile()) throw new Error('it is not a regular file');
      // What has not been written to since the action holds nothing about it.
      if (!this.#marks.get(file) && stats.mtimeMs < (this.#lastAction ?? 0)) this.#marks.set(file, endOf(file));
      const mark = all ? undefined : this.#marks.get(file);
      const wasRotated = mark && (mark.inode !== stats.ino || mark.offset > stats.size);
      const wanted = mark && !wasRotated ? mark.offset : 0;
      const position = Math.max(wanted, stats.size - MAX_BYTES);
      await using handle = await open(file);
      const { buffer, bytesRead } = await handle.read(Buffer.alloc(stats.size - position), { position });
      const lines = new TextDecoder().decode(buffer.subarray(0, bytesRead)).split(/\r?\n/);
      if (lines.at(-1) === '') lines.pop();
      return { lines, since: mark ? 'last action' : 'start', complete: position === wanted };
    } catch (error) {
      throw new TapsightError('INVALID_FILE', `The log ${file} cannot be read: ${messageOf(error)}`, {
        hint: 'Check the path.',
      });
    }
  }
}
