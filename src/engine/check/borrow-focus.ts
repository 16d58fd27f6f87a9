// A game that pauses without the focus never gets to what a command waits for. It has the focus for as long as that takes.
import { focusWindow } from '../../core/act/focus.ts';
import type { Window } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { isSameApp, isSameWindow } from '../../core/look/window-choice.ts';
import { InputLocks } from '../../session/shared-input.ts';
import type { EngineContext } from '../context.ts';

/** The longest wait for another session's action to end. */
const LOCK_MS = 200;

export const mayBePaused = (window: Window | undefined): window is Window =>
  window?.pausesWithoutFocus === true && !window.focused && !window.minimized;

/** Runs `change` unless that could disturb other input. A refusal, as from a window that has closed, is ignored. */
async function betweenActions(
  { session, client }: EngineContext,
  input: string | undefined,
  change: () => Promise<unknown>,
): Promise<void> {
  if (!session.turns.isFreeFor(client)) return;
  try {
    // The focus is given back after an interrupted command too, and no turn can be taken for that.
    using _turn = client.signal.aborted ? undefined : await session.turns.forAction(client);
    await using locks = new InputLocks(session.platform.loadLock, AbortSignal.timeout(LOCK_MS));
    await locks.take(input);
    if (session.held.names().length === 0) await change();
  } catch (error) {
    if (!(error instanceof TapsightError)) throw error;
  }
}

/**
 * Returns a function that gives such a game the focus until the command ends. It does so once at most, so a person can take
 * the focus away again.
 */
export function focusBorrower(context: EngineContext): (window: Window | undefined) => Promise<void> {
  const { session, lifetime } = context;
  let isBorrowed = false;
  return async (window) => {
    if (isBorrowed || !window?.pausesWithoutFocus || session.settings.policy.readOnly) return;
    const op = await context.open(window.device);
    const { sharedInput, windows } = op.adapter;
    const listed = await windows.list();
    const game = listed.find((other) => isSameWindow(other, window));
    const lender = listed.find(({ focused }) => focused);
    if (!mayBePaused(game) || (lender && isSameApp(lender, game))) return;

    async function giveBack(to: Window): Promise<void> {
      const now = await windows.list();
      if (!now.some((other) => other.focused && window && isSameApp(other, window))) return;
      // The policy may not allow the lender's app, and putting the focus back is no use of that app.
      if (now.some((other) => isSameWindow(other, to))) await (await session.adapter(to.device)).windows.activate(to);
    }
    await betweenActions(context, sharedInput, () => {
      isBorrowed = true;
      if (lender) lifetime.defer(() => betweenActions(context, sharedInput, () => giveBack(lender)));
      return focusWindow(op, game, 'try');
    });
  };
}
