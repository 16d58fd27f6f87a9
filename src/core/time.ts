import { TapsightError } from './errors.ts';

export const cancelled = (): TapsightError =>
  new TapsightError('ACTION_FAILED', 'The command was cancelled.', {
    hint: 'Look again to see how far it got.',
    details: { reason: 'cancelled' },
  });

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(cancelled());
    const abort = (): void => {
      clearTimeout(timer);
      reject(cancelled());
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, ms);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** Abandons `work` after `ms`. The work itself is not stopped, so its effect may still land. */
export function within<T>(ms: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export interface Patience {
  readonly timeout: number;
  readonly interval?: number;
  readonly signal?: AbortSignal | undefined;
}

/** Repeats `attempt` until its result is `done` or time is up, and returns the last result. Tries at least once. */
export async function poll<T>(
  attempt: () => Promise<T>,
  done: (result: T) => unknown,
  { timeout, interval = 30, signal }: Patience,
): Promise<T> {
  const end = performance.now() + timeout;
  for (;;) {
    const result = await attempt();
    const left = end - performance.now();
    if (done(result) || left <= 0) return result;
    await sleep(Math.min(interval, left), signal);
  }
}

/** Runs tasks one at a time, in the order given. */
export function createQueue(): <T>(task: () => Promise<T>) => Promise<T> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}
