// Times a contestant in a child process, so that neither its threads nor its memory touch another's figures.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { type ContestantName, openContestant } from './contestants.ts';

export interface Time {
  readonly wallMs: number;
  readonly cpuMs: number;
  /** The process's resident memory afterwards. */
  readonly megabytes: number;
}

export interface Timer {
  /** Parses the files in turn with one parser that has seen none of them. */
  time(files: readonly string[]): Promise<Time[]>;
  stop(): void;
}

/** Several times what a thousand looks take. */
const DEADLINE_MS = 20 * 60_000;
const SELF = fileURLToPath(import.meta.url);

export function startTimer(name: ContestantName, warmUpFile: string): Timer {
  const child = fork(SELF, [name, warmUpFile]);
  const ended = new AbortController();
  child.on('exit', (status) => ended.abort(new Error(`The process that times ${name} ended with ${status}.`)));
  return {
    async time(files) {
      child.send(files);
      const signal = AbortSignal.any([ended.signal, AbortSignal.timeout(DEADLINE_MS)]);
      const [times] = await once(child, 'message', { signal });
      return times;
    },
    stop: () => child.kill(),
  };
}

function serve(name: ContestantName, warmUpFile: string): void {
  const contestant = openContestant(name);
  process.on('message', async (files: string[]) => {
    const parse = await (await contestant)(warmUpFile);
    const times: Time[] = [];
    for (const file of files) {
      const [started, used] = [performance.now(), process.cpuUsage()];
      await parse(file);
      const { user, system } = process.cpuUsage(used);
      const megabytes = process.memoryUsage.rss() / 1e6;
      times.push({ wallMs: performance.now() - started, cpuMs: (user + system) / 1000, megabytes });
    }
    process.send?.(times);
  });
}

if (process.argv[1] === SELF) serve(process.argv[2] as ContestantName, process.argv[3] ?? '');
