// Keeps a command's input inside its window. The system gives a key to whichever window has the focus and a click to
// whichever is under the pointer, so the rest of a command would reach the next app when this one closes.
import type { Adapter, Channel, Keyboard, Pointer, Recipient, Window } from '../adapter.ts';
import { hasCode, TapsightError } from '../errors.ts';
import { isSameApp, isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll } from '../time.ts';

/** While an app opens or closes a dialog or a menu, none of its windows has the focus for a moment. */
const HANDOVER_MS = 300;
/** A list of windows that is younger than this, with no input since, is not fetched again. */
const FRESH_LIST_MS = 20;
const WATCH_MS = 30;
/** The system handles these itself, whichever app is in front. */
const SYSTEM_KEYS = ['AppSwitch', 'Power', 'WakeUp', 'AudioVolumeUp', 'AudioVolumeDown'];

export const recipientOf = (window: Window): Recipient => ({ window, anyWindow: false });

export function inputStopped(window: Window, what: string, details: { sent?: number } = {}): TapsightError {
  const message = `The window ${JSON.stringify(window.title)} closed or lost the focus, so ${what}.`;
  return new TapsightError('NOT_ACTIONABLE', message, {
    hint: 'Look again to see how far the input got. The rest was not sent to any window.',
    delivery: details.sent === 0 ? 'not_delivered' : 'delivered_unverified',
    details: { reason: 'no-focus', ...details },
  });
}

/** Whether `error` means that a press was held back, so that there is nothing to release. */
export const wasHeldBack = (error: unknown): error is TapsightError =>
  hasCode(error, 'NOT_ACTIONABLE') && error.details.reason === 'no-focus' && 'sent' in error.details;

function hasFocus({ traits }: Adapter, { window, anyWindow }: Recipient, windows: readonly Window[]): boolean {
  const isOwn = anyWindow || traits.popupsAreWindows ? isSameApp : isSameWindow;
  return windows.some((other) => other.focused && isOwn(other, window));
}

/** Whether a key that is down would still reach the recipient, or a button that is down still has its app. */
export async function canHold(adapter: Adapter, recipient: Recipient, channel: Channel): Promise<boolean> {
  // A tab keeps its own keys, and a phone cancels a touch when its app ends.
  if (!adapter.traits.inputCanStray) return true;
  if (channel === 'keyboard' && adapter.sendIfReceiving) return adapter.sendIfReceiving(recipient, channel);
  const windows = await adapter.windows.list();
  // A drag may cross other windows, and may close its own, as when it takes the last tab away.
  return channel === 'pointer'
    ? windows.some((w) => isSameApp(w, recipient.window))
    : hasFocus(adapter, recipient, windows);
}

/** Resolves once held input can no longer be held. Rejects when `signal` fires, or when the device is lost. */
export async function holdLost(
  adapter: Adapter,
  recipient: Recipient,
  channel: Channel,
  signal: AbortSignal,
): Promise<void> {
  const patience = { timeout: Infinity, interval: WATCH_MS, signal };
  await poll(
    () => canHold(adapter, recipient, channel),
    (can) => !can,
    patience,
  );
}

/** Runs `work` while input is held down, and stops it if the hold is lost. Resolves to whether it ran to its end. */
export async function whileHeld(
  { adapter, signal }: Operation,
  recipient: Recipient,
  channel: Channel,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  const [lost, finished] = [new AbortController(), new AbortController()];
  holdLost(adapter, recipient, channel, finished.signal).then(
    () => lost.abort(),
    // If the device is lost, the release fails too, and says why.
    () => {},
  );
  try {
    await work(AbortSignal.any([signal, lost.signal]));
    return true;
  } catch (error) {
    if (lost.signal.aborted && !signal.aborted) return false;
    throw error;
  } finally {
    finished.abort();
  }
}

/** Lets each press of one command through only if it would reach the recipient. */
class Gate {
  readonly #op: Operation;
  readonly #recipient: Recipient;
  #sent = 0;
  #listed: { readonly windows: Window[]; readonly at: number } | undefined;

  constructor(op: Operation, recipient: Recipient) {
    this.#op = op;
    this.#recipient = recipient;
  }

  async list(): Promise<Window[]> {
    const windows = await this.#op.adapter.windows.list();
    this.#listed = { windows, at: performance.now() };
    return windows;
  }

  async pass(channel: Channel, send: () => Promise<unknown>): Promise<void> {
    const patience = { timeout: HANDOVER_MS, interval: WATCH_MS, signal: this.#op.signal };
    if (await poll(() => this.#attempt(channel, send), Boolean, patience)) this.#sent += 1;
    else {
      const sent = this.#sent;
      const what = sent === 0 ? 'no input was sent' : `input stopped after ${sent} ${sent === 1 ? 'press' : 'presses'}`;
      throw inputStopped(this.#recipient.window, what, { sent });
    }
  }

  async #attempt(channel: Channel, send: () => Promise<unknown>): Promise<boolean> {
    const { adapter } = this.#op;
    if (adapter.sendIfReceiving) return adapter.sendIfReceiving(this.#recipient, channel, send);
    const isReceiving = channel === 'keyboard' ? await this.#hasFocus() : await this.#isUnderPointer();
    this.#listed = undefined;
    if (isReceiving) await send();
    return isReceiving;
  }

  async #hasFocus(): Promise<boolean> {
    const listed = this.#listed;
    const isFresh = listed && performance.now() - listed.at < FRESH_LIST_MS;
    return hasFocus(this.#op.adapter, this.#recipient, isFresh ? listed.windows : await this.list());
  }

  async #isUnderPointer(): Promise<boolean> {
    // The guard has just checked the first press, and another check would only delay it.
    if (this.#sent === 0) return true;
    const { windows, pointer } = this.#op.adapter;
    const [listed, at] = await Promise.all([windows.list(), pointer?.position()]);
    const window = listed.find((other) => isSameWindow(other, this.#recipient.window));
    return window !== undefined && (!at || (await windows.coverAt(window, at)) === undefined);
  }
}

function confineKeyboard(keyboard: Keyboard, gate: Gate): Keyboard {
  const press = async (keys: readonly string[], send: () => Promise<void>): Promise<void> =>
    keys.every((key) => SYSTEM_KEYS.includes(key)) ? send() : gate.pass('keyboard', send);
  const chord = keyboard.chord?.bind(keyboard);
  return {
    ...keyboard,
    key: (key, down) => (down ? press([key], () => keyboard.key(key, true)) : keyboard.key(key, false)),
    type: (text, typing) => keyboard.type(text, { ...typing, gate: (send) => gate.pass('keyboard', send) }),
    ...(chord && { chord: (keys, ms) => press(keys, () => chord(keys, ms)) }),
  };
}

function confinePointer(pointer: Pointer, gate: Gate): Pointer {
  return {
    ...pointer,
    button: (button, down) =>
      down ? gate.pass('pointer', () => pointer.button(button, true)) : pointer.button(button, false),
    async wheel(across, down) {
      for (let notch = 0; notch < Math.max(Math.abs(across), Math.abs(down)); notch += 1) {
        const step = (notches: number): number => (notch < Math.abs(notches) ? Math.sign(notches) : 0);
        await gate.pass('pointer', () => pointer.wheel(step(across), step(down)));
      }
    },
  };
}

/** The operation with a keyboard and a pointer that throw rather than press anywhere else. Releases always pass. */
export function confine(op: Operation, recipient: Recipient): Operation {
  const { adapter } = op;
  const { keyboard, pointer, windows } = adapter;
  const gate = new Gate(op, recipient);
  return {
    ...op,
    adapter: {
      ...adapter,
      windows: { ...windows, list: () => gate.list() },
      ...(keyboard && { keyboard: confineKeyboard(keyboard, gate) }),
      // A tab has a pointer of its own, and a phone plays a whole gesture at once.
      ...(pointer && adapter.traits.inputCanStray && { pointer: confinePointer(pointer, gate) }),
    },
  };
}
