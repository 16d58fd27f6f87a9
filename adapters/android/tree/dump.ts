// The stock `uiautomator dump`. It wants a second with no accessibility event, and gives up after ten.
import { randomUUID } from 'node:crypto';
import { hasCode } from '../../../src/core/errors.ts';
import { createQueue } from '../../../src/core/time.ts';
import { complaintOf, type Phone } from '../adb/phone.ts';
import { inTurn, type Script, sh, tempFile } from '../adb/script.ts';
import { getSetting, putSetting } from '../adb/settings.ts';

/** Its own ten seconds, a Java VM's start and a large tree. */
const DUMP_TIMEOUT_MS = 25_000;
/** Each try keeps a Java VM running on the phone for ten seconds. */
const RETRY_PAUSE_MS = 3000;
const MAX_RESTLESS_WINDOWS = 100;

const RESTLESS = 'the screen keeps changing, and uiautomator reads only an idle one';
const TAKEN = 'another tool, such as Appium or Maestro, is using UiAutomation, which allows one client at a time';

export type Dumped = { readonly xml: string } | { readonly why: string };

function dumpScript(): Script {
  // A failed dump exits with 0 and leaves its file as it was, so each has a file that no earlier one wrote.
  const file = tempFile(`tapsight-${randomUUID()}.xml`);
  // With auto-rotate off, uiautomator ends by locking the screen at its present rotation, which a game may have forced.
  const rotation = sh`$(${getSetting('system', 'user_rotation')})`;
  return inTurn([
    sh`before=${rotation}`,
    sh`restore() { [ -z "$before" ] || [ "${rotation}" = "$before" ] || ${putSetting('system', 'user_rotation', sh`"$before"`)}; }`,
    // adbd hangs up only on the shell. A uiautomator that ran on would block the next dump.
    sh`trap 'kill $! 2>/dev/null; wait; restore; rm -f "$file"; exit' HUP`,
    sh`file=${file}; uiautomator dump "$file" >&2 & wait $!; status=$?`,
    sh`restore; cat "$file" 2>/dev/null; rm -f "$file"; exit $status`,
  ]);
}

export class Dumper {
  readonly #phone: Phone;
  /** Android admits one reader at a time. */
  readonly #oneAtATime = createQueue();
  /** The windows that never came to rest, each with the time from which it may be tried again. */
  readonly #restless = new Map<string, number>();
  #retry: AbortController | undefined;

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** A restless window is waited for once. After that it is tried in the background, until it has come to rest. */
  async dump(windowId: string): Promise<Dumped> {
    if (this.#restless.has(windowId)) {
      this.#retryInBackground(windowId);
      return { why: RESTLESS };
    }
    this.#retry?.abort();
    return this.#oneAtATime(() => this.#run(windowId));
  }

  /** Resolves once no dump is running. */
  async stop(): Promise<void> {
    this.#retry?.abort();
    await this.#oneAtATime(async () => {});
  }

  #retryInBackground(windowId: string): void {
    if (this.#retry || performance.now() < (this.#restless.get(windowId) ?? 0)) return;
    this.#retry = new AbortController();
    const { signal } = this.#retry;
    this.#oneAtATime(() => this.#run(windowId, signal))
      .catch(() => {})
      .finally(() => {
        this.#retry = undefined;
      });
  }

  async #run(windowId: string, signal?: AbortSignal): Promise<Dumped> {
    const ran = await this.#phone
      .run('uiautomator', dumpScript(), { timeout: DUMP_TIMEOUT_MS, ...(signal && { signal }) })
      .catch((error: unknown) => (hasCode(error, 'TIMEOUT') ? undefined : Promise.reject(error)));
    this.#restless.delete(windowId);
    if (ran && ran.stdout.length > 0) return { xml: ran.stdout.toString() };
    if (ran && !ran.stderr.includes('could not get idle state')) {
      // A second reader dies of an exception, and Android's handler then kills it.
      const isTaken = ran.status === 128 + 9 || ran.stderr.includes('already registered');
      return { why: isTaken ? TAKEN : `uiautomator said: ${complaintOf(ran)}` };
    }
    this.#restless.set(windowId, performance.now() + RETRY_PAUSE_MS);
    const [oldest = ''] = this.#restless.keys();
    if (this.#restless.size > MAX_RESTLESS_WINDOWS) this.#restless.delete(oldest);
    return { why: RESTLESS };
  }
}
