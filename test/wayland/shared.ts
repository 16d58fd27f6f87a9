// What must hold under every compositor, beyond the contract.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { poll } from '../../src/core/time.ts';
import { describeContract } from '../contract/suite.ts';
import { type Cli, type Data, itemIn, namesOf, refIn } from '../rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { closeApps, Desktop } from './rig.ts';

export const NATIVE = ['SDL_VIDEODRIVER=wayland'];
export const XWAYLAND = ['SDL_VIDEODRIVER=x11', 'GDK_BACKEND=x11'];

export async function launch(cli: Cli, env: readonly string[], script: string, ...args: string[]): Promise<Fixture> {
  const fixture = new Fixture(cli.folder);
  const command = ['env', 'SDL_AUDIODRIVER=dummy', ...env, PYTHON, fixturePath(script), fixture.folder, ...args];
  fixture.look = await cli.ok('launch', '--', ...command);
  if (script !== 'game.py') return fixture;
  // On a busy machine, a look may catch the window while it is still growing, or get no picture from a paused stream.
  const isReady = ({ items }: Data): boolean => namesOf(items).includes('Quit');
  fixture.look = { ...fixture.look, ...(await poll(() => cli.ok('snapshot'), isReady, { timeout: 45_000 })) };
  return fixture;
}

/** One desktop for a test file. */
export function useCompositor(name: string, start: (desktop: Desktop) => Promise<void>): Desktop {
  const desktop = new Desktop(name);
  beforeAll(() => start(desktop));
  afterAll(() => desktop.stop());
  return desktop;
}

/** One session for a group of tests. */
export function useSession(desktop: Desktop): () => Cli {
  let cli: Cli;
  beforeAll(() => {
    cli = desktop.cli();
  });
  afterEach(() => closeApps(cli));
  afterAll(() => cli.close());
  return () => cli;
}

export function describeContractOn(name: string, desktop: Desktop, game: readonly string[]): void {
  describeContract(name, {
    start: async () => desktop.cli(),
    game: (cli) => launch(cli, game, 'game.py'),
    form: (cli) => launch(cli, NATIVE, 'form.py'),
    quit: closeApps,
  });
}

/** The tree's box for a button must hold the caption that is read from the pixels, in its middle. */
export async function expectBoundsOnPixels(cli: Cli, caption: string, tolerance = 4): Promise<void> {
  const middleOf = ({ x, y, width, height } = { x: NaN, y: NaN, width: 0, height: 0 }) => [
    x + width / 2,
    y + height / 2,
  ];
  const [treeX = 0, treeY = 0] = middleOf(itemIn(await cli.ok('snapshot'), caption).bounds);
  const [seenX = 0, seenY = 0] = middleOf(itemIn(await cli.ok('snapshot', '--mode', 'vision'), caption).bounds);
  expect(Math.max(Math.abs(treeX - seenX), Math.abs(treeY - seenY))).toBeLessThanOrEqual(tolerance);
}

export function testCommonGround(session: () => Cli): void {
  test.each([
    ['GTK 3 with a shadow', NATIVE, 'form.py headed'],
    ['GTK 3 under Xwayland', XWAYLAND, 'form.py'],
    ['GTK 4', NATIVE, 'gtk4.py'],
    ['Qt', ['QT_QPA_PLATFORM=wayland'], 'qt.py'],
  ])('%s has bounds that match its pixels, and a list that can be chosen from', async (_, env, script) => {
    const cli = session();
    const form = await launch(cli, env, ...(script.split(' ') as [string]));
    await expectBoundsOnPixels(cli, 'Idle');
    await cli.ok('click', '--text', 'Idle', '--via', 'pointer', '--no-report');
    expect((await cli.ok('select', '--role', 'combobox', 'Large', '--via', 'pointer')).value).toBe('Large');
    expect(await form.received('click', 'choice')).toMatchObject([{ on: 'Idle' }, { on: 'Large' }]);
  });

  test('a native menu has no place: its items are not aimed at, nor is anything that it may cover', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    const { changes } = await cli.ok('click', refIn(form.look, 'File'), '--via', 'pointer');
    expect(namesOf(changes.appeared)).toEqual(['New', 'Export']);
    const item = itemIn({ items: changes.appeared }, 'Export');
    expect(item.bounds).toBeUndefined();
    expect((await cli.refused('click', item.ref, '--via', 'pointer')).details.reason).toBe('adrift');
    const under = refIn(form.look, 'Name', 'textbox');
    expect((await cli.refused('click', under, '--via', 'pointer')).code).toBe('TARGET_COVERED');
    await cli.ok('click', item.ref);
    await expect.poll(() => form.hits()).toEqual(['Export']);
  });

  test("an Xwayland window's menu is read past its edge, and a native app that is stuck is not stable", async () => {
    const cli = session();
    const app = await launch(cli, XWAYLAND, 'popups.py');
    const { changes } = await cli.ok('click', '--text', 'Spells', '--timeout', 30_000);
    expect(namesOf(changes.appeared)).toEqual(['Fireball', 'Shield', 'Healing', 'Teleport']);
    await cli.ok('click', '--text', 'Fireball', '--no-report');
    await expect.poll(() => app.hits()).toEqual(['Fireball']);

    const form = await launch(cli, NATIVE, 'form.py');
    await form.order({ freeze: 600 });
    expect((await cli.refused('expect', '--stable', '--mode', 'vision')).code).toBe('APP_UNRESPONSIVE');
  });

  test('a modal dialog is followed, and blocks its parent', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    expect((await cli.ok('click', refIn(form.look, 'Discard'))).changes.outcome).toBe('opened');
    expect((await cli.refused('click', refIn(form.look, 'Save'))).details.reason).toBe('modal');
    await cli.ok('click', '--text', 'Yes', '--via', 'pointer');
    expect(await form.received('click', 'answer')).toMatchObject([{ on: 'Discard' }, { on: 'Yes' }]);
  });

  test('the wheel scrolls down', async () => {
    const cli = session();
    const { look } = await launch(cli, NATIVE, 'form.py', 'rows');
    await cli.ok('scroll', `@${look.id}:200,200`, 'down');
    expect(itemIn(await cli.ok('snapshot'), 'Guest 1').states).toContain('offscreen');
  });

  test('the clipboard is shared with a native app, both ways', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    await cli.ok('clipboard-set', '한글 😀');
    await cli.ok('press', 'Ctrl+V');
    expect((await form.received('text')).at(-1)).toMatchObject({ on: 'Name', text: '한글 😀' });
    await cli.ok('type', 'Az#');
    for (const chord of ['Ctrl+A', 'Ctrl+C']) await cli.ok('press', chord, '--no-report');
    await expect.poll(async () => (await cli.ok('clipboard-get')).text).toBe('한글 😀Az#');
  });
}
