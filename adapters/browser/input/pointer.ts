// A mouse of the browser's own. The desktop's pointer stays where it is.
import type { Protocol } from 'devtools-protocol';
import type { Button, Pointer } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import type { Tab } from '../tab.ts';
import type { Tabs } from '../tabs.ts';
import { deliver } from './deliver.ts';

const BUTTON_BITS: Readonly<Record<Button, number>> = { left: 1, right: 2, middle: 4 };
/** What Chromium scrolls for a notch on most systems, in CSS pixels. */
const NOTCH = 100;
/** The usual limit for the presses of a double click. */
const MULTI_CLICK_MS = 500;

type MouseEvent = Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>;

export class PagePointer implements Pointer {
  readonly #tabs: Tabs;
  readonly #modifiers: () => number;
  /** A button comes up in the tab in which it went down, even if the press has opened another. */
  readonly #held = new Map<Button, Tab>();
  #at: ScreenPoint = { screenX: 0, screenY: 0 };
  /** The presses since the last move. The protocol leaves it to its client to count them. */
  #clicks = { button: 'left', count: 0, at: 0 };

  constructor(tabs: Tabs, modifiers: () => number) {
    this.#tabs = tabs;
    this.#modifiers = modifiers;
  }

  async position(): Promise<ScreenPoint> {
    return this.#at;
  }

  async move(to: ScreenPoint): Promise<void> {
    this.#at = to;
    this.#clicks.count = 0;
    const [[button, tab] = ['none' as const, await this.#tabs.forInput()]] = this.#held;
    tab.requireRunning();
    await this.#send(tab, { type: 'mouseMoved', button });
  }

  moveBy(across: number, down: number): Promise<void> {
    return this.move({ screenX: this.#at.screenX + across, screenY: this.#at.screenY + down });
  }

  async isLocked(): Promise<boolean> {
    return (await this.#tabs.focused?.inEachFrame((world) => world.call('hasPointerLock')))?.includes(true) === true;
  }

  async button(button: Button, down: boolean): Promise<void> {
    const tab = down ? await this.#tabs.forInput() : (this.#held.get(button) ?? this.#tabs.focused);
    if (!tab) return;
    if (down) {
      const last = this.#clicks;
      const at = performance.now();
      const follows = last.button === button && at - last.at < MULTI_CLICK_MS;
      this.#clicks = { button, count: follows ? last.count + 1 : 1, at };
      this.#held.set(button, tab);
    } else this.#held.delete(button);
    await this.#send(tab, {
      type: down ? 'mousePressed' : 'mouseReleased',
      button,
      clickCount: this.#clicks.count || 1,
    });
    // A slow handler must not break up a double click.
    this.#clicks.at = performance.now();
  }

  /** One event for each notch, since a game may count them and ignore their size. */
  async wheel(across: number, down: number): Promise<void> {
    for (let notch = 0; notch < Math.max(Math.abs(across), Math.abs(down)); notch += 1) {
      const delta = (notches: number): number => (notch < Math.abs(notches) ? Math.sign(notches) * NOTCH : 0);
      await this.#send(await this.#tabs.forInput(), { type: 'mouseWheel', deltaX: delta(across), deltaY: delta(down) });
    }
  }

  #send(tab: Tab, event: MouseEvent): Promise<void> {
    const buttons = [...this.#held.keys()].reduce((bits, button) => bits | BUTTON_BITS[button], 0);
    const { screenX: x, screenY: y } = this.#at;
    return deliver(tab, 'Input.dispatchMouseEvent', {
      ...event,
      x,
      y,
      buttons,
      modifiers: this.#modifiers(),
      force: buttons ? 0.5 : 0,
    });
  }
}
