import { expect, test, vi } from 'vitest';
import { TapsightError } from '../../src/core/errors.ts';
import { Lifetime } from '../../src/core/lifetime.ts';
import { choosingAgain } from '../../src/engine/resolve/targets.ts';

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
  const lifetime = new Lifetime();
  lifetime.allow(args.timeout ?? 0);
  expect(await choosingAgain(args, { ledger: { delivery }, lifetime }, action).catch(({ code }) => code)).toBe(outcome);
});

test('a later attempt gets only the time that is left', async () => {
  using clock = vi.spyOn(performance, 'now').mockReturnValue(0);
  const lifetime = new Lifetime();
  lifetime.allow(60_000);
  const timeouts = [];
  async function action() {
    timeouts.push(lifetime.timeLeft);
    clock.mockReturnValue(25_000 * timeouts.length);
    throw new TapsightError('STALE_FRAME', 'It moved.', { hint: 'Look again.' });
  }
  const context = { ledger: { delivery: 'not_delivered' }, lifetime };
  await expect(choosingAgain(WAITING, context, action)).rejects.toThrow('It moved.');
  expect(timeouts).toEqual([60_000, 35_000, 10_000]);
});

test('clean-ups run last first, also after one has failed', async () => {
  const [lifetime, ran] = [new Lifetime(), []];
  lifetime.defer(() => ran.push('turn'));
  lifetime.defer(() => Promise.reject(new Error('no lock')));
  lifetime.defer(() => ran.push('keys'));
  await expect(lifetime[Symbol.asyncDispose]()).rejects.toThrow('no lock');
  expect(ran).toEqual(['keys', 'turn']);
});
