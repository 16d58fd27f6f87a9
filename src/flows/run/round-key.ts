// The key that hides the ids of CSV rows in journals. A row's id is a hash of its cells, and a cell may be a password,
// so anyone with the plain id could test a guess. The key stays in the state folder, wherever the journal goes.
import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, linkSync } from 'node:fs';
import { join } from 'node:path';
import { discard, storing, writePrivate } from '../../session/files.ts';
import { readBytes } from '../../session/stored.ts';

const KEY_BYTES = 32;
/** 96 bits, so that two of 10,000 rows never share an id. */
const ID_DIGITS = 24;
/** As `parseCsv` makes them. Other ids are a file's name or a number, which the round's label shows anyway. */
const ROW_ID = /^[\da-f]{12}-\d+$/;

export class RoundKey {
  readonly file: string;
  #bytes: Buffer | undefined;

  constructor(home: string) {
    this.file = join(home, 'journal.key');
  }

  /** Tells one key from another, and says nothing about either. */
  get fingerprint(): string {
    return this.#sign('fingerprint');
  }

  /** A round's id as a journal stores it. */
  hide(id: string): string {
    return ROW_ID.test(id) ? this.#sign(id) : id;
  }

  #sign(text: string): string {
    if (!this.#bytes && !existsSync(this.file)) this.#create();
    this.#bytes ??= readBytes(this.file, KEY_BYTES);
    return createHmac('sha256', this.#bytes).update(text).digest('hex').slice(0, ID_DIGITS);
  }

  /** A link never replaces a file, so of two sessions that make a key at once, both use the first. */
  #create(): void {
    const draft = `${this.file}.${process.pid}`;
    writePrivate(draft, randomBytes(KEY_BYTES));
    storing(this.file, () => {
      try {
        linkSync(draft, this.file);
      } catch (error) {
        if (!existsSync(this.file)) throw error;
      } finally {
        discard(draft);
      }
    });
  }
}
