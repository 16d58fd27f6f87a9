// The app that `self-check` drives on Windows: stock controls, and a canvas that no tree describes.
// src/commands/tooling/trials.ts says what it must show and print.
import { writeSync } from 'node:fs';
import { useRealPixels } from '../monitors.ts';
import { titleOf } from '../stack.ts';
import { ES_PASSWORD, USER_DEFAULT_SCREEN_DPI } from '../win32/constants.ts';
import { CreateWindowExW, GetDC, ReleaseDC, SelectObject } from '../win32/functions.ts';
import type { Handle, NativeRect } from '../win32/types.ts';
import * as win32 from './win32.ts';

const C = win32.CONSTANTS;
type Box = readonly [x: number, y: number, width: number, height: number];

const CANVAS: Box = [16, 140, 480, 180];
const PLATE: Box = [140, 60, 200, 56];

useRealPixels();
const scaled = (length: number): number => Math.round((length * win32.GetDpiForSystem()) / USER_DEFAULT_SCREEN_DPI);
const fontOf = (size: number, weight: number): Handle =>
  win32.CreateFontW(-scaled(size), 0, 0, 0, weight, 0, 0, 0, 0, 0, 0, 0, 0, 'Tahoma');
const [plain, bold] = [fontOf(14, 0), fontOf(24, C.FW_BOLD)];
// Colours have blue highest.
const [night, blue] = [win32.CreateSolidBrush(0x33291f), win32.CreateSolidBrush(0xc46c2c)];
const reactions = new Map<Handle, (notice: number) => void>();
let caption = 'Play';
let typed = '';

const print = (line: string): void => void writeSync(1, `${line}\n`);
const [low, high] = [(bits: number): number => (bits << 16) >> 16, (bits: number): number => bits >> 16];

function rectOf(box: Box): NativeRect {
  const [left = 0, top = 0, width = 0, height = 0] = box.map(scaled);
  return { left, top, right: left + width, bottom: top + height };
}

function paint(canvas: Handle): void {
  const context = GetDC(canvas);
  win32.FillRect(context, rectOf([0, 0, CANVAS[2], CANVAS[3]]), night);
  win32.FillRect(context, rectOf(PLATE), blue);
  SelectObject(context, bold);
  win32.SetTextColor(context, 0xffffff);
  win32.SetBkMode(context, C.TRANSPARENT);
  win32.DrawTextW(context, caption, -1, rectOf(PLATE), C.DT_CENTER | C.DT_VCENTER | C.DT_SINGLELINE);
  ReleaseDC(canvas, context);
  win32.ValidateRect(canvas, null);
}

function press(canvas: Handle, x: number, y: number): void {
  const { left, top, right, bottom } = rectOf(PLATE);
  const isHit = x >= left && x < right && y >= top && y < bottom;
  print(`tap ${isHit ? caption : 'nothing'}`);
  if (isHit) caption = caption === 'Play' ? 'Stop' : 'Play';
  win32.SetFocus(canvas);
  win32.InvalidateRect(canvas, null, 0);
}

/** As a game does, it goes by a key's scan code. Text that is sent as such comes from no key. */
function printKey(way: string, virtualKey: number, details: number): void {
  if (virtualKey !== C.VK_PACKET)
    print(`${way} ${String.fromCharCode(virtualKey).toLowerCase()} scan ${high(details) & 0x1ff}`);
}

const onCanvas: win32.Procedure = (canvas, message, word, long) => {
  if (message === C.WM_PAINT) paint(canvas);
  else if (message === C.WM_LBUTTONDOWN) press(canvas, low(long), high(long));
  else if (message === C.WM_RBUTTONDOWN) print('right button');
  else if (message === C.WM_MOUSEWHEEL)
    print(`wheel ${high(Number(BigInt.asIntN(32, BigInt(word)))) < 0 ? 'down' : 'up'}`);
  else if (message === C.WM_KEYDOWN || message === C.WM_KEYUP)
    printKey(message === C.WM_KEYUP ? 'up' : 'down', word, long);
  else if (message === C.WM_CHAR) {
    typed += String.fromCharCode(word);
    print(`typed ${typed}`);
  } else return win32.DefWindowProcW(canvas, message, word, long);
  return 0;
};

const onWindow: win32.Procedure = (window, message, word, long) => {
  if (message === C.WM_COMMAND) reactions.get(long)?.(high(word));
  if (message === C.WM_DESTROY) win32.PostQuitMessage(0);
  return win32.DefWindowProcW(window, message, word, long);
};

function create(kind: string, text: string, style: number, box: Box, parent: Handle): Handle {
  const handle = CreateWindowExW(0, kind, text, style | C.WS_VISIBLE, ...box.map(scaled), parent, 0, 0, null);
  win32.SendMessageW(handle, C.WM_SETFONT, plain, 1);
  return handle;
}

for (const [lpszClassName, procedure] of Object.entries({ Specimen: onWindow, Canvas: onCanvas })) {
  win32.RegisterClassW({ lpszClassName, lpfnWndProc: win32.callable(procedure), hbrBackground: C.COLOR_BTNFACE + 1 });
}
const window = create('Specimen', 'Specimen', C.WS_OVERLAPPEDWINDOW, [60, 60, 530, 380], 0);
const add = (kind: string, text: string, style: number, box: Box): Handle =>
  create(kind, text, style | C.WS_CHILD, box, window);

function addControl(
  kind: string,
  text: string,
  style: number,
  box: Box,
  on: number,
  line: (control: Handle) => string,
): void {
  const control = add(kind, text, style | C.WS_TABSTOP, box);
  reactions.set(control, (notice) => notice === on && print(line(control)));
}

const field = C.WS_BORDER | C.ES_AUTOHSCROLL;
const isChecked = (box: Handle): boolean => win32.SendMessageW(box, C.BM_GETCHECK, 0, 0) !== 0;
add('STATIC', 'Name', 0, [16, 18, 70, 22]);
addControl('EDIT', '', field, [96, 16, 240, 26], C.EN_CHANGE, (edit) => `name ${titleOf(edit)}`);
add('STATIC', 'Secret', 0, [16, 56, 70, 22]);
add('EDIT', 'swordfish', field | ES_PASSWORD, [96, 54, 240, 26]);
addControl('BUTTON', 'Agree', C.BS_AUTOCHECKBOX, [16, 96, 100, 28], C.BN_CLICKED, (box) => `agree ${isChecked(box)}`);
addControl('BUTTON', 'Save', 0, [236, 94, 100, 32], C.BN_CLICKED, () => 'save');
add('Canvas', '', 0, CANVAS);

const message = {};
while (win32.GetMessageW(message, 0, 0, 0) > 0) {
  win32.TranslateMessage(message);
  win32.DispatchMessageW(message);
}
