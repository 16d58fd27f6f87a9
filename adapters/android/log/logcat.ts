// Follows logcat for as long as the device is open, and keeps the lines of the apps under test in a file.
import { appendFileSync, statSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Window } from '../../../src/core/adapter.ts';
import { within } from '../../../src/core/time.ts';
import type { Phone } from '../adb/phone.ts';
import { sh } from '../adb/script.ts';
import { isEntry, Sieve } from './sieve.ts';

const LOGCAT = sh`logcat -v threadtime -b main -b system -b crash`;
/** How much of its past is fetched for the app that is in front when the device is opened. */
const BACKLOG_LINES = 1000;
/** Some phones ship with their log switched off, and never give a first line. */
const FIRST_LINE_MS = 2000;
/** A game may log in every frame. The file starts afresh at this size. */
const MAX_FILE_BYTES = 32 << 20;
/** logd drops a reader that falls behind. */
const RESTART_PAUSE_MS = 1000;

export class Logcat {
  readonly sieve = new Sieve();
  readonly file: string;
  readonly #phone: Phone;
  #bytes: number;

  private constructor(phone: Phone, file: string) {
    this.#phone = phone;
    this.file = file;
    this.#bytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  }

  /** Resolves once no later line can be missed. */
  static async start(phone: Phone, file: string, front: Window | undefined): Promise<Logcat> {
    const logcat = new Logcat(phone, file);
    // After a reconnection the file holds the past already.
    if (front?.pid !== undefined && logcat.#bytes === 0) {
      const { stdout } = await phone.run('logcat', sh`${LOGCAT} -d -t ${BACKLOG_LINES} --pid=${front.pid}`);
      for (const line of stdout.toString().split('\n').filter(isEntry)) logcat.#write(line);
    }
    if (front) logcat.sieve.follow(front.app, front.pid);
    const isFlowing = new Promise<void>((resolve) => void logcat.#follow(resolve));
    await within(FIRST_LINE_MS, isFlowing, () => new Error('silent')).catch(() => {});
    return logcat;
  }

  async #follow(onFlowing: () => void): Promise<void> {
    let ending: unknown = 'it ended';
    try {
      // The least that logcat will give of the past is one line.
      const { stdout } = await this.#phone.spawn(sh`${LOGCAT} -T 1 2>&1`);
      let isPast = true;
      for await (const line of createInterface({ input: Readable.from(stdout), crlfDelay: Infinity })) {
        if (!isEntry(line)) continue;
        if (!isPast && this.sieve.accept(line)) this.#write(line);
        isPast = false;
        onFlowing();
      }
    } catch (error) {
      ending = error;
    }
    onFlowing();
    // This stream is always open, so its end is the first sign of a pulled cable.
    if (this.#phone.isAlive()) await this.#phone.explain('logcat', ending);
    const restart = (): unknown => this.#phone.isAlive() && this.#follow(() => {});
    setTimeout(restart, RESTART_PAUSE_MS).unref();
  }

  #write(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    const isFull = this.#bytes + bytes.length > MAX_FILE_BYTES;
    (isFull ? writeFileSync : appendFileSync)(this.file, bytes, { mode: 0o600 });
    this.#bytes = (isFull ? 0 : this.#bytes) + bytes.length;
  }
}
