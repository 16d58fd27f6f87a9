// The samples were written by release 0.1.0 as it drove the fixture apps. They are never changed.
import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from 'vitest';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { write } from './support.ts';

const SAMPLES = fileURLToPath(new URL('samples/0.1.0', import.meta.url));
const JOB = 'jeba620';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(cli.folder, file), 'utf8');
const typedIn = async (form: Fixture) =>
  (await form.received('text')).map(({ text }) => text).filter((text) => text !== '');

beforeAll(() => {
  cpSync(SAMPLES, cli.folder, { recursive: true });
  const job = `state/jobs/${JOB}.json`;
  write(cli.folder, { [job]: read(job).replaceAll('/tmp/sample', cli.folder) });
});

test('a half-done job goes on at the right round, and does not count a skipped one as done', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  expect(await cli.ok('job', 'show', JOB)).toMatchObject({ state: 'started', done: 2, user: { notes: 'Half done' } });
  expect((await cli.refused('job', 'run', JOB)).details).toMatchObject({ round: 'round 3 (line 4)', done: 2 });
  await cli.ok('job', 'run', JOB, '--uncertain', 'skip');
  expect(await typedIn(form)).toEqual(['Cy', 'blue-3', 'Di', 'grey-4']);
  expect(await cli.text('job', 'show', JOB)).toContain('4 of 5 rounds done · 1 skipped');
});

test('a half-done journal resumes, and is then private and without the hashes of its rows', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const hashes = read('run.jsonl').match(/[\da-f]{12}(?=-\d)/g) ?? [];
  const run = ['flow', 'run', 'sign-up.yaml', '--each', 'people.csv', '--journal', 'run.jsonl', '--times', 3];
  await cli.ok(...run, '--resume', '--uncertain', 'redo');
  expect(await typedIn(form)).toEqual(['보라', 'green-2']);
  expect(hashes).toHaveLength(5);
  expect(hashes.filter((hash) => read('run.jsonl').includes(hash))).toEqual([]);
  expect(statSync(join(cli.folder, 'run.jsonl')).mode & 0o077).toBe(0);
});

test('a trace opens whole, and gives the flow that it gave then', async () => {
  const stored = read('trace/trace.jsonl').trim().split('\n').slice(1);
  const { entries } = await cli.ok('trace', 'show', '--trace', 'trace');
  expect(entries).toEqual(stored.map((line) => JSON.parse(line)));
  await cli.ok('flow', 'save', 'again/sign-up.yaml', '--trace', 'trace', '--set', 'name=Ada');
  expect(read('again/sign-up.yaml')).toBe(read('sign-up.yaml'));
});

test('a flow that was saved from pixels replays', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  await cli.ok('flow', 'run', 'game.yaml');
  expect(await game.hits()).toEqual(['Options']);
});

test('a flow replays that names only the start of a long caption, or the first line of one', async () => {
  const form = await Fixture.launch(cli, 'form.py');
  const long = 'Send the order to the warehouse and tell the customer by letter that the parcel is on its way';
  await form.order({ rename: long });
  const running = cli.ok('flow', 'run', 'long.yaml');
  await expect.poll(() => form.hits()).toEqual([long]);
  await form.order({ rename: 'Pay now\nby card' });
  await running;
  expect(await form.hits()).toEqual([long, 'Pay now\nby card']);
});
