import { describe, expect, test } from 'vitest';
import { itemIn, refIn } from '../rig/cli.ts';
import { startMutter } from './compositors.ts';
import { describeContractOn, launch, NATIVE, testCommonGround, useCompositor, useSession, XWAYLAND } from './shared.ts';

const desktop = useCompositor('GNOME', startMutter);

describeContractOn('mutter, with a game under Xwayland,', desktop, XWAYLAND);

describe('under mutter', () => {
  const session = useSession(desktop);
  testCommonGround(session);

  test('a native game with no tree is found, tapped and guarded', async () => {
    const cli = session();
    const game = await launch(cli, NATIVE, 'game.py');
    expect(game.look.frame).toEqual({ width: 800, height: 600 });
    await cli.ok('tap', refIn(game.look, 'Quit'), '--no-report');
    expect((await cli.refused('tap', refIn(game.look, 'Play'))).code).toBe('STALE_FRAME');
    await expect.poll(() => game.hits()).toEqual(['Quit']);
  });

  test('text that the layout lacks is written through the tree, and refused whole as keys', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    const name = refIn(form.look, 'Name', 'textbox');
    expect((await cli.ok('fill', name, '한글')).value).toBe('한글');
    for (const words of [
      ['type', 'a글'],
      ['fill', name, 'a글', '--via', 'keyboard'],
    ]) {
      expect(await cli.refused(...words)).toMatchObject({ code: 'NOT_SUPPORTED', delivery: 'not_delivered' });
    }
    expect((await form.received('text')).at(-1).text).toBe('한글');
  });

  test('a window that the user drags away is found again', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    const placeOf = async () => (await cli.ok('list-windows', '--app', 'form')).windows[0].bounds;
    const { x, y } = await placeOf();
    const { id } = await cli.ok('screenshot', '--app', 'screen');
    await cli.ok('drag', `@${id}:${x + 200},${y + 15}`, `@${id}:${x + 320},${y + 95}`, '--force', '--no-report');
    await expect.poll(async () => (await placeOf()).x).toBeGreaterThan(x + 60);
    await cli.ok('click', refIn(form.look, 'Idle'), '--via', 'pointer', '--no-report');
    await expect.poll(() => form.hits()).toEqual(['Idle']);
  });

  test('a native window behind another shows its own pixels, takes actions of its tree, and no pointer', async () => {
    const cli = session();
    const form = await launch(cli, NATIVE, 'form.py');
    // A stream's first picture may be seconds late on a busy machine, and so may its first after a pause.
    const showing = () => cli.ok('wait', '--app', 'form', '--mode', 'vision', '--text', 'Idle', '--timeout', 30_000);
    await showing();
    const game = await launch(cli, XWAYLAND, 'game.py');
    await showing();
    const idle = itemIn(await cli.ok('snapshot', '--app', 'form', '--mode', 'vision'), 'Idle');
    expect(await cli.refused('tap', idle.ref)).toMatchObject({ code: 'NOT_SUPPORTED', delivery: 'not_delivered' });
    expect((await cli.refused('move-window', 5, 5, '--app', 'form')).code).toBe('NOT_SUPPORTED');
    await cli.ok('click', refIn(form.look, 'Save'), '--no-report');
    expect([await form.hits(), await game.hits()]).toEqual([['Save'], []]);
  });
});
