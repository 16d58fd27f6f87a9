// The timing of typed text, which is the same for every keyboard that sends one key at a time.
import type { Typing } from '../adapter.ts';
import { sleep } from '../time.ts';

/** Sends one character's key down or up, with any modifier that it needs. */
export type SendKey = (down: boolean) => unknown;

/** Which signs share a key with a digit or another sign depends on the layout. */
const mayShareKey = (a: string, b: string): boolean =>
  a.toLowerCase() === b.toLowerCase() || (!/[\p{L} ]/u.test(a + b) && /\D/.test(a + b));

/** Returns a function that types the next character of one text. */
export function createTypist({
  delay,
  signal,
  hold,
  gate = async (send) => void (await send()),
}: Typing): (character: string, send: SendKey) => Promise<void> {
  let previous: string | undefined;
  return async (character, send) => {
    if (previous !== undefined) {
      // A game that polls must see a key come up before it goes down again.
      await Promise.all([sleep(delay, signal), mayShareKey(previous, character) && hold?.()]);
    }
    previous = character;
    await gate(async () => {
      await send(true);
      if (!hold) await send(false);
    });
    await hold?.().finally(() => send(false));
  };
}
