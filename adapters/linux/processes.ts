// Programs: finding, starting and ending them, and what /proc says about them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, closeSync, constants, openSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Apps, Env } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';

/** Debian keeps games off root's PATH, and the accessibility daemons off everyone's. */
const MORE_FOLDERS = ['/usr/games', '/usr/local/games', '/usr/libexec', '/usr/lib/at-spi2-core', '/usr/lib'];

/** Switches that make toolkits publish their trees, set for the one app and not for the user's desktop. */
const ACCESSIBLE_ENV = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1', ACCESSIBILITY_ENABLED: '1', GNOME_ACCESSIBILITY: '1' };

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string, env: Env, cwd = '/'): string | undefined {
  const folders = name.includes('/') ? [''] : [...(env.PATH ?? '').split(delimiter).filter(Boolean), ...MORE_FOLDERS];
  return folders.map((folder) => resolve(cwd, folder, name)).find(isProgram);
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return undefined;
  }
}

/** The kernel's name for a process, which is cut at 15 bytes, and the name that it was started by. */
export const processNames = (pid: number): string[] => [
  readProc(pid, 'comm')?.trim() ?? '',
  basename(readProc(pid, 'cmdline')?.split(/\0| -/)[0] ?? ''),
];

export const hasLibrary = (pid: number, name: RegExp): boolean => name.test(readProc(pid, 'maps') ?? '');

function statusOf(pid: number): { state: string; parent: number; session: number } | undefined {
  const [state, parent, , session] =
    readProc(pid, 'stat')
      ?.replace(/^.*\) /s, '')
      .split(' ') ?? [];
  return state ? { state, parent: Number(parent), session: Number(session) } : undefined;
}

export const isAlive = (pid: number): boolean => !['Z', 'X', undefined].includes(statusOf(pid)?.state);

function descendsFrom(pid: number, ancestor: number): boolean {
  const status = statusOf(pid);
  return (
    pid === ancestor || (status !== undefined && (status.session === ancestor || descendsFrom(status.parent, ancestor)))
  );
}

/** Sends a signal to a process, or with a negative id to a group. False if there is none. */
export function signal(pid: number, name: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
    throw new TapsightError('PERM_DENIED', `Process ${pid} belongs to another user.`, { hint: 'End it as that user.' });
  }
}

/** `desktopEnv` goes over the caller's environment, so that the app opens on the session's desktop. */
export function createApps(desktopEnv: Env, onLaunch: (pid: number) => void): Apps {
  const apps: Apps = {
    async launch({ program, args, cwd, env, logFile }) {
      const file = findProgram(program, env, cwd);
      if (!file) {
        throw new TapsightError('APP_NOT_FOUND', `There is no program ${JSON.stringify(program)} that can be run.`, {
          hint: 'Give its path, or a name on PATH, and each argument as a word of its own: launch -- PROGRAM ARG…',
        });
      }
      // Output to a file is buffered by the block, which would keep a line from the log until long after its cause.
      const unbuffer = findProgram('stdbuf', env);
      const log = openSync(logFile, 'a', 0o600);
      const child = spawn(unbuffer ?? file, unbuffer ? ['-oL', file, ...args] : args, {
        cwd,
        env: { ...ACCESSIBLE_ENV, PYTHONUNBUFFERED: '1', ...env, ...desktopEnv },
        detached: true,
        stdio: ['ignore', log, log],
      });
      closeSync(log);
      await once(child, 'spawn').catch((error: unknown) => {
        throw new TapsightError('ACTION_FAILED', `${program} could not be started: ${messageOf(error)}`, {
          hint: 'Check that it runs from a terminal in the same folder.',
        });
      });
      child.unref();
      const pid = child.pid as number;
      onLaunch(pid);
      return {
        pid,
        exit: () =>
          child.signalCode
            ? `signal ${child.signalCode}`
            : child.exitCode === null
              ? undefined
              : `status ${child.exitCode}`,
        owns: (other) => descendsFrom(other, pid),
      };
    },
    isRunning: async (pid) => isAlive(pid),
    kill: async (pid) => void signal(pid, 'SIGKILL'),
    async open(url, request) {
      if (findProgram('xdg-open', request.env)) return apps.launch({ ...request, program: 'xdg-open', args: [url] });
      throw new TapsightError('NOT_SUPPORTED', 'There is no xdg-open to choose an app.', {
        hint: 'sudo apt-get install xdg-utils, or name the app with `launch`.',
      });
    },
  };
  return apps;
}
