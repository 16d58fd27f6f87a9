import { renameSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { itemIn, refIn } from '../rig/cli.ts';
import { startSway, swaymsg } from './compositors.ts';
import {
  describeContractOn,
  expectBoundsOnPixels,
  launch,
  NATIVE,
  testCommonGround,
  useCompositor,
  useSession,
  XWAYLAND,
} from './shared.ts';

const desktop = useCompositor('sway', startSway);

describeContractOn('sway', desktop, NATIVE);

describe('under sway', () => {
  const session = useSession(desktop);
  testCommonGround(session);

  test('an Xwayland game takes a tap, and more kinds of character than there are spare keys', async () => {
    const cli = session();
    const game = await launch(cli, XWAYLAND, 'game.py');
    await cli.ok('tap', refIn(game.look, 'Play'), '--no-report');
    await expect.poll(() => game.hits()).toEqual(['Play']);
    await game.order({ scene: 'name' });
    const text = `É ${String.fromCodePoint(...Array.from({ length: 130 }, (_, index) => 0xac00 + 28 * index))}`;
    await cli.ok('type', text, '--delay', 2, '--no-report');
    await expect.poll(() => game.events('text').at(-1)?.text).toBe(text);
  });

  test('a window is arranged, and a ref follows it', async () => {
    const cli = session();
    const game = await launch(cli, NATIVE, 'game.py');
    expect((await cli.ok('move-window', 40, 90)).window.bounds).toEqual({ x: 40, y: 90, width: 800, height: 600 });
    await cli.ok('tap', refIn(game.look, 'Play'), '--no-report');
    await expect.poll(() => game.hits()).toEqual(['Play']);
    await launch(cli, NATIVE, 'form.py');
    expect((await cli.ok('resize-window', 700, 520)).window.bounds).toMatchObject({ width: 700, height: 520 });
    for (const command of ['minimize', 'restore', 'maximize', 'restore']) await cli.ok(command, '--no-report');
    expect((await cli.ok('close-app')).app).toBe('form');
  });

  test('a covered window shows nothing of its cover, and takes no tap there', async () => {
    const cli = session();
    const game = await launch(cli, NATIVE, 'game.py');
    await launch(cli, NATIVE, 'form.py');
    const look = await cli.ok('snapshot', '--pid', game.look.pid);
    expect(look.complete).toBe(false);
    expect(JSON.stringify(look.items)).not.toContain('Password');
    expect((await cli.refused('tap', refIn(game.look, 'Play'))).code).toBe('TARGET_COVERED');
    expect(await game.hits()).toEqual([]);
  });

  test.each(['scale 1.5', 'scale 2', 'transform 90', 'transform flipped-270'])(
    'pixels, bounds and taps agree at %s',
    async (setting) => {
      const cli = session();
      await swaymsg(desktop, `output * resolution 1500x1440 ${setting}`);
      try {
        const form = await launch(cli, NATIVE, 'form.py', 'headed');
        // With no GPU, sway draws the pointer into its captures, where it may hide a caption.
        await cli.ok('hover', `@${form.look.id}:5,5`, '--force', '--no-report');
        await expectBoundsOnPixels(cli, 'Idle', 8);
        await cli.ok('tap', itemIn(await cli.ok('snapshot', '--mode', 'vision'), 'Idle').ref, '--no-report');
        await expect.poll(() => form.hits()).toEqual(['Idle']);
      } finally {
        await swaymsg(desktop, 'output * resolution 1280x900 scale 1 transform normal');
      }
    },
  );

  test('a tiled window has bounds that match its pixels', async () => {
    const cli = session();
    await launch(cli, NATIVE, 'form.py', 'headed');
    await swaymsg(desktop, 'floating disable');
    await cli.ok('wait', '--stable');
    await expectBoundsOnPixels(cli, 'Idle');
  });

  test('with no socket to say where windows are, as on other wlroots compositors, the monitor is the window', async () => {
    const socket = desktop.env.SWAYSOCK ?? '';
    renameSync(socket, `${socket}.away`);
    await using cli = desktop.cli();
    await cli.ok('list-windows').finally(() => renameSync(`${socket}.away`, socket));
    const form = await launch(cli, NATIVE, 'form.py');
    await cli.ok('click', refIn(form.look, 'Save'));
    expect((await cli.refused('click', refIn(form.look, 'Idle'), '--via', 'pointer')).code).toBe('NOT_SUPPORTED');
    await cli.ok('tap', '--app', 'screen', '--text', 'Discard', '--no-report');
    await expect.poll(() => form.hits()).toEqual(['Save', 'Discard']);
  });

  test('a compositor that dies is named, and the next command does not hang on it', async () => {
    const cli = session();
    await cli.ok('list-windows');
    await swaymsg(desktop, 'exit').catch(() => {});
    await expect.poll(async () => (await cli.run(['list-windows'])).stderr).toMatch(/DEVICE_NOT_FOUND.*compositor/);
  });
});
