// One trace on disk: a folder with its log, its frames, and the crops that its recipes name.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ImageFiles, Picture } from '../core/vision.ts';
import { appendLine, discard, makePrivateFolder, PRIVATE } from '../session/files.ts';
import { parseLog, readBytes, reading } from '../session/stored.ts';
import { VERSION } from '../version.ts';
import { type Entry, entrySchema, type Header, headerSchema, TRACE } from './entry.ts';

const LOG = 'trace.jsonl';
/** About 20,000 commands. The session then goes on in a new trace. */
const MAX_LOG_BYTES = 16 << 20;
/** The last entry takes a log past its limit, by as much as a command's arguments can be. */
const MAX_READ_BYTES = 4 * MAX_LOG_BYTES;
/** Enough to find the one with the failure after a few more sessions. */
const KEPT_TRACES = 5;

export interface StoredTrace {
  readonly folder: string;
  readonly header: Header;
  readonly entries: readonly Entry[];
}

/** Oldest first. A trace's name is the time at which it began. */
export const tracesIn = (parent: string): string[] =>
  (existsSync(parent) ? readdirSync(parent).sort() : []).map((name) => join(parent, name));

/** `path` is the folder, or the log in it. */
export function readTrace(path: string): StoredTrace {
  const file = reading(path, () => statSync(path)).isDirectory() ? join(path, LOG) : path;
  const text = readBytes(file, MAX_READ_BYTES).toString();
  const { header, lines } = parseLog(file, text, TRACE, { header: headerSchema, line: entrySchema });
  return { folder: dirname(file), header, entries: lines };
}

/** A name that follows from the content, so that the same picture is kept once. */
export const nameOf = ({ width, data }: Picture): string =>
  createHash('sha1').update(`${width}`).update(data).digest('hex').slice(0, 12);

export class TraceFolder {
  readonly path: string;
  readonly #images: ImageFiles;
  /** Sizes by file name, least recently used first. */
  readonly #frames = new Map<string, number>();
  #logBytes = 0;
  #entries = 0;

  constructor(parent: string, session: string, images: ImageFiles) {
    const started = new Date().toISOString();
    this.path = join(parent, `${started.replace(/[-:.]/g, '')}-${process.hrtime.bigint().toString(36)}`);
    this.#images = images;
    makePrivateFolder(this.path);
    try {
      this.#write({ ...TRACE, session, started, tapsight: VERSION });
    } catch (error) {
      // On a full disk each command would leave an empty trace, and those would later push out the real ones.
      discard(this.path);
      throw error;
    }
    for (const old of tracesIn(parent).slice(0, -KEPT_TRACES)) if (old !== this.path) discard(old);
  }

  get isFull(): boolean {
    return this.#logBytes > MAX_LOG_BYTES;
  }

  append(entry: Omit<Entry, 'number'>): void {
    this.#write({ number: ++this.#entries, ...entry });
  }

  /** The oldest frames go to make room, since what led up to a failure comes last. */
  async keepFrame(picture: Picture, budget: number): Promise<string> {
    const name = `${nameOf(picture)}.jpg`;
    if (!this.#frames.delete(name)) await this.keepPicture(name, picture);
    this.count(name, budget);
    return name;
  }

  /** Counts a file of the folder against the budget. */
  count(name: string, budget: number): void {
    chmodSync(join(this.path, name), PRIVATE);
    this.#frames.set(name, statSync(join(this.path, name)).size);
    let total = [...this.#frames.values()].reduce((sum, bytes) => sum + bytes, 0);
    for (const [old, bytes] of this.#frames) {
      if (total <= budget) break;
      discard(join(this.path, old));
      this.#frames.delete(old);
      total -= bytes;
    }
  }

  async keepPicture(name: string, picture: Picture): Promise<void> {
    await this.#images.save(picture, join(this.path, name));
    chmodSync(join(this.path, name), PRIVATE);
  }

  #write(line: object): void {
    this.#logBytes = appendLine(join(this.path, LOG), line);
  }
}
