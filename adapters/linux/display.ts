// What X11 and Wayland each give to the Linux adapter. The tree, apps and notifications are the same on both.
import type { Adapter, Check, Env } from '../../src/core/adapter.ts';
import type { Popups } from '../desktop/popups.ts';
import type { Surfaces } from './atspi/tree.ts';

type Parts = 'windows' | 'windowManager' | 'capture' | 'pointer' | 'keyboard' | 'clipboard' | 'catchUp';

export interface DisplayServer extends Pick<Adapter, 'diagnose' | 'isAlive'> {
  readonly parts: Pick<Adapter, Parts | 'sendIfReceiving'>;
  readonly surfaces: Surfaces;
  readonly popups: Popups;
  /** What an app needs to show up here. */
  readonly env: Env;
  launched?(pid: number): void;
  close(): void;
}

export const check = (name: string, ok: boolean, good: string, bad: string, fix: string): Check =>
  ok ? { name, ok, detail: good } : { name, ok, detail: bad, fix };
