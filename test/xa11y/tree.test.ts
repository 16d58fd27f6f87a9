// What the contract suite does not reach of the tree over xa11y.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import type { ItemData } from '../../src/core/look/published.ts';
import { type Cli, itemIn, refIn } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';
import { startOverXa11y } from './rig.ts';

let cli: Cli;
beforeAll(async () => {
  cli = await startOverXa11y();
});
afterEach(() => cli.ok('close-app', '--force'));
afterAll(() => cli?.close());

test('each of many identical buttons is its own, until its row is recycled', async () => {
  const rows = await Fixture.launch(cli, 'form.py', 'rows');
  const deletes: ItemData[] = rows.look.items.filter(({ name }: ItemData) => name === 'Delete');
  await cli.ok('click', deletes[4]?.ref ?? '', '--no-report');
  await rows.order({ recycle: 3 });
  expect((await cli.refused('click', deletes[5]?.ref ?? '')).code).toBe('STALE_REF');
  expect(await rows.hits()).toEqual(['Delete Guest 5']);
});

test('keys after a `fill` add to the end, though the toolkit has put the caret at the start', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const field = refIn(form.look, 'Name', 'textbox');
  await cli.ok('click', field, '--via', 'pointer', '--no-report');
  await cli.ok('fill', field, 'a', '--no-report');
  await cli.ok('type', 'b', '--no-report');
  expect((await form.received('text')).at(-1)).toMatchObject({ text: 'ab' });
});

test('a password is written and never read, and a frozen app is unknown until it answers again', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  // Only xa11y has this name for a GTK expander, so the test is not running on Linux's own tree.
  expect(itemIn(form.look, 'Details').role).toBe('switch');
  await cli.ok('fill', refIn(form.look, 'Password', 'textbox'), 'hunter2', '--no-report');
  expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Password', text: 'hunter2' });
  expect(itemIn(await cli.ok('snapshot'), 'Password', 'textbox')).not.toHaveProperty('value');

  process.kill(form.look.pid, 'SIGSTOP');
  const frozen = await cli.ok('snapshot').finally(() => process.kill(form.look.pid, 'SIGCONT'));
  expect(frozen).toMatchObject({ mode: 'vision', complete: false, reason: expect.stringContaining('the tree failed') });
  await cli.ok('click', refIn(form.look, 'Save'), '--via', 'accessibility', '--no-report');
  expect(await form.hits()).toEqual(['Save']);
});
