// An X server as the display: EWMH for windows, MIT-SHM for pixels and XTest for input.
import type { Check, Env } from '../../../src/core/adapter.ts';
import type { Registry } from '../atspi/registry.ts';
import { check, type DisplayServer } from '../display.ts';
import { X11Capture } from './capture.ts';
import { X11Clipboard } from './clipboard.ts';
import type { Connection } from './connection.ts';
import { X11Keyboard } from './keyboard.ts';
import { watchLock } from './lock.ts';
import { answersPing, pingFocused } from './ping.ts';
import { createPointer } from './pointer.ts';
import { createInputGate } from './receiver.ts';
import { popupsOf } from './stack.ts';
import { X11Windows } from './windows.ts';

async function diagnose(x: Connection, windows: X11Windows): Promise<Check[]> {
  const enable = (extension: string): string => `Start the X server with +extension ${extension}`;
  return [
    check(
      'display',
      !(await windows.isXwayland()),
      `X11 on ${x.display}`,
      'Xwayland alone, so native windows are not seen: the compositor is out of reach, or lets no program see or use it',
      'Set WAYLAND_DISPLAY and install xdg-desktop-portal, or run `tapsight session start --virtual`',
    ),
    check(
      'window manager',
      await windows.isManaged(),
      'running',
      'none: windows cannot be minimized or maximized',
      'sudo apt-get install openbox, then run openbox',
    ),
    check(
      'capture',
      x.has('MIT-SHM') && x.has('Composite'),
      'MIT-SHM and Composite',
      'slow, or blind to covered windows',
      enable('MIT-SHM +extension Composite'),
    ),
    check('input', x.has('XTEST'), 'XTest', 'no XTest', enable('XTEST')),
  ];
}

export function x11Display(x: Connection, { DISPLAY, XAUTHORITY }: Env, registry: Registry): DisplayServer {
  const windows = new X11Windows(x, registry.nameOf);
  const isLocked = watchLock(x);
  const capture = new X11Capture(x);
  return {
    parts: {
      windows,
      windowManager: windows,
      capture,
      pointer: createPointer(x, isLocked),
      keyboard: new X11Keyboard(x),
      clipboard: new X11Clipboard(x),
      sendIfReceiving: createInputGate(x, isLocked),
      catchUp: (timeout) => pingFocused(x, timeout),
    },
    surfaces: async (window) => ({ kind: 'x11', popups: () => popupsOf(x, window) }),
    popups: capture.popups,
    ping: (window, timeout) => answersPing(x, window, timeout),
    // A toolkit would prefer a compositor, where its window is out of sight.
    env: { DISPLAY, XAUTHORITY, WAYLAND_DISPLAY: undefined },
    diagnose: () => diagnose(x, windows),
    isAlive: x.isAlive,
    close() {
      capture.close();
      x.close();
    },
  };
}
