// Noticing that an app has ended, and saying how.

import { basename } from 'node:path';
import { Refusal } from '../../core/act/target.ts';
import type { Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { isSameApp } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import type { Launch } from '../../session/current-app.ts';
import type { Session } from '../../session/session.ts';
import type { EngineContext } from '../context.ts';

/** A process that ends loses its windows a moment before the system reports its end. */
const EXIT_GRACE_MS = 300;
const LOG_TAIL = 15;

/** How a launcher ends after it has handed over to another process. */
export const CLEAN_EXIT = 'status 0';

export function launchOf({ launches }: Session, { device, pid }: Window): Launch | undefined {
  const own = pid === undefined ? [] : launches.filter((launch) => launch.device === device);
  return (
    own.find(({ app, window }) => app.pid === pid || window?.pid === pid) ?? own.find(({ app }) => app.owns(pid ?? 0))
  );
}

/** How the window's process ended, if the session started that very process. */
export function exitOf(session: Session, window: Window): string | undefined {
  const launch = launchOf(session, window);
  const exit = launch?.app.exit();
  // A wrapper script passes on a failure of its program. Its success may only mean that it has started the program.
  return launch?.app.pid === window.pid || exit !== CLEAN_EXIT ? exit : undefined;
}

/** Whether the process of a window that is no longer listed has ended. */
export async function hasEnded(session: Session, op: Operation, window: Window): Promise<boolean> {
  const { apps } = op.adapter;
  const { pid } = window;
  if (!apps || pid === undefined) return false;
  const launch = launchOf(session, window);
  const isOver = async (): Promise<boolean> =>
    launch?.app.pid === pid ? launch.app.exit() !== undefined : !(await apps.isRunning(pid));
  // A phone's app has no window whenever another is in front, so there is no end to wait for.
  const patience = { timeout: op.adapter.traits.hasOneForegroundApp ? 0 : EXIT_GRACE_MS, signal: op.signal };
  return (await poll(isOver, Boolean, patience)) || !(await apps.isRunning(pid));
}

export async function lastLines(session: Session, launch: Launch): Promise<string[]> {
  const deviceLog = session.logOf(launch.device);
  const read = (file: string): Promise<readonly string[]> =>
    session.logs.read(file, { all: true, mayBeMissing: true }).then(
      ({ lines }) => lines.slice(-LOG_TAIL),
      () => [],
    );
  const parts = await Promise.all((deviceLog ? [deviceLog] : launch.logFiles).map(read));
  return parts.flat();
}

export async function appExited(session: Session, window: Window): Promise<TapsightError> {
  const launch = launchOf(session, window);
  const exit = exitOf(session, window);
  return new TapsightError('APP_EXITED', `${window.app} has ${exit ? `ended with ${exit}` : 'exited'}.`, {
    hint: 'Start it again with `launch`, or name another app with --app.',
    details: { reason: 'exited', pid: window.pid, exit, lines: launch && (await lastLines(session, launch)) },
  });
}

export async function endedWithoutWindow(session: Session, launch: Launch): Promise<TapsightError> {
  const { app, program } = launch;
  return new TapsightError('APP_EXITED', `${basename(program)} ended with ${app.exit()} before it opened a window.`, {
    hint: 'Its last output is in the details. `logs --all` has the rest.',
    details: { reason: 'exited', pid: app.pid, exit: app.exit(), lines: await lastLines(session, launch) },
  });
}

/** `APP_EXITED`, if no window of the app is left and its process has ended. */
export async function endOf(session: Session, op: Operation, window: Window): Promise<TapsightError | undefined> {
  if ((await op.adapter.windows.list()).some((other) => isSameApp(other, window))) return undefined;
  return (await hasEnded(session, op, window)) ? appExited(session, window) : undefined;
}

export async function requireRunning(session: Session, op: Operation, window: Window): Promise<void> {
  const end = await endOf(session, op, window);
  if (end) throw end;
}

/** What an app's end can look like to a command that is under way. */
const SYMPTOMS = [
  'WINDOW_NOT_FOUND',
  'NOT_ACTIONABLE',
  'TARGET_COVERED',
  'STALE_REF',
  'STALE_FRAME',
  'APP_UNRESPONSIVE',
  'WRITE_IGNORED',
  'ELEMENT_NOT_FOUND',
  'EXPECTATION_FAILED',
  'TIMEOUT',
  'ACTION_FAILED',
] as const;

/** Replaces an error by `APP_EXITED` if the command's app has ended, since that is the cause. */
export async function blamingExit(context: EngineContext, error: TapsightError): Promise<TapsightError> {
  const { session, trail, client } = context;
  const { window } = trail;
  if (!window || !hasCode(error, ...SYMPTOMS) || client.signal.aborted) return error;
  // A refusal's look was taken a moment ago. Unless that failed, the device need not be asked again.
  if (error instanceof Refusal && !error.fresh.unknown && !exitOf(session, window)) return error;
  if (!session.devices.includes(window.device)) return error;
  const end = await context
    .open(window.device)
    .then((op) => endOf(session, op, window))
    .catch(() => undefined);
  return end?.with({ delivery: error.delivery }) ?? error;
}

/** A killed process has gone by then. */
const KILL_MS = 5000;

/** Kills what a launch has started. The process of `window` may be another than the one that was launched. */
export async function endLaunch(session: Session, { app, device, window }: Launch, main = window): Promise<void> {
  const { apps } = await session.adapter(device);
  for (const pid of new Set([main?.pid, app.pid])) {
    if (!apps || pid === undefined || (pid === app.pid ? app.exit() : !app.owns(pid))) continue;
    await apps.kill(pid);
    await poll(
      () => apps.isRunning(pid),
      (isRunning) => !isRunning,
      { timeout: KILL_MS },
    );
  }
}
