// The Win32 that only the specimen needs: a window class, a message loop and some drawing.
import koffi from 'koffi';
import { type Bool, dll, type Handle, members, type NativeRect, struct } from '../win32/types.ts';

export const CONSTANTS = {
  ...{ WS_OVERLAPPEDWINDOW: 0xcf0000, WS_CHILD: 0x40000000, WS_VISIBLE: 0x10000000, WS_BORDER: 0x800000 },
  ...{
    WS_TABSTOP: 0x10000,
    ES_AUTOHSCROLL: 0x80,
    BS_AUTOCHECKBOX: 3,
    BM_GETCHECK: 0xf0,
    EN_CHANGE: 0x300,
    VK_PACKET: 0xe7,
  },
  ...{ WM_DESTROY: 2, WM_PAINT: 0xf, WM_SETFONT: 0x30, WM_KEYDOWN: 0x100, WM_KEYUP: 0x101, WM_CHAR: 0x102 },
  ...{ WM_COMMAND: 0x111, WM_LBUTTONDOWN: 0x201, WM_RBUTTONDOWN: 0x204, WM_MOUSEWHEEL: 0x20a, BN_CLICKED: 0 },
  ...{ DT_CENTER: 1, DT_VCENTER: 4, DT_SINGLELINE: 0x20, TRANSPARENT: 1, COLOR_BTNFACE: 15, FW_BOLD: 700 },
};

export type Procedure = (window: Handle, message: number, word: number, long: number) => number;

const WNDPROC = koffi.pointer(koffi.proto('LRESULT', ['HWND', 'UINT', 'WPARAM', 'LPARAM']));
export const callable = (procedure: Procedure): bigint => koffi.register(procedure, WNDPROC);

struct('WNDCLASSW', {
  style: 'UINT',
  lpfnWndProc: 'void *',
  ...members('int', 'cbClsExtra cbWndExtra'),
  hInstance: 'HINSTANCE',
  hIcon: 'HICON',
  hCursor: 'HCURSOR',
  hbrBackground: 'HBRUSH',
  ...members('LPCWSTR', 'lpszMenuName lpszClassName'),
});
struct('MSG', { hwnd: 'HWND', message: 'UINT', wParam: 'WPARAM', lParam: 'LPARAM', time: 'DWORD', pt: 'POINT' });

const [user32, gdi32] = [dll('user32'), dll('gdi32')];
type Numbers = (...args: number[]) => number;

export const RegisterClassW = user32<(kind: object) => number>('WORD RegisterClassW(const WNDCLASSW *)');
export const GetMessageW = user32<(message: object, ...filter: number[]) => Bool>(
  'BOOL GetMessageW(_Out_ MSG *, HWND, UINT, UINT)',
);
export const TranslateMessage = user32<(message: object) => Bool>('BOOL TranslateMessage(const MSG *)');
export const DispatchMessageW = user32<(message: object) => number>('LRESULT DispatchMessageW(const MSG *)');
export const DefWindowProcW = user32<Procedure>('LRESULT DefWindowProcW(HWND, UINT, WPARAM, LPARAM)');
export const SendMessageW = user32<Procedure>('LRESULT SendMessageW(HWND, UINT, WPARAM, LPARAM)');
export const PostQuitMessage = user32<(status: number) => void>('void PostQuitMessage(int)');
export const SetFocus = user32<Numbers>('HWND SetFocus(HWND)');
export const GetDpiForSystem = user32<() => number>('UINT GetDpiForSystem(void)');
export const InvalidateRect = user32<(window: Handle, part: null, erase: Bool) => Bool>(
  'BOOL InvalidateRect(HWND, const RECT *, BOOL)',
);
export const ValidateRect = user32<(window: Handle, part: null) => Bool>('BOOL ValidateRect(HWND, const RECT *)');
export const FillRect = user32<(context: Handle, place: NativeRect, brush: Handle) => number>(
  'int FillRect(HDC, const RECT *, HBRUSH)',
);
export const DrawTextW = user32<
  (context: Handle, text: string, length: number, place: NativeRect, how: number) => number
>('int DrawTextW(HDC, LPCWSTR, int, RECT *, UINT)');
export const CreateSolidBrush = gdi32<Numbers>('HBRUSH CreateSolidBrush(DWORD)');
export const SetTextColor = gdi32<Numbers>('DWORD SetTextColor(HDC, DWORD)');
export const SetBkMode = gdi32<Numbers>('int SetBkMode(HDC, int)');
export const CreateFontW = gdi32<(...args: (number | string)[]) => Handle>(
  'HFONT CreateFontW(int, int, int, int, int, DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, DWORD, LPCWSTR)',
);
