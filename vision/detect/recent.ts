import { area, type Size } from '../../src/core/geometry.ts';

/** Enough for a few windows, or for the several canvases of one. */
const REMEMBERED = { count: 6, pixels: 12_000_000 };

/** What was last seen in each of a few windows. */
export class Recent<T extends { readonly picture: Size }> {
  /** Oldest first. */
  readonly #entries = new Map<string, T>();

  /** Removes the entry, since its user may overwrite it. A concurrent call then starts afresh. */
  take(key: string): T | undefined {
    const entry = this.#entries.get(key);
    this.#entries.delete(key);
    return entry;
  }

  put(key: string, entry: T): void {
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    const pixels = (): number => [...this.#entries.values()].reduce((sum, { picture }) => sum + area(picture), 0);
    for (const old of this.#entries.keys()) {
      if (this.#entries.size > REMEMBERED.count || pixels() > REMEMBERED.pixels) this.#entries.delete(old);
    }
  }
}
