// Programs: finding, starting and ending them.
import { fileURLToPath } from 'node:url';
import type { Apps } from '../../src/core/adapter.ts';
import { hasCode, TapsightError } from '../../src/core/errors.ts';
import { descendsIn, isRunning, signal, startProgram } from '../desktop/programs.ts';
import * as C from './win32/constants.ts';
import * as win32 from './win32/functions.ts';
import { readText, sizeOf } from './win32/types.ts';

const APP_PATHS = 'SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\App Paths';
const MAX_PATH = 4096;

/** A snapshot names every process, also those that cannot be opened. */
export function listProcesses(): { pid: number; parent: number; file: string }[] {
  const snapshot = win32.CreateToolhelp32Snapshot(C.TH32CS_SNAPPROCESS, 0);
  if (snapshot === C.INVALID_HANDLE_VALUE) return [];
  const entry = { dwSize: sizeOf('PROCESSENTRY32W'), th32ProcessID: 0, th32ParentProcessID: 0, szExeFile: '' };
  const processes = [];
  for (let more = win32.Process32FirstW(snapshot, entry); more; more = win32.Process32NextW(snapshot, entry)) {
    processes.push({ pid: entry.th32ProcessID, parent: entry.th32ParentProcessID, file: entry.szExeFile });
  }
  win32.CloseHandle(snapshot);
  return processes;
}

const descendsFrom = (pid: number, ancestor: number): boolean =>
  pid === ancestor || descendsIn(new Map(listProcesses().map((each) => [each.pid, each.parent])), pid, ancestor);

/** Browsers and Office are not on PATH. They register here, where the Run box finds them. */
function registeredPath(name: string): string | undefined {
  const key = `${APP_PATHS}\\${name.replace(/(\.exe)?$/i, '.exe')}`;
  const read = (root: number): string =>
    readText(MAX_PATH, (buffer) => win32.RegGetValueW(root, key, null, C.RRF_RT_REG_SZ, null, buffer, [buffer.length]));
  return (read(C.HKEY_CURRENT_USER) || read(C.HKEY_LOCAL_MACHINE)).replaceAll('"', '') || undefined;
}

export const apps: Apps = {
  async launch(request) {
    const { program } = request;
    if (/\.(bat|cmd)$/i.test(program)) {
      throw new TapsightError(
        'NOT_SUPPORTED',
        `${program} is a batch file. It needs cmd, which could run its arguments as commands.`,
        {
          hint: 'Launch the program that it starts, or run it through cmd: launch -- cmd /c SCRIPT',
        },
      );
    }
    try {
      return await startProgram(request, descendsFrom);
    } catch (error) {
      const registered = hasCode(error, 'APP_NOT_FOUND') && registeredPath(program);
      if (!registered) throw error;
      return startProgram({ ...request, program: registered }, descendsFrom);
    }
  },
  open(url, request) {
    const script = fileURLToPath(new URL('./shell-open.js', import.meta.url));
    return startProgram({ ...request, program: process.execPath, args: [script, url] }, descendsFrom);
  },
  isRunning: async (pid) => isRunning(pid),
  kill: async (pid) => void signal(pid, 'SIGKILL'),
};
