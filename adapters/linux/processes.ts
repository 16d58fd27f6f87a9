// Programs: finding, starting and ending them, and what /proc says about them.
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import type { Apps, Env, Window } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { noSuchProgram, signal, startProgram } from '../desktop/programs.ts';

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

/** What a window's app goes by: each name that is known, once, and the first as its own. */
export function namesOfApp(names: readonly (string | null | undefined)[]): Pick<Window, 'app' | 'appNames'> {
  const appNames = [...new Set(names)].filter((name): name is string => Boolean(name));
  return { app: appNames[0] ?? 'unknown', appNames };
}

export const hasLibrary = (pid: number, name: RegExp): boolean => name.test(readProc(pid, 'maps') ?? '');

/** Those after the name. */
const statFields = (pid: number): string[] =>
  readProc(pid, 'stat')
    ?.replace(/^.*\) /s, '')
    .split(' ') ?? [];

function statusOf(pid: number): { state: string; parent: number; session: number } | undefined {
  const [state, parent, , session] = statFields(pid);
  return state ? { state, parent: Number(parent), session: Number(session) } : undefined;
}

/** Grows while a process computes. 0 for one that cannot be seen. */
export function cpuTicksOf(pid: number): number {
  const fields = statFields(pid);
  return Number(fields[11] ?? 0) + Number(fields[12] ?? 0);
}

export const isAlive = (pid: number): boolean => !['Z', 'X', undefined].includes(statusOf(pid)?.state);

/** By a signal, or by a debugger at a breakpoint. */
export const isStopped = (pid: number): boolean => ['T', 't'].includes(statusOf(pid)?.state ?? '');

function descendsFrom(pid: number, ancestor: number): boolean {
  const status = statusOf(pid);
  return (
    pid === ancestor || (status !== undefined && (status.session === ancestor || descendsFrom(status.parent, ancestor)))
  );
}

/** `desktopEnv` goes over the caller's environment, so that the app opens on the session's desktop. */
export function createApps(desktopEnv: Env, onLaunch: (pid: number) => void): Apps {
  const apps: Apps = {
    async launch(request) {
      const { program, args, cwd, env } = request;
      const file = findProgram(program, env, cwd);
      if (!file) throw noSuchProgram(program);
      // Output to a file is buffered by the block, which would keep a line from the log until long after its cause.
      const unbuffer = findProgram('stdbuf', env);
      const command = unbuffer ? { program: unbuffer, args: ['-oL', file, ...args] } : { program: file };
      const app = await startProgram(
        { ...request, ...command, env: { ...ACCESSIBLE_ENV, ...env, ...desktopEnv } },
        descendsFrom,
      );
      onLaunch(app.pid);
      return app;
    },
    isRunning: async (pid) => isAlive(pid),
    kill: async (pid) => void signal(pid, 'SIGKILL'),
    async open(url, request) {
      if (findProgram('xdg-open', request.env)) return apps.launch({ ...request, program: 'xdg-open', args: [url] });
      throw new TapsightError('NOT_SUPPORTED', 'xdg-open is not installed, so the default app is not known.', {
        hint: 'sudo apt-get install xdg-utils, or name the app with `launch`.',
      });
    },
  };
  return apps;
}
