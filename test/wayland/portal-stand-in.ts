// A desktop portal whose user allows everything. It checks positions as xdg-desktop-portal's remote-desktop.c does.
import { Message, Variant } from '@jellybrick/dbus-next';
import { Bus, DAEMON } from '../../adapters/linux/dbus/bus.ts';
import type { Remote } from '../../adapters/linux/wayland/remote/remote.ts';
import type { Size } from '../../src/core/geometry.ts';
import type { Desktop } from './rig.ts';

export const tokenOf = (number: number): string => `00000000-0000-4000-8000-00000000000${number}`;

/** `backEnd` gives the pictures and takes the input. Its monitor's `size` is in logical units. */
export async function servePortal(desktop: Desktop, backEnd?: { remote: Remote; size: Size }) {
  const bus = new Bus(desktop.env.DBUS_SESSION_BUS_ADDRESS);
  const [cast] = backEnd?.remote.casts ?? [];
  const offered: unknown[] = [];
  const signal = (path: string, name: string, member: string, signature: string, body: unknown[]) =>
    bus.raw.send(Message.newSignal(path, `org.freedesktop.portal.${name}`, member, signature, body));

  function notify(call: Message): Message {
    const [first = 0, second = 0] = call.body.slice(-2) as number[];
    const what = call.member.slice('Notify'.length);
    if (what === 'PointerButton' || what === 'KeyboardKeycode') void backEnd?.remote.press(what, first, second === 1);
    if (what === 'PointerMotion') void backEnd?.remote.moveBy(first, second);
    if (what === 'PointerMotionAbsolute' && backEnd) {
      if (first >= backEnd.size.width || second >= backEnd.size.height)
        return Message.newError(call, 'org.freedesktop.DBus.Error.Failed', 'Invalid position');
      void cast?.moveTo({ x: first, y: second });
    }
    return Message.newMethodReturn(call);
  }

  function answer(call: Message): Message {
    if (call.member === 'Get') return Message.newMethodReturn(call, 'v', [new Variant('u', 3)]);
    if (call.member.startsWith('Notify')) return notify(call);
    const options = call.body.at(-1) as Record<string, Variant>;
    if (call.member === 'SelectDevices') offered.push([options.persist_mode?.value, options.restore_token?.value]);
    const request = `/request/${options.handle_token?.value}`;
    const results = {
      session_handle: new Variant('s', '/session'),
      devices: new Variant('u', 3),
      streams: new Variant('a(ua{sv})', [[cast?.node ?? 40, {}]]),
      restore_token: new Variant('s', tokenOf(offered.length)),
    };
    signal(request, 'Request', 'Response', 'ua{sv}', [0, results]);
    return Message.newMethodReturn(call, 'o', [request]);
  }

  bus.raw.addMethodHandler((call: Message) => {
    if (!call.path.startsWith('/org/freedesktop/portal')) return false;
    bus.raw.send(answer(call));
    return true;
  });
  // The portal is used only where there is a shell to show its dialog.
  for (const name of ['org.freedesktop.portal.Desktop', 'org.gnome.Shell'])
    await bus.call(DAEMON, 'org.freedesktop.DBus.RequestName', 'su', [name, 0]);
  return {
    offered,
    stopSharing: () => signal('/session', 'Session', 'Closed', 'a{sv}', [{}]),
    close: () => bus.close(),
  };
}
