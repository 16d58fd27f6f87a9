// What a session may do, and a record of what it has sent. Both sit between every command and the adapter.
import { wasHeldBack } from './act/confine.ts';
import { type Adapter, lengthOf, type Window } from './adapter.ts';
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

/** The adapter as one command may use it. A pointer that only moves has delivered nothing yet. */
export function supervise(adapter: Adapter, policy: Policy, ledger: Ledger): Adapter {
  const { windows, capture, tree, pointer, touch, keyboard, history, windowManager } = adapter;
  const [stroke, chord] = [touch?.stroke?.bind(touch), keyboard?.chord?.bind(keyboard)];
  const own = (window: Window): Window => requireWindow(policy, window);
  const pointing = async <T>(send: () => Promise<T>): Promise<T> => {
    requirePointer(policy);
    return send();
  };
  return {
    ...adapter,
    windows: {
      list: () => windows.list(),
      coverAt: (window, point) => windows.coverAt(window, point),
      activate: async (window) => windows.activate(own(window)),
    },
    capture: { isSlow: capture.isSlow, grab: async (window) => capture.grab(own(window)) },
    ...(tree && {
      tree: {
        read: async (window) => tree.read(own(window)),
        ...(tree.hitTest && { hitTest: tree.hitTest.bind(tree) }),
        ...(tree.blocksOnDialogs && { blocksOnDialogs: tree.blocksOnDialogs.bind(tree) }),
        perform: async (window, handle, action) => {
          const send = (): Promise<boolean> => tree.perform(window, handle, action);
          own(window);
          return action.kind === 'reveal' ? send() : ledger.record(send);
        },
      },
    }),
    ...(pointer && {
      pointer: {
        position: () => pointer.position(),
        move: (to) => pointing(() => pointer.move(to)),
        moveBy: (across, down) => pointing(() => ledger.record(() => pointer.moveBy(across, down))),
        button: (button, down) => pointing(() => ledger.recordPress(() => pointer.button(button, down))),
        wheel: (across, down) => pointing(() => ledger.record(() => pointer.wheel(across, down))),
      },
    }),
    ...(touch && {
      touch: {
        pinch: (...args) => pointing(() => ledger.record(() => touch.pinch(...args))),
        ...(stroke && { stroke: (path) => pointing(() => ledger.recordPress(() => stroke(path), lengthOf(path))) }),
      },
    }),
    ...(keyboard && {
      keyboard: {
        key: (key, down) => ledger.record(() => keyboard.key(key, down)),
        type: (text, options) => ledger.record(() => keyboard.type(text, options)),
        ...(chord && { chord: (keys, ms) => ledger.record(() => chord(keys, ms)) }),
        shortcutKey: keyboard.shortcutKey,
        requireTypable: async (text) => keyboard.requireTypable?.(text),
      },
    }),
    ...(history && {
      history: {
        go: async (window, way) => {
          own(window);
          return ledger.record(() => history.go(window, way));
        },
      },
    }),
    ...(windowManager && {
      windowManager: {
        displays: () => windowManager.displays(),
        request: async (window, change) => {
          own(window);
          return ledger.record(() => windowManager.request(window, change));
        },
      },
    }),
  };
}
