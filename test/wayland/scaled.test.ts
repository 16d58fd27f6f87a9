import { beforeAll, describe, expect, test } from 'vitest';
import { openMutter } from '../../adapters/linux/wayland/remote/mutter.ts';
import { refIn } from '../rig/cli.ts';
import { startMutter } from './compositors.ts';
import { servePortal } from './portal-stand-in.ts';
import { expectBoundsOnPixels, launch, NATIVE, useCompositor, useSession, XWAYLAND } from './shared.ts';

describe.each([
  ['pixels', '@as []', false],
  ['logical units, behind a portal', "['scale-monitor-framebuffer']", true],
])('mutter at scale 2, laid out in %s', (_, features, hasPortal) => {
  const desktop = useCompositor('GNOME', (started) => {
    started.configure(
      `[org/gnome/desktop/interface]\nscaling-factor=uint32 2\n[org/gnome/mutter]\nexperimental-features=${features}\n`,
    );
    return startMutter(started, { size: '1800x1400' });
  });
  let portal: Awaited<ReturnType<typeof servePortal>> | undefined;
  beforeAll(async () => {
    if (!hasPortal) return;
    const monitor = { name: 'Meta-0', primary: true, x: 0, y: 0, width: 900, height: 700, pixelRatio: 2, appScale: 2 };
    const remote = await openMutter(desktop.env.DBUS_SESSION_BUS_ADDRESS, [monitor]);
    portal = await servePortal(desktop, { remote, size: monitor });
    return () => {
      portal?.close();
      remote.close();
    };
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
    expect(portal?.offered.length).toBe(hasPortal ? 1 : undefined);
  });
});
