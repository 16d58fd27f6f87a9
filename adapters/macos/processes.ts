// Programs and app bundles: starting and ending them.
import { execFileSync } from 'node:child_process';
import { basename, resolve } from 'node:path';
import type { Apps, LaunchedApp, LaunchRequest } from '../../src/core/adapter.ts';
import { hasCode } from '../../src/core/errors.ts';
import { poll } from '../../src/core/time.ts';
import { privateHome } from '../desktop/private-home.ts';
import { descendsIn, isRunning, noSuchProgram, signal, startProgram } from '../desktop/programs.ts';

const OPEN = '/usr/bin/open';
const PS_MS = 5000;
/** Gatekeeper checks a large app for this long before its first start. */
const OPEN_MS = 30_000;

export interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly path: string;
}

export const parseProcesses = (table: string): Process[] =>
  [...table.matchAll(/^ *(\d+) +(\d+) (.+)$/gm)].map(([, pid, parent, path = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    path,
  }));

/** Without a UTF-8 locale, ps spells out the bytes of a Korean name. */
const listProcesses = (): Process[] =>
  parseProcesses(
    execFileSync('/bin/ps', ['-axww', '-o', 'pid=,ppid=,comm='], {
      encoding: 'utf8',
      timeout: PS_MS,
      env: { LC_ALL: 'en_US.UTF-8' },
    }),
  );

const descendsFrom = (pid: number, ancestor: number): boolean =>
  pid === ancestor || descendsIn(new Map(listProcesses().map((each) => [each.pid, each.parent])), pid, ancestor);

export function isMainProgramOf({ path }: Process, bundle: string): boolean {
  const plain = (text: string): string => text.normalize().toLowerCase();
  return plain(path).includes(plain(`/${basename(bundle).replace(/\.app$/i, '')}.app/Contents/MacOS/`));
}

/** The system starts a bundle, so its process is no child of ours, and how it ends is not known. */
async function launchBundle(request: LaunchRequest): Promise<LaunchedApp> {
  const { program, args, cwd, env, logFile, home } = request;
  const bundle = program.includes('/') ? resolve(cwd, program) : program;
  const earlier = new Set(listProcesses().map(({ pid }) => pid));
  const variables = Object.entries(home ? privateHome(home, env) : {}).flatMap((pair) => ['--env', pair.join('=')]);
  const options = ['-n', '-a', bundle, '--stdout', logFile, '--stderr', logFile, ...variables, '--args', ...args];
  const opener = await startProgram({ ...request, program: OPEN, args: options, home: undefined }, descendsFrom);
  const ending = await poll(async () => opener.exit(), Boolean, { timeout: OPEN_MS });
  if (ending === 'status 1') throw noSuchProgram(program);
  const pid = listProcesses().find((each) => !earlier.has(each.pid) && isMainProgramOf(each, bundle))?.pid;
  if (pid === undefined) return opener;
  return {
    pid,
    exit: () => (isRunning(pid) ? undefined : 'an unknown status'),
    owns: (other) => descendsFrom(other, pid),
  };
}

export const apps: Apps = {
  async launch(request) {
    if (/\.app\/?$/i.test(request.program)) return launchBundle(request);
    return startProgram(request, descendsFrom).catch((error: unknown) => {
      if (!hasCode(error, 'APP_NOT_FOUND')) throw error;
      return launchBundle(request);
    });
  },
  open: (url, request) => startProgram({ ...request, program: OPEN, args: [url] }, descendsFrom),
  isRunning: async (pid) => isRunning(pid),
  kill: async (pid) => void signal(pid, 'SIGKILL'),
};
