import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { imageFiles } from '../../src/compose.ts';
import { Secrets } from '../../src/session/secrets.ts';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { SEEDED } from '../unit/support.ts';
import { $, write } from './support.ts';

const cli = useDesktop();
const read = (file: string) => readFileSync(join(cli.folder, file), 'utf8');

test('a trace has each verdict and change, and its page shows them in Chromium, with screen text as text', async () => {
  await cli.ok('trace', 'start', '--frames');
  const game = await Fixture.launch(cli, 'game.py', '<img src=x>&amp;');
  const [play, options] = [refIn(game.look, 'Play'), refIn(game.look, 'Options')];
  await cli.ok('click', options);
  await cli.refused('click', play);
  await cli.ok('click', play, '--force', '--no-report');

  const { entries } = await cli.ok('trace', 'show');
  expect(entries.slice(1)).toMatchObject([
    {
      bound: game.look.id,
      guard: { verdict: 'passed' },
      changes: { appeared: expect.arrayContaining([expect.stringContaining('Alice')]) },
    },
    {
      guard: { verdict: 'refused', check: 'target' },
      delivery: 'not_delivered',
      frames: [{ moment: 'seen' }, { moment: 'after' }],
    },
    { guard: { verdict: 'forced' } },
  ]);
  const [press] = await game.received('press');
  expect(entries[1].aims[0].point).toEqual({ x: press.x, y: press.y });

  await cli.ok('trace', 'export', 'bug.html');
  expect(read('bug.html')).not.toMatch(/<script|<img|(src|href)="(?!#|data:)/);
  await cli.ok('open', 'bug.html', '--device', 'browser');
  const page = await cli.ok('snapshot', '--max-items', 2000, '--mode', 'tree');
  for (const text of [
    '<img src=x>&amp;',
    'guard refused (target)',
    'guard skipped by --force',
    entries[2].error.message,
  ]) {
    expect(namesOf(page.items).join('\n')).toContain(text);
  }
  // The frames really decode: the game's own title can be read in one.
  await cli.ok('expect', '--contains', 'Skylark', '--mode', 'vision');
  await cli.ok('close-window');
  await cli.ok('snapshot', '--device', 'desktop');
});

test('secrets reach no trace, frame or flow, and a flow takes them from its environment', async () => {
  const { folder } = await cli.ok('trace', 'start', '--frames');
  const form = await Fixture.launch(cli, 'form.py');
  await cli.refused('fill', '--text', 'Pasword', 'hunter-0');
  await cli.ok('fill', refIn(form.look, 'Password', 'textbox'), 'hunter-1');
  expect((await cli.run(['fill', '--text', 'Name', '--stdin'], 'hunter-"2"\n')).status).toBe(0);
  await cli.refused('expect', '--text', 'Name', '--role', 'textbox', '--value', 'other', '--timeout', 0);
  await cli.ok('trace', 'export', 'secret.html');
  await cli.ok('flow', 'save', 'secret.yaml');
  const written = [readFileSync(join(folder, 'trace.jsonl'), 'utf8'), read('secret.html'), read('secret.yaml')];
  expect(written.filter((text) => text.includes('hunter'))).toEqual([]);
  expect(read('secret.yaml')).toContain(`value: ${$('password')}`);

  const { frames } = (await cli.ok('trace', 'show')).entries.at(-1);
  const { data, width } = await imageFiles.load(join(folder, frames[0].file));
  const { x = 0, y = 0, height = 0 } = itemIn(form.look, 'Name', 'textbox').bounds ?? {};
  const start = 4 * ((y + (height >> 1)) * width + x);
  expect(Math.max(...data.subarray(start, start + 400).filter((_, at) => at % 4 === 0))).toBeLessThan(80);

  Object.assign(cli.env, { TAPSIGHT_INPUT_PASSWORD: 'hunter-3', TAPSIGHT_INPUT_SECRET: 'hunter-4' });
  write(cli.folder, { 'secret.yaml': `${read('secret.yaml')}  - click: Nowhere\n    timeout: 0\n` });
  const ran = await cli.run([
    '--json',
    'flow',
    'run',
    'secret.yaml',
    '--junit',
    'secret.xml',
    '--report',
    'secret.html',
  ]);
  expect((await form.received('text')).slice(-3).map(({ text }) => text)).toEqual(
    expect.arrayContaining(['hunter-3', 'hunter-4']),
  );
  expect(ran.stdout).toContain('"value":"[withheld]"');
  expect([ran.stdout, read('secret.xml'), read('secret.html')].filter((text) => text.includes('hunter'))).toEqual([]);
});

test('frames are kept only when asked, and only the newest that fit', async () => {
  const plain = await cli.ok('trace', 'start');
  await Fixture.launch(cli, 'game.py');
  expect(readdirSync(plain.folder)).toEqual(['trace.jsonl']);

  const { folder } = await cli.ok('trace', 'start', '--max-mb', 1);
  const frames = () => readdirSync(folder).filter((name) => name.endsWith('.jpg'));
  await cli.ok('screenshot');
  const [first] = frames();
  const shoot = () => cli.ok('batch', ...Array.from({ length: 10 }, () => ['--steps', 'screenshot']).flat());
  await expect.poll(() => shoot().then(frames), { timeout: 60_000 }).not.toContain(first);
  expect(frames().reduce((sum, name) => sum + readFileSync(join(folder, name)).length, 0)).toBeLessThanOrEqual(2 ** 20);
  await cli.ok('trace', 'export', 'cut.html');
  expect(read('cut.html')).toContain('dropped to stay within the size limit');
});

test('a secret is withheld whole, quoted or cut short', () => {
  const secret = fc
    .array(fc.constantFrom(...'zq한"\\$(.*'), { minLength: 1, maxLength: 80 })
    .map((parts) => parts.join(''));
  const property = fc.property(secret, (text) => {
    const secrets = new Secrets();
    secrets.add(text);
    const forms = [text, JSON.stringify(text).slice(1, -1), text.slice(0, 60)].map((form) => `<${form}>`);
    for (const form of secrets.withhold(forms)) expect(form).toMatch(/^<(\[withheld\])+>$/);
  });
  fc.assert(property, SEEDED);
});
