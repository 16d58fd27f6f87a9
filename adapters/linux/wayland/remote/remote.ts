// A remote desktop session over D-Bus. The desktop portal's and mutter's own differ only in how they are addressed.
import { DBusError } from '@jellybrick/dbus-next';
import { TapsightError } from '../../../../src/core/errors.ts';
import type { Point } from '../../../../src/core/geometry.ts';
import { BusSilence } from '../../dbus/bus.ts';
import type { Monitor } from '../screen.ts';

export interface Cast {
  /** The PipeWire node that carries the monitor's pictures. */
  readonly node: number;
  /** Of the monitor. A portal need not say, where there is only one. */
  readonly position: Point | undefined;
  moveTo(point: Point): Promise<void>;
}

export interface Remote {
  readonly route: string;
  readonly casts: readonly Cast[];
  moveBy(across: number, down: number): Promise<void>;
  turn(axis: number, way: number): Promise<void>;
  press(what: 'PointerButton' | 'KeyboardKeycode' | 'KeyboardKeysym', code: number, down: boolean): Promise<void>;
  /** False once the user or the compositor has ended it. */
  isOpen(): boolean;
  close(): void;
}

/** Undefined for a monitor that the user has not shared. */
export const castOfMonitor = ({ casts }: Remote, { x, y, primary }: Monitor): Cast | undefined =>
  casts.find(({ position }) => (position ? position.x === x && position.y === y : primary));

/** For `catch`: says what a failure on the bus means for the user. */
export function explain(error: unknown): never {
  if (!(error instanceof DBusError || error instanceof BusSilence)) throw error;
  throw new TapsightError('DEVICE_NOT_FOUND', `The desktop's remote session failed: ${error.message}`, {
    hint: 'The screen may be locked, or its sharing was stopped. The next command starts another session.',
    details: { reason: 'display' },
  });
}
