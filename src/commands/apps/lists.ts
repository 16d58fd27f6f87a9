// What is open, and on what.

import { z } from 'zod';
import { need, type Window } from '../../core/adapter.ts';
import type { Rect } from '../../core/geometry.ts';
import { withoutPopups } from '../../core/look/reframe.ts';
import { filterWindows, isApp, isSameProcess } from '../../core/look/window-choice.ts';
import { allowsName, allowsWindow } from '../../core/policy.ts';
import { counted, inert, lines, quote, words } from '../../core/wording.ts';
import type { WindowArgs } from '../../engine/options.ts';
import { device, surface } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';

const FLAGS = ['focused', 'minimized', 'maximized', 'modal', 'unplaced'] as const;

export interface WindowData
  extends Pick<Window, 'id' | 'app' | 'pid' | 'title' | 'url' | 'owner' | (typeof FLAGS)[number]> {
  /** The client area's place on the screen. */
  readonly bounds: Rect;
}

export function publishWindow(window: Window): WindowData {
  const { id, app, pid, title, url, origin, size, focused, minimized, maximized, modal, unplaced, owner } =
    withoutPopups(window);
  const bounds = { x: origin.screenX, y: origin.screenY, ...size };
  return { id, app, pid, title, url, bounds, focused, minimized, maximized, modal, unplaced, owner };
}

export const placeIn = ({ x, y, width, height }: Rect): string => `${width}x${height} at ${x},${y}`;

async function windowsOf(context: Context, args: WindowArgs): Promise<Window[]> {
  const { adapter } = await context.open(args.device);
  const { policy } = context.session.settings;
  return filterWindows(await adapter.windows.list(), args).filter((window) => allowsWindow(policy, window));
}

export const listWindows = command({
  name: 'list-windows',
  group: 'Apps',
  summary: 'List the open windows, topmost first',
  example: 'list-windows --app openttd',
  effect: 'reads',
  args: z.strictObject(surface),
  run: async (args, context) => ({ windows: (await windowsOf(context, args)).map(publishWindow) }),
  render: ({ windows }) =>
    lines(
      windows.map((window) =>
        words(
          window.id,
          inert(window.app),
          quote(window.title),
          window.url && inert(window.url),
          `pid ${window.pid ?? 'unknown'}`,
          placeIn(window.bounds),
          ...FLAGS.filter((flag) => window[flag]),
        ),
      ),
    ) || 'no windows',
});

export const listApps = command({
  name: 'list-apps',
  group: 'Apps',
  summary: 'List the apps that have a window, and on a phone those that can be launched',
  example: 'list-apps',
  effect: 'reads',
  args: z.strictObject(device),
  async run(args, context) {
    const windows = await windowsOf(context, args);
    const firsts = windows.filter((window) => windows.find((other) => isSameProcess(other, window)) === window);
    const apps = firsts.map((first) => {
      const own = windows.filter((other) => isSameProcess(other, first));
      return {
        name: first.app,
        names: first.appNames,
        pid: first.pid,
        windows: own.length,
        focused: own.some((window) => window.focused),
      };
    });
    const installed = (await (await context.open(args.device)).adapter.apps?.installed?.()) ?? [];
    const others = installed
      .filter(({ name }) => allowsName(context.session.settings.policy, name) && !windows.some((w) => isApp(w, name)))
      .map(({ name, pid }) => ({ name, names: [name], pid, windows: 0, focused: false }));
    return { apps: [...apps, ...others] };
  },
  render: ({ apps }) =>
    lines(
      apps.map((app) =>
        app.windows === 0
          ? words(inert(app.name), app.pid !== undefined && `pid ${app.pid} in the background`)
          : words(
              inert(app.name),
              `pid ${app.pid ?? 'unknown'}`,
              counted(app.windows, 'window'),
              app.focused && 'focused',
            ),
      ),
    ) || 'no apps',
});

export const listDisplays = command({
  name: 'list-displays',
  group: 'Apps',
  summary: 'List the monitors, with their places on the screen',
  example: 'list-displays',
  effect: 'reads',
  args: z.strictObject(device),
  run: async (args, context) => ({
    displays: await need((await context.open(args.device)).adapter, 'windowManager').displays(),
  }),
  render: ({ displays }) =>
    lines(displays.map((display) => words(inert(display.name), placeIn(display), display.primary && 'primary'))),
});

export const listDevices = command({
  name: 'list-devices',
  group: 'Apps',
  summary: 'List what --device can name',
  example: 'list-devices',
  effect: 'reads',
  args: z.strictObject({}),
  run: async (_, { session, client }) => ({ devices: await session.listDevices(client.env) }),
  render: ({ devices }) =>
    lines(devices.map(({ id, ready, detail }) => words(inert(id), ready ? 'ready:' : 'not ready:', inert(detail)))),
});
