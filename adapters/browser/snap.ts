// Ubuntu's Chromium is a snap. It cannot write to hidden folders in the home folder, such as tapsight's state folder,
// and it has a /tmp of its own. So its files go under ~/snap.
import { createHash } from 'node:crypto';
import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/** A launcher is /snap/bin/NAME, and the running program is under /snap/NAME. */
const SNAP_PATH = /^(?:\/var\/lib\/snapd)?\/snap\/(?:bin\/)?([a-z\d-]+)/;
/** Ubuntu's /usr/bin/chromium-browser is a short script that runs the snap. */
const RUNS_SNAP = /^\s*exec \S*\/snap\/bin\/([a-z\d-]+)/m;
const MAX_SCRIPT_BYTES = 1 << 16;

function snapOf(program: string): string | undefined {
  const attempts = [
    () => SNAP_PATH.exec(program),
    () => SNAP_PATH.exec(readlinkSync(program)),
    () => (statSync(program).size <= MAX_SCRIPT_BYTES ? RUNS_SNAP.exec(readFileSync(program, 'latin1')) : null),
  ];
  for (const attempt of attempts) {
    try {
      const name = attempt()?.[1];
      if (name) return name;
    } catch {
      // It is no link, or cannot be read.
    }
  }
  return undefined;
}

/**
 * A folder that both the snap and tapsight can write to. Undefined if `program` is no snap. It is the same for the same
 * `owner`, so that what a killed session has left is found again.
 */
export function snapFolder(program: string, owner: string): string | undefined {
  const name = process.platform === 'linux' ? snapOf(program) : undefined;
  const id = createHash('sha256').update(owner).digest('hex').slice(0, 12);
  // snapd takes the home folder from the user's account, whatever HOME says.
  return name && join(userInfo().homedir, 'snap', name, 'common', `tapsight-${id}`);
}
