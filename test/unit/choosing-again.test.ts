import { expect, test, vi } from 'vitest';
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

test('a later attempt gets only the time that is left', async () => {
  using clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const timeouts = [];
  async function action({ timeout }) {
    timeouts.push(timeout);
    clock.mockReturnValue(25_000 * timeouts.length);
    throw new TapsightError('STALE_FRAME', 'It moved.', { hint: 'Look again.' });
  }
  await expect(choosingAgain(WAITING, { ledger: { delivery: 'not_delivered' } }, action)).rejects.toThrow('It moved.');
  expect(timeouts).toEqual([60_000, 35_000, 10_000]);
});
