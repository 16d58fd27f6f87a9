// The keyboard against a stand-in for Windows with an input method, which Wine does not have.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Win32Keyboard } from '../../../adapters/windows/keyboard.ts';
import type { Messenger } from '../../../adapters/windows/messenger.ts';
import * as C from '../../../adapters/windows/win32/constants.ts';
import type { Input } from '../../../adapters/windows/win32/functions.ts';

const [KOREAN, JAPANESE, CHINESE, ENGLISH] = [0x4120412, 0x4110411, 0x8040804, 0x4090409];
const FULL_WIDTH = 8;

const desk = vi.hoisted(() => ({ front: 1, layout: 0, open: 0, mode: 0, queue: [] as Input[], log: [] as string[] }));

vi.mock('../../../adapters/windows/win32/functions.ts', () => ({
  GetForegroundWindow: () => desk.front,
  GetGUIThreadInfo: () => 0,
  GetWindowThreadProcessId: () => 1,
  GetKeyboardLayout: () => desk.layout,
  MapVirtualKeyExW: (virtualKey: number) => virtualKey,
  RegisterWindowMessageW: () => 1,
  PostMessageW: () => 1,
  IsWindow: () => 1,
  ImmGetDefaultIMEWnd: () => 2,
  SendInput: (count: number, inputs: Input[]) => desk.queue.push(...inputs) && count,
}));

/** The app reads its keys late, and the input method goes by its mode at that moment. */
function readKeys(): string[] {
  for (const { u } of desk.queue.splice(0)) {
    if (!('ki' in u) || u.ki.dwFlags & C.KEYEVENTF_KEYUP) continue;
    const isComposing = desk.open && (desk.layout === JAPANESE || desk.mode & C.IME_CMODE_NATIVE);
    if (u.ki.wVk === C.VK_HANGUL) desk.mode ^= C.IME_CMODE_NATIVE;
    else desk.log.push(isComposing ? 'VK_PROCESSKEY' : String.fromCharCode(u.ki.wScan));
  }
  return desk.log;
}

const messenger: Messenger = {
  awaitQueuedInput: async () => void readKeys(),
  async send(_, [, request, value]) {
    if (request === 2) desk.mode = value;
    // Only Windows 11's Japanese input method can be closed.
    if (request === 6 && desk.layout === JAPANESE) desk.open = value;
    return { 1: desk.mode, 5: desk.open }[request] ?? 0;
  },
};

async function press(keyboard: Win32Keyboard, ...keys: string[]): Promise<void> {
  for (const key of keys) for (const down of [true, false]) await keyboard.key(key, down);
}

beforeEach(() => {
  vi.useFakeTimers();
  Object.assign(desk, { front: 1, layout: KOREAN, open: 1, mode: C.IME_CMODE_NATIVE, queue: [], log: [] });
});
afterEach(() => vi.useRealTimers());

test.each([
  ['Korean', KOREAN, C.IME_CMODE_NATIVE],
  ['Korean in Latin mode', KOREAN, 0],
  ['Chinese', CHINESE, C.IME_CMODE_NATIVE | FULL_WIDTH],
  ['Japanese', JAPANESE, FULL_WIDTH],
])('%s: letter keys reach the app, and the mode is then as it was', async (_, layout, mode) => {
  Object.assign(desk, { layout, mode });
  await press(new Win32Keyboard(messenger), 'w', 'a');
  await vi.runAllTimersAsync();
  expect([readKeys(), desk.open, desk.mode]).toEqual([['W', 'A'], 1, mode]);
});

test('the mode stays Latin while a key is held, and comes back when the session ends', async () => {
  const keyboard = new Win32Keyboard(messenger);
  await keyboard.key('w', true);
  await press(keyboard, 'a');
  await vi.runAllTimersAsync();
  expect(desk.mode).toBe(0);
  await keyboard.close();
  expect([readKeys(), desk.mode]).toEqual([['W', 'A'], C.IME_CMODE_NATIVE]);
});

test('the mode comes back once a busy app answers again', async () => {
  const awaitQueuedInput = vi.fn(messenger.awaitQueuedInput).mockRejectedValueOnce(new Error('busy'));
  await press(new Win32Keyboard({ ...messenger, awaitQueuedInput }), 'w');
  await vi.runAllTimersAsync();
  expect([readKeys(), desk.mode]).toEqual([['W'], C.IME_CMODE_NATIVE]);
});

test('after HangulMode, the keys go to the input method', async () => {
  desk.mode = 0;
  const keyboard = new Win32Keyboard(messenger);
  await press(keyboard, 'HangulMode');
  readKeys();
  await press(keyboard, 'r');
  expect(readKeys()).toEqual(['VK_PROCESSKEY']);
});

test('no key is sent if the focus moves while the app is asked, and an English layout asks nothing', async () => {
  const keyboard = new Win32Keyboard({ ...messenger, send: async () => ++desk.front });
  await expect(keyboard.key('w', true)).rejects.toMatchObject({ code: 'NOT_ACTIONABLE' });
  Object.assign(desk, { layout: ENGLISH, open: 0 });
  await press(keyboard, 'a');
  expect(readKeys()).toEqual(['A']);
});
