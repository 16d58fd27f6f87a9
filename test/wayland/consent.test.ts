// Consent that outlasts a session needs a newer portal than Debian 12 has, so a stand-in answers here.
import { statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { openPortal } from '../../adapters/linux/wayland/remote/portal.ts';
import { servePortal, tokenOf } from './portal-stand-in.ts';
import { useCompositor } from './shared.ts';

const desktop = useCompositor('GNOME', (started) => started.startBuses());

test('each session offers the token of the last, until the user stops the sharing', async () => {
  const portal = await servePortal(desktop);
  onTestFinished(portal.close);
  const file = desktop.path('token');
  const open = () => openPortal(desktop.env.DBUS_SESSION_BUS_ADDRESS, file);
  (await open()).close();
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const second = await open();
  portal.stopSharing();
  await expect.poll(() => [second.isOpen(), statSync(file, { throwIfNoEntry: false })]).toEqual([false, undefined]);
  second.close();
  (await open()).close();
  expect(portal.offered).toEqual([
    [2, undefined],
    [2, tokenOf(1)],
    [2, undefined],
  ]);
});
