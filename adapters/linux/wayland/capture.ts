// A window's pixels, cut from those of its monitor.
import type { Capture, Window } from '../../../src/core/adapter.ts';
import { area, type Rect, type Size, scaleRect, sharedArea, whole } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import { FrameComposer } from '../../desktop/frame.ts';
import { blankPicture, fromBgrx } from '../../desktop/pictures.ts';
import type { Popups } from '../../desktop/popups.ts';
import { copyInto } from './raster.ts';
import type { Monitor, Screen } from './screen.ts';
import { type Desktop, isNative, placeOf } from './windows/desktop.ts';
import type { Xwayland } from './xwayland.ts';

/** GTK's, in units. */
const SHADOW = 30;

/** A place on the screen, from the monitors that have this scale. */
async function cutOut(screen: Screen, place: Rect, size: Size, pixelRatio: number): Promise<Picture | undefined> {
  const pixels = new Int32Array(area(size));
  for (const monitor of await monitorsAt(screen, place, pixelRatio)) {
    const raster = await screen.read(monitor);
    if (!raster) return undefined;
    const { x, y } = within(place, monitor, pixelRatio);
    copyInto(pixels, { ...size, x: -x, y: -y }, raster);
  }
  return fromBgrx(pixels, size);
}

const monitorsAt = async (screen: Screen, place: Rect, pixelRatio: number): Promise<Monitor[]> =>
  (await screen.monitors()).filter((monitor) => monitor.pixelRatio === pixelRatio && sharedArea(monitor, place) > 0);

/** In pixels, from the corner of `place`. */
const within = (place: Rect, rect: Rect, pixelRatio: number): Rect =>
  scaleRect({ ...rect, x: rect.x - place.x, y: rect.y - place.y }, pixelRatio);

export function createCapture(screen: Screen, desktop: Desktop): Capture {
  const composer = new FrameComposer();
  return {
    async grab(window: Window) {
      const { size, pixelRatio, whyNotCaptured } = window;
      if (whyNotCaptured) return { ...blankPicture(size), missing: whyNotCaptured };
      const place = placeOf(window);
      const [monitors, { covers, own }] = await Promise.all([
        monitorsAt(screen, place, pixelRatio),
        desktop.surroundingsOf(window),
      ]);
      const inFrame = (rect: Rect): Rect => within(place, rect, pixelRatio);
      const scene = { size, screens: monitors.map(inFrame), covers: covers.map(inFrame), popups: [] };
      return composer.compose(
        window.id,
        { ...scene, shadow: Math.round(SHADOW * pixelRatio) },
        { screen: () => cutOut(screen, place, size, pixelRatio), own },
      );
    },
  };
}

/** Those of Xwayland's windows. No compositor tells where a native window's popups are. */
export function createPopups(screen: Screen, xwayland: Xwayland | undefined): Popups {
  return async () => {
    const popups = (await xwayland?.popups()) ?? [];
    if (!xwayland || popups.length === 0) return [];
    const perUnit = await xwayland.pixelsPerUnit(await screen.monitors());
    return popups.map((popup) => {
      const place = scaleRect(popup.place, 1 / perUnit);
      return {
        ...popup,
        place,
        belongsTo: (window) => !isNative(window) && popup.belongsTo(window),
        read: ({ pixelRatio }) => cutOut(screen, place, scaleRect(whole(place), pixelRatio), pixelRatio),
      };
    });
  };
}
