// The Linux desktop: X11 for windows, pixels and input, and AT-SPI for the tree.
import type { Adapter, Check, DeviceRequest, Driver, Env } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { Registry } from './atspi/registry.ts';
import { AtspiTree } from './atspi/tree.ts';
import { DesktopNotifications } from './notifications.ts';
import { createApps } from './processes.ts';
import { VirtualDesktop, virtualDesktopFix } from './virtual-desktop.ts';
import { X11Capture } from './x11/capture.ts';
import { X11Clipboard } from './x11/clipboard.ts';
import { Connection } from './x11/connection.ts';
import { X11Keyboard } from './x11/keyboard.ts';
import { pingFocused } from './x11/ping.ts';
import { createPointer } from './x11/pointer.ts';
import { popupsOf } from './x11/stack.ts';
import { X11Windows } from './x11/windows.ts';

export const linuxDesktop: Driver = {
  open,
  async list({ env, virtual }) {
    const detail = virtual ? 'a virtual desktop' : env.DISPLAY ? `X11 on ${env.DISPLAY}` : 'DISPLAY is not set';
    return [{ id: 'desktop', ready: Boolean(virtual ?? env.DISPLAY), detail }];
  },
  diagnose: async (env) => [checkVirtualDesktop(env)],
};

async function open({ env, virtual }: DeviceRequest): Promise<Adapter> {
  const desktop = virtual && (await VirtualDesktop.start(virtual, env));
  try {
    return await connect({ ...env, ...desktop?.env }, desktop);
  } catch (error) {
    await desktop?.stop();
    throw error;
  }
}

async function connect(env: Env, desktop: VirtualDesktop | undefined): Promise<Adapter> {
  if (!env.DISPLAY) {
    throw new TapsightError('DEVICE_NOT_FOUND', 'There is no X display: DISPLAY is not set.', {
      hint: 'Set DISPLAY, or get a private desktop with `tapsight session start --virtual`.',
      details: { reason: 'display' },
    });
  }
  const x = await Connection.open(env.DISPLAY, env.XAUTHORITY);
  const statedAddress = async (): Promise<string | undefined> =>
    env.AT_SPI_BUS_ADDRESS || (await x.property(x.root, 'AT_SPI_BUS')).data.toString();
  const registry = new Registry(env.DBUS_SESSION_BUS_ADDRESS, statedAddress);
  const tree = new AtspiTree(registry, (window) => popupsOf(x, window));
  const windows = new X11Windows(x, (pid) =>
    tree.appOf(pid).then(
      (app) => app?.name(),
      () => undefined,
    ),
  );
  const capture = new X11Capture(x);
  const notifications = new DesktopNotifications(env.DBUS_SESSION_BUS_ADDRESS, desktop !== undefined);
  // An app belongs on this session's display, whichever one its launcher has.
  const { DISPLAY, XAUTHORITY } = env;
  const appEnv = desktop?.env ?? { DISPLAY, XAUTHORITY };

  return {
    device: 'desktop',
    env: appEnv,
    windows,
    windowManager: windows,
    tree,
    capture,
    pointer: createPointer(x),
    keyboard: new X11Keyboard(x),
    catchUp: (timeout) => pingFocused(x, timeout),
    clipboard: new X11Clipboard(x),
    notifications,
    apps: createApps(appEnv, (pid) => desktop?.adopt(pid)),
    diagnose: () => diagnose(env, x, windows, registry),
    isAlive: () => x.isAlive() && (desktop?.isAlive() ?? true),
    async close() {
      for (const part of [notifications, registry, capture, x]) part.close();
      await desktop?.stop();
    },
  };
}

async function diagnose(env: Env, x: Connection, windows: X11Windows, registry: Registry): Promise<Check[]> {
  const check = (name: string, ok: boolean, good: string, bad: string, fix: string): Check =>
    ok ? { name, ok, detail: good } : { name, ok, detail: bad, fix };
  const enable = (extension: string): string => `Start the X server with +extension ${extension}`;
  const apps = await registry.apps().catch(messageOf);
  return [
    check(
      'display',
      env.XDG_SESSION_TYPE !== 'wayland',
      `X11 on ${x.display}`,
      'this is Wayland, where only Xwayland windows are seen',
      'Log in to an X11 session, or run `tapsight session start --virtual`',
    ),
    check(
      'window manager',
      await windows.isManaged(),
      'running',
      'none: windows cannot be minimized or maximized',
      'sudo apt-get install openbox, then run openbox',
    ),
    check(
      'capture',
      x.has('MIT-SHM') && x.has('Composite'),
      'MIT-SHM and Composite',
      'slow, or blind to covered windows',
      enable('MIT-SHM +extension Composite'),
    ),
    check('input', x.has('XTEST'), 'XTest', 'no XTest', enable('XTEST')),
    check(
      'accessibility',
      typeof apps !== 'string',
      `AT-SPI, with ${apps.length} apps`,
      `no AT-SPI bus (${apps}), so every look uses pixels`,
      'sudo apt-get install at-spi2-core dbus, then run your apps and tapsight under one dbus-run-session',
    ),
  ];
}

function checkVirtualDesktop(env: Env): Check {
  const fix = virtualDesktopFix(env);
  const name = 'virtual desktop';
  return fix ? { name, ok: false, detail: 'programs are missing', fix } : { name, ok: true, detail: 'can be started' };
}
