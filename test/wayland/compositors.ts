// How each compositor is started with no screen, and with what a desktop has around it.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import type { Desktop } from './rig.ts';

const SWAY_CONFIG = `
output HEADLESS-1 resolution 1280x900
xwayland force
for_window [title=".*"] floating enable
focus_follows_mouse no
swaybg_command -
exec xhost +si:localuser:root && env > env.part && mv env.part env
`;

export async function startSway(desktop: Desktop): Promise<void> {
  await desktop.startBuses();
  const env = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
  desktop.run(['sway', '--config', desktop.write('sway.conf', SWAY_CONFIG)], { env });
  await desktop.adoptEnv('env', 'WAYLAND_DISPLAY', 'DISPLAY', 'SWAYSOCK');
}

export const swaymsg = async ({ env }: Desktop, ...words: string[]): Promise<string> =>
  (await promisify(execFile)('/usr/bin/swaymsg', ['--', ...words], { env, timeout: 30_000 })).stdout;

/** Mutter tells its own children where its displays are, and ends when its child does. */
export async function startMutter(desktop: Desktop, { size = '1280x900', flags = [] as string[] } = {}): Promise<void> {
  await desktop.startBuses();
  desktop.run(['pipewire']);
  await desktop.until('PipeWire', () => existsSync(desktop.path('pipewire-0')));
  desktop.run(['wireplumber']);
  const child = ['sh', '-c', 'env > env.part && mv env.part env && exec sleep infinity'];
  const headless = ['--headless', '--wayland', '--sm-disable', '--virtual-monitor', size];
  desktop.run(['mutter', ...headless, ...flags, '--', ...child]);
  await desktop.adoptEnv('env', 'WAYLAND_DISPLAY', 'DISPLAY', 'XAUTHORITY');
  await desktop.untilOwned('org.gnome.Mutter.RemoteDesktop');
}

/** GNOME's own portal and dialog. The portal looks into its callers' processes, so it runs as the same user as they do. */
export async function startPortal(desktop: Desktop): Promise<void> {
  desktop.run(['xdg-desktop-portal-gnome'], { asClient: true });
  await desktop.untilOwned('org.freedesktop.impl.portal.desktop.gnome');
  desktop.run(['xdg-desktop-portal'], { asClient: true });
  await desktop.untilOwned('org.freedesktop.portal.Desktop');
}
