// Starting and signalling programs, alike on every desktop.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { LaunchedApp, LaunchRequest } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { privateHome } from './private-home.ts';

export const noSuchProgram = (program: string): TapsightError =>
  new TapsightError('APP_NOT_FOUND', `There is no program ${JSON.stringify(program)} that can be run.`, {
    hint: 'Give its path, or a name on PATH, and each argument as a word of its own: launch -- PROGRAM ARG…',
  });

/** Starts a program that outlives this process. No shell reads its arguments. */
export async function startProgram(
  { program, args, cwd, env, logFile, home }: LaunchRequest,
  descendsFrom: (pid: number, ancestor: number) => boolean,
): Promise<LaunchedApp> {
  const log = openSync(logFile, 'a', 0o600);
  try {
    const child = spawn(program, args, {
      cwd,
      env: { PYTHONUNBUFFERED: '1', ...env, ...(home && privateHome(home, env)) },
      detached: true,
      stdio: ['ignore', log, log],
    });
    await once(child, 'spawn');
    child.unref();
    const pid = child.pid as number;
    const status = (): string | undefined => (child.exitCode === null ? undefined : `status ${child.exitCode}`);
    return {
      pid,
      exit: () => (child.signalCode ? `signal ${child.signalCode}` : status()),
      owns: (other) => descendsFrom(other, pid),
    };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw noSuchProgram(program);
    throw new TapsightError(
      code === 'EACCES' ? 'PERM_DENIED' : 'ACTION_FAILED',
      `${program} could not be started: ${messageOf(error)}`,
      { hint: 'Check that it runs from a terminal in the same folder, without asking for more rights.' },
    );
  } finally {
    closeSync(log);
  }
}

/** Sends a signal to a process, or with a negative id to a group. False if there is none. */
export function signal(pid: number, name: NodeJS.Signals): boolean {
  // A window may claim any id. These would mean our own group, the system's first process, or every process.
  if (Math.abs(pid) <= 1) return false;
  try {
    return process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
    throw new TapsightError('PERM_DENIED', `Process ${pid} belongs to another user.`, { hint: 'End it as that user.' });
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** `parents` maps each process to the one that started it. An id can be given out again, so it may hold a cycle. */
export function descendsIn(parents: ReadonlyMap<number, number>, pid: number, ancestor: number): boolean {
  const line = new Set([pid]);
  for (const member of line) line.add(parents.get(member) ?? member);
  return line.has(ancestor);
}
