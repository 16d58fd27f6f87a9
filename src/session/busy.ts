// Telling a busy resident process from a frozen one, by its processor time. Neither can send a heartbeat.
import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { recordedPid } from './pid-file.ts';

/** Linux counts in hundredths of a second, whatever its kernel's own rate is. */
const LINUX_TICK_MS = 10;
const TIMEOUT_MS = 5000;
/** An idle process uses far less than this between two samples, and a busy one on a loaded machine far more. */
const WORKING_MS = 50;

const outputOf = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { timeout: TIMEOUT_MS, windowsHide: true })).stdout.trim();

/** In milliseconds. */
async function cpuTimeOf(pid: number): Promise<number> {
  if (process.platform === 'linux') {
    const fields = (await readFile(`/proc/${pid}/stat`, 'utf8')).replace(/^.*\) /s, '').split(' ');
    return (Number(fields[11]) + Number(fields[12])) * LINUX_TICK_MS;
  }
  if (process.platform === 'win32') {
    const script = `[long](Get-Process -Id ${pid}).TotalProcessorTime.TotalMilliseconds`;
    return Number(await outputOf('powershell.exe', '-NoProfile', '-NonInteractive', '-Command', script));
  }
  // As in 1:02.35, with hours in front where there are any.
  const parts = (await outputOf('/bin/ps', '-o', 'time=', '-p', `${pid}`)).split(':');
  return 1000 * parts.reduce((seconds, part) => 60 * seconds + Number(part), 0);
}

/** Each call says whether the session's process has been computing since the call before. */
export function watchWork(folder: string): () => Promise<boolean> {
  let used = Number.NaN;
  return async () => {
    const [before, pid] = [used, recordedPid(folder)];
    used = pid === undefined ? Number.NaN : await cpuTimeOf(pid).catch(() => Number.NaN);
    return used - before >= WORKING_MS;
  };
}
