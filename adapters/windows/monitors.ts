// Monitors, in real pixels. One to the left of or above the primary monitor has a negative origin.
import type { Display } from '../../src/core/adapter.ts';
import type { Rect } from '../../src/core/geometry.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import { type Handle, type NativeRect, noRect, type Out, sizeOf } from './win32/types.ts';

export interface Monitor extends Display {
  /** 1.5 at 150%. */
  readonly scale: number;
}

export const rectOf = ({ left, top, right, bottom }: NativeRect): Rect => ({
  x: left,
  y: top,
  width: right - left,
  height: bottom - top,
});

/**
 * Without this, Windows scales every position and picture as if each monitor were at 100%. The process's setting is
 * refused where its manifest has made one, and the thread's holds all the same.
 */
export function useRealPixels(): void {
  win32.SetProcessDpiAwarenessContext(C.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
  win32.SetThreadDpiAwarenessContext(C.DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
}

function scaleOf(monitor: Handle): number {
  const dpi: Out<number> = [0];
  win32.GetDpiForMonitor(monitor, C.MDT_EFFECTIVE_DPI, dpi, [0]);
  return dpi[0] / C.USER_DEFAULT_SCREEN_DPI || 1;
}

export const scaleAt = (window: Handle): number => scaleOf(win32.MonitorFromWindow(window, C.MONITOR_DEFAULTTONEAREST));

export function listMonitors(): Monitor[] {
  const handles: Handle[] = [];
  win32.EnumDisplayMonitors(0, null, (handle) => handles.push(handle), 0);
  return handles.flatMap((handle) => {
    const info = { cbSize: sizeOf('MONITORINFOEXW'), rcMonitor: noRect(), dwFlags: 0, szDevice: '' };
    if (!win32.GetMonitorInfoW(handle, info)) return [];
    const primary = (info.dwFlags & C.MONITORINFOF_PRIMARY) !== 0;
    return { ...rectOf(info.rcMonitor), name: info.szDevice.replace('\\\\.\\', ''), primary, scale: scaleOf(handle) };
  });
}

/** The smallest rectangle that holds every monitor. */
export const virtualScreen = (): Rect => ({
  x: win32.GetSystemMetrics(C.SM_XVIRTUALSCREEN),
  y: win32.GetSystemMetrics(C.SM_YVIRTUALSCREEN),
  width: win32.GetSystemMetrics(C.SM_CXVIRTUALSCREEN),
  height: win32.GetSystemMetrics(C.SM_CYVIRTUALSCREEN),
});
