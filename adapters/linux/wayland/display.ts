// A Wayland compositor as the display. Two things vary among them: the way to their screen, and to their windows.
import type { Check, Env } from '../../../src/core/adapter.ts';
import { sleep } from '../../../src/core/time.ts';
import type { Registry } from '../atspi/registry.ts';
import type { Surfaces } from '../atspi/tree.ts';
import { check, type DisplayServer } from '../display.ts';
import { X11Clipboard } from '../x11/clipboard.ts';
import type { Connection } from '../x11/connection.ts';
import { answersPing, pingFocused } from '../x11/ping.ts';
import { popupsOf } from '../x11/stack.ts';
import { createCapture, createPopups } from './capture.ts';
import { Compositor } from './protocol/connection.ts';
import { remoteScreen } from './remote/screen.ts';
import { pointerOf, type Screen } from './screen.ts';
import { AccessibleWindows } from './windows/accessible.ts';
import { asDisplay, type Desktop, isNative, monitorOf, placeOf } from './windows/desktop.ts';
import { GatheredDesktop } from './windows/gathered.ts';
import { SwayDesktop } from './windows/sway.ts';
import { swayIpcOf } from './windows/sway-ipc.ts';
import { dataControlClipboard } from './wlroots/clipboard.ts';
import { isWlroots, wlrootsScreen } from './wlroots/screen.ts';
import { Xwayland } from './xwayland.ts';

/** Mutter passes input on with its next frame. If that is slow to draw, a press and its release would arrive together. */
const FRAME_MS = 20;

export interface WaylandRequest {
  readonly env: Env;
  readonly registry: Registry;
  /** To the compositor's Xwayland, if it has one. */
  readonly x: Connection | undefined;
  readonly lastingFolder: string;
}

function assemble(
  compositor: Compositor,
  screen: Screen,
  xwayland: Xwayland | undefined,
  { env, registry, x }: WaylandRequest,
): DisplayServer {
  const accessible = new AccessibleWindows(registry);
  const sway = isWlroots(compositor) && swayIpcOf(compositor, env);
  const desktop: Desktop = sway
    ? new SwayDesktop(sway, screen, accessible, xwayland)
    : new GatheredDesktop(screen, accessible, xwayland);
  // Mutter has no protocol for the clipboard, and keeps Xwayland's in step with its own.
  const clipboard = dataControlClipboard(compositor) ?? (x && new X11Clipboard(x));
  const surfaces: Surfaces = async (window) =>
    x && !isNative(window)
      ? { kind: 'x11', popups: () => popupsOf(x, window) }
      : { kind: 'wayland', scale: monitorOf(placeOf(window), await screen.monitors())?.appScale ?? 1 };
  const checks: Check[] = [
    { name: 'display', ok: true, detail: `Wayland on ${env.WAYLAND_DISPLAY}${x ? `, Xwayland on ${x.display}` : ''}` },
    { name: 'windows', ok: true, detail: desktop.source },
    { name: 'capture', ok: true, detail: screen.route },
    { name: 'input', ok: true, detail: screen.route },
    check(
      'clipboard',
      clipboard !== undefined,
      'reachable',
      'out of reach without Xwayland',
      'Set DISPLAY and XAUTHORITY',
    ),
  ];
  const { WAYLAND_DISPLAY, XDG_RUNTIME_DIR, XAUTHORITY } = env;
  return {
    parts: {
      windows: desktop,
      windowManager: {
        request: (window, change) => desktop.request(window, change),
        displays: async () => (await screen.monitors()).map(asDisplay),
      },
      capture: createCapture(screen, desktop),
      pointer: pointerOf(screen.mouse),
      keyboard: screen.keyboard,
      ...(clipboard && { clipboard }),
      async catchUp(timeout) {
        await sleep(FRAME_MS);
        await compositor.sync();
        if (x) await pingFocused(x, timeout);
      },
    },
    surfaces,
    // A compositor pings its native windows, and tells nobody the result.
    ping: async (window, timeout) => (x && !isNative(window) ? answersPing(x, window, timeout) : undefined),
    popups: createPopups(screen, xwayland),
    env: { WAYLAND_DISPLAY, XDG_RUNTIME_DIR, DISPLAY: x?.display, XAUTHORITY },
    launched: (pid) => desktop.launched?.(pid),
    diagnose: async () => checks,
    isAlive: () => compositor.isAlive() && screen.isAlive() && (x?.isAlive() ?? true),
    close() {
      for (const part of [desktop, screen, xwayland, x, compositor]) part?.close();
    },
  };
}

/** Undefined for a compositor that lets no program see or use its screen. */
export async function waylandDisplay(request: WaylandRequest): Promise<DisplayServer | undefined> {
  const compositor = await Compositor.open(request.env);
  const xwayland = request.x && new Xwayland(request.x, request.registry.nameOf);
  let display: DisplayServer | undefined;
  try {
    const screen = isWlroots(compositor)
      ? wlrootsScreen(compositor, async () => xwayland?.catchUp())
      : await remoteScreen({ ...request, compositor, keyboardOfX: async () => xwayland?.keyboard() });
    await compositor.sync();
    display = screen && assemble(compositor, screen, xwayland, request);
    return display;
  } finally {
    if (!display) compositor.close();
  }
}
