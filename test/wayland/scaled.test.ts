import { describe, expect, test } from 'vitest';
import { refIn } from '../rig/cli.ts';
import { startMutter } from './compositors.ts';
import { expectBoundsOnPixels, launch, NATIVE, useCompositor, useSession, XWAYLAND } from './shared.ts';

describe.each([
  ['pixels', '@as []'],
  ['logical units', "['scale-monitor-framebuffer']"],
])('mutter at scale 2, laid out in %s', (_, features) => {
  const desktop = useCompositor('GNOME', (started) => {
    started.configure(
      `[org/gnome/desktop/interface]\nscaling-factor=uint32 2\n[org/gnome/mutter]\nexperimental-features=${features}\n`,
    );
    return startMutter(started, { size: '1800x1400' });
  });
  const session = useSession(desktop);

  test('a native app has bounds that match its pixels', async () => {
    const form = await launch(session(), NATIVE, 'form.py');
    expect(form.look.frame.width).toBe(1280);
    await expectBoundsOnPixels(session(), 'Idle', 8);
    await session().ok('click', refIn(form.look, 'Idle'), '--via', 'pointer', '--no-report');
    await expect.poll(() => form.hits()).toEqual(['Idle']);
  });

  test('an Xwayland game takes a tap', async () => {
    const game = await launch(session(), XWAYLAND, 'game.py');
    await session().ok('tap', refIn(game.look, 'Quit'), '--no-report');
    await expect.poll(() => game.hits()).toEqual(['Quit']);
  });
});
