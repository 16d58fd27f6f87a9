// One log file, with a mark at the last action, so that an old line is not taken for an answer to it.
import { closeSync, openSync, readSync, type Stats, statSync, truncateSync } from 'node:fs';

/** At most this much of a log's end is read. */
const MAX_READ_BYTES = 4 << 20;
/** A launched app's log starts afresh at this size. */
export const MAX_LOG_BYTES = 16 << 20;
/** So much of its end is then kept in memory, since it may hold the line that a check is waiting for. */
const KEPT_BYTES = 1 << 20;
/** So much of a file's start, and of what lies before its mark, is compared to see whether it was rewritten. */
const SAMPLE_BYTES = 4096;
const NOTHING = Buffer.alloc(0);

export interface LogText {
  readonly lines: readonly string[];
  /** A file that the session first hears of after the action has no mark, and is read from its start. */
  readonly since: 'last action' | 'start';
  /** False if earlier lines were left unread. */
  readonly complete: boolean;
}

interface Mark {
  /** Negative if the file has been emptied since: it then lies so far before the file's start. */
  readonly offset: number;
  /** The file as it was, if the mark is inside it. */
  readonly was?: { readonly stats: Stats; readonly sample: Buffer } | undefined;
}

function readPart(path: string, from: number, to: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, to - from));
    return bytes.subarray(0, readSync(descriptor, bytes, { position: from }));
  } finally {
    closeSync(descriptor);
  }
}

const isUntouched = (a: Stats, b: Stats): boolean => a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs;

export class LogFile {
  readonly #path: string;
  #mark: Mark | undefined;
  /** The last bytes before the file was emptied, if it ever was. */
  #kept: Buffer | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /** Puts the mark at the file's end. */
  mark(): void {
    try {
      const stats = statSync(this.#path);
      if (this.#mark?.was && isUntouched(this.#mark.was.stats, stats)) return;
      this.#mark = {
        offset: stats.size,
        was: stats.isFile() ? { stats, sample: this.#sample(stats.size) } : undefined,
      };
    } catch {
      this.#mark = { offset: 0 };
    }
  }

  /** Empties the file if it is past its limit. The app appends, so it goes on at the new start. */
  cap(): void {
    const { size } = statSync(this.#path);
    if (size <= MAX_LOG_BYTES) return;
    this.#kept = readPart(this.#path, size - KEPT_BYTES, size + KEPT_BYTES);
    truncateSync(this.#path);
    if (this.#mark) this.#mark = { offset: this.#mark.offset - (size - KEPT_BYTES + this.#kept.length) };
  }

  /** `lastAction` is a time, for a file that had no mark then. */
  read(stats: Stats, all: boolean, lastAction: number): LogText {
    // What has not been written to since the action holds nothing about it.
    if (!this.#mark && stats.mtimeMs < lastAction) this.mark();
    if (this.#wasRewritten(stats)) this.#mark = { offset: 0 };
    const mark = all ? undefined : this.#mark;
    const kept = this.#kept ?? NOTHING;
    const wanted = mark?.offset ?? (this.#kept ? -Infinity : 0);
    const from = Math.max(wanted, -kept.length, stats.size - MAX_READ_BYTES);
    const bytes = [from < 0 ? kept.subarray(from) : NOTHING, readPart(this.#path, Math.max(0, from), stats.size)];
    const lines = new TextDecoder().decode(Buffer.concat(bytes)).split(/\r?\n/);
    if (lines.at(-1) === '') lines.pop();
    return { lines, since: mark ? 'last action' : 'start', complete: from === wanted };
  }

  /** Whether the file was replaced or written from its start, and not only added to. */
  #wasRewritten(now: Stats): boolean {
    const { stats, sample } = this.#mark?.was ?? {};
    if (!stats || !sample || isUntouched(stats, now)) return false;
    if (now.ino !== stats.ino || now.size < stats.size || !this.#sample(stats.size).equals(sample)) return true;
    // The same text was written again. An append changes the time just before the size, so the size is read twice.
    return now.size === stats.size && statSync(this.#path).size === stats.size;
  }

  #sample(end: number): Buffer {
    const length = Math.min(end, SAMPLE_BYTES);
    return Buffer.concat([readPart(this.#path, 0, length), readPart(this.#path, end - length, end)]);
  }
}
