import type { Window } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { framedLike } from '../look/reframe.ts';
import { isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll, sleep } from '../time.ts';

const FOCUS_TIMEOUT_MS = 1500;
/** SDL drops a click that comes within a few milliseconds of the focus, taking it for the one that gave the focus. */
const AFTER_FOCUS_MS = 50;

export const windowClosed = (window: Window): TapsightError =>
  new TapsightError('WINDOW_NOT_FOUND', `The window ${JSON.stringify(window.title)} has closed.`, {
    hint: 'See what is open with `list-windows`.',
  });

/** The window as it is now. A popup that has opened or closed since does not change its frame, so points stay valid. */
export async function relist(op: Operation, window: Window): Promise<Window> {
  const now = (await op.adapter.windows.list()).find((other) => isSameWindow(other, window));
  if (now) return framedLike(now, window);
  throw windowClosed(window);
}

/** Gives a window the focus. Keys `must` have it, since they would go to another app otherwise. */
export async function focusWindow(op: Operation, listed: Window, need: 'must' | 'try'): Promise<Window> {
  let window = await relist(op, listed);
  if (window.focused && !window.minimized) return window;
  await op.adapter.windows.activate(window);
  window = await poll(
    () => relist(op, listed),
    (now) => now.focused && !now.minimized,
    { timeout: FOCUS_TIMEOUT_MS, signal: op.signal },
  );
  if (!window.focused && need === 'must') {
    throw new TapsightError('NOT_ACTIONABLE', `The window ${JSON.stringify(window.title)} would not take the focus.`, {
      hint: 'Another window may be holding it. See `list-windows`.',
      details: { reason: 'no-focus' },
    });
  }
  await sleep(AFTER_FOCUS_MS, op.signal);
  return window;
}
