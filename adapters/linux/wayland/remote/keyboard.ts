// Keys through a remote desktop session. The compositor looks each keysym up in the user's current layout, and silently
// drops one that is not there. Which layout is current, it does not say.
import { closeSync, readSync } from 'node:fs';
import { createTypist } from '../../../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../../../src/core/adapter.ts';
import { TapsightError } from '../../../../src/core/errors.ts';
import { KEYSYMS, keysymOf } from '../../x11/keysyms.ts';
import { type Keymap, readKeymap, type Stroke } from '../keymap.ts';
import type { Compositor } from '../protocol/connection.ts';
import { EVENT, REQUEST } from '../protocol/messages.ts';
import type { Remote } from './remote.ts';

type Press = readonly [what: 'KeyboardKeycode' | 'KeyboardKeysym', code: number];

const untypable = (): TapsightError =>
  new TapsightError(
    'NOT_SUPPORTED',
    "This desktop can type only characters that are in all of the user's keyboard layouts. Nothing was typed.",
    {
      hint: 'Use `set-value` on an element, or `clipboard-set` and `press Ctrl+V`.',
      details: { reason: 'untypable' },
    },
  );

export class RemoteKeyboard implements Keyboard {
  readonly #remote: Remote;
  readonly #keyboardOfX: () => Promise<Keyboard | undefined>;
  #keymap: Keymap = { layouts: [], spare: [] };

  /** `keyboardOfX` gives Xwayland's own, which can type anything, while one of its windows has the focus. */
  constructor(remote: Remote, keyboardOfX: () => Promise<Keyboard | undefined>) {
    this.#remote = remote;
    this.#keyboardOfX = keyboardOfX;
  }

  /** The seat must have a keyboard. */
  async followKeymap(compositor: Compositor, seat: number): Promise<void> {
    const keyboard = compositor.newId();
    let text = '';
    compositor.on(keyboard, EVENT.keymap, (_format, file, size) => {
      const bytes = Buffer.alloc(size);
      readSync(file, bytes, 0, size, 0);
      closeSync(file);
      if (bytes.toString() === text) return;
      text = bytes.toString();
      this.#keymap = readKeymap(text);
    });
    compositor.send(seat, REQUEST.getKeyboard, keyboard);
    await compositor.sync();
  }

  async key(key: string, down: boolean): Promise<void> {
    const [first, ...others] = this.#strokesOf(key).filter((stroke) => stroke !== undefined);
    // Ctrl+C is the same key under a Russian layout, which has no C.
    const isOneKey = first && others.every(({ code }) => code === first.code);
    const isPlain = first?.level === 0 || Object.hasOwn(KEYSYMS, key);
    const press = isOneKey && isPlain ? (['KeyboardKeycode', first.code] as const) : this.#pressFor(key);
    if (press) await this.#remote.press(...press, down);
    else if (down) throw untypable();
  }

  async requireTypable(text: string): Promise<void> {
    if (![...text].every((character) => this.#pressFor(character)) && !(await this.#keyboardOfX())) throw untypable();
  }

  async type(text: string, typing: Typing): Promise<void> {
    const characters = [...text];
    const presses = characters.map((character) => this.#pressFor(character));
    if (!presses.every((press) => press !== undefined)) {
      const keyboard = await this.#keyboardOfX();
      if (!keyboard) throw untypable();
      return keyboard.type(text, typing);
    }
    const typeNext = createTypist(typing);
    for (const [index, press] of presses.entries()) {
      // The portal serves each call on a thread, so two that are sent together may change places.
      await typeNext(characters[index] ?? '', (down) => this.#remote.press(...press, down));
    }
  }

  #strokesOf = (key: string): (Stroke | undefined)[] => this.#keymap.layouts.map((layout) => layout.get(keysymOf(key)));

  #pressFor(key: string): Press | undefined {
    const [first, ...others] = this.#strokesOf(key);
    return first && others.every((other) => other?.keysym === first.keysym)
      ? ['KeyboardKeysym', first.keysym]
      : undefined;
  }
}
