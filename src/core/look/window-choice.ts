import type { Window } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { isSameCaption } from '../select/caption.ts';

export interface WindowQuery {
  readonly app?: string | undefined;
  readonly pid?: number | undefined;
  readonly windowId?: string | undefined;
}

export const namesWindow = ({ app, pid, windowId }: WindowQuery): boolean =>
  app !== undefined || pid !== undefined || windowId !== undefined;

export const isApp = (window: Window, name: string): boolean =>
  window.appNames.some((own) => own.toLowerCase() === name.toLowerCase());

/** A window's id can be given out again after it closes, so the process is part of its identity. */
export const isSameWindow = (a: Window, b: Window): boolean =>
  a.device === b.device && a.id === b.id && a.pid === b.pid;

export const isSameProcess = (a: Window, b: Window): boolean =>
  a.pid === undefined ? a.app === b.app : a.pid === b.pid;

/** In a browser, a tab and its popups are one app. Another tab is another app, although it shares their process. */
export const isSameApp = (a: Window, b: Window): boolean =>
  isSameProcess(a, b) && (a.group === undefined || b.group === undefined || a.group === b.group);

/** The modal dialog that keeps a person from using this window. */
export function blockerOf(window: Window, windows: readonly Window[]): Window | undefined {
  const blocks = (other: Window): boolean =>
    other.owner === window.id || (!window.modal && window.owner !== other.id && isSameApp(other, window));
  return windows.find((other) => other.modal && other.id !== window.id && !other.minimized && blocks(other));
}

/** The window that takes input in this one's stead: the last of its chain of modal dialogs. */
export function frontOf(window: Window, windows: readonly Window[]): Window {
  const blocker = blockerOf(window, windows);
  const others = windows.filter((other) => other.id !== window.id);
  return blocker ? frontOf(blocker, others) : window;
}

/** `app` is the name of an app, or else a window's whole title. */
export function filterWindows(windows: readonly Window[], { app, pid, windowId }: WindowQuery): Window[] {
  // Window tools print ids in decimal or in hex.
  const isId = (id: string): boolean => id === windowId || Number(id) === Number(windowId);
  const isAppName = app !== undefined && windows.some((window) => isApp(window, app));
  return windows.filter(
    (window) =>
      (app === undefined || (isAppName ? isApp(window, app) : isSameCaption(window.title, app))) &&
      (pid === undefined || window.pid === pid) &&
      (windowId === undefined || isId(window.id)),
  );
}

/** With no query: the focused one. */
export function chooseWindow(windows: readonly Window[], query: WindowQuery): Window {
  const fitting = filterWindows(windows, query);
  const isOne = (a: Window, b: Window): boolean => (isApp(a, query.app ?? '') ? a.pid === b.pid : isSameApp(a, b));
  if (query.app !== undefined && fitting.some((window) => !isOne(window, fitting[0] ?? window))) {
    const listed = fitting.map(({ pid, title }) => `pid ${pid} ${JSON.stringify(title)}`).join(', ');
    throw new TapsightError('AMBIGUOUS_TARGET', `Several apps are called "${query.app}": ${listed}.`, {
      hint: 'Choose one with --pid or --window-id.',
    });
  }
  const chosen = fitting.find((w) => w.focused) ?? fitting.find((w) => !w.minimized) ?? fitting[0];
  if (chosen) return query.windowId === undefined ? frontOf(chosen, windows) : chosen;
  throw windowNotFound(windows, query);
}

export function windowNotFound(windows: readonly Window[], { app, pid, windowId }: WindowQuery): TapsightError {
  const open = [...new Set(windows.map((window) => window.app))].join(', ');
  const hint = open ? `Open apps: ${open}. \`list-windows\` has the details.` : 'Start an app with `launch`.';
  if (windowId !== undefined) return new TapsightError('WINDOW_NOT_FOUND', `There is no window ${windowId}.`, { hint });
  if (app === undefined && pid === undefined) {
    return new TapsightError('WINDOW_NOT_FOUND', 'No window is open.', { hint });
  }
  const wanted = app === undefined ? `Process ${pid}` : `The app "${app}"`;
  return new TapsightError('APP_NOT_FOUND', `${wanted} has no window.`, { hint });
}
