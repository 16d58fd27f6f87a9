// A window's pixels. A frame is in pixels and the screen in points, of which a Retina display has half as many.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { windowClosed } from '../../src/core/act/focus.ts';
import type { Capture, Window } from '../../src/core/adapter.ts';
import { intersect, type Rect, type Size, sameSize, scaleRect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { FrameComposer } from '../desktop/frame.ts';
import type { Helper } from '../desktop/helper.ts';
import { blankPicture, framed } from '../desktop/pictures.ts';
import type { Popup, Popups } from '../desktop/popups.ts';
import type { Blocking } from './blocking.ts';
import { above, screenOf } from './stack.ts';
import type { MacWindows } from './windows.ts';

/** In points, below the front window. */
const SHADOW = 72;
/** kCGPopUpMenuWindowLevel. */
const MENU_LEVEL = 101;
/** The first capture starts ScreenCaptureKit. */
const CAPTURE_MS = 8000;

/** xa11y captures only the screen, and the call for one window is gone from the SDK. Apple's own tool still has it. */
async function readWindow(id: string, size: Size, folder: string): Promise<Picture | undefined> {
  const file = join(folder, `${randomUUID()}.png`);
  try {
    await promisify(execFile)('/usr/sbin/screencapture', ['-x', '-o', `-l${id}`, file], { timeout: CAPTURE_MS });
    const { default: sharp } = await import('sharp');
    const { data, info } = await sharp(file).flatten().ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    // It is larger when a popover reaches outside the window.
    return sameSize(info, size) ? { ...size, data } : undefined;
  } catch {
    return undefined;
  } finally {
    await rm(file, { force: true });
  }
}

export function createCapture(
  helper: Pick<Helper<Blocking>, 'call'>,
  windows: Pick<MacWindows, 'use' | 'survey'>,
  folder: string,
): Capture {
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
      async function readScreen(): Promise<Picture | undefined> {
        if (!region) return undefined;
        const part = inFrame(region);
        const picture = await helper.call(CAPTURE_MS, 'readScreen', region, part).catch(() => undefined);
        return picture && framed(picture, part, size);
      }
      return composer.compose(
        window.id,
        {
          size,
          screens: region ? [inFrame(region)] : [],
          covers: over.covers.map((cover) => inFrame(cover.place)),
          shadow: Math.round(SHADOW * scale),
          popups: over.popups.map((popup) => inFrame(popup.place)),
        },
        { screen: readScreen, own: [() => readWindow(window.id, size, folder)] },
      );
    },
  };
}

/** Only menus. An app's other floating surfaces include its icon in the menu bar, which is no part of a window. */
export function createPopups(helper: Pick<Helper<Blocking>, 'call'>, windows: Pick<MacWindows, 'survey'>): Popups {
  return async () => {
    const { onScreen, screens } = await windows.survey();
    const menus = onScreen.filter(({ level }) => level === MENU_LEVEL).reverse();
    return menus.flatMap((menu): Popup[] => {
      const screen = screenOf(menu.place, screens);
      const place = screen && intersect(menu.place, screen);
      if (!place) return [];
      const read = ({ pixelRatio }: Window): Promise<Picture | undefined> =>
        helper.call(CAPTURE_MS, 'readScreen', place, scaleRect(whole(place), pixelRatio)).catch(() => undefined);
      return [{ place, isMenu: true, belongsTo: ({ pid }) => pid === menu.pid, read }];
    });
  };
}
