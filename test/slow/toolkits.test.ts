import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';

const cli = useDesktop('--size', '1920x1400');

const TOOLKITS = [
  { toolkit: 'GTK 3', script: 'form.py', scaling: 'GDK_SCALE' },
  { toolkit: 'GTK 4', script: 'gtk4.py', scaling: 'GDK_SCALE' },
  { toolkit: 'Qt', script: 'qt.py', scaling: 'QT_SCALE_FACTOR' },
];

/** The bounds that the tree gives must hold the caption that the pixels show. */
async function expectBoundsOnPixels(name: string): Promise<void> {
  const tree = itemIn(await cli.ok('find', name, '--role', 'button'), name).bounds ?? expect.unreachable();
  const [{ bounds }] = (await cli.ok('find', name, '--mode', 'vision')).items;
  expect(Math.abs(bounds.x + bounds.width / 2 - tree.x - tree.width / 2)).toBeLessThan(tree.height / 2);
  expect(Math.abs(bounds.y + bounds.height / 2 - tree.y - tree.height / 2)).toBeLessThan(tree.height / 4);
}

describe.each(TOOLKITS)('$toolkit', ({ script, scaling }) => {
  test.each([1, 2])(
    'has bounds that match the pixels in a moved window at scale %d, popups included',
    async (scale) => {
      const form = new Fixture(cli.folder);
      await cli.ok('launch', '--', 'env', `${scaling}=${scale}`, PYTHON, fixturePath(script), form.folder);
      await cli.ok('move-window', 130, 170);
      await expectBoundsOnPixels('Idle');
      await cli.ok('click', '--text', 'Idle', '--via', 'pointer', '--no-report');
      expect((await cli.ok('select', '--role', 'combobox', 'Large', '--via', 'pointer')).value).toBe('Large');
      expect(await form.received('click', 'choice')).toMatchObject([{ on: 'Idle' }, { on: 'Large' }]);
    },
  );

  test('takes exact text by either route, checks once, and keeps its password', async () => {
    const form = await Fixture.launch(cli, script);
    const name = refIn(form.look, 'Name', 'textbox');
    await cli.ok('fill', name, '한글 😀');
    expect((await cli.ok('type', name, ' é글🎮', '--via', 'keyboard')).value).toBe('한글 😀 é글🎮');
    for (let time = 0; time < 2; time += 1) await cli.ok('check', '--text', 'Agree');
    expect((await form.received('text')).at(-1).text).toBe('한글 😀 é글🎮');
    expect(form.events('toggle')).toMatchObject([{ checked: true }]);
    expect(form.look.items.filter(({ states }) => states.includes('password'))).toEqual([
      expect.not.objectContaining({ value: expect.anything() }),
    ]);
  });
});

test("Qt's menu closes behind a choice, and its modal dialog is followed", async () => {
  const form = await Fixture.launch(cli, 'qt.py');
  expect(namesOf((await cli.ok('click', '--text', 'File')).changes.appeared)).toEqual(['New', 'Export']);
  expect(namesOf((await cli.ok('click', '--text', 'Export')).changes.disappeared)).toEqual(['New', 'Export']);
  expect((await cli.ok('click', '--text', 'Discard')).changes.outcome).toBe('opened');
  await cli.ok('click', '--text', 'Yes');
  expect(await form.received('click', 'answer')).toMatchObject([{ on: 'Export' }, { on: 'Yes' }]);
});

test("Qt's docks, tabs, cells and dates are as they show, and a cell's editor is left before a click", async () => {
  const form = await Fixture.launch(cli, 'qt.py', 'docks');
  await cli.ok('select', '--role', 'tab', '--text', 'Plot');
  const { items } = await cli.ok('snapshot');
  expect(namesOf(items).filter((name) => name.startsWith('Clear'))).toEqual(['Clear Plot']);
  expect([itemIn({ items }, 'Lima').role, itemIn({ items }, 'Due', 'spinbutton').value]).toEqual([
    'cell',
    '2030-01-02',
  ]);
  await cli.ok('click', '--text', 'Lima', '--via', 'pointer');
  await cli.ok('type', 'Oslo');
  await cli.ok('click', '--text', 'Save');
  expect(await form.received('text', 'click')).toMatchObject([{ text: 'Oslo' }, { on: 'Save' }]);
});

test("Calc's sheet is read as far as it shows, and its cells take values and formulas", async () => {
  await cli.ok(
    'launch',
    '--timeout',
    80_000,
    '--',
    'env',
    'SAL_USE_VCLPLUGIN=gtk3',
    'soffice',
    '--calc',
    '--norestore',
    '--nologo',
  );
  await cli.ok('resize-window', 900, 500, '--no-report');
  await cli.ok('wait', '--role', 'cell', '--text', 'B2', '--timeout', 60_000);
  await cli.ok('fill', '--role', 'cell', '--text', 'B2', '21');
  expect((await cli.ok('fill', '--role', 'cell', '--text', 'C2', '=B2*2')).value).toBe('42');
  const look = await cli.ok('snapshot');
  expect(look.items.find(({ role }) => role === 'table').unread).toBeGreaterThan(1_000_000);
  expect(look.items.filter(({ role, value }) => role === 'cell' && value)).toMatchObject([
    { name: 'B2' },
    { name: 'C2' },
  ]);
  expect(look.items.length).toBeLessThan(200);
  expect(await cli.refused('close-app')).toMatchObject({ code: 'ACTION_FAILED', details: { reason: 'still-running' } });
}, 180_000);

describe('Chromium', () => {
  const page = join(cli.folder, 'page.html');
  writeFileSync(
    page,
    `<!doctype html><meta charset="utf-8"><title>Page</title><body style="font: 20px sans-serif; margin: 60px">
     <label>Name <input></label><p id="status">Ready</p>
     <button style="font: inherit; padding: 12px 40px" onclick="document.querySelector('p').textContent = 'Saved'">Save</button>
     <div style="height: 3000px"></div><button onclick="this.textContent = 'Reached'">Far</button>`,
  );
  const launch = (...flags: string[]) =>
    cli.ok(
      ...['launch', '--timeout', 60_000, '--', 'chromium', `--app=file://${page}`, '--window-size=800,600', ...flags],
      ...[
        `--user-data-dir=${cli.folder}/profile${flags.length}`,
        '--no-first-run',
        '--disable-gpu',
        '--password-store=basic',
      ],
      ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--test-type'],
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    );

  test('with its tree on is read and operated through it', async () => {
    await launch('--force-renderer-accessibility');
    await cli.ok('wait', '--text', 'Save', '--role', 'button', '--timeout', 30_000);
    await cli.ok('move-window', 130, 170);
    await expectBoundsOnPixels('Save');
    expect((await cli.ok('fill', '--role', 'textbox', '--text', 'Name', '한글 😀')).value).toBe('한글 😀');
    expect((await cli.ok('click', '--text', 'Save')).via).toBe('accessibility');
    await cli.ok('expect', '--text', 'Saved');
    expect((await cli.ok('get', '--text', 'Far')).states).toContain('offscreen');
    await cli.ok('click', '--text', 'Far', '--via', 'pointer');
    await cli.ok('expect', '--text', 'Reached');
  });

  test('with its tree off is read from pixels, and the reason names the flag', async () => {
    await launch();
    const { look } = await cli.ok('wait', '--text', 'Save', '--timeout', 30_000);
    expect(look).toMatchObject({ mode: 'vision', reason: expect.stringContaining('--force-renderer-accessibility') });
    await cli.ok('click', look.items[0].ref);
    await cli.ok('expect', '--text', 'Saved');
  });
});
