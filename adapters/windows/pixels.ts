// Reading pixels through GDI.
import { area, type Rect, type Size, sameSize } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { fromBgrx } from '../desktop/pictures.ts';
import { clientRectOf } from './stack.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import { type Bool, type Handle, sizeOf } from './win32/types.ts';

function withContextOf<T>(window: Handle, use: (context: Handle) => T): T {
  const context = win32.GetDC(window);
  try {
    return use(context);
  } finally {
    win32.ReleaseDC(window, context);
  }
}

/** Has `draw` fill a new bitmap, and gives that to `read`. Undefined if drawing fails. */
function withBitmap<T>(
  size: Size,
  draw: (context: Handle) => Bool,
  read: (context: Handle, bitmap: Handle) => T,
): T | undefined {
  return withContextOf(0, (screen) => {
    const context = win32.CreateCompatibleDC(screen);
    const bitmap = win32.CreateCompatibleBitmap(screen, size.width, size.height);
    try {
      const first = win32.SelectObject(context, bitmap);
      const isDrawn = first !== 0 && draw(context) !== 0;
      // A bitmap cannot be read while it is selected.
      win32.SelectObject(context, first);
      return isDrawn ? read(context, bitmap) : undefined;
    } finally {
      win32.DeleteObject(bitmap);
      win32.DeleteDC(context);
    }
  });
}

function pictureOf({ width, height }: Size, draw: (context: Handle) => Bool): Picture | undefined {
  return withBitmap({ width, height }, draw, (context, bitmap) => {
    const pixels = new Int32Array(width * height);
    // A negative height asks for the top row first.
    const shape = { biWidth: width, biHeight: -height, biPlanes: 1, biBitCount: 32, biCompression: C.BI_RGB };
    const info = { bmiHeader: { biSize: sizeOf('BITMAPINFOHEADER'), ...shape } };
    if (win32.GetDIBits(context, bitmap, 0, height, pixels, info, C.DIB_RGB_COLORS) !== height) return undefined;
    return fromBgrx(pixels, { width, height });
  });
}

const copy = (from: Handle, { x, y, width, height }: Rect, to: Handle): Bool =>
  win32.BitBlt(to, 0, 0, width, height, from, x, y, C.SRCCOPY);

export const readScreen = (place: Rect): Picture | undefined =>
  pictureOf(place, (context) => withContextOf(0, (screen) => copy(screen, place, context)));

/** The ways to a window's own pixels. */
const METHODS = {
  /** What the compositor has of it, which takes in most of what a GPU draws. It waits for the app. */
  composed: (window: Handle, context: Handle): Bool =>
    win32.PrintWindow(window, context, C.PW_CLIENTONLY | C.PW_RENDERFULLCONTENT),
  /** What it has drawn with GDI, or presented by copying. */
  drawn: (window: Handle, context: Handle, own: Size): Bool =>
    withContextOf(window, (source) => copy(source, { ...own, x: 0, y: 0 }, context)),
};
export type Method = keyof typeof METHODS;

/** Windows stretches an app that does not know of scaling. To its own way of counting, it has fewer pixels. */
function asSeenBy<T>(window: Handle, read: () => T): T {
  const ours = win32.SetThreadDpiAwarenessContext(win32.GetWindowDpiAwarenessContext(window));
  try {
    return read();
  } finally {
    if (ours) win32.SetThreadDpiAwarenessContext(ours);
  }
}

export function readWindow(window: Handle, method: Method, size: Size): Picture | undefined {
  const own = asSeenBy(window, () => clientRectOf(window));
  if (!own || area(own) === 0) return undefined;
  const draw = (context: Handle): Bool => asSeenBy(window, () => METHODS[method](window, context, own));
  if (sameSize(own, size)) return pictureOf(size, draw);
  return pictureOf(size, (large) => {
    win32.SetStretchBltMode(large, C.HALFTONE);
    const stretch = (small: Handle): Bool =>
      draw(small) &&
      win32.StretchBlt(large, 0, 0, size.width, size.height, small, 0, 0, own.width, own.height, C.SRCCOPY);
    return withBitmap(own, stretch, () => 1) ?? 0;
  });
}
