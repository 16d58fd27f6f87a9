// The clipboard's text. Reading it or replacing it can wait on the app that put it there.
import { poll } from '../../src/core/time.ts';
import { bytesAt } from '../desktop/native.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

/** Clipboard managers and Remote Desktop open it for a moment after each change. */
const BUSY_MS = 1500;
/** The text may be a password. A zero in these formats keeps it out of the Win+V history and off the user's other devices. */
const PRIVACY_FORMATS = ['CanIncludeInClipboardHistory', 'CanUploadToCloudClipboard'];

/** Only an owner may write, so a window is made for the while. The text stays after it has gone. */
async function withClipboard<T>(use: () => T): Promise<T> {
  const owner = win32.CreateWindowExW(0, 'STATIC', '', 0, 0, 0, 0, 0, C.HWND_MESSAGE, 0, 0, null);
  try {
    const isOpen = await poll(async () => win32.OpenClipboard(owner), Boolean, { timeout: BUSY_MS });
    if (!isOpen) throw new Error('another app has locked it');
    return use();
  } finally {
    win32.CloseClipboard();
    win32.DestroyWindow(owner);
  }
}

function withBytes<T>(memory: Handle, use: (bytes: Buffer) => T): T {
  const address = win32.GlobalLock(memory);
  if (!address) throw new Error(`its memory is not available (error ${win32.GetLastError()})`);
  try {
    return use(bytesAt(address, win32.GlobalSize(memory)));
  } finally {
    win32.GlobalUnlock(memory);
  }
}

export const readClipboard = (): Promise<string | undefined> =>
  withClipboard(() =>
    win32.IsClipboardFormatAvailable(C.CF_UNICODETEXT)
      ? withBytes(win32.GetClipboardData(C.CF_UNICODETEXT), (bytes) => bytes.toString('utf16le').split('\0', 1)[0])
      : undefined,
  );

function put(format: number, data: Buffer): void {
  const memory = win32.GlobalAlloc(C.GMEM_MOVEABLE, data.length);
  withBytes(memory, (bytes) => data.copy(bytes));
  // The system owns the memory once it has taken it.
  if (win32.SetClipboardData(format, memory)) return;
  win32.GlobalFree(memory);
  throw new Error('Windows refused the text');
}

export const writeClipboard = (text: string | undefined): Promise<void> =>
  withClipboard(() => {
    if (!win32.EmptyClipboard()) throw new Error(`it could not be emptied (error ${win32.GetLastError()})`);
    if (text === undefined) return;
    for (const name of PRIVACY_FORMATS) put(win32.RegisterClipboardFormatW(name), Buffer.alloc(4));
    put(C.CF_UNICODETEXT, Buffer.from(`${text}\0`, 'utf16le'));
  });
