import { TapsightError } from '../../src/core/errors.ts';
import { UNLOCK } from './access.ts';
import { INPUT_MOUSE } from './win32/constants.ts';
import { GetLastError, type Input, SendInput } from './win32/functions.ts';
import { sizeOf } from './win32/types.ts';

export const mouseInput = (dwFlags: number, { dx = 0, dy = 0, data = 0 } = {}): Input => ({
  type: INPUT_MOUSE,
  u: { mi: { dx, dy, mouseData: data >>> 0, dwFlags } },
});

/** No other input comes between those of one call. */
export function sendInput(inputs: readonly Input[]): void {
  const taken = SendInput(inputs.length, inputs, sizeOf('INPUT'));
  if (taken === inputs.length) return;
  throw new TapsightError('PERM_DENIED', `Windows refused the input (error ${GetLastError()}).`, {
    hint: UNLOCK,
    delivery: taken > 0 ? 'delivery_uncertain' : 'not_delivered',
    details: { reason: 'no-desktop' },
  });
}
