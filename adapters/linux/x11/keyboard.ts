// Keys and text through XTest. A character that the layout lacks is lent an unused keycode for the moment.
import { createTypist } from '../../../src/core/act/keystrokes.ts';
import type { Keyboard, Typing } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { sleep } from '../../../src/core/time.ts';
import { usesInputMethod } from '../input-method.ts';
import { type Connection, ifGone } from './connection.ts';
import { asUnicodeKeysym, isKeypadKeysym, isUnicodeKeysym, KEYSYMS, keysymOf } from './keysyms.ts';
import { CATCH_UP_MS, PING_TIMEOUT_MS, pingFocused } from './ping.ts';
import { RepeatFence } from './repeat-fence.ts';
import { words, wordsOf, X } from './requests.ts';
import { pidOf } from './windows.ts';

const FAKE = { keyPress: 2, keyRelease: 3 };
const CORE_KEYBOARD = 0x100;
const CAPS_LOCK = 2;

interface Stroke {
  readonly keycode: number;
  readonly shifted: boolean;
}

interface Layout {
  readonly strokes: ReadonlyMap<number, Stroke>;
  readonly spare: readonly number[];
}

async function readLayout(x: Connection): Promise<Layout> {
  const { first, count } = x.keycodes;
  const reply = await x.call(X.getKeyboardMapping, first, count);
  const [width, keysyms] = [reply.readUInt8(1), wordsOf(reply.subarray(32))];
  const keys = Array.from({ length: count }, (_, index) => ({
    keycode: first + index,
    levels: keysyms.slice(index * width, (index + 1) * width),
  }));
  // A key with one Unicode character on both levels is a loan that a killed process never gave back.
  const isSpare = ({ levels: [plain = 0, shifted] }: (typeof keys)[number]): boolean =>
    plain === shifted && isUnicodeKeysym(plain);
  const strokes = new Map<number, Stroke>();
  for (const level of [0, 1]) {
    for (const { keycode, levels } of keys.filter((key) => !isSpare(key))) {
      const keysym = levels[level] ?? 0;
      if (keysym && !strokes.has(keysym))
        strokes.set(keysym, { keycode, shifted: level === 1 && !isKeypadKeysym(keysym) });
    }
  }
  // Keycode 8 is scan code 0, which toolkits take for no key at all.
  const spare = keys.filter((key) => key.keycode > 8 && (isSpare(key) || key.levels.every((keysym) => keysym === 0)));
  return { strokes, spare: spare.map((key) => key.keycode) };
}

const noSpareKey = (): TapsightError =>
  new TapsightError(
    'NOT_SUPPORTED',
    'A character is not in the keyboard layout, and there is no free keycode to map it to.',
    {
      hint: 'Use `set-value`, or `clipboard-set` and `press Ctrl+V`.',
    },
  );

export class X11Keyboard implements Keyboard {
  readonly #x: Connection;
  readonly #fence: RepeatFence;
  /** What went down for each held key, so that the same comes up even if the layout has changed since. */
  readonly #down = new Map<string, { keycodes: number[]; lent: number[] }>();

  constructor(x: Connection) {
    this.#x = x;
    this.#fence = new RepeatFence(x);
  }

  async key(key: string, down: boolean): Promise<void> {
    const held = this.#down.get(key) ?? (await this.#keycodesFor(key));
    if (down) this.#down.set(key, held);
    else this.#down.delete(key);
    await this.#sendChord(held.keycodes, down);
    if (!down) await this.#giveBack(held.lent);
  }

  async releaseAll(): Promise<void> {
    const bits = (await this.#x.call(X.queryKeymap)).subarray(8, 40);
    const keycodes = Array.from({ length: 8 * bits.length }, (_, keycode) => keycode);
    const down = keycodes.filter((keycode) => bits.readUInt8(keycode >> 3) & (1 << (keycode & 7)));
    await Promise.all(down.map((keycode) => this.#send(keycode, false)));
  }

  async #keycodesFor(key: string): Promise<{ keycodes: number[]; lent: number[] }> {
    const layout = await readLayout(this.#x);
    const stroke = layout.strokes.get(keysymOf(key));
    if (stroke) return { keycodes: this.#down.has('Shift') ? [stroke.keycode] : chordOf(layout, stroke), lent: [] };
    const keycode = layout.spare.find((spare) => ![...this.#down.values()].some(({ lent }) => lent.includes(spare)));
    if (keycode === undefined) throw noSpareKey();
    await this.#assign(keycode, keysymOf(key));
    return { keycodes: [keycode], lent: [keycode] };
  }

  async type(text: string, typing: Typing): Promise<void> {
    const [layout, isComposed] = await Promise.all([readLayout(this.#x), this.#hasInputMethod()]);
    const characters = [...text];
    // An input method composes only the layout's own keys, so under one, every character goes by a lent keycode.
    const keysyms = characters.map(keysymOf).map((keysym) => (isComposed ? asUnicodeKeysym(keysym) : keysym));
    const typeNext = createTypist(typing);
    if (layout.spare.length === 0 && keysyms.some((keysym) => !layout.strokes.has(keysym))) throw noSpareKey();
    const restoreLocks = await this.#suspendLocks();
    const loans = new Map<number, number>();
    try {
      for (const [index, keysym] of keysyms.entries()) {
        if (!layout.strokes.has(keysym) && !loans.has(keysym)) await this.#lend(layout, keysyms.slice(index), loans);
        const keycodes = chordOf(
          layout,
          layout.strokes.get(keysym) ?? { keycode: loans.get(keysym) ?? 0, shifted: false },
        );
        await typeNext(characters[index] ?? '', (down) => this.#sendChord(keycodes, down));
      }
    } finally {
      await this.#giveBack([...loans.values()]);
      await restoreLocks();
    }
  }

  async #hasInputMethod(): Promise<boolean> {
    const x = this.#x;
    const [active] = await x.numbers(x.root, '_NET_ACTIVE_WINDOW');
    const pid = active && (await pidOf(x, active).catch(ifGone));
    return pid ? usesInputMethod(pid) : false;
  }

  /** Replaces `loans` with a batch for the text that comes next. One keycode reused for each character garbles it. */
  async #lend(layout: Layout, coming: readonly number[], loans: Map<number, number>): Promise<void> {
    if (loans.size > 0) await this.#catchUp();
    const missing = [...new Set(coming)].filter((keysym) => !layout.strokes.has(keysym));
    const unused = [...loans.values()].slice(missing.length);
    loans.clear();
    for (const [index, keycode] of layout.spare.entries()) {
      const keysym = missing[index];
      if (keysym !== undefined) loans.set(keysym, keycode);
    }
    await Promise.all([
      ...[...loans].map(([keysym, keycode]) => this.#assign(keycode, keysym)),
      ...unused.map((keycode) => this.#assign(keycode, 0)),
    ]);
    await this.#catchUp();
  }

  async #giveBack(keycodes: readonly number[]): Promise<void> {
    if (keycodes.length === 0) return;
    await this.#catchUp();
    await Promise.all(keycodes.map((keycode) => this.#assign(keycode, 0)));
  }

  /** An app looks a keycode up when it gets to the event, so the map must stand until then. A ping shows when that is. */
  async #catchUp(): Promise<void> {
    await pingFocused(this.#x, PING_TIMEOUT_MS);
    await sleep(CATCH_UP_MS);
  }

  /** Caps Lock and a second layout would change what each key types. Returns how to put them back. */
  async #suspendLocks(): Promise<() => Promise<unknown>> {
    const x = this.#x;
    if (!x.has('XKEYBOARD')) return async () => {};
    await x.call(X.xkbUse, 1, 0);
    const state = await x.call(X.xkbGetState, CORE_KEYBOARD);
    const [caps, group] = [state.readUInt8(11) & CAPS_LOCK, state.readUInt8(13)];
    if (!caps && !group) return async () => {};
    await x.call(X.xkbLock, CORE_KEYBOARD, CAPS_LOCK, 0, 1, 0);
    return () => x.call(X.xkbLock, CORE_KEYBOARD, CAPS_LOCK, caps, 1, group);
  }

  /** Both levels get the keysym, or the server would pair a letter with its other case. */
  #assign(keycode: number, keysym: number): Promise<unknown> {
    return this.#x.call(X.changeKeyboardMapping, 1, keycode, 2, words(keysym, keysym));
  }

  /** Modifiers come first in `keycodes`, and the key that would repeat last. */
  async #sendChord(keycodes: readonly number[], down: boolean): Promise<void> {
    const key = keycodes.at(-1) ?? 0;
    const sent = (down ? keycodes : keycodes.toReversed()).map((keycode) => this.#send(keycode, down));
    await Promise.all([...sent, down ? this.#fence.add(key) : this.#fence.remove(key)]);
  }

  #send(keycode: number, down: boolean): Promise<unknown> {
    return this.#x.call(X.fakeInput, down ? FAKE.keyPress : FAKE.keyRelease, keycode, 0, 0, 0, 0);
  }
}

function chordOf(layout: Layout, { keycode, shifted }: Stroke): number[] {
  const shift = layout.strokes.get(KEYSYMS.Shift);
  return shifted && shift ? [shift.keycode, keycode] : [keycode];
}
