// What a session may do, and a record of what it has sent. `supervise` applies both to an adapter.
import { wasHeldBack } from './act/confine.ts';
import type { Window } from './adapter.ts';
import { type Delivery, hasCode, TapsightError } from './errors.ts';
import { isApp } from './look/window-choice.ts';

export interface Policy {
  readonly readOnly: boolean;
  readonly pointer: boolean;
  /** The only apps that may be seen or used. Empty allows all. */
  readonly apps: readonly string[];
}

export const OPEN_POLICY: Policy = { readOnly: false, pointer: true, apps: [] };

export const denied = (what: string, reason: 'read-only' | 'no-pointer' | 'app'): TapsightError =>
  new TapsightError('POLICY_DENIED', `This session's policy does not allow ${what}.`, {
    hint: 'The policy was set with `session start` and lasts until `session stop`.',
    details: { reason },
  });

const bare = (program: string): string => program.toLowerCase().replace(/\.exe$/, '');

export const allowsName = ({ apps }: Policy, name: string): boolean =>
  apps.length === 0 || apps.some((app) => bare(app) === bare(name));

export const allowsWindow = ({ apps }: Policy, window: Window): boolean =>
  apps.length === 0 || apps.some((app) => isApp(window, app));

/** Whether every app that `policy` allows is allowed by `other` too. */
export const isAsStrict = (policy: Policy, other: Policy): boolean =>
  other.apps.length === 0 || (policy.apps.length > 0 && policy.apps.every((app) => allowsName(other, app)));

export function requirePointer(policy: Policy): void {
  if (!policy.pointer) throw denied('the pointer', 'no-pointer');
}

export function requireWindow(policy: Policy, window: Window): Window {
  if (allowsWindow(policy, window)) return window;
  throw denied(`the app ${JSON.stringify(window.app)}`, 'app');
}

/** An adapter raises these before it sends anything. */
const TURNED_DOWN = ['NOT_SUPPORTED', 'APP_NOT_FOUND', 'PERM_DENIED', 'INVALID_ARGS', 'INVALID_FILE'] as const;

/** How far one command's input got, so that any error can say whether a retry is safe. */
export class Ledger {
  delivery: Delivery = 'not_delivered';
  /** By when the device had taken the first press, on the `performance.now` clock. */
  pressedAt: number | undefined;

  /** Records input that starts with a press and then `lasts` a known time. */
  async recordPress(send: () => Promise<void>, lasts = 0): Promise<void> {
    await this.record(send);
    this.pressedAt ??= performance.now() - lasts;
  }

  /** `send` resolves to false if it turned out to have nothing to send. */
  async record<T>(send: () => Promise<T>): Promise<T> {
    const before = this.delivery;
    this.delivery = 'delivery_uncertain';
    try {
      const result = await send();
      this.delivery = result === false || before === 'delivery_uncertain' ? before : 'delivered_unverified';
      return result;
    } catch (error) {
      const isRefusal = hasCode(error, ...TURNED_DOWN) || wasHeldBack(error);
      if (isRefusal && error.delivery === 'not_delivered') this.delivery = before;
      throw error;
    }
  }
}
