import { afterEach, expect, test } from 'vitest';
import { Helper } from '../../../adapters/desktop/helper.ts';
import { descendsIn, isRunning } from '../../../adapters/desktop/programs.ts';

const PATIENT = 60_000;
const helper = new Helper<Record<'pid' | 'hang' | 'crash' | 'refuse', () => number>>(
  new URL('./moody-helper.mjs', import.meta.url),
  {},
);
afterEach(() => helper.stop());

test.each([
  ['hang', 100, 'late'],
  ['crash', PATIENT, 'died'],
] as const)(
  'after a %s its process is gone, and the call that waited behind it is answered by a new one',
  async (call, ms, kind) => {
    const first = await helper.call(PATIENT, 'pid');
    const [failure, second] = await Promise.all([
      helper.call(ms, call).catch((error) => error),
      helper.call(PATIENT, 'pid'),
    ]);
    expect(failure).toMatchObject({ kind });
    expect(second).not.toBe(first);
    await expect.poll(() => isRunning(first)).toBe(false);
  },
);

test('an error keeps its name, and costs no process', async () => {
  const pid = await helper.call(PATIENT, 'pid');
  await expect(helper.call(PATIENT, 'refuse')).rejects.toMatchObject({ kind: 'RangeError', message: 'too far' });
  expect(await helper.call(PATIENT, 'pid')).toBe(pid);
});

test('ancestry ends where process ids run in a circle', () => {
  const parents = new Map([
    [3, 2],
    [2, 1],
    [1, 2],
  ]);
  expect([descendsIn(parents, 3, 1), descendsIn(parents, 3, 9), descendsIn(parents, 2, 3)]).toEqual([
    true,
    false,
    false,
  ]);
});
