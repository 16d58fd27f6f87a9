import { expect, test } from 'vitest';
import { choosingAgain } from '../../src/commands/support/targets.ts';
import { TapsightError } from '../../src/core/errors.ts';

const WAITING = { text: 'Play', timeout: 60_000 };

test.each([
  ['a selector that may wait chooses again', WAITING, 'not_delivered', 'pressed'],
  ['one with no timeout does not', { text: 'Play' }, 'not_delivered', 'STALE_FRAME'],
  ['nor does a ref', { ref: '@abc123:r1', timeout: 60_000 }, 'not_delivered', 'STALE_FRAME'],
  ['nor one whose input has gone out', WAITING, 'delivered_unverified', 'STALE_FRAME'],
])('after a stale frame, %s', async (_, args, delivery, outcome) => {
  let attempts = 0;
  async function action() {
    if (++attempts < 3) throw new TapsightError('STALE_FRAME', 'It moved.', { hint: 'Look again.' });
    return 'pressed';
  }
  expect(await choosingAgain(args, { ledger: { delivery } }, action).catch(({ code }) => code)).toBe(outcome);
});
