// Ends a virtual desktop's processes and removes its folder, even if this process is killed outright.
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { rm } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { poll } from '../../src/core/time.ts';
import { isRunning, signal } from '../desktop/programs.ts';
import { isAlive } from './processes.ts';

const STOP_TIMEOUT_MS = 1500;
/** The id of a group that has ended is given out again, though never this soon. */
const PRUNE_MS = 2000;

/** Each line of its input lists the groups. The input ends when this process does, however that happens. */
const UNDERSTUDY = `
  while read -r line; do groups=$line; done
  kill -s TERM -- $groups; kill -s CONT -- $groups
  sleep 1
  kill -s KILL -- $groups
  rm -rf -- "$1"`;

export class Reaper {
  readonly #folder: string;
  /** By the id of each group's leader. */
  readonly #groups = new Map<number, 'app' | 'server'>();
  readonly #understudy: ChildProcessByStdio<Writable, null, null>;
  readonly #pruning = setInterval(() => this.#prune(), PRUNE_MS).unref();

  constructor(folder: string) {
    this.#folder = folder;
    this.#understudy = spawn('/bin/sh', ['-c', UNDERSTUDY, 'tapsight-reaper', folder], {
      env: {},
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    this.#understudy.stdin.on('error', () => {});
  }

  adopt(leader: number, kind: 'app' | 'server'): void {
    this.#groups.set(leader, kind);
    this.#brief();
  }

  async reap(): Promise<void> {
    clearInterval(this.#pruning);
    // The apps go first: one that loses its display while it quits may crash, and leave a report in the user's folder.
    for (const kind of ['app', 'server']) {
      await endGroups([...this.#groups.keys()].filter((leader) => this.#groups.get(leader) === kind));
    }
    await rm(this.#folder, { recursive: true, force: true });
    this.#understudy.kill('SIGKILL');
  }

  #prune(): void {
    const ended = [...this.#groups.keys()].filter((leader) => !isRunning(-leader));
    for (const leader of ended) this.#groups.delete(leader);
    if (ended.length > 0) this.#brief();
  }

  #brief(): void {
    this.#understudy.stdin.write(`${[...this.#groups.keys()].map((leader) => -leader).join(' ')}\n`);
  }
}

async function endGroups(leaders: readonly number[]): Promise<void> {
  // A stopped process would hold the signal until it is continued.
  for (const name of ['SIGTERM', 'SIGCONT'] as const) for (const pid of leaders) signal(-pid, name);
  await poll(
    async () => leaders.some(isAlive),
    (alive) => !alive,
    { timeout: STOP_TIMEOUT_MS, interval: 15 },
  );
  for (const pid of leaders) signal(-pid, 'SIGKILL');
}
