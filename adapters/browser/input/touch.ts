// Fingers on a page.
import type { Protocol } from 'devtools-protocol';
import { MAX_FINGERS, type Touch } from '../../../src/core/adapter.ts';
import type { ScreenPoint } from '../../../src/core/geometry.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Tab } from '../tab.ts';
import type { Tabs } from '../tabs.ts';
import { deliver } from './deliver.ts';

/** How far each finger is from the middle when they are closest. Nearer, a browser takes them for one. */
const FINGER_REACH = 40;
const FRAME_MS = 16;

type TouchPoint = Protocol.Input.TouchPoint;

export class PageTouch implements Touch {
  readonly #tabs: Tabs;
  /** A finger comes up in the tab in which it went down. */
  readonly #down = new Map<number, { readonly tab: Tab; readonly point: TouchPoint }>();

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
  }

  async finger(id: number, at: ScreenPoint | undefined): Promise<void> {
    const old = this.#down.get(id);
    if (!at) {
      this.#down.delete(id);
      // An end with points lifts only those, whatever the protocol's documentation says.
      return old && send(old.tab, 'touchEnd', [old.point]);
    }
    const [tab, point] = [old?.tab ?? (await this.#tabs.forInput()), { id, x: at.screenX, y: at.screenY }];
    this.#down.set(id, { tab, point });
    await send(tab, old ? 'touchMove' : 'touchStart', [point]);
  }

  async pinch({ screenX, screenY: y }: ScreenPoint, scale: number, duration: number): Promise<void> {
    const tab = await this.#tabs.forInput();
    const from = FINGER_REACH / Math.min(1, scale);
    const fingers = (reach: number): TouchPoint[] =>
      [-1, 1].map((side, at) => ({ id: MAX_FINGERS + 1 + at, x: screenX + side * reach, y }));
    const steps = Math.max(2, Math.round(duration / FRAME_MS));
    await send(tab, 'touchStart', fingers(from));
    for (let step = 1; step <= steps; step += 1)
      await Promise.all([send(tab, 'touchMove', fingers(from * (1 + ((scale - 1) * step) / steps))), sleep(FRAME_MS)]);
    await send(tab, 'touchEnd', fingers(from * scale));
  }
}

const send = (
  tab: Tab,
  type: Protocol.Input.DispatchTouchEventRequest['type'],
  touchPoints: TouchPoint[],
): Promise<void> => deliver(tab, 'Input.dispatchTouchEvent', { type, touchPoints });
