// The screen of GNOME or KDE: input through a remote desktop session, and pictures from its PipeWire streams.
import { join } from 'node:path';
import type { Env, Keyboard } from '../../../../src/core/adapter.ts';
import { contains } from '../../../../src/core/geometry.ts';
import { poll, sleep } from '../../../../src/core/time.ts';
import { Bus, BusSilence } from '../../dbus/bus.ts';
import type { Compositor } from '../protocol/connection.ts';
import { EVENT } from '../protocol/messages.ts';
import { watchOutputs } from '../protocol/outputs.ts';
import type { Monitor, Screen, WindowFeed } from '../screen.ts';
import { Feed } from './feed.ts';
import { RemoteKeyboard } from './keyboard.ts';
import { castFocusedWindow, isMutter, openMutter } from './mutter.ts';
import { connectPipeWire, type PipeWire } from './pipewire.ts';
import { hasPortal, openPortal } from './portal.ts';
import { type Cast, castOfMonitor, explain, type Remote } from './remote.ts';
import { reachingScaledMonitors } from './scaled.ts';

const [HAS_POINTER, HAS_KEYBOARD] = [1, 2];
const LEFT_SHIFT = 42;
/** An app takes a moment to listen to a device that has just come. */
const NEW_DEVICE_MS = 200;
/** An allowance, not a measurement: at 60 Hz, one refresh to copy the picture and one for PipeWire to deliver it. */
const STREAM_LATENCY_MS = 34;

export interface RemoteRequest {
  readonly env: Env;
  readonly compositor: Compositor;
  readonly lastingFolder: string;
  readonly keyboardOfX: () => Promise<Keyboard | undefined>;
}

/** The portal, wherever there is one and somebody to answer it. Nobody sits at a headless mutter with no shell. */
async function chooseRoute(address: string | undefined, monitors: readonly Monitor[]) {
  const bus = new Bus(address);
  try {
    const [mutter, hasShell] = await Promise.all([isMutter(bus), bus.hasOwner('org.gnome.Shell')]);
    const isUnattended = mutter && !hasShell && monitors.every(({ name }) => name.startsWith('Meta-'));
    return { mutter, portal: !isUnattended && (await hasPortal(bus)) };
  } catch (error) {
    if (error instanceof BusSilence && !error.timedOut) return { mutter: false, portal: false };
    throw error;
  } finally {
    bus.close();
  }
}

/** A machine with no mouse or keyboard gets them with a session's first event of each kind. Returns the seat. */
async function plugIn(compositor: Compositor, remote: Remote): Promise<number> {
  const seat = compositor.bind('wl_seat');
  let devices = 0;
  compositor.on(seat, EVENT.seatCapabilities, (now) => {
    devices = now;
  });
  const hasBoth = (): boolean => (devices & HAS_POINTER) > 0 && (devices & HAS_KEYBOARD) > 0;
  await compositor.sync();
  if (hasBoth()) return seat;
  await remote.moveBy(0, 0);
  for (const down of [true, false]) await remote.press('KeyboardKeycode', LEFT_SHIFT, down);
  await poll(() => compositor.sync(), hasBoth, { timeout: 2000 });
  await sleep(NEW_DEVICE_MS);
  return seat;
}

async function watchFocused(address: string | undefined, pipeWire: PipeWire): Promise<WindowFeed | undefined> {
  const cast = await castFocusedWindow(address).catch(explain);
  if (!cast) return undefined;
  const feed = new Feed(pipeWire.open(cast.node));
  return {
    latest: async () => (cast.isOpen() ? feed.latest() : undefined),
    isAlive: () => cast.isOpen() && feed.isAlive(),
    close() {
      feed.close();
      cast.close();
    },
  };
}

/** Undefined on a desktop that has no remote desktop service. */
export async function remoteScreen(request: RemoteRequest): Promise<Screen | undefined> {
  const { env, compositor, lastingFolder, keyboardOfX } = request;
  const address = env.DBUS_SESSION_BUS_ADDRESS;
  const outputs = watchOutputs(compositor);
  const { mutter, portal } = await chooseRoute(address, await outputs()).catch(explain);
  if (!mutter && !portal) return undefined;
  const pipeWire = connectPipeWire(env);
  let remote: Remote | undefined;
  try {
    remote = await (portal
      ? openPortal(address, join(lastingFolder, 'portal-token'))
      : openMutter(address, await outputs()));
    if (portal && mutter) remote = await reachingScaledMonitors(remote, address, await outputs());
    const keyboard = new RemoteKeyboard(remote, keyboardOfX);
    await keyboard.followKeymap(compositor, await plugIn(compositor, remote));
    return {
      ...monitorsOf(remote, pipeWire, outputs, mutter),
      keyboard,
      watchFocused: mutter ? () => watchFocused(address, pipeWire) : undefined,
    };
  } catch (error) {
    remote?.close();
    pipeWire.close();
    return explain(error);
  }
}

/** Mutter takes a position in a stream's pixels, also through its portal, and other desktops take it in units. */
function monitorsOf(
  remote: Remote,
  pipeWire: PipeWire,
  outputs: () => Promise<Monitor[]>,
  countsPixels: boolean,
): Omit<Screen, 'keyboard'> {
  const feeds = new Map(remote.casts.map((cast) => [cast, new Feed(pipeWire.open(cast.node))]));
  const castOf = (monitor: Monitor): Cast | undefined => castOfMonitor(remote, monitor);
  const monitors = async (): Promise<Monitor[]> => (await outputs()).filter(castOf);
  return {
    route: remote.route,
    monitors,
    latencyMs: STREAM_LATENCY_MS,
    async read(monitor) {
      const cast = castOf(monitor);
      return cast && remote.isOpen() ? feeds.get(cast)?.latest() : undefined;
    },
    mouse: {
      async moveTo(point) {
        const monitor = (await monitors()).find((each) => contains(each, point));
        if (!monitor) return;
        const scale = countsPixels ? monitor.pixelRatio : 1;
        const within = { x: (point.x - monitor.x) * scale, y: (point.y - monitor.y) * scale };
        await castOf(monitor)?.moveTo(within);
      },
      moveBy: remote.moveBy,
      button: (code, down) => remote.press('PointerButton', code, down),
      turn: remote.turn,
    },
    isAlive: () => remote.isOpen() && [...feeds.values()].every((feed) => feed.isAlive()),
    close() {
      for (const part of [...feeds.values(), remote, pipeWire]) part.close();
    },
  };
}
