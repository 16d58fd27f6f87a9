// The top-level windows, as the system draws them. Nothing here waits for an app, so a frozen one stalls nothing.
import { area, type Rect } from '../../src/core/geometry.ts';
import { rectOf } from './monitors.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import { type Handle, noRect, type Out, readText } from './win32/types.ts';

const MAX_TITLE = 1024;
const MAX_CLASS_NAME = 257;

/** The desktop, the taskbars, and the still picture that Windows lays over a frozen app. */
const FURNITURE = new Set(['Progman', 'WorkerW', 'Shell_TrayWnd', 'Shell_SecondaryTrayWnd', 'Ghost']);
const TOOLTIP = /tooltip/i;
/** Classic menus, and a combobox's list. */
export const POPUP_CLASSES = new Set(['#32768', 'ComboLBox']);

export interface Layer {
  readonly handle: Handle;
  readonly pid: number;
  readonly owner: Handle;
  readonly className: string;
  /** What it takes up on the screen, with its title bar. */
  readonly place: Rect;
  /** An `overlay`, such as a frame counter or a menu's shadow, lets clicks through. */
  readonly kind: 'window' | 'popup' | 'tooltip' | 'overlay' | 'furniture';
}

export const titleOf = (handle: Handle): string =>
  readText(MAX_TITLE, (buffer, length) => win32.GetWindowTextW(handle, buffer, length));

export const classOf = (handle: Handle): string =>
  readText(MAX_CLASS_NAME, (buffer, length) => win32.GetClassNameW(handle, buffer, length));

export function pidOf(handle: Handle): number {
  const pid: Out<number> = [0];
  win32.GetWindowThreadProcessId(handle, pid);
  return pid[0];
}

/** With the invisible borders by which it is resized. */
export function outerRectOf(handle: Handle): Rect {
  const rect = noRect();
  win32.GetWindowRect(handle, rect);
  return rectOf(rect);
}

/** On the screen. Undefined once the window has closed. */
export function clientRectOf(handle: Handle): Rect | undefined {
  const rect = noRect();
  if (!win32.GetClientRect(handle, rect)) return undefined;
  const [near, far] = [
    { x: 0, y: 0 },
    { x: rect.right, y: 0 },
  ];
  if (!win32.ClientToScreen(handle, near) || !win32.ClientToScreen(handle, far)) return undefined;
  // A right-to-left window counts from its right edge.
  return { x: Math.min(near.x, far.x), y: near.y, width: rect.right, height: rect.bottom };
}

function attribute(handle: Handle, name: number, length: number): Int32Array | undefined {
  const words = new Int32Array(length);
  return win32.DwmGetWindowAttribute(handle, name, words, words.byteLength) === 0 ? words : undefined;
}

function visibleRectOf(handle: Handle): Rect {
  const [left = 0, top = 0, right = 0, bottom = 0] = attribute(handle, C.DWMWA_EXTENDED_FRAME_BOUNDS, 4) ?? [];
  return right > left ? rectOf({ left, top, right, bottom }) : outerRectOf(handle);
}

export interface Traits {
  readonly className: string;
  readonly style: number;
  readonly extendedStyle: number;
  readonly owner: 'none' | 'enabled' | 'disabled';
  readonly hasTitle: boolean;
}

export function kindOf({ className, style, extendedStyle, owner, hasTitle }: Traits): Layer['kind'] {
  const has = (bits: number, mask: number): boolean => (bits & mask) >>> 0 === mask;
  if (FURNITURE.has(className)) return 'furniture';
  if (TOOLTIP.test(className)) return 'tooltip';
  if (has(extendedStyle, C.WS_EX_LAYERED | C.WS_EX_TRANSPARENT)) return 'overlay';
  if (POPUP_CLASSES.has(className)) return 'popup';
  if (has(style, C.WS_CAPTION) || has(extendedStyle, C.WS_EX_APPWINDOW) || owner === 'disabled') return 'window';
  if (extendedStyle & (C.WS_EX_TOOLWINDOW | C.WS_EX_NOACTIVATE)) return 'popup';
  // A game's borderless window has no owner, and a dialog that draws its own frame has a title and a system menu.
  return owner === 'none' || (hasTitle && has(style, C.WS_SYSMENU)) ? 'window' : 'popup';
}

export function layerOf(handle: Handle): Layer {
  const [owner, className] = [win32.GetWindow(handle, C.GW_OWNER), classOf(handle)];
  // Delphi and Windows Forms give a main window a hidden owner.
  const isOwned = owner !== 0 && win32.IsWindowVisible(owner) !== 0 && area(outerRectOf(owner)) > 0;
  const kind = kindOf({
    className,
    style: win32.GetWindowLongW(handle, C.GWL_STYLE),
    extendedStyle: win32.GetWindowLongW(handle, C.GWL_EXSTYLE),
    owner: !isOwned ? 'none' : win32.IsWindowEnabled(owner) ? 'enabled' : 'disabled',
    hasTitle: titleOf(handle) !== '',
  });
  return { handle, pid: pidOf(handle), owner: isOwned ? owner : 0, className, place: visibleRectOf(handle), kind };
}

/** Topmost first. A cloaked window is on another virtual desktop, or is a suspended Store app. */
export function layers(): Layer[] {
  const handles: Handle[] = [];
  win32.EnumWindows((handle) => handles.push(handle), 0);
  return handles
    .filter((handle) => win32.IsWindowVisible(handle) && !attribute(handle, C.DWMWA_CLOAKED, 1)?.[0])
    .map(layerOf)
    .filter(({ place }) => area(place) > 0);
}

/** A classic menu has no owner, and a web view's list has a process of its own. */
export function isPopupOf(window: Handle, { kind, pid, handle }: Layer): boolean {
  const rootOf = (each: Handle): Handle => win32.GetAncestor(each, C.GA_ROOTOWNER);
  return kind === 'popup' && (pid === pidOf(window) || rootOf(handle) === rootOf(window));
}

/** The top-level window that a press at this point would go to. */
export const windowAt = (x: number, y: number): Handle =>
  win32.GetAncestor(win32.WindowFromPoint({ x: Math.floor(x), y: Math.floor(y) }), C.GA_ROOT);
