// Win32's types under their own names, for 64-bit Windows. The tests hold each of them against mingw-w64's headers.
import koffi from 'koffi';
import { declareIn } from '../../desktop/native.ts';

/** A window, a process, a bitmap or the like. Zero is none. */
export type Handle = number;
export type Bool = number;
/** What a function writes to. */
export type Out<Value> = [Value];

export const SCALARS = {
  BOOL: 'int32_t',
  SHORT: 'int16_t',
  WCHAR: 'char16_t',
  WORD: 'uint16_t',
  DWORD: 'uint32_t',
  UINT: 'uint32_t',
  LONG: 'int32_t',
  HRESULT: 'int32_t',
  LONG_PTR: 'intptr_t',
  ULONG_PTR: 'uintptr_t',
  SIZE_T: 'size_t',
  WPARAM: 'uintptr_t',
  LPARAM: 'intptr_t',
  LRESULT: 'intptr_t',
  LPCWSTR: 'str16',
  MONITOR_DPI_TYPE: 'int32_t',
  ...Object.fromEntries(
    'HANDLE HWND HDC HBITMAP HGDIOBJ HMONITOR HKL HKEY HMENU HINSTANCE HDESK HBRUSH HFONT HICON HCURSOR DPI_AWARENESS_CONTEXT'
      .split(' ')
      .map((handle) => [handle, 'intptr_t']),
  ),
};
for (const [name, type] of Object.entries(SCALARS)) koffi.alias(name, type);

export interface NativePoint {
  x: number;
  y: number;
}

export interface NativeRect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export const noRect = (): NativeRect => ({ left: 0, top: 0, right: 0, bottom: 0 });

export const members = (type: string, names: string): Record<string, string> =>
  Object.fromEntries(names.split(' ').map((name) => [name, type]));

const text = (length: number): ReturnType<typeof koffi.array> => koffi.array('WCHAR', length, 'String');

/** Every struct that has been declared. */
export const STRUCTS: string[] = [];

export function struct(name: string, fields: Parameters<typeof koffi.union>[0]): void {
  koffi.struct(name, fields);
  STRUCTS.push(name);
}

struct('POINT', members('LONG', 'x y'));
struct('RECT', members('LONG', 'left top right bottom'));
struct('CURSORINFO', { ...members('DWORD', 'cbSize flags'), hCursor: 'HCURSOR', ptScreenPos: 'POINT' });
struct('GUITHREADINFO', {
  ...members('DWORD', 'cbSize flags'),
  ...members('HWND', 'hwndActive hwndFocus hwndCapture hwndMenuOwner hwndMoveSize hwndCaret'),
  rcCaret: 'RECT',
});
struct('MONITORINFOEXW', {
  cbSize: 'DWORD',
  ...members('RECT', 'rcMonitor rcWork'),
  dwFlags: 'DWORD',
  szDevice: text(32),
});
struct('BITMAPINFOHEADER', {
  biSize: 'DWORD',
  ...members('LONG', 'biWidth biHeight'),
  ...members('WORD', 'biPlanes biBitCount'),
  ...members('DWORD', 'biCompression biSizeImage'),
  ...members('LONG', 'biXPelsPerMeter biYPelsPerMeter'),
  ...members('DWORD', 'biClrUsed biClrImportant'),
});
struct('BITMAPINFO', { bmiHeader: 'BITMAPINFOHEADER', bmiColors: 'DWORD' });
struct('PROCESSENTRY32W', {
  ...members('DWORD', 'dwSize cntUsage th32ProcessID'),
  th32DefaultHeapID: 'ULONG_PTR',
  ...members('DWORD', 'th32ModuleID cntThreads th32ParentProcessID'),
  pcPriClassBase: 'LONG',
  dwFlags: 'DWORD',
  szExeFile: text(260),
});
struct('MOUSEINPUT', {
  ...members('LONG', 'dx dy'),
  ...members('DWORD', 'mouseData dwFlags time'),
  dwExtraInfo: 'ULONG_PTR',
});
struct('KEYBDINPUT', {
  ...members('WORD', 'wVk wScan'),
  ...members('DWORD', 'dwFlags time'),
  dwExtraInfo: 'ULONG_PTR',
});
struct('INPUT', { type: 'DWORD', u: koffi.union({ mi: 'MOUSEINPUT', ki: 'KEYBDINPUT' }) });

export const sizeOf = (struct: string): number => koffi.sizeof(struct);

export const dll = (name: string): ReturnType<typeof declareIn> => declareIn(`${name}.dll`);

/** The text that `fill` writes into a buffer of `length` characters. */
export function readText(length: number, fill: (buffer: Buffer, length: number) => unknown): string {
  const buffer = Buffer.alloc(2 * length);
  fill(buffer, length);
  return buffer.toString('utf16le').split('\0', 1)[0] ?? '';
}
