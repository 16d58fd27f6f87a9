// Taking turns with other sessions that drive the same display or phone.
import { createHash } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TapsightError } from '../core/errors.ts';
import { poll } from '../core/time.ts';
import { makePrivateFolder, storing } from './files.ts';

/** Longer than a launch and its first look, which is the longest action with default options. */
const WAIT_MS = 120_000;
const INTERVAL_MS = 10;

/** Locks a file, or returns undefined if it is locked already. The system unlocks it when the process ends. */
export type TryLock = (file: string) => Disposable | undefined;

/** Not in the state folder, and not under TMPDIR, since the two sessions may differ in both. */
const lockFolder = (): string =>
  process.platform === 'win32' ? join(tmpdir(), 'tapsight') : `/tmp/tapsight-${process.getuid?.()}`;

async function lockInput(tryLock: TryLock, input: string, signal: AbortSignal): Promise<Disposable> {
  const name = join(lockFolder(), `input-${createHash('sha256').update(input).digest('hex').slice(0, 16)}`);
  const end = performance.now() + WAIT_MS;
  async function lock(file: string): Promise<Disposable> {
    const patience = { timeout: end - performance.now(), interval: INTERVAL_MS, signal };
    const held = await poll(async () => storing(file, () => tryLock(file)), Boolean, patience);
    if (held) return held;
    throw new TapsightError('ACTION_FAILED', 'Another session is still using this device. Nothing was sent.', {
      hint: 'Wait for its action to end, or give each session a desktop of its own with `session start --virtual`.',
      details: { reason: 'busy' },
    });
  }
  makePrivateFolder(lockFolder());
  // Whoever waits holds this second lock, so a session with many actions in a row cannot take every turn.
  using _nextInLine = await lock(`${name}.next`);
  return await lock(name);
}

/** The devices that one action has to itself. */
export class InputLocks implements AsyncDisposable {
  readonly #loadLock: () => Promise<TryLock>;
  readonly #signal: AbortSignal;
  readonly #locks = new Map<string, Promise<Disposable>>();

  constructor(loadLock: () => Promise<TryLock>, signal: AbortSignal) {
    this.#loadLock = loadLock;
    this.#signal = signal;
  }

  /** `input` is an adapter's `sharedInput`. */
  async take(input: string | undefined): Promise<void> {
    if (input === undefined) return;
    const lock = this.#locks.get(input) ?? this.#loadLock().then((tryLock) => lockInput(tryLock, input, this.#signal));
    this.#locks.set(input, lock);
    await lock;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const lock of await Promise.allSettled(this.#locks.values())) {
      if (lock.status === 'fulfilled') lock.value[Symbol.dispose]();
    }
  }
}
