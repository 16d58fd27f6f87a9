// What X11 and Wayland each give to the Linux adapter. The tree, apps and notifications are the same on both.
import type { Adapter, Check, Env, Window } from '../../src/core/adapter.ts';
import type { Popups } from '../desktop/popups.ts';
import type { Surfaces } from './atspi/tree.ts';

type Parts = 'windows' | 'windowManager' | 'capture' | 'pointer' | 'keyboard' | 'clipboard' | 'catchUp';

export interface DisplayServer extends Pick<Adapter, 'diagnose' | 'isAlive'> {
  readonly parts: Pick<Adapter, Parts | 'sendIfReceiving'>;
  readonly surfaces: Surfaces;
  readonly popups: Popups;
  /** Whether a window's app answers the display's ping in time. Undefined where it cannot be pinged. */
  ping(window: Window, timeout: number): Promise<boolean | undefined>;
  /** What an app needs to show up here. */
  readonly env: Env;
  launched?(pid: number): void;
  close(): void;
}

export const check = (name: string, ok: boolean, good: string, bad: string, fix: string): Check =>
  ok ? { name, ok, detail: good } : { name, ok, detail: bad, fix };
