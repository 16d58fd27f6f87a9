// A gamepad on a page. The protocol has none, so the page's Gamepad API is given one.
import { PAD_BUTTONS, type PadButton } from '../../../src/core/act/gamepad.ts';
import type { Gamepad } from '../../../src/core/adapter.ts';
import type { Point } from '../../../src/core/geometry.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Tab } from '../tab.ts';
import type { Tabs } from '../tabs.ts';

/** A game takes the first state of a new pad for its state at rest. */
const CONNECT_MS = 100;

/** Runs in the page's own world, and returns whether the pad is new there. Real pads come after it. */
const SET_STATE = `function (buttons, axes) {
  const key = Symbol.for('tapsight.gamepad');
  const isNew = !navigator[key];
  const pad = {
    id: 'tapsight (STANDARD GAMEPAD)', index: 0, connected: true, mapping: 'standard', timestamp: performance.now(),
    buttons: buttons.map((pressed) => ({ pressed: pressed && !isNew, touched: pressed && !isNew, value: +(pressed && !isNew) })),
    axes: axes.map((axis) => (isNew ? 0 : axis)), vibrationActuator: null,
  };
  Object.defineProperty(navigator, key, { value: pad, configurable: true });
  if (!isNew) return false;
  const real = navigator.getGamepads?.bind(navigator);
  navigator.getGamepads = () => [navigator[key], ...[...(real?.() ?? [null, null, null, null])].slice(1)];
  dispatchEvent(Object.assign(new Event('gamepadconnected'), { gamepad: pad }));
  return true;
}`;

export class PageGamepad implements Gamepad {
  readonly #tabs: Tabs;
  readonly #down = new Set<PadButton>();
  readonly #sticks = { left: { x: 0, y: 0 }, right: { x: 0, y: 0 } };
  /** Input is let go in the tab that has got it. */
  #tab: Tab | undefined;

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
  }

  button(button: PadButton, down: boolean): Promise<void> {
    return this.#change(() => (down ? this.#down.add(button) : this.#down.delete(button)));
  }

  stick(side: 'left' | 'right', tilt: Point): Promise<void> {
    return this.#change(() => Object.assign(this.#sticks[side], tilt));
  }

  get #axes(): number[] {
    return Object.values(this.#sticks).flatMap(({ x, y }) => [x, y]);
  }

  async #change(apply: () => unknown): Promise<void> {
    const isHeld = this.#down.size > 0 || this.#axes.some(Boolean);
    const tab = (isHeld && this.#tab) || (await this.#tabs.forInput());
    this.#tab = tab;
    apply();
    const state = [PAD_BUTTONS.map((button) => this.#down.has(button)), this.#axes];
    const send = (): Promise<unknown[]> => tab.inEachFrame((world) => world.callInPage(SET_STATE, ...state));
    tab.loading.stir();
    if (!(await send()).includes(true)) return;
    await sleep(CONNECT_MS);
    await send();
  }
}
