// The Win32 functions in use. The tests hold each prototype against mingw-w64's headers.
import koffi from 'koffi';
import { type Bool, dll, type Handle, type NativePoint, type NativeRect, type Out } from './types.ts';

const [user32, gdi32, kernel32] = [dll('user32'), dll('gdi32'), dll('kernel32')];

type Of<Result = number> = (handle: Handle) => Result;
type With<More extends unknown[] = [number]> = (handle: Handle, ...more: More) => number;
type Numbers = (...args: number[]) => number;

koffi.alias('WNDENUMPROC', koffi.pointer(koffi.proto('BOOL', ['HWND', 'LPARAM'])));
koffi.alias('MONITORENUMPROC', koffi.pointer(koffi.proto('BOOL', ['HMONITOR', 'HDC', 'void *', 'LPARAM'])));

// Windows
export const EnumWindows = user32<(each: Of<Bool>, data: 0) => Bool>('BOOL EnumWindows(WNDENUMPROC, LPARAM)');
export const FindWindowExW = user32<With<[Handle, string, null]>>('HWND FindWindowExW(HWND, HWND, LPCWSTR, LPCWSTR)');
export const GetForegroundWindow = user32<() => Handle>('HWND GetForegroundWindow(void)');
export const WindowFromPoint = user32<(point: NativePoint) => Handle>('HWND WindowFromPoint(POINT)');
export const GetWindow = user32<With>('HWND GetWindow(HWND, UINT)');
export const GetAncestor = user32<With>('HWND GetAncestor(HWND, UINT)');
export const GetWindowLongW = user32<With>('LONG GetWindowLongW(HWND, int)');
export const GetWindowTextW = user32<With<[Buffer, number]>>('int GetWindowTextW(HWND, _Out_ WCHAR *, int)');
export const GetClassNameW = user32<With<[Buffer, number]>>('int GetClassNameW(HWND, _Out_ WCHAR *, int)');
export const GetWindowThreadProcessId = user32<With<[Out<number>]>>(
  'DWORD GetWindowThreadProcessId(HWND, _Out_ DWORD *)',
);
export const IsWindow = user32<Of>('BOOL IsWindow(HWND)');
export const IsWindowVisible = user32<Of>('BOOL IsWindowVisible(HWND)');
export const IsWindowEnabled = user32<Of>('BOOL IsWindowEnabled(HWND)');
export const IsIconic = user32<Of>('BOOL IsIconic(HWND)');
export const IsZoomed = user32<Of>('BOOL IsZoomed(HWND)');
export const IsHungAppWindow = user32<Of>('BOOL IsHungAppWindow(HWND)');
export const GetWindowRect = user32<With<[NativeRect]>>('BOOL GetWindowRect(HWND, _Out_ RECT *)');
export const GetClientRect = user32<With<[NativeRect]>>('BOOL GetClientRect(HWND, _Out_ RECT *)');
export const ClientToScreen = user32<With<[NativePoint]>>('BOOL ClientToScreen(HWND, _Inout_ POINT *)');
export const GetWindowDisplayAffinity = user32<With<[Out<number>]>>(
  'BOOL GetWindowDisplayAffinity(HWND, _Out_ DWORD *)',
);
export const DwmGetWindowAttribute = dll('dwmapi')<With<[number, Int32Array, number]>>(
  'HRESULT DwmGetWindowAttribute(HWND, DWORD, _Out_ void *, DWORD)',
);
export const SetForegroundWindow = user32<Of>('BOOL SetForegroundWindow(HWND)');
export const ShowWindowAsync = user32<With>('BOOL ShowWindowAsync(HWND, int)');
export const SetWindowPos = user32<Numbers>('BOOL SetWindowPos(HWND, HWND, int, int, int, int, UINT)');
export const PostMessageW = user32<Numbers>('BOOL PostMessageW(HWND, UINT, WPARAM, LPARAM)');
export const SendMessageTimeoutW = user32<With<[number, number, number, number, number, Out<number>]>>(
  'LRESULT SendMessageTimeoutW(HWND, UINT, WPARAM, LPARAM, UINT, UINT, _Out_ ULONG_PTR *)',
);
export const RegisterWindowMessageW = user32<(name: string) => number>('UINT RegisterWindowMessageW(LPCWSTR)');
export const CreateWindowExW = user32<
  (style: number, kind: string, title: string, ...more: (number | null)[]) => Handle
>('HWND CreateWindowExW(DWORD, LPCWSTR, LPCWSTR, DWORD, int, int, int, int, HWND, HMENU, HINSTANCE, void *)');
export const DestroyWindow = user32<Of>('BOOL DestroyWindow(HWND)');
export const OpenInputDesktop = user32<Numbers>('HDESK OpenInputDesktop(DWORD, BOOL, DWORD)');
export const CloseDesktop = user32<Of>('BOOL CloseDesktop(HDESK)');

// Monitors
export interface MonitorInfo {
  cbSize: number;
  rcMonitor: NativeRect;
  dwFlags: number;
  szDevice: string;
}

export const SetProcessDpiAwarenessContext = user32<Of>('BOOL SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT)');
export const SetThreadDpiAwarenessContext = user32<Of>(
  'DPI_AWARENESS_CONTEXT SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT)',
);
export const GetWindowDpiAwarenessContext = user32<Of>('DPI_AWARENESS_CONTEXT GetWindowDpiAwarenessContext(HWND)');
export const EnumDisplayMonitors = user32<With<[null, Of<Bool>, 0]>>(
  'BOOL EnumDisplayMonitors(HDC, const RECT *, MONITORENUMPROC, LPARAM)',
);
export const MonitorFromWindow = user32<With>('HMONITOR MonitorFromWindow(HWND, DWORD)');
export const GetMonitorInfoW = user32<With<[MonitorInfo]>>('BOOL GetMonitorInfoW(HMONITOR, _Inout_ MONITORINFOEXW *)');
export const GetDpiForMonitor = dll('shcore')<With<[number, Out<number>, Out<number>]>>(
  'HRESULT GetDpiForMonitor(HMONITOR, MONITOR_DPI_TYPE, _Out_ UINT *, _Out_ UINT *)',
);
export const GetSystemMetrics = user32<Numbers>('int GetSystemMetrics(int)');

// Pixels
export const GetDC = user32<Of>('HDC GetDC(HWND)');
export const ReleaseDC = user32<With>('int ReleaseDC(HWND, HDC)');
export const PrintWindow = user32<Numbers>('BOOL PrintWindow(HWND, HDC, UINT)');
export const CreateCompatibleDC = gdi32<Of>('HDC CreateCompatibleDC(HDC)');
export const DeleteDC = gdi32<Of>('BOOL DeleteDC(HDC)');
export const CreateCompatibleBitmap = gdi32<Numbers>('HBITMAP CreateCompatibleBitmap(HDC, int, int)');
export const SelectObject = gdi32<With>('HGDIOBJ SelectObject(HDC, HGDIOBJ)');
export const DeleteObject = gdi32<Of>('BOOL DeleteObject(HGDIOBJ)');
export const BitBlt = gdi32<Numbers>('BOOL BitBlt(HDC, int, int, int, int, HDC, int, int, DWORD)');
export const StretchBlt = gdi32<Numbers>('BOOL StretchBlt(HDC, int, int, int, int, HDC, int, int, int, int, DWORD)');
export const SetStretchBltMode = gdi32<With>('int SetStretchBltMode(HDC, int)');
export const GetDIBits = gdi32<With<[Handle, number, number, Int32Array, object, number]>>(
  'int GetDIBits(HDC, HBITMAP, UINT, UINT, _Out_ void *, BITMAPINFO *, UINT)',
);

// Input
export interface Input {
  readonly type: number;
  readonly u:
    | { readonly mi: { dx: number; dy: number; mouseData: number; dwFlags: number } }
    | { readonly ki: { wVk: number; wScan: number; dwFlags: number } };
}

export const SendInput = user32<(count: number, inputs: readonly Input[], size: number) => number>(
  'UINT SendInput(UINT, INPUT *, int)',
);
export const GetCursorPos = user32<(point: NativePoint) => Bool>('BOOL GetCursorPos(_Out_ POINT *)');
export const GetClipCursor = user32<(rect: NativeRect) => Bool>('BOOL GetClipCursor(_Out_ RECT *)');
export const GetCursorInfo = user32<(info: { cbSize: number; flags: number; hCursor: Handle }) => Bool>(
  'BOOL GetCursorInfo(_Inout_ CURSORINFO *)',
);
export const SetCursorPos = user32<Numbers>('BOOL SetCursorPos(int, int)');
export const GetGUIThreadInfo = user32<(thread: number, info: { cbSize: number; hwndFocus: Handle }) => Bool>(
  'BOOL GetGUIThreadInfo(DWORD, _Inout_ GUITHREADINFO *)',
);
export const ImmGetDefaultIMEWnd = dll('imm32')<Of>('HWND ImmGetDefaultIMEWnd(HWND)');
export const GetKeyboardLayout = user32<(thread: number) => Handle>('HKL GetKeyboardLayout(DWORD)');
export const VkKeyScanExW = user32<Numbers>('SHORT VkKeyScanExW(WCHAR, HKL)');
export const MapVirtualKeyExW = user32<Numbers>('UINT MapVirtualKeyExW(UINT, UINT, HKL)');

// The clipboard
export const OpenClipboard = user32<Of>('BOOL OpenClipboard(HWND)');
export const CloseClipboard = user32<() => Bool>('BOOL CloseClipboard(void)');
export const EmptyClipboard = user32<() => Bool>('BOOL EmptyClipboard(void)');
export const IsClipboardFormatAvailable = user32<Numbers>('BOOL IsClipboardFormatAvailable(UINT)');
export const RegisterClipboardFormatW = user32<(name: string) => number>('UINT RegisterClipboardFormatW(LPCWSTR)');
export const GetClipboardData = user32<Numbers>('HANDLE GetClipboardData(UINT)');
export const SetClipboardData = user32<Numbers>('HANDLE SetClipboardData(UINT, HANDLE)');
export const GlobalAlloc = kernel32<Numbers>('HANDLE GlobalAlloc(UINT, SIZE_T)');
export const GlobalFree = kernel32<Of>('HANDLE GlobalFree(HANDLE)');
export const GlobalSize = kernel32<Of>('SIZE_T GlobalSize(HANDLE)');
export const GlobalLock = kernel32<Of<bigint | null>>('void *GlobalLock(HANDLE)');
export const GlobalUnlock = kernel32<Of>('BOOL GlobalUnlock(HANDLE)');

// Processes
export interface ProcessEntry {
  dwSize: number;
  th32ProcessID: number;
  th32ParentProcessID: number;
  szExeFile: string;
}

export const GetLastError = kernel32<() => number>('DWORD GetLastError(void)');
export const CloseHandle = kernel32<Of>('BOOL CloseHandle(HANDLE)');
export const CreateToolhelp32Snapshot = kernel32<Numbers>('HANDLE CreateToolhelp32Snapshot(DWORD, DWORD)');
export const Process32FirstW = kernel32<With<[ProcessEntry]>>(
  'BOOL Process32FirstW(HANDLE, _Inout_ PROCESSENTRY32W *)',
);
export const Process32NextW = kernel32<With<[ProcessEntry]>>('BOOL Process32NextW(HANDLE, _Inout_ PROCESSENTRY32W *)');
export const ShellExecuteW = dll('shell32')<With<[null, string, null, null, number]>>(
  'HINSTANCE ShellExecuteW(HWND, LPCWSTR, LPCWSTR, LPCWSTR, LPCWSTR, int)',
);
export const CoInitialize = dll('ole32')<(reserved: null) => number>('HRESULT CoInitialize(void *)');
export const RegGetValueW = dll('advapi32')<With<[string, null, number, null, Buffer, Out<number>]>>(
  'LONG RegGetValueW(HKEY, LPCWSTR, LPCWSTR, DWORD, DWORD *, _Out_ void *, _Inout_ DWORD *)',
);
