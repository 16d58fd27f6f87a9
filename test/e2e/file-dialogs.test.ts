// `upload` on a desktop, where a toolkit's own dialog asks for the file.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
const FILE = join(cli.folder, 'my files', '사진 1.txt');

beforeAll(() => {
  mkdirSync(join(FILE, '..'));
  for (const file of [FILE, `${FILE}.old`]) writeFileSync(file, '');
});

const chosenIn = (app: Fixture) => expect.poll(() => app.events('chosen').map(({ path }) => path));

test('GTK: the dialog that a target opens is answered, and one that saves is not', async () => {
  const app = await Fixture.launch(cli, 'file_dialogs.py', 'gtk');
  expect(await cli.refused('upload', FILE)).toMatchObject({
    delivery: 'not_delivered',
    details: { reason: 'no-chooser' },
  });
  expect(await cli.ok('upload', '--text', 'Attach', FILE)).toMatchObject({ delivery: 'delivered_verified' });
  expect((await cli.refused('upload', '--text', 'Keep', FILE)).details.reason).toBe('save-dialog');
  await chosenIn(app).toEqual([FILE]);
});

test('Qt: a dialog that is open already is answered, and fails the command if it stays open', async () => {
  const app = await Fixture.launch(cli, 'file_dialogs.py', 'qt');
  await cli.ok('click', '--text', 'Attach', '--no-report');
  expect((await cli.refused('upload', FILE, FILE, '--timeout', 15_000)).details.reason).toBe('one-file');
  await cli.ok('upload', FILE, '--no-report');
  await cli.ok('click', '--text', 'Insist', '--no-report', '--timeout', 15_000);
  expect((await cli.refused('upload', FILE, '--timeout', 15_000)).details.reason).toBe('dialog-open');
  expect(await app.received('declined')).toHaveLength(1);
  await chosenIn(app).toEqual([FILE]);
});

test('Tk: the dialog is known by its pixels, and a form that looks like one gets no key', async () => {
  const app = await Fixture.launch(cli, 'file_dialogs.py', 'tk');
  await cli.ok('upload', '--text', 'Attach', FILE, '--no-report');
  await chosenIn(app).toEqual([FILE]);
  await cli.ok('click', '--text', 'Rename');
  const { message } = await cli.refused('upload', FILE);
  expect(message).toContain('"Open" is not a file dialog');
  expect(await app.received('key')).toEqual([]);
});
