// A keyboard of our own, with a keymap of its own: the US layout, and whatever else is typed on its spare keys.
import { closeSync, writeSync } from 'node:fs';
import { createTypist } from '../../../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../../../src/core/adapter.ts';
import { createMemoryFile } from '../../libc.ts';
import { isKeypadKeysym, KEYSYMS, keysymOf } from '../../x11/keysyms.ts';
import { readKeymap, type Stroke } from '../keymap.ts';
import type { Compositor } from '../protocol/connection.ts';
import { REQUEST } from '../protocol/messages.ts';

export const KEYBOARD_MANAGER = 'zwp_virtual_keyboard_manager_v1';
const TEXT_FORMAT = 1;
const [SHIFT, CAPS_LOCK, NUM_LOCK] = [1, 2, 16];
/** The compositor does not work these out from the keys. */
const MODIFIERS = new Map([
  [KEYSYMS.Shift, SHIFT],
  [KEYSYMS.Control, 4],
  [KEYSYMS.Alt, 8],
  [KEYSYMS.Meta, 64],
  [KEYSYMS.AltGraph, 128],
]);

/** The time of an input event. Apps compare it with those of real devices, which run on the same clock. */
export const now = (): number => Number((process.hrtime.bigint() / 1_000_000n) & 0xffffffffn);

const keymapWith = (keys: readonly string[]): string => `xkb_keymap {
  xkb_keycodes { include "evdev" }; xkb_types { include "complete" }; xkb_compat { include "complete" };
  xkb_symbols { include "pc+us" ${keys.join(' ')} };
};\0`;

export class VirtualKeyboard implements Keyboard {
  readonly #compositor: Compositor;
  readonly #keyboard: number;
  readonly #letXwaylandCatchUp: () => Promise<void>;
  readonly #base = readKeymap(keymapWith([]));
  /** By keysym, as are the loans. */
  readonly #down = new Map<number, Stroke>();
  #loans = new Map<number, Stroke>();
  #locked = 0;

  /** An X app looks a key up only when it gets to the event, so the keymap must stand until then. */
  constructor(compositor: Compositor, seat: number, letXwaylandCatchUp: () => Promise<void>) {
    this.#compositor = compositor;
    this.#letXwaylandCatchUp = letXwaylandCatchUp;
    const manager = compositor.bind(KEYBOARD_MANAGER);
    this.#keyboard = compositor.newId();
    compositor.send(manager, REQUEST.createKeyboard, seat, this.#keyboard);
    this.#sendKeymap([]);
  }

  async key(key: string, down: boolean): Promise<void> {
    const keysym = keysymOf(key);
    if (down) await this.#provide([keysym]);
    if (down && key === 'CapsLock') this.#locked ^= CAPS_LOCK;
    this.#send(keysym, down, this.#locked);
    await this.#compositor.sync();
  }

  async type(text: string, typing: Typing): Promise<void> {
    const characters = [...text];
    const keysyms = characters.map(keysymOf);
    const typeNext = createTypist(typing);
    for (const [index, keysym] of keysyms.entries()) {
      if (!this.#strokeOf(keysym)) await this.#provide(keysyms.slice(index));
      await typeNext(characters[index] ?? '', (down) => {
        this.#send(keysym, down, 0);
        return this.#compositor.sync();
      });
    }
  }

  #strokeOf(keysym: number): Stroke | undefined {
    const stroke = this.#base.layouts[0]?.get(keysym);
    return stroke && stroke.level < 2 ? stroke : this.#loans.get(keysym);
  }

  /** Lends the spare keys to as many of the `coming` keysyms as there is room for. One that is down keeps its own. */
  async #provide(coming: readonly number[]): Promise<void> {
    if (coming.every((keysym) => this.#strokeOf(keysym))) return;
    if (this.#loans.size > 0) await this.#letXwaylandCatchUp();
    this.#loans = new Map([...this.#loans].filter(([keysym]) => this.#down.has(keysym)));
    const taken = [...this.#loans.values()].map(({ code }) => code);
    const free = this.#base.spare.filter(({ code }) => !taken.includes(code));
    for (const keysym of coming) {
      const code = this.#strokeOf(keysym) ? undefined : free.pop()?.code;
      if (code) this.#loans.set(keysym, { code, level: 0, keysym });
    }
    const nameOf = (code: number): string | undefined => this.#base.spare.find((key) => key.code === code)?.name;
    this.#sendKeymap(
      [...this.#loans.values()].map(({ code, keysym }) => {
        // On both levels, or X would pair a letter with its other case.
        const symbol = `0x${keysym.toString(16)}`;
        return `key <${nameOf(code)}> { type = "TWO_LEVEL", [ ${symbol}, ${symbol} ] };`;
      }),
    );
    await this.#compositor.sync();
    await this.#letXwaylandCatchUp();
  }

  #sendKeymap(keys: readonly string[]): void {
    const file = createMemoryFile();
    this.#compositor.send(this.#keyboard, REQUEST.setKeymap, TEXT_FORMAT, file, writeSync(file, keymapWith(keys)));
    closeSync(file);
  }

  /** A key that is not down is not let up: the compositor lets go of what an earlier process held. */
  #send(keysym: number, down: boolean, locked: number): void {
    const stroke = down ? this.#strokeOf(keysym) : this.#down.get(keysym);
    if (!stroke) return;
    const sendKey = (): void => this.#compositor.send(this.#keyboard, REQUEST.key, now(), stroke.code, Number(down));
    if (down) this.#down.set(keysym, stroke);
    else this.#down.delete(keysym);
    // A modifier's own event comes before its effect, and any other key needs its level to be set first.
    const isKeyFirst = !down || MODIFIERS.has(keysym);
    if (isKeyFirst) sendKey();
    let [held, locks] = [0, locked];
    for (const [other, { level }] of this.#down) {
      if (isKeypadKeysym(other)) locks |= NUM_LOCK;
      else held |= MODIFIERS.get(other) ?? (level === 1 ? SHIFT : 0);
    }
    this.#compositor.send(this.#keyboard, REQUEST.modifiers, held, 0, locks, 0);
    if (!isKeyFirst) sendKey();
  }
}
