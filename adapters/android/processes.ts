// The phone's processes. A work profile or Samsung's Secure Folder is another user, and may run a copy of the same app.
import type { Phone } from './adb/phone.ts';
import { sh } from './adb/script.ts';

/** UserHandle.PER_USER_RANGE. */
const UIDS_PER_USER = 100_000;

export interface Process {
  readonly pid: number;
  readonly user: number;
  /** An app's main process is usually named after its package, and its others add a colon and a suffix. */
  readonly name: string;
}

export async function listProcesses(phone: Phone): Promise<Process[]> {
  const rows = (await phone.text('ps', sh`ps -A -o PID,UID,NAME`)).matchAll(/^ *(\d+) +(\d+) (.+?) *$/gm);
  return [...rows].map(([, pid, uid, name = '']) => ({
    pid: Number(pid),
    user: Math.floor(Number(uid) / UIDS_PER_USER),
    name,
  }));
}

export const currentUser = async (phone: Phone): Promise<number> =>
  Number.parseInt(await phone.text('am get-current-user', sh`cmd activity get-current-user`), 10);
