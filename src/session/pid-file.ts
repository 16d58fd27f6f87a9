// Which process is a session's resident one, so that it can be ended when it no longer answers.
import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from './files.ts';

const fileIn = (folder: string): string => join(folder, 'pid');

/** Containers may share a state folder, and an id means another process in each. */
const namespace = (): string => (process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : '');

export const recordPid = (folder: string, pid: number): void => writeWhole(fileIn(folder), `${pid}\n${namespace()}`);

/** Undefined if none is recorded that means anything to this process. */
export function recordedPid(folder: string): number | undefined {
  try {
    const [pid, home] = readFileSync(fileIn(folder), 'utf8').split('\n');
    return home === namespace() && Number(pid) > 0 ? Number(pid) : undefined;
  } catch {
    return undefined;
  }
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A container with no init process never reaps a killed session, which then still answers to its id.
    return process.platform !== 'linux' || !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
