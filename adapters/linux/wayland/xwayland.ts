// The X server inside a Wayland desktop. It knows the places and the pixels of its own windows, and no others.
import type { Keyboard, Window } from '../../../src/core/adapter.ts';
import { hasCode } from '../../../src/core/errors.ts';
import { sameSize, union } from '../../../src/core/geometry.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Source } from '../../desktop/frame.ts';
import type { Popups } from '../../desktop/popups.ts';
import { X11Capture } from '../x11/capture.ts';
import type { Connection } from '../x11/connection.ts';
import { X11Keyboard } from '../x11/keyboard.ts';
import { CATCH_UP_MS, PING_TIMEOUT_MS, pingFocused } from '../x11/ping.ts';
import { geometryOf } from '../x11/stack.ts';
import { X11Windows } from '../x11/windows.ts';
import type { Monitor } from './screen.ts';

export class Xwayland {
  readonly x: Connection;
  readonly windows: X11Windows;
  readonly #capture: X11Capture;
  readonly #keyboard: X11Keyboard;

  constructor(x: Connection, accessibleName: (pid: number) => Promise<string | undefined>) {
    this.x = x;
    this.windows = new X11Windows(x, accessibleName);
    this.#capture = new X11Capture(x);
    this.#keyboard = new X11Keyboard(x);
  }

  /** In X's own coordinates. */
  list = (): Promise<Window[]> => this.windows.list();

  /** In X's own coordinates. */
  popups: Popups = () => this.#capture.popups();

  /** Gives nothing where the compositor enlarges the window. */
  sourceOf(window: Window): Source {
    return async () => {
      const picture = await this.#capture.grab(window).catch((error: unknown) => {
        if (!hasCode(error, 'WINDOW_NOT_FOUND')) throw error;
      });
      return picture && sameSize(picture, window.size) ? picture : undefined;
    };
  }

  /** More than 1 where X apps are left to scale themselves. */
  async pixelsPerUnit(monitors: readonly Monitor[]): Promise<number> {
    const [first, ...others] = monitors;
    if (!first || monitors.every(({ pixelRatio }) => pixelRatio === 1)) return 1;
    return (await geometryOf(this.x, this.x.root)).width / others.reduce(union, first).width;
  }

  /** XTest reaches only X's own windows. */
  async keyboard(): Promise<Keyboard | undefined> {
    return (await this.#hasFocus()) ? this.#keyboard : undefined;
  }

  /** Until the focused app has read its keys, if it is one of X's. */
  async catchUp(): Promise<void> {
    if (!(await this.#hasFocus())) return;
    await sleep(CATCH_UP_MS);
    await pingFocused(this.x, PING_TIMEOUT_MS);
  }

  close = (): void => this.#capture.close();

  #hasFocus = async (): Promise<boolean> => (await this.list()).some(({ focused }) => focused);
}
