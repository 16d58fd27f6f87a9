import { expect, test } from 'vitest';
import type { Commands } from '../../src/library/commands.ts';
import { Locator } from '../../src/library/locator.ts';

/** Each command answers with the arguments that it was given. */
const echo = new Proxy({}, { get: () => async (args: object) => args }) as Commands;
const buttons = new Locator(echo, { text: 'Delete' }, 0);

test('a position that has been chosen is not chosen again from all the matches', async () => {
  expect(await buttons.last().first().click()).toMatchObject({ nth: -1 });
  expect(await buttons.nth(2).last().click()).toMatchObject({ nth: 2 });
  expect(() => buttons.first().nth(2)).toThrow('one match at most');
  expect(() => buttons.first().near('Dan')).toThrow('cannot follow');
});

test('an undefined argument does not widen a selector or weaken a check', async () => {
  expect(() => buttons.getByText(undefined as never)).toThrow('undefined');
  await expect(buttons.expect({ hasText: undefined })).rejects.toThrow('undefined');
  expect(await buttons.expect({ timeout: 5 })).toEqual({ text: 'Delete', timeout: 5 });
});
