// The session's looks. Their pictures are what the guard compares with, and the bulk of the process's memory.
import { randomInt } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deflateRaw, inflateRaw } from 'node:zlib';
import type { Window } from '../core/adapter.ts';
import { TapsightError } from '../core/errors.ts';
import type { Size } from '../core/geometry.ts';
import type { Item, Look, StoredLook } from '../core/look/look.ts';
import { isSameWindow } from '../core/look/window-choice.ts';
import type { Picture } from '../core/vision.ts';

export const MAX_LOOKS = 200;
/** An item takes up to 1 KB. 200 looks at a page of 30,000 would use up the process's memory. */
const MAX_ITEMS = { all: 200_000, leastLooks: 4 };
/** Pictures are kept as they are up to the first size, then compressed up to the second, then dropped with their looks. */
const RAW_BYTES = 40 << 20;
const PACKED_BYTES = 60 << 20;
/** No l, 1, o or 0, which are misread. An id starts with a letter, so that nothing takes it for a number. */
const [LETTERS, DIGITS] = ['abcdefghijkmnpqrstuvwxyz', '23456789'];

/** A picture that one or more looks share. */
interface Kept extends Size {
  bytes: Uint8Array;
  state: 'raw' | 'packing' | 'packed';
}

interface Entry {
  readonly look: Omit<StoredLook, 'picture'>;
  readonly kept: Kept | undefined;
  /** Those of its items that the caller has been shown, in this look or an earlier one. */
  shown?: readonly Item[];
  hasHadInput?: boolean;
}

const pick = (alphabet: string): string => alphabet.charAt(randomInt(alphabet.length));
const newId = (): string => pick(LETTERS) + Array.from({ length: 5 }, () => pick(LETTERS + DIGITS)).join('');

export class LookStore {
  readonly #folder: string;
  /** Oldest first. */
  readonly #entries = new Map<string, Entry>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** Where a look's image goes. The file is removed with the look. */
  imagePath = (id: string): string => join(this.#folder, `${id}.png`);

  add(seen: Look): StoredLook {
    const { picture, ...rest } = seen;
    const look = { ...rest, id: newId() };
    this.#entries.set(look.id, { look, kept: picture && this.#keep(picture, look.window) });
    this.#trim();
    return { ...look, picture };
  }

  async get(id: string): Promise<StoredLook> {
    const entry = this.#entries.get(id);
    if (entry) return restore(entry);
    throw new TapsightError('SNAPSHOT_NOT_FOUND', `This session has no look ${id}.`, {
      hint: `Take a new one with \`snapshot\`. A session keeps its last ${MAX_LOOKS} looks, and fewer of a large, busy screen.`,
    });
  }

  /** The newest look at a window that `fits`. */
  async latest(window: Window, fits: (look: Entry['look']) => boolean = () => true): Promise<StoredLook | undefined> {
    const entry = this.#at(window).find(({ look }) => fits(look));
    return entry && restore(entry);
  }

  /** The newest list of a window's items. A plain screenshot has none. */
  lastItems = (window: Window): readonly Item[] | undefined =>
    this.#at(window).find(({ look }) => look.items.length > 0)?.look.items;

  /** The newest look at a window of which the caller was given a list, with only the items that the caller knows. */
  lastShown(window: Window): StoredLook | undefined {
    const entry = this.#at(window).find(({ shown }) => shown);
    return entry?.shown && { ...entry.look, items: entry.shown, picture: undefined };
  }

  noteShown(look: StoredLook, listed: readonly Item[]): void {
    const known = new Map(
      [...(this.lastShown(look.window)?.items ?? []), ...listed].map((item) => [item.number, item]),
    );
    const entry = this.#entries.get(look.id);
    // An item that has changed unseen is kept as the caller knows it.
    if (entry) entry.shown = look.items.flatMap(({ number }) => known.get(number) ?? []);
  }

  /** Records that input follows a look, and returns whether some had followed it already. */
  noteInput(id: string | undefined): boolean {
    const entry = this.#entries.get(id ?? '');
    const hasHadInput = entry?.hasHadInput === true;
    if (entry) entry.hasHadInput = true;
    return hasHadInput;
  }

  #at(window: Window): Entry[] {
    return [...this.#entries.values()].filter(({ look }) => isSameWindow(look.window, window)).reverse();
  }

  #keep({ width, height, data }: Picture, window: Window): Kept {
    const last = this.#at(window)[0]?.kept;
    const isSame = last?.state === 'raw' && last.width === width && Buffer.compare(last.bytes, data) === 0;
    return isSame ? last : { width, height, bytes: data, state: 'raw' };
  }

  #trim(): void {
    const counted = new Set<Kept>();
    let items = 0;
    const bytes = { raw: 0, packing: 0, packed: 0 };
    for (const [age, { look, kept }] of [...this.#entries.values()].reverse().entries()) {
      if (kept && !counted.has(kept)) {
        counted.add(kept);
        bytes[kept.state] += kept.bytes.length;
        if (kept.state === 'raw' && bytes.raw > RAW_BYTES && counted.size > 2) void pack(kept);
      }
      // Looks that come faster than they can be compressed are dropped too.
      const isOver = bytes.packed > PACKED_BYTES || (bytes.packing > 2 * RAW_BYTES && kept?.state === 'packing');
      items += look.items.length + (look.hiddenItems?.length ?? 0);
      if (age < MAX_LOOKS && !isOver && (items <= MAX_ITEMS.all || age < MAX_ITEMS.leastLooks)) continue;
      this.#entries.delete(look.id);
      rm(this.imagePath(look.id), { force: true }).catch(() => {});
    }
  }
}

async function pack(kept: Kept): Promise<void> {
  kept.state = 'packing';
  kept.bytes = await promisify(deflateRaw)(kept.bytes, { level: 1, chunkSize: 1 << 18 });
  kept.state = 'packed';
}

async function restore({ look, kept }: Entry): Promise<StoredLook> {
  if (!kept) return { ...look, picture: undefined };
  const { width, height, bytes, state } = kept;
  const data = state === 'packed' ? await promisify(inflateRaw)(bytes, { chunkSize: 4 * width * height + 64 }) : bytes;
  return { ...look, picture: { width, height, data } };
}
