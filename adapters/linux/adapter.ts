// The Linux desktop: X11 or Wayland for windows, pixels and input, and AT-SPI for the tree.

import { resolve } from 'node:path';
import type { Adapter, Check, Env } from '../../src/core/adapter.ts';
import type { DeviceRequest, Driver } from '../../src/core/driver.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { includingPopups } from '../desktop/popups.ts';
import { DESKTOP_TRAITS } from '../desktop/traits.ts';
import { Registry } from './atspi/registry.ts';
import { AtspiTree } from './atspi/tree.ts';
import { check, type DisplayServer } from './display.ts';
import { DesktopNotifications } from './notifications.ts';
import { createApps, isStopped } from './processes.ts';
import { VirtualDesktop, virtualDesktopFix } from './virtual-desktop.ts';
import type { WaylandRequest } from './wayland/display.ts';
import { Connection } from './x11/connection.ts';
import { x11Display } from './x11/display.ts';
import { X11Windows } from './x11/windows.ts';

/** How long one question waits for an app. The core asks again for as long as it has patience. */
const ANSWER_MS = 1000;
const VIRTUAL_HINT = 'get a private desktop with `tapsight session start --virtual`';

export const linuxDesktop: Driver = {
  open,
  async list({ env: { DISPLAY, WAYLAND_DISPLAY }, virtual }) {
    const own = [WAYLAND_DISPLAY && `Wayland on ${WAYLAND_DISPLAY}`, DISPLAY && `X11 on ${DISPLAY}`].filter(Boolean);
    const detail = virtual ? 'a virtual desktop' : own.join(', ');
    return [{ id: 'desktop', ready: detail !== '', detail: detail || 'DISPLAY is not set' }];
  },
  diagnose: async (env) => [checkVirtualDesktop(env)],
};

async function open({ env, virtual, lastingFolder }: DeviceRequest): Promise<Adapter> {
  const desktop = virtual && (await VirtualDesktop.start(virtual, env));
  try {
    return await connect({ ...env, ...desktop?.env }, desktop, lastingFolder);
  } catch (error) {
    await desktop?.stop();
    throw error;
  }
}

/** Under a compositor, an X server that does not answer is an Xwayland to do without. */
async function connectX({ DISPLAY, XAUTHORITY, WAYLAND_DISPLAY }: Env): Promise<Connection | undefined> {
  const opening = DISPLAY ? Connection.open(DISPLAY, XAUTHORITY) : undefined;
  return WAYLAND_DISPLAY ? opening?.catch(() => undefined) : opening;
}

/** An X server other than Xwayland is the one that was meant, as under `xvfb-run` on a Wayland desktop. */
async function chooseDisplay(request: WaylandRequest): Promise<DisplayServer> {
  const { env, x, registry } = request;
  const isWayland = env.WAYLAND_DISPLAY && (!x || (await new X11Windows(x, registry.nameOf).isXwayland()));
  const wayland = isWayland && (await (await import('./wayland/display.ts')).waylandDisplay(request));
  const display = wayland || (x && x11Display(x, env, registry));
  if (display) return display;
  if (isWayland) {
    throw new TapsightError('NOT_SUPPORTED', 'This compositor offers no screen capture or input to other programs.', {
      hint: `Install xdg-desktop-portal with your desktop's back end and check DBUS_SESSION_BUS_ADDRESS, or ${VIRTUAL_HINT}.`,
      details: { reason: 'compositor' },
    });
  }
  throw new TapsightError('DEVICE_NOT_FOUND', 'There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set.', {
    hint: `Set one, or ${VIRTUAL_HINT}.`,
    details: { reason: 'display' },
  });
}

/** `:0`, `:0.1` and `unix:0` are one X server, with one keyboard. */
const nameOfDisplay = ({ WAYLAND_DISPLAY, XDG_RUNTIME_DIR = '/', DISPLAY = '' }: Env): string =>
  WAYLAND_DISPLAY ? resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY) : DISPLAY.replace(/^unix(?=:)|\.\d+$/g, '');

async function connect(env: Env, desktop: VirtualDesktop | undefined, lastingFolder: string): Promise<Adapter> {
  const x = await connectX(env);
  const statedAddress = async (): Promise<string | undefined> =>
    env.AT_SPI_BUS_ADDRESS || (await x?.property(x.root, 'AT_SPI_BUS'))?.data.toString();
  const registry = new Registry(env.DBUS_SESSION_BUS_ADDRESS, statedAddress);
  const display = await chooseDisplay({ env, x, registry, lastingFolder }).catch((error: unknown) => {
    x?.close();
    throw error;
  });
  const notifications = new DesktopNotifications(env.DBUS_SESSION_BUS_ADDRESS, desktop !== undefined);
  // An app belongs on this session's display, whichever one its launcher has.
  const appEnv = desktop?.env ?? display.env;

  const adapter: Adapter = {
    device: 'desktop',
    traits: DESKTOP_TRAITS,
    env: appEnv,
    sharedInput: nameOfDisplay(display.env),
    ...display.parts,
    tree: new AtspiTree(registry, display.surfaces),
    notifications,
    apps: createApps(appEnv, (pid) => {
      desktop?.adopt(pid);
      display.launched?.(pid);
    }),
    isStopped: async ({ pid }) => pid !== undefined && isStopped(pid),
    async responds(window) {
      const byPing = await display.ping(window, ANSWER_MS);
      if (byPing !== undefined) return byPing;
      if (window.pid !== undefined && isStopped(window.pid)) return false;
      return (await registry.appOf(window.pid).catch(() => undefined))?.answers(ANSWER_MS);
    },
    diagnose: async () => [...(await display.diagnose()), await checkAccessibility(registry)],
    isAlive: () => display.isAlive() && (desktop?.isAlive() ?? true),
    async close() {
      for (const part of [notifications, registry, display]) part.close();
      await desktop?.stop();
    },
  };
  return includingPopups(adapter, display.popups);
}

async function checkAccessibility(registry: Registry): Promise<Check> {
  const apps = await registry.apps().catch(messageOf);
  return check(
    'accessibility',
    typeof apps !== 'string',
    `AT-SPI, with ${apps.length} apps`,
    `no AT-SPI bus (${apps}), so every look uses pixels`,
    'sudo apt-get install at-spi2-core dbus, then run your apps and tapsight under one dbus-run-session',
  );
}

function checkVirtualDesktop(env: Env): Check {
  const fix = virtualDesktopFix(env);
  return check('virtual desktop', fix === undefined, 'can be started', 'programs are missing', fix ?? '');
}
