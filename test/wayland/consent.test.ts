// Consent that outlasts a session needs a newer portal than Debian 12 has, so a stand-in answers here.
import { statSync } from 'node:fs';
import { Message, Variant } from '@jellybrick/dbus-next';
import { expect, onTestFinished, test } from 'vitest';
import { Bus, DAEMON } from '../../adapters/linux/dbus/bus.ts';
import { openPortal } from '../../adapters/linux/wayland/remote/portal.ts';
import { useCompositor } from './shared.ts';

const desktop = useCompositor('GNOME', (started) => started.startBuses());
const tokenOf = (number: number): string => `00000000-0000-4000-8000-00000000000${number}`;

async function servePortal() {
  const bus = new Bus(desktop.env.DBUS_SESSION_BUS_ADDRESS);
  onTestFinished(() => bus.close());
  const offered: unknown[] = [];
  const signal = (path: string, name: string, member: string, signature: string, body: unknown[]) =>
    bus.raw.send(Message.newSignal(path, `org.freedesktop.portal.${name}`, member, signature, body));
  bus.raw.addMethodHandler((call: Message) => {
    const options = call.body.at(-1) as Record<string, Variant>;
    if (call.member === 'SelectDevices') offered.push([options.persist_mode?.value, options.restore_token?.value]);
    const request = `/request/${options.handle_token?.value}`;
    const results = {
      session_handle: new Variant('s', '/session'),
      devices: new Variant('u', 3),
      streams: new Variant('a(ua{sv})', [[40, {}]]),
      restore_token: new Variant('s', tokenOf(offered.length)),
    };
    signal(request, 'Request', 'Response', 'ua{sv}', [0, results]);
    bus.raw.send(Message.newMethodReturn(call, 'o', [request]));
    return true;
  });
  await bus.call(DAEMON, 'org.freedesktop.DBus.RequestName', 'su', ['org.freedesktop.portal.Desktop', 0]);
  return { offered, stopSharing: () => signal('/session', 'Session', 'Closed', 'a{sv}', [{}]) };
}

test('each session offers the token of the last, until the user stops the sharing', async () => {
  const portal = await servePortal();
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
