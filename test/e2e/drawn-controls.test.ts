// The tree's verbs on a window with no tree, judged by what the app says that it holds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cli, type Data } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = new Cli();
let app: Fixture;
beforeAll(async () => {
  await cli.ok('session', 'start', '--virtual');
  app = await Fixture.launch(cli, 'options.py');
});
afterAll(() => cli.close());

const heldBy = async (label: string) => (await app.received('value')).findLast(({ on }) => on === label)?.value;
const presses = async () => (await app.received('press')).length;

test('a checkbox is clicked only if it needs it, and its change is reported under its number', async () => {
  expect((await cli.ok('check', '--text', 'Music')).delivery).toBe('not_delivered');
  expect(await presses()).toBe(0);
  const { ref } = app.look.items.find(({ label }: Data) => label === 'Subtitles');
  const { delivery, changes } = await cli.ok('check', ref);
  expect([delivery, Number(await heldBy('Subtitles'))]).toEqual(['delivered_verified', 1]);
  expect(changes.changed).toContainEqual(
    expect.objectContaining({
      ref: `@${changes.id}:${ref.split(':')[1]}`,
      states: ['checked'],
      was: expect.objectContaining({ states: ['unchecked'] }),
    }),
  );
  await cli.ok('expect', '--text', 'Subtitles', '--state', 'checked');
  expect((await cli.refused('is', ref, 'disabled')).code).toBe('NOT_SUPPORTED');
});

test('a click that the app undoes is a failure', async () => {
  expect((await cli.refused('toggle', '--role', 'checkbox', '--text', 'Locked')).code).toBe('WRITE_IGNORED');
});

test('text for a checkbox, and a search by wheel over the settings, send nothing', async () => {
  expect((await cli.refused('fill', '--text', 'Music', 'a b')).delivery).toBe('not_delivered');
  expect((await cli.refused('scroll-to', '--text', 'Nonesuch')).delivery).toBe('not_delivered');
});

test('a slider is dragged to a share of its track, and takes no bare number', async () => {
  const before = await presses();
  expect((await cli.refused('set-value', '--text', 'Volume', '70')).hint).toContain('70%');
  expect(await presses()).toBe(before);
  expect((await cli.ok('set-value', '--text', 'Volume', '70%')).delivery).toBe('delivered_verified');
  expect(Math.abs((await heldBy('Volume')) - 70)).toBeLessThanOrEqual(8);
});

test('a drop-down is opened, scrolled and read back, and is left as it was if it lacks the option', async () => {
  const before = await presses();
  expect((await cli.ok('select', '--text', 'Town', 'cork')).delivery).toBe('not_delivered');
  expect(await presses()).toBe(before);
  for (const town of ['Essen', 'Oslo', 'Aachen']) {
    expect(await cli.ok('select', '--text', 'Town', town)).toMatchObject({
      delivery: 'delivered_verified',
      value: town,
    });
    expect(await heldBy('Town')).toBe(town);
  }
  const refusal = await cli.refused('select', '--text', 'Town', 'Port');
  expect([refusal.code, await heldBy('Town')]).toEqual(['ELEMENT_NOT_FOUND', 'Aachen']);
  expect(refusal.hint).toContain('"Porto"');
});

test('a blank field is saved by its label, and the flow replays', async () => {
  await cli.ok('trace', 'start');
  const { ref } = (await cli.ok('snapshot')).items.find(({ label }: Data) => label === 'Server');
  await cli.ok('fill', ref, 'north');
  await cli.ok('flow', 'save', 'options.yaml', '--set', 'server=north');
  const [step] = parse(readFileSync(join(cli.folder, 'options.yaml'), 'utf8')).steps;
  expect(step['set-value']).toEqual({ role: 'control', near: 'Server' });
  await cli.ok('flow', 'run', 'options.yaml', '--set', 'server=south');
  expect([await heldBy('Player'), await heldBy('Server')]).toEqual([undefined, 'south']);
});
