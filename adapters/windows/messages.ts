// Messages that wait for another app's answer. The helper process sends them, so that the session never waits.
import { sleep } from '../../src/core/time.ts';
import { SMTO_ABORTIFHUNG, WM_NULL } from './win32/constants.ts';
import { SendMessageTimeoutW } from './win32/functions.ts';
import type { Handle, Out } from './win32/types.ts';

export type Message = readonly [kind: number, word: number, long: number];

/** Undefined if there is none within `ms`, and at once for a window that Windows already counts as hung. */
export function answerTo(window: Handle, message: Message, ms: number): number | undefined {
  const result: Out<number> = [0];
  return SendMessageTimeoutW(window, ...message, SMTO_ABORTIFHUNG, ms, result) === 0 ? undefined : Number(result[0]);
}

export const answers = (window: Handle, ms: number): boolean => answerTo(window, [WM_NULL, 0, 0], ms) !== undefined;

const [ROUNDS, ROUND_MS] = [8, 15];

/**
 * A sent message overtakes the keys in an app's input queue, and no call tells whether that queue is empty. An app takes
 * at least one key from it each time that it looks for messages, so this sees it do that several times.
 */
export async function awaitQueuedInput(window: Handle, ms: number): Promise<boolean> {
  const end = performance.now() + ms;
  for (let round = 0; round < ROUNDS; round += 1) {
    if (!answers(window, Math.max(1, Math.round(end - performance.now())))) return false;
    await sleep(ROUND_MS);
  }
  return true;
}
