// What Windows keeps from this process. It drops input to an elevated app and reports success, so that is asked first.
import { TapsightError } from '../../src/core/errors.ts';
import { titleOf } from './stack.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

export const RUN_ELEVATED =
  'Start that app without administrator rights. Or run `tapsight session stop`, and use tapsight from an administrator terminal.';
export const UNLOCK =
  'Unlock the screen, answer any User Account Control prompt, and keep Remote Desktop connected and not minimized.';

/**
 * The rule that drops input also refuses a posted message, and there it says so. An app ignores a message that it does
 * not know. This holds where reading the app's token does not, as for a game that shields its process.
 */
export const isElevated = (window: Handle): boolean =>
  window !== 0 &&
  !win32.PostMessageW(window, win32.RegisterWindowMessageW('tapsight.probe'), 0, 0) &&
  win32.GetLastError() === C.ERROR_ACCESS_DENIED;

export function requireReachable(window: Handle): void {
  if (!isElevated(window)) return;
  const title = JSON.stringify(titleOf(window));
  throw new TapsightError(
    'PERM_DENIED',
    `The window ${title} runs as administrator, so Windows blocks input from tapsight.`,
    {
      hint: RUN_ELEVATED,
      details: { reason: 'elevated' },
    },
  );
}

/** False on the lock screen, under an elevation prompt, and in a service or an SSH login. */
export function hasDesktop(): boolean {
  const desktop = win32.OpenInputDesktop(0, 0, C.DESKTOP_READOBJECTS);
  if (desktop) win32.CloseDesktop(desktop);
  return desktop !== 0;
}
