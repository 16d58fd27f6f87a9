// Writes to fields with no tree, judged by what each app says that it holds.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { Cli } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = new Cli();
beforeAll(() => cli.ok('session', 'start', '--virtual'));
afterAll(() => cli.close());

const textOf = async (app: Fixture, label: string) =>
  (await app.received('text')).findLast(({ on }) => on === label)?.text;

describe("a game's field", () => {
  let game: Fixture;
  const setUp = (field: object, more = {}) =>
    game.order({ form: { fields: [{ label: 'Hero', text: '', ...field }], ...more } });
  beforeAll(async () => {
    game = await Fixture.launch(cli, 'drawn_form.py');
  });

  test('that polls at 15 fps is emptied and gets every key', async () => {
    await setUp({ text: 'Mike' }, { fps: 15, input: 'held' });
    expect(await cli.ok('fill', '--text', 'Hero', 'Bobby')).toMatchObject({ delivery: 'delivered_verified' });
    expect(await textOf(game, 'Hero')).toBe('Bobby');
  });

  test('that drops a decimal point fails the write, and gets no Enter', async () => {
    await setUp({ fault: { kind: 'drop', characters: '.' } });
    expect(await cli.refused('type', '12.50', '--enter')).toMatchObject({
      code: 'WRITE_IGNORED',
      details: { value: '1250' },
    });
    expect(await game.received('field-key')).not.toContainEqual(expect.objectContaining({ key: 'return' }));
  });

  test('that ignores keys fails the write, although it shows the same letters', async () => {
    await setUp({ text: 'Player', fault: { kind: 'ignore' } });
    expect((await cli.refused('type', '--text', 'Hero', 'er')).code).toBe('WRITE_IGNORED');
  });
});

test("a write to a Tk label goes to that label's field, or nowhere", async () => {
  const form = await Fixture.launch(cli, 'notes.py');
  // The field with the focus changes just before the write, and must not pass for an animation.
  await cli.ok('snapshot');
  await form.order({ disable: 'Remark', values: { Customer: 'Ada' } });
  expect((await cli.refused('fill', '--text', 'Remark', 'late')).details.reason).toBe('no-focus');
  expect((await cli.ok('fill', '--text', 'Total', '1095.87')).value).toBe('1095.87');
  expect(await textOf(form, 'Total')).toBe('1095.87');
  expect(new Set(form.events('field-key').map(({ on }) => on))).toEqual(new Set(['Total']));
});
