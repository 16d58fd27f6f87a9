// The X server repeats a held key by itself, and gives each repeat to whichever window has the focus at that moment.
// A passive grab of that key on every other window sends those repeats to this connection, which drops them.
import { type Connection, CW_EVENT_MASK, EVENT, ifGone, MASK } from './connection.ts';
import { wordsOf, X } from './requests.ts';
import { haveSameClient, topLevelOf } from './stack.ts';

/** Shorter than any repeat delay in use, and longer than a plain press, which so costs no requests. */
const RAISE_AFTER_MS = 120;
const ANY_MODIFIER = 0x8000;
const ASYNCHRONOUS = 1;

interface Fence {
  /** The window that had the focus when the key went down. */
  readonly focus: number;
  readonly timer: NodeJS.Timeout;
  /** The windows that have the grab. Undefined until the fence is raised. */
  windows?: Set<number>;
}

export class RepeatFence {
  readonly #x: Connection;
  /** By keycode. */
  readonly #fences = new Map<number, Fence>();

  constructor(x: Connection) {
    this.#x = x;
    x.on(EVENT.createNotify, (event) => {
      for (const [keycode, fence] of this.#fences) this.#grab(keycode, fence, event.readUInt32LE(8));
    });
  }

  /** Call this as the key goes down. */
  async add(keycode: number): Promise<void> {
    const focus = (await this.#x.call(X.getInputFocus)).readUInt32LE(8);
    this.remove(keycode);
    // If the display is lost, the release of the key says so.
    const raise = (): void => void this.#raise(keycode, fence).catch(() => {});
    const fence: Fence = { focus, timer: setTimeout(raise, RAISE_AFTER_MS) };
    this.#fences.set(keycode, fence);
  }

  /** Call this once the key is up. */
  remove(keycode: number): void {
    const fence = this.#fences.get(keycode);
    this.#fences.delete(keycode);
    clearTimeout(fence?.timer);
    for (const window of fence?.windows ?? []) this.#x.call(X.ungrabKey, keycode, window, ANY_MODIFIER).catch(() => {});
  }

  async #raise(keycode: number, fence: Fence): Promise<void> {
    const x = this.#x;
    fence.windows = new Set();
    const [, tree, own] = await Promise.all([
      x.call(X.changeWindowAttributes, x.root, CW_EVENT_MASK, MASK.structureNotify | MASK.substructureNotify),
      x.call(X.queryTree, x.root),
      topLevelOf(x, fence.focus).catch(ifGone),
    ]);
    for (const window of wordsOf(tree.subarray(32))) if (window !== own) this.#grab(keycode, fence, window);
  }

  #grab(keycode: number, fence: Fence, window: number): void {
    const x = this.#x;
    if (!fence.windows || this.#fences.get(keycode) !== fence || haveSameClient(x, window, fence.focus)) return;
    fence.windows.add(window);
    // This fails for a window that has just gone.
    x.call(X.grabKey, 0, window, ANY_MODIFIER, keycode, ASYNCHRONOUS, ASYNCHRONOUS).catch(() => {});
  }
}
