import { windowClosed } from '../../src/core/act/focus.ts';
import type { Capture, Window } from '../../src/core/adapter.ts';
import { area, centre, intersect, type Rect, union } from '../../src/core/geometry.ts';
import { FrameComposer, type Source } from '../desktop/frame.ts';
import type { Helper } from '../desktop/helper.ts';
import type { Popup, Popups } from '../desktop/popups.ts';
import type { Blocking } from './blocking.ts';
import { listMonitors, scaleAt } from './monitors.ts';
import { type Method, readScreen } from './pixels.ts';
import { clientRectOf, isPopupOf, layers, POPUP_CLASSES, pidOf, windowAt } from './stack.ts';
import { IsHungAppWindow, IsIconic } from './win32/functions.ts';
import type { Handle } from './win32/types.ts';

/** At 100%. Windows 11 draws the widest shadows. */
const SHADOW = 48;
const READ_MS = 2000;

export function createCapture(helper: Helper<Blocking>): Capture {
  const composer = new FrameComposer();
  return {
    async grab(window) {
      const handle = Number(window.id);
      const client = clientRectOf(handle);
      if (!client || area(client) === 0 || IsIconic(handle)) throw windowClosed(window);
      const size = { width: client.width, height: client.height };
      const inFrame = ({ x, y, width, height }: Rect): Rect => ({ x: x - client.x, y: y - client.y, width, height });
      const stack = layers();
      const depth = stack.findIndex((layer) => layer.handle === handle);
      if (depth < 0) throw windowClosed(window);
      const above = stack.slice(0, depth).filter(({ kind }) => kind !== 'overlay');
      const own = above.filter((layer) => isPopupOf(handle, layer));
      const methods: Method[] = IsHungAppWindow(handle) ? ['drawn'] : ['composed', 'drawn'];
      const sourceOf =
        (method: Method): Source =>
        () =>
          helper.call(READ_MS, 'readWindow', handle, method, size).catch(() => undefined);
      return composer.compose(
        window.id,
        {
          size,
          screens: listMonitors().map(inFrame),
          covers: above.filter((layer) => !own.includes(layer)).map(({ place }) => inFrame(place)),
          shadow: Math.round(SHADOW * scaleAt(handle)),
          popups: own.map(({ place }) => inFrame(place)),
        },
        { screen: async () => readScreen(client), own: methods.map(sourceOf) },
      );
    },
  };
}

export const popups: Popups = async () => {
  const open = layers().filter(({ kind }) => kind === 'popup');
  const [first, ...others] = open.length > 0 ? listMonitors() : [];
  return open.reverse().flatMap((layer): Popup[] => {
    const place = first && intersect(layer.place, others.reduce(union, first));
    if (!place || !isOnTop(layer.handle, place)) return [];
    const belongsTo = ({ id }: Window): boolean => isPopupOf(Number(id), layer);
    return [{ place, isMenu: POPUP_CLASSES.has(layer.className), belongsTo, read: async () => readScreen(place) }];
  });
};

/** A popup is read from the screen, so one that lies under another app's window is left out. A submenu may cover it. */
function isOnTop(handle: Handle, place: Rect): boolean {
  const { x, y } = centre(place);
  return pidOf(windowAt(x, y)) === pidOf(handle);
}
