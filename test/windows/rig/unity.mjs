// A window that behaves as a Unity game does when a background process starts it: it opens without the focus, and runs
// only while it has it.
import { writeSync } from 'node:fs';
import { installed, win32 } from './win32.mjs';

const app = await installed('adapters/windows/specimen/win32.js');
const { CreateWindowExW } = await installed('adapters/windows/win32/functions.js');
const { WS_OVERLAPPEDWINDOW, WS_CHILD, WS_VISIBLE, COLOR_BTNFACE } = app.CONSTANTS;
const [WM_ACTIVATE, SW_SHOWNOACTIVATE, WS_EX_NOACTIVATE] = [6, 4, 0x8000000];
let runs = 0;

const procedure = app.callable((window, message, word, long) => {
  if (message === WM_ACTIVATE) writeSync(1, word & 0xffff ? `running ${++runs}\n` : 'paused\n');
  return app.DefWindowProcW(window, message, word, long);
});
app.RegisterClassW({ lpszClassName: 'UnityWndClass', lpfnWndProc: procedure, hbrBackground: COLOR_BTNFACE + 1 });
// Wine has no foreground lock. With this style, only SetForegroundWindow gives the window the focus.
const window = CreateWindowExW(
  WS_EX_NOACTIVATE,
  'UnityWndClass',
  'Game',
  WS_OVERLAPPEDWINDOW,
  700,
  60,
  300,
  160,
  0,
  0,
  0,
  null,
);
CreateWindowExW(0, 'STATIC', 'Loading the level', WS_CHILD | WS_VISIBLE, 40, 40, 200, 30, window, 0, 0, null);
win32('user32')('int ShowWindow(intptr_t, int)')(window, SW_SHOWNOACTIVATE);

const message = {};
while (app.GetMessageW(message, 0, 0, 0) > 0) app.DispatchMessageW(message);
