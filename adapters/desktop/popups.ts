// Menus and lists that open past a window's edge. Each is a system window of its own, and to a person a part of the
// window that opened it. So that window's frame grows to hold them, for its pixels, its tree and its points alike.
import type { Adapter, Capture, Element, Tree, Window, Windows } from '../../src/core/adapter.ts';
import { contains, gap, type Point, type Rect, scaleRect, toFrame, union, whole } from '../../src/core/geometry.ts';
import { clientAreaOf, paste, shifted, shiftedPicture, withFrame, withoutPopups } from '../../src/core/look/reframe.ts';
import type { Picture } from '../../src/core/vision.ts';

/** In screen units. Thinner ones are drawn shadows and borders, or windows that an app keeps for its own purposes. */
const MIN_SIDE = 12;
/** In screen units. A list opens beside its control or the pointer. Further off, an untyped popup is a toast or a gadget. */
const NEAR = 64;

export interface Popup {
  /** What shows of it, in screen units. */
  readonly place: Rect;
  /** The system says that it is a menu or a list. */
  readonly isMenu: boolean;
  belongsTo(window: Window): boolean;
  /** The pixels of `place`, at this window's scale. Undefined if it has closed. */
  read(window: Window): Promise<Picture | undefined>;
}

/** All that are open, bottom first, without tooltips. */
export type Popups = () => Promise<Popup[]>;

function placeIn(window: Window, { place }: Popup): Rect {
  const { screenX, screenY } = window.origin;
  return scaleRect({ ...place, x: place.x - screenX, y: place.y - screenY }, window.pixelRatio);
}

/** The window with its popups in its frame. A popup belongs to the window of its app that is in front. */
export function widen(window: Window, windows: readonly Window[], popups: readonly Popup[]): Window {
  let frame = whole(window.size);
  for (const popup of popups) {
    const owners = windows.filter((other) => !other.minimized && !other.unplaced && popup.belongsTo(other));
    const isOwn = (owners.find(({ focused }) => focused) ?? owners[0]) === window;
    const place = placeIn(window, popup);
    const isAttached = popup.isMenu || gap(place, frame) <= NEAR * window.pixelRatio;
    if (isOwn && isAttached && Math.min(popup.place.width, popup.place.height) >= MIN_SIDE) frame = union(frame, place);
  }
  return withFrame(window, { x: Math.abs(frame.x), y: Math.abs(frame.y) }, frame);
}

function windowsWithPopups(windows: Windows, popups: Popups): Windows {
  return {
    async list() {
      const [listed, open] = await Promise.all([windows.list(), popups()]);
      return listed.map((window) => widen(window, listed, open));
    },
    async coverAt(window, at) {
      const point = toFrame(window, at);
      const isOnPopup = (popup: Popup): boolean => popup.belongsTo(window) && contains(placeIn(window, popup), point);
      // The rest of a grown frame is black, and what lies there may be the window's own title bar.
      const isBeside = window.client && !contains(window.client, point) && !(await popups()).some(isOnPopup);
      return isBeside ? 'what lies beside the window' : windows.coverAt(withoutPopups(window), at);
    },
    activate: (window) => windows.activate(withoutPopups(window)),
  };
}

function captureWithPopups(capture: Capture, popups: Popups): Capture {
  return {
    ...capture,
    async grab(window) {
      if (!window.client) return capture.grab(window);
      const shot = await capture.grab(withoutPopups(window));
      const frame = shiftedPicture(shot, window.client, window.size);
      for (const popup of await popups()) {
        const pixels = popup.belongsTo(window) && !window.whyNotCaptured ? await popup.read(window) : undefined;
        if (pixels) paste(frame, pixels, placeIn(window, popup));
      }
      // Inside the client area the platform has laid them already, and knows better what is translucent.
      paste(frame, shot, window.client);
      return frame;
    },
  };
}

const shiftedElement = (element: Element, by: Point): Element => ({
  ...element,
  bounds: element.bounds && shifted(element.bounds, by),
  children: element.children.map((child) => shiftedElement(child, by)),
});

/** For a tree that gives bounds from the corner of the client area, and has no hit test. */
function treeWithPopups(tree: Tree): Tree {
  return {
    async read(window) {
      const read = await tree.read(withoutPopups(window));
      if (read.kind !== 'known' || !window.client) return read;
      return { ...read, roots: read.roots.map((root) => shiftedElement(root, clientAreaOf(window))) };
    },
    perform: (window, handle, action) => tree.perform(withoutPopups(window), handle, action),
    prefersRealInput: async (window, role) => (await tree.prefersRealInput?.(window, role)) ?? false,
  };
}

/** An adapter that knows only client areas, as one whose frames hold their windows' popups. */
export function includingPopups(adapter: Adapter, popups: Popups): Adapter {
  const { windows, capture, tree, windowManager } = adapter;
  return {
    ...adapter,
    windows: windowsWithPopups(windows, popups),
    capture: captureWithPopups(capture, popups),
    ...(tree && { tree: treeWithPopups(tree) }),
    ...(windowManager && {
      windowManager: {
        request: (window, change) => windowManager.request(withoutPopups(window), change),
        displays: () => windowManager.displays(),
      },
    }),
  };
}
