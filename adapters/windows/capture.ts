import { windowClosed } from '../../src/core/act/focus.ts';
import type { Capture } from '../../src/core/adapter.ts';
import { area, type Rect } from '../../src/core/geometry.ts';
import { FrameComposer, type Source } from '../desktop/frame.ts';
import type { Helper } from '../desktop/helper.ts';
import type { Blocking } from './blocking.ts';
import { listMonitors, scaleAt } from './monitors.ts';
import { type Method, readScreen } from './pixels.ts';
import { clientRectOf, isPopupOf, layers } from './stack.ts';
import { IsHungAppWindow, IsIconic } from './win32/functions.ts';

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
      const popups = above.filter((layer) => isPopupOf(handle, layer));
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
          covers: above.filter((layer) => !popups.includes(layer)).map(({ place }) => inFrame(place)),
          shadow: Math.round(SHADOW * scaleAt(handle)),
          popups: popups.map(({ place }) => inFrame(place)),
        },
        { screen: async () => readScreen(client), own: methods.map(sourceOf) },
      );
    },
  };
}
