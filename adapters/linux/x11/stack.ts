// The windows directly under the root, in the order in which the server draws them.
import type { Display, Window } from '../../../src/core/adapter.ts';
import { type Rect, shareInside } from '../../../src/core/geometry.ts';
import { type Connection, ifGone } from './connection.ts';
import { wordsOf, X } from './requests.ts';

const VIEWABLE = 2;
const INPUT_ONLY = 2;
export const ALPHA_DEPTH = 32;

export interface Layer {
  readonly id: number;
  /** On the screen. */
  readonly place: Rect;
  /** It bypasses the window manager, as menus and tooltips do. */
  readonly isPopup: boolean;
}

export async function geometryOf(x: Connection, id: number): Promise<Rect> {
  const [size, position] = await Promise.all([
    x.call(X.getGeometry, id),
    x.call(X.translateCoordinates, id, x.root, 0, 0),
  ]);
  return {
    x: position.readInt16LE(12),
    y: position.readInt16LE(14),
    width: size.readUInt16LE(16),
    height: size.readUInt16LE(18),
  };
}

export async function isViewable(x: Connection, id: number): Promise<boolean> {
  return (await x.call(X.getWindowAttributes, id)).readUInt8(26) === VIEWABLE;
}

const askedJustNow = new WeakMap<Connection, Promise<Layer[]>>();

/** Those that are showing, bottom first. Callers that ask in the same instant share one answer. */
export function layers(x: Connection): Promise<Layer[]> {
  const asked = askedJustNow.get(x) ?? readLayers(x);
  askedJustNow.set(x, asked);
  queueMicrotask(() => askedJustNow.delete(x));
  return asked;
}

async function readLayers(x: Connection): Promise<Layer[]> {
  const children = wordsOf((await x.call(X.queryTree, x.root)).subarray(32));
  const describe = async (id: number): Promise<Layer | undefined> => {
    const attributes = await x.call(X.getWindowAttributes, id);
    if (attributes.readUInt8(26) !== VIEWABLE || attributes.readUInt16LE(12) === INPUT_ONLY) return undefined;
    return { id, place: await geometryOf(x, id), isPopup: attributes.readUInt8(27) !== 0 };
  };
  return (await Promise.all(children.map((id) => describe(id).catch(ifGone)))).filter((layer) => layer !== undefined);
}

/** The child of the root that holds a window: the window manager's frame, or the window itself. */
export async function topLevelOf(x: Connection, id: number): Promise<number> {
  const parent = (await x.call(X.queryTree, id)).readUInt32LE(12);
  return parent === x.root || parent === 0 ? id : topLevelOf(x, parent);
}

export const haveSameClient = (x: Connection, a: number, b: number): boolean => (a & ~x.idMask) === (b & ~x.idMask);

/** The open popups of a window's app, bottom first, in the frame's pixels. */
export async function popupsOf(x: Connection, { id, origin }: Window): Promise<Rect[]> {
  return (await layers(x))
    .filter((layer) => layer.isPopup && haveSameClient(x, layer.id, Number(id)))
    .map(({ place }) => ({ ...place, x: place.x - origin.screenX, y: place.y - origin.screenY }));
}

export async function hasType(x: Connection, id: number, ...types: readonly string[]): Promise<boolean> {
  const [own, ...wanted] = await Promise.all([
    x.numbers(id, '_NET_WM_WINDOW_TYPE').catch(ifGone),
    ...types.map((type) => x.atom(`_NET_WM_WINDOW_TYPE_${type}`)),
  ]);
  return wanted.some((type) => own?.includes(type));
}

/** These pass by, take no clicks, and are no part of a window's content. */
export const isPassing = (x: Connection, id: number): Promise<boolean> =>
  hasType(x, id, 'TOOLTIP', 'NOTIFICATION', 'DND');

/**
 * SDL 1.2 and other old libraries go full screen in a window that bypasses the window manager, and leave their managed
 * window behind it, empty. This gives the window that shows the content in that case.
 */
export async function fullScreenOf(x: Connection, id: number, stack: readonly Layer[]): Promise<Layer | undefined> {
  const own = stack.filter((layer) => layer.isPopup && haveSameClient(x, layer.id, id));
  if (own.length === 0) return undefined;
  const monitors = await monitorsOf(x);
  const filling = own.find(({ place }) => monitors.some((monitor) => shareInside(monitor, place) === 1));
  // A translucent one is a veil over the window, as for picking a colour.
  const isOpaque = filling && (await x.call(X.getGeometry, filling.id).catch(ifGone))?.readUInt8(1) !== ALPHA_DEPTH;
  return isOpaque ? filling : undefined;
}

export async function monitorsOf(x: Connection): Promise<Display[]> {
  const reply = x.has('RANDR') ? await x.call(X.getMonitors, x.root, 1).catch(ifGone) : undefined;
  const monitors: Display[] = [];
  for (let at = 32; reply && at < reply.length; at += 24 + 4 * reply.readUInt16LE(at + 6)) {
    const name = await x.call(X.getAtomName, reply.readUInt32LE(at));
    monitors.push({
      name: name.toString('utf8', 32, 32 + name.readUInt16LE(8)),
      primary: reply.readUInt8(at + 4) !== 0 || reply.readUInt32LE(12) === 1,
      x: reply.readInt16LE(at + 8),
      y: reply.readInt16LE(at + 10),
      width: reply.readUInt16LE(at + 12),
      height: reply.readUInt16LE(at + 14),
    });
  }
  return monitors.length > 0 ? monitors : [{ name: x.display, primary: true, ...(await geometryOf(x, x.root)) }];
}
