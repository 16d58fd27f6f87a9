// How a toolkit's coordinates become the frame's, on X11 and on Wayland.
import type { Window } from '../../../src/core/adapter.ts';
import { type Point, type Rect, sameSize, scaleRect } from '../../../src/core/geometry.ts';
import { type Accessible, SCREEN, WINDOW } from './accessible.ts';
import { MANY_CHILDREN } from './long-lists.ts';
import type { Toolkit } from './registry.ts';
import type { Dialect } from './walk.ts';

/** A toolkit's own border around a window is at most this many units wide. */
const BORDER = 6;
/** Chromium has four boxes as large as its window around its first real part. */
const MOST_WRAPPERS = 6;

export type Surface =
  /** `popups` gives the places of the app's open popup windows, in the frame's pixels. */
  | { readonly kind: 'x11'; popups(): Promise<Rect[]> }
  /** `scale` is pixels per unit of the app. */
  | { readonly kind: 'wayland'; readonly scale: number };

/** A top-level object, in its toolkit's coordinates. */
export interface Outline {
  readonly extents: Rect | undefined;
  /** Those of its outermost widgets. They are needed only on Wayland. */
  readonly parts: readonly Rect[];
}

export const isGtk4 = ({ name, major }: Toolkit): boolean => name === 'gtk' && major >= 4;

/** GTK 4 cannot know screen positions, and Qt's window-relative ones are wrong. */
export const coordinatesOf = (toolkit: Toolkit): number => (isGtk4(toolkit) ? WINDOW : SCREEN);

export async function partsOf(node: Accessible, whole: Rect, coordinates: number, depth = 0): Promise<Rect[]> {
  const partsIn = async (child: Accessible): Promise<Rect[]> => {
    const part = await child.extents(coordinates);
    if (!part || !sameSize(part, whole)) return part ? [part] : [];
    return depth < MOST_WRAPPERS && (await child.childCount()) < MANY_CHILDREN
      ? partsOf(child, whole, coordinates, depth + 1)
      : [];
  };
  return (await Promise.all((await node.children()).map(partsIn))).flat();
}

/** Toolkits give logical pixels. GTK 3 counts the window manager's border too, so the ratio is rounded to a usual one. */
function scaleOnX({ size, pixelRatio }: Window, extents: Rect | undefined, toolkit: Toolkit): number {
  const ratio = extents ? size.width / pixelRatio / extents.width : 1;
  return pixelRatio * Math.max(1, toolkit.name === 'qt' ? Math.round(ratio * 4) / 4 : Math.round(ratio));
}

/**
 * On Wayland an app counts from its own surface. That is larger than the frame if it has a shadow, which is alike at
 * both sides and deeper below, and smaller if the title bar is not the app's own or the window cannot fill its tile.
 */
export function frameCorner({ extents, parts }: Outline, width: number, height: number): Point {
  if (!extents) return { x: 0, y: 0 };
  const [side, spare] = [(extents.width - width) / 2, extents.height - height];
  if (side < -BORDER) return { x: extents.x + side, y: extents.y + Math.min(0, spare / 2) };
  if (side <= 0) return { x: extents.x + side, y: extents.y + Math.min(0, spare - side) };
  // A title bar is as wide as the frame. With none, the window is merely too large for its tile.
  const tops = parts.filter((part) => Math.abs(part.width - width) <= BORDER).map(({ y }) => y);
  return tops.length > 0 ? { x: extents.x + side, y: Math.min(...tops) } : extents;
}

export function dialectOf(window: Window, top: Outline, toolkit: Toolkit, surface: Surface): Dialect {
  const { origin, size, pixelRatio } = window;
  const scale = surface.kind === 'x11' ? scaleOnX(window, top.extents, toolkit) : surface.scale;
  let corner = { x: origin.screenX * pixelRatio, y: origin.screenY * pixelRatio };
  if (surface.kind === 'wayland') {
    const { x, y } = frameCorner(top, Math.round(size.width / scale), Math.round(size.height / scale));
    corner = { x: x * scale, y: y * scale };
  } else if (isGtk4(toolkit)) corner = { x: 0, y: 0 };
  return {
    coordinates: coordinatesOf(toolkit),
    toFrame(extents) {
      const scaled = scaleRect(extents, scale);
      return { ...scaled, x: scaled.x - Math.round(corner.x), y: scaled.y - Math.round(corner.y) };
    },
    marksShowing: !isGtk4(toolkit),
    keepsOrder: ['chromium', 'gecko'].includes(toolkit.name),
  };
}
