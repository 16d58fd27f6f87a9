// Mutter's own screen casts and remote desktop, on which GNOME's portal is built.
import { Variant } from '@jellybrick/dbus-next';
import { within } from '../../../../src/core/time.ts';
import { Bus, BusSilence, DEFAULT_DEADLINE_MS, ifRefused } from '../../dbus/bus.ts';
import type { Monitor } from '../screen.ts';
import { explain, type Remote } from './remote.ts';

const [REMOTE, CAST] = ['org.gnome.Mutter.RemoteDesktop', 'org.gnome.Mutter.ScreenCast'];

type Lifetime = Pick<Remote, 'isOpen' | 'close'>;

export const isMutter = (bus: Bus): Promise<boolean> => bus.hasOwner(CAST);

async function createSession(bus: Bus, destination: string, ...options: object[]) {
  const service = { destination, path: `/${destination.replaceAll('.', '/')}` };
  const [path] = await bus.call<[string]>(
    service,
    `${destination}.CreateSession`,
    'a{sv}'.repeat(options.length),
    options,
  );
  bus.onSignal(`${destination}.Session.Closed`, (closed) => closed === path && bus.close('mutter ended the session'));
  const call = async (method: string, signature?: string, ...body: unknown[]): Promise<string> =>
    (await bus.call<[string]>({ destination, path }, `${destination}.Session.${method}`, signature, body))[0];
  return { destination, path, call };
}

/** Starts a session, and returns the PipeWire node of each of its streams. */
async function nodesOf(bus: Bus, streams: readonly string[], start: () => Promise<unknown>): Promise<number[]> {
  const nodes = new Map<string, number>();
  const announced = new Promise<void>((resolve, reject) => {
    bus.onSignal(`${CAST}.Stream.PipeWireStreamAdded`, (path, [node]) => {
      nodes.set(path, Number(node));
      if (streams.every((stream) => nodes.has(stream))) resolve();
    });
    start().catch(reject);
  });
  await within(2 * DEFAULT_DEADLINE_MS, announced, () => new BusSilence('mutter announced no stream', true));
  return streams.map((stream) => nodes.get(stream) ?? 0);
}

/** Runs `open` on a connection of its own, since mutter ends a session when that closes. */
async function onOwnBus<T>(address: string | undefined, open: (bus: Bus) => Promise<T>): Promise<T & Lifetime> {
  const bus = new Bus(address);
  try {
    return { ...(await open(bus)), isOpen: bus.isAlive, close: () => bus.close() };
  } catch (error) {
    bus.close();
    throw error;
  }
}

export function openMutter(address: string | undefined, monitors: readonly Monitor[]): Promise<Remote> {
  return onOwnBus(address, async (bus) => {
    const remote = await createSession(bus, REMOTE);
    const id = await bus.get<string>(remote, `${REMOTE}.Session.SessionId`);
    const cast = await createSession(bus, CAST, { 'remote-desktop-session-id': new Variant('s', id) });
    const streams = await Promise.all(monitors.map(({ name }) => cast.call('RecordMonitor', 'sa{sv}', name, {})));
    const nodes = await nodesOf(bus, streams, () => remote.call('Start'));
    const notify = async (what: string, signature: string, ...values: unknown[]): Promise<void> =>
      void (await remote.call(`Notify${what}`, signature, ...values).catch(explain));
    return {
      route: "mutter's remote desktop",
      casts: monitors.map((position, index) => ({
        node: nodes[index] ?? 0,
        position,
        moveTo: ({ x, y }) => notify('PointerMotionAbsolute', 'sdd', streams[index], x, y),
      })),
      moveBy: (across, down) => notify('PointerMotionRelative', 'dd', across, down),
      turn: (axis, way) => notify('PointerAxisDiscrete', 'ui', axis, way),
      press: (what, code, down) => notify(what, what === 'PointerButton' ? 'ib' : 'ub', code, down),
    };
  });
}

export interface WindowCast extends Lifetime {
  readonly node: number;
}

/** No other window can be named. The cast stays with it until it closes. Undefined if none has the focus. */
export function castFocusedWindow(address: string | undefined): Promise<WindowCast | undefined> {
  return onOwnBus(address, async (bus) => {
    const cast = await createSession(bus, CAST, {});
    const stream = await cast.call('RecordWindow', 'a{sv}', {});
    const [node = 0] = await nodesOf(bus, [stream], () => cast.call('Start'));
    return { node };
  }).catch(ifRefused);
}
