// A window's pixels. A frame is in pixels and the screen in points, of which a Retina display has half as many.

import { windowClosed } from '../../src/core/act/focus.ts';
import type { Capture, Window } from '../../src/core/adapter.ts';
import { messageOf } from '../../src/core/errors.ts';
import { intersect, type Rect, scaleRect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { FrameComposer } from '../desktop/frame.ts';
import { blankPicture, framed } from '../desktop/pictures.ts';
import type { Popup, Popups } from '../desktop/popups.ts';
import type { Camera } from './screencapture.ts';
import { above, screenOf } from './stack.ts';
import type { MacWindows } from './windows.ts';

/** In points, below the front window. */
const SHADOW = 72;
/** kCGPopUpMenuWindowLevel. */
const MENU_LEVEL = 101;

export function createCapture(camera: Camera, windows: Pick<MacWindows, 'use' | 'survey'>): Capture {
  const composer = new FrameComposer();
  return {
    async grab(window) {
      windows.use(window);
      if (window.whyNotCaptured) return { ...blankPicture(window.size), missing: window.whyNotCaptured };
      const survey = await windows.survey();
      const over = above(survey, window.id);
      const place = survey.onScreen.find(({ id }) => String(id) === window.id)?.place;
      if (!over || !place) throw windowClosed(window);
      const screen = screenOf(place, survey.screens);
      const scale = screen?.scale ?? 1;
      const inFrame = (rect: Rect): Rect => scaleRect({ ...rect, x: rect.x - place.x, y: rect.y - place.y }, scale);
      const { width, height } = inFrame(place);
      const size = { width, height };
      const region = screen && intersect(place, screen);
      /** Why the latest read of the screen failed. */
      let failure: string | undefined;
      async function readScreen(): Promise<Picture | undefined> {
        try {
          if (!region) throw new Error('the window is outside every display');
          const part = inFrame(region);
          const picture = framed(await camera.screen(region, part), part, size);
          failure = undefined;
          return picture;
        } catch (error) {
          failure = messageOf(error);
          return undefined;
        }
      }
      const shot = await composer.compose(
        window.id,
        {
          size,
          screens: region ? [inFrame(region)] : [],
          covers: over.covers.map((cover) => inFrame(cover.place)),
          shadow: Math.round(SHADOW * scale),
          popups: over.popups.map((popup) => inFrame(popup.place)),
        },
        { screen: readScreen, own: [() => camera.window(window.id, size).catch(() => undefined)] },
      );
      return shot.missing && failure ? { ...shot, missing: `the screen cannot be captured: ${failure}` } : shot;
    },
  };
}

/** Only menus. An app's other floating surfaces include its icon in the menu bar, which is no part of a window. */
export function createPopups(camera: Camera, windows: Pick<MacWindows, 'survey'>): Popups {
  return async () => {
    const { onScreen, screens } = await windows.survey();
    const menus = onScreen.filter(({ level }) => level === MENU_LEVEL).reverse();
    return menus.flatMap((menu): Popup[] => {
      const screen = screenOf(menu.place, screens);
      const place = screen && intersect(menu.place, screen);
      if (!place) return [];
      const read = ({ pixelRatio }: Window): Promise<Picture | undefined> =>
        camera.screen(place, scaleRect(whole(place), pixelRatio)).catch(() => undefined);
      return [{ place, isMenu: true, belongsTo: ({ pid }) => pid === menu.pid, read }];
    });
  };
}
