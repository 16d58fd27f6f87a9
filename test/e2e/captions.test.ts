// A command acts on the caption that was asked for, or on none.
import { expect, test } from 'vitest';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();

const button = (text: string, y: number) => ({ text, id: text, x: 20, y, width: 220 });
const label = (text: string, x: number, y: number, width?: number) => ({ text, x, y, width });
const items = [
  ...[button('Uninstall', 20), button('Delete slot A', 80), button('Silver Chest', 140), button('Save As...', 200)],
  ...[label('Key Speed', 300, 30), label('550', 520, 30), label('Mouse Speed', 300, 80), label('120', 520, 80)],
  ...[label('Loading 45%', 300, 150), label('Price $15', 300, 210)],
  label('Your progress was not saved', 20, 300, 240),
];

test.each(['captions_gtk.py', 'captions_game.py'])('in %s, only a whole caption matches', async (script) => {
  const app = await Fixture.launch(cli, script);
  await app.order({ scene: { items } });
  const fails = async (...words: string[]) => (await cli.refused('expect', ...words, '--timeout', 0)).code;

  const { code, hint, details } = await cli.refused('tap', '--text', 'Install');
  expect(code).toBe('ELEMENT_NOT_FOUND');
  expect(hint).toContain(`${details.nearest[0].ref} "Uninstall" (--text "Uninstall")`);
  await cli.refused('tap', '--text', 'Delete slot B');
  await cli.refused('tap', '--text', 'Silver Crest');
  await cli.ok('tap', '--text', 'save as', '--no-report');
  await cli.ok('tap', '--contains', 'slot A', '--no-report');
  await cli.ok('tap', '--regex', '^Un', '--no-report');
  await expect.poll(() => app.hits()).toEqual(['Save As...', 'Delete slot A', 'Uninstall']);

  for (const words of [
    ['--text', 'Saved'],
    ['--contains', 'Price', '--value', 'Price €15'],
    ['--text', '120', '--near', 'Key Speed'],
    ['--text', 'Loading', '--gone'],
    ['--text', 'not saved', '--gone'],
  ]) {
    expect(await fails(...words), words.join(' ')).toBe('EXPECTATION_FAILED');
  }
  await cli.ok('expect', '--text', '550', '--near', 'Key Speed');
  await cli.ok('expect', '--text', 'Your progress was not saved');
  await cli.ok('expect', '--text', 'Delete slot B', '--gone');
  expect((await cli.ok('find', 'install')).items).toMatchObject([{ name: 'Uninstall' }]);
});

test('captions that stand side by side are told apart, and a word in a line is pressed where it is', async () => {
  const app = await Fixture.launch(cli, 'captions_game.py');
  const line = 'By going on you accept our Terms';
  const link = { text: '', id: 'Terms', x: 292, y: 92, width: 70 };
  await app.order({
    scene: {
      items: [label('Search     Preferences     Windows', 20, 20), label(line, 20, 100), { ...link, isHidden: true }],
    },
  });
  await cli.ok('expect', '--text', 'Preferences');
  await cli.ok('tap', '--contains', 'Terms', '--no-report');
  await expect.poll(() => app.hits()).toEqual(['Terms']);
});

test('a text behind a modal dialog is not gone', async () => {
  const app = await Fixture.launch(cli, 'captions_gtk.py');
  await app.order({ scene: { items }, alert: 'The disk is full' });
  await cli.ok('wait', '--text', 'The disk is full');
  expect((await cli.refused('expect', '--text', 'Loading', '--gone', '--timeout', 0)).message).toContain('behind');
});
