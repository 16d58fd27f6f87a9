// The windows directly under the root, in the order in which the server draws them.
import type { Window } from '../../../src/core/adapter.ts';
import type { Rect } from '../../../src/core/geometry.ts';
import { type Connection, ifGone } from './connection.ts';
import { wordsOf, X } from './requests.ts';

const VIEWABLE = 2;
const INPUT_ONLY = 2;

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

/** Those that are showing, bottom first. */
export async function layers(x: Connection): Promise<Layer[]> {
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
