// Which window a command goes to. It never moves to another app unless the caller names that app.

import { basename } from 'node:path';
import type { Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import {
  chooseWindow,
  filterWindows,
  frontOf,
  isSameApp,
  isSameWindow,
  namesWindow,
  windowNotFound,
} from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { allowsWindow, requireWindow } from '../../core/policy.ts';
import type { CurrentApp, Launch } from '../../session/current-app.ts';
import type { Session } from '../../session/session.ts';
import type { EngineContext } from '../context.ts';
import type { WindowArgs } from '../options.ts';
import { appExited, CLEAN_EXIT, endedWithoutWindow, hasEnded, launchOf } from './app-end.ts';

/** A launcher that hands over to another process exits first, and that one's window follows within this time. */
const HANDOVER_MS = 3000;

/** A window, with all that is open beside it. */
export interface Scene {
  readonly op: Operation;
  readonly window: Window;
  readonly windows: readonly Window[];
  /** The window is another app's. It hides the session's app, which still runs. */
  readonly hides?: Window | undefined;
}

type Desk = Pick<Scene, 'op' | 'windows'>;

async function listOn(context: EngineContext, device: string | undefined): Promise<Desk> {
  const op = await context.open(device);
  return { op, windows: await op.adapter.windows.list() };
}

export async function findWindow(context: EngineContext, args: WindowArgs): Promise<Scene> {
  const { session, trail } = context;
  const hasFailed = args.device === undefined && session.apps.on(session.apps.device)?.kind === 'failed';
  // After a start on a device that cannot be reached, a name is still looked for on the desktop.
  const desk = await listOn(context, args.device).catch((error: unknown) =>
    hasFailed && namesWindow(args) ? listOn(context, 'desktop') : Promise.reject(error),
  );
  const scene = namesWindow(args) ? await namedWindow(context, desk, args) : await currentWindow(session, desk, args);
  trail.window = requireWindow(session.settings.policy, scene.window);
  return scene;
}

/** The first window that a launch has shown, if there is one yet. Throws if it has ended without one. */
export async function firstWindowOf(
  session: Session,
  launch: Launch,
  windows: readonly Window[],
): Promise<Window | undefined> {
  const { app, windowsBefore } = launch;
  const isAsBefore = (window: Window, old: Window): boolean =>
    isSameWindow(old, window) && old.title === window.title && old.viewport === window.viewport;
  const isNew = (window: Window): boolean => !window.minimized && !windowsBefore.some((old) => isAsBefore(window, old));
  const isOwn = ({ pid, isPlaceholder }: Window): boolean =>
    !isPlaceholder && (pid === undefined || app.owns(pid) || app.exit() === CLEAN_EXIT);
  // A phone only brings an app that runs already to the front, where it may have been all along.
  const window = windows.filter(isNew).find(isOwn) ?? windows.find(({ pid }) => pid === app.pid);
  if (window || !app.exit()) return window && frontOf(window, windows);
  launch.endedAt ??= performance.now();
  if (app.exit() === CLEAN_EXIT && performance.now() - launch.endedAt < HANDOVER_MS) return undefined;
  throw await endedWithoutWindow(session, launch);
}

async function currentWindow(session: Session, desk: Desk, { device }: WindowArgs): Promise<Scene> {
  const current = session.apps.on(desk.op.adapter.device);
  if (current?.kind === 'seen') return lastWindow(session, desk, current);
  if (current?.kind === 'starting') {
    const { launch } = current;
    const window = await firstWindowOf(session, launch, desk.windows);
    if (window) {
      launch.window ??= window;
      return { ...desk, window };
    }
    throw new TapsightError('WINDOW_NOT_FOUND', `${basename(launch.program)} has not opened a window yet.`, {
      hint: 'Wait for it with `wait --stable`, or name another app with --app.',
      details: { reason: 'starting' },
    });
  }
  if (device === undefined && session.apps.on(session.apps.device)?.kind === 'failed') {
    throw new TapsightError('APP_NOT_FOUND', 'The last `launch` or `open` failed, so the session has no app.', {
      hint: 'Run it again, or say where this command goes with --app or --device.',
      details: { reason: 'start-failed' },
    });
  }
  return { ...desk, window: chooseWindow(desk.windows, {}) };
}

async function lastWindow(
  session: Session,
  desk: Desk,
  current: Extract<CurrentApp, { kind: 'seen' }>,
): Promise<Scene> {
  const { op, windows } = desk;
  const { window: last, opener } = current;
  const leftOf = (old: Window): Window | undefined =>
    windows.find((window) => isSameWindow(window, old)) ?? windows.find((window) => isSameApp(window, old));
  const sceneOf = (window: Window): Scene => ({ ...desk, window: frontOf(window, windows) });
  const kept = leftOf(last) ?? successorOf(session, last, windows);
  if (kept) return sceneOf(kept);

  const ended = await hasEnded(session, op, last);
  // A file chooser or a permission prompt is another process's. When it closes, the app that asked for it goes on.
  const isDialog = last.modal || last.owner !== undefined || !ended;
  if (opener && isDialog && last.group === undefined)
    return lastWindow(session, desk, { kind: 'seen', window: opener });
  if (ended) throw await appExited(session, last);
  // Keys meant for the app would be tried as a PIN.
  const lock = windows.find(({ isLockScreen }) => isLockScreen);
  if (lock && !last.isPlaceholder) {
    throw new TapsightError('WINDOW_NOT_FOUND', `The phone is locked, so ${last.app} is hidden.`, {
      hint: `Unlock the phone. \`launch\` dismisses a lock that has no PIN, and --app ${lock.app} reaches the lock screen.`,
      details: { reason: 'locked' },
    });
  }
  // A phone shows one app at a time, and what comes in front is mostly a prompt that the app has asked for.
  if (op.adapter.traits.hasOneForegroundApp) return { ...desk, window: chooseWindow(windows, {}), hides: last };
  throw new TapsightError(
    'WINDOW_NOT_FOUND',
    `${JSON.stringify(last.title)} has closed, and ${last.app} has no other window.`,
    {
      hint: 'See what is open with `list-windows`, and name it with --app or --window-id.',
      details: { reason: 'window-closed' },
    },
  );
}

/** A splash screen or a launcher may hand over to another process of the same launch. */
function successorOf(session: Session, last: Window, windows: readonly Window[]): Window | undefined {
  const app = launchOf(session, last)?.app;
  if (!app || last.group !== undefined || (app.exit() ?? CLEAN_EXIT) !== CLEAN_EXIT) return undefined;
  return windows.find(({ pid }) => pid !== undefined && app.owns(pid));
}

async function namedWindow(context: EngineContext, desk: Desk, args: WindowArgs): Promise<Scene> {
  const { session } = context;
  if (filterWindows(desk.windows, args).length > 0) return { ...desk, window: chooseWindow(desk.windows, args) };
  const missing = windowNotFound(desk.windows, args);
  const { device } = desk.op.adapter;
  await requireNotEnded(session, desk.op, args);
  // Ids mean nothing on another device.
  if (args.app === undefined || args.pid !== undefined || args.windowId !== undefined) throw missing;

  const others = await Promise.all(
    session.devices.filter((other) => other !== device).map((other) => listOn(context, other).catch(() => undefined)),
  );
  const isAllowed = (window: Window): boolean => allowsWindow(session.settings.policy, window);
  const showing = others.flatMap((other) => (other && filterWindows(other.windows, args).some(isAllowed) ? other : []));
  const [only, second] = showing;
  if (only && !second && args.device === undefined) return { ...only, window: chooseWindow(only.windows, args) };
  if (only) {
    const options = showing.map(({ op }) => `--device ${op.adapter.device}`).join(' or ');
    throw missing.with({ hint: `It is open on another device: give ${options}.` });
  }
  for (const other of args.device === undefined ? others : [])
    if (other) await requireNotEnded(session, other.op, args);
  throw missing;
}

/** Throws `APP_EXITED` if the name is that of an app of this session that has ended. */
async function requireNotEnded(session: Session, op: Operation, args: WindowArgs): Promise<void> {
  const { device } = op.adapter;
  const current = session.apps.on(device);
  // The app may be starting again, under the same name.
  if (current?.kind === 'starting' && !current.launch.app.exit()) return;
  const launches = session.launches.filter((launch) => launch.device === device);
  const known = [current?.kind === 'seen' ? current.window : undefined, ...launches.map(({ window }) => window)];
  const [window] = filterWindows(
    known.filter((each) => each !== undefined),
    args,
  );
  if (!window || !allowsWindow(session.settings.policy, window)) return;
  if (await hasEnded(session, op, window)) throw await appExited(session, window);
}

/** While waiting, a window that is not there yet is only a reason to try again. */
export function ifNoWindow(error: unknown): TapsightError {
  if (hasCode(error, 'APP_NOT_FOUND', 'WINDOW_NOT_FOUND') && error.details.reason !== 'start-failed') return error;
  throw error;
}
