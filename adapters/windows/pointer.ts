import type { Button, Pointer } from '../../src/core/adapter.ts';
import type { Point, Rect } from '../../src/core/geometry.ts';
import { requireReachable } from './access.ts';
import { virtualScreen } from './monitors.ts';
import { mouseInput, sendInput } from './send-input.ts';
import { windowAt } from './stack.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import { noRect, sizeOf } from './win32/types.ts';

const STEPS = 0x10000;

const BUTTONS: Record<Button, { down: number; up: number }> = {
  left: { down: C.MOUSEEVENTF_LEFTDOWN, up: C.MOUSEEVENTF_LEFTUP },
  middle: { down: C.MOUSEEVENTF_MIDDLEDOWN, up: C.MOUSEEVENTF_MIDDLEUP },
  right: { down: C.MOUSEEVENTF_RIGHTDOWN, up: C.MOUSEEVENTF_RIGHTUP },
};
/** SendInput names the physical buttons, which a left-handed user has swapped. */
const SWAPPED: Record<Button, Button> = { left: 'right', middle: 'middle', right: 'left' };

/** SendInput divides the virtual screen into 65,536 steps each way. A pixel's middle survives the rounding. */
export function normalised({ x, y }: Point, screen: Rect): { dx: number; dy: number } {
  const step = (offset: number, length: number): number =>
    Math.min(STEPS - 1, Math.max(0, Math.floor(((offset + 0.5) * STEPS) / length)));
  return { dx: step(x - screen.x, screen.width), dy: step(y - screen.y, screen.height) };
}

function cursor(): Point | undefined {
  const point = { x: 0, y: 0 };
  return win32.GetCursorPos(point) ? point : undefined;
}

/** While an elevated app is in front, all input is dropped, whichever window it is for. */
function requirePointerReaches(): void {
  const point = cursor();
  requireReachable(win32.GetForegroundWindow());
  if (point) requireReachable(windowAt(point.x, point.y));
}

function turn(flag: number, notches: number): void {
  // Many apps take each message for one notch, whatever it says.
  const notch = mouseInput(flag, { data: Math.sign(notches) * C.WHEEL_DELTA });
  for (let left = Math.abs(notches); left > 0; left -= 1) sendInput([notch]);
}

export const pointer: Pointer = {
  async position() {
    const point = cursor();
    return point && { screenX: point.x, screenY: point.y };
  },
  async move({ screenX, screenY }) {
    const to = { x: Math.round(screenX), y: Math.round(screenY) };
    requireReachable(win32.GetForegroundWindow());
    // SetCursorPos alone would not reach a game that reads raw input.
    const flags = C.MOUSEEVENTF_MOVE | C.MOUSEEVENTF_ABSOLUTE | C.MOUSEEVENTF_VIRTUALDESK;
    sendInput([mouseInput(flags, normalised(to, virtualScreen()))]);
    // Between monitors of different scales, the steps can miss.
    const now = cursor();
    if (now?.x !== to.x || now.y !== to.y) win32.SetCursorPos(to.x, to.y);
  },
  async moveBy(dx, dy) {
    requireReachable(win32.GetForegroundWindow());
    sendInput([mouseInput(C.MOUSEEVENTF_MOVE, { dx, dy })]);
  },
  async isLocked() {
    const [info, clip, screen] = [{ cbSize: sizeOf('CURSORINFO'), flags: 0, hCursor: 0 }, noRect(), virtualScreen()];
    if (!win32.GetCursorInfo(info) || !win32.GetClipCursor(clip)) return false;
    const isHidden = !(info.flags & C.CURSOR_SHOWING) || !info.hCursor;
    return isHidden && (clip.right - clip.left < screen.width || clip.bottom - clip.top < screen.height);
  },
  async button(name, down) {
    if (down) requirePointerReaches();
    else requireReachable(win32.GetForegroundWindow());
    const button = BUTTONS[win32.GetSystemMetrics(C.SM_SWAPBUTTON) ? SWAPPED[name] : name];
    sendInput([mouseInput(down ? button.down : button.up)]);
  },
  async wheel(across, down) {
    requirePointerReaches();
    turn(C.MOUSEEVENTF_WHEEL, -down);
    turn(C.MOUSEEVENTF_HWHEEL, across);
  },
};
