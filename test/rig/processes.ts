// What /proc says of the processes that a test has caused.
import { readdirSync, readFileSync } from 'node:fs';

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

export const isRunning = (pid: number): boolean => /\) [^ZX]/.test(read(pid, 'stat'));

const parentOf = (pid: number): number => Number(/\) \S (\d+)/.exec(read(pid, 'stat'))?.[1]);

/** A process, with all that descend from it. */
export function familyOf(ancestor: number): number[] {
  // Every process on the machine descends from 0 and 1, and a test may go on to signal these.
  if (!(ancestor > 1)) throw new Error(`${ancestor} is not a process of this test.`);
  const all = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(all.map((pid) => [pid, parentOf(pid)]));
  const family = new Set([ancestor]);
  for (const member of family) for (const pid of all) if (parents.get(pid) === member) family.add(pid);
  return [...family];
}

/** Those of a family whose command line fits. */
export const named = (ancestor: number, pattern: RegExp): number[] =>
  familyOf(ancestor).filter((pid) => pattern.test(read(pid, 'cmdline')));

export const megabytesOf = (pid: number, field: 'VmRSS' | 'VmHWM'): number =>
  Math.round(Number(new RegExp(`${field}:\\s+(\\d+)`).exec(read(pid, 'status'))?.[1]) / 1024);

/** Freezes processes until the end of the scope. */
export function frozen(...pids: number[]): Disposable {
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  return {
    [Symbol.dispose]() {
      for (const pid of pids.filter(isRunning)) process.kill(pid, 'SIGCONT');
    },
  };
}
