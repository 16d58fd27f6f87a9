// Where a key would go now.
import * as win32 from './win32/functions.ts';
import { type Handle, sizeOf } from './win32/types.ts';

export interface Focus {
  readonly window: Handle;
  /** The child window with the keyboard focus, or else `window`. */
  readonly control: Handle;
  /** Each app can have a keyboard layout of its own. The low 16 bits are its language. */
  readonly layout: Handle;
}

export function currentFocus(): Focus {
  const window = win32.GetForegroundWindow();
  const info = { cbSize: sizeOf('GUITHREADINFO'), hwndFocus: 0 };
  const control = (win32.GetGUIThreadInfo(0, info) && info.hwndFocus) || window;
  return { window, control, layout: win32.GetKeyboardLayout(win32.GetWindowThreadProcessId(control, [0])) };
}
