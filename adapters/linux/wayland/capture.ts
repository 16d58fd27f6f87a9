// A window's pixels, cut from those of its monitor.
import type { Capture, Window } from '../../../src/core/adapter.ts';
import { area, type Rect, scaleRect, sharedArea } from '../../../src/core/geometry.ts';
import { FrameComposer, type Source } from '../../desktop/frame.ts';
import { blankPicture, fromBgrx } from '../../desktop/pictures.ts';
import { copyInto } from './raster.ts';
import type { Screen } from './screen.ts';
import { type Desktop, placeOf } from './windows/desktop.ts';

/** GTK's, in units. */
const SHADOW = 30;

export function createCapture(screen: Screen, desktop: Desktop): Capture {
  const composer = new FrameComposer();
  return {
    async grab(window: Window) {
      const { size, pixelRatio, concealed } = window;
      if (concealed) return { ...blankPicture(size), missing: concealed };
      const place = placeOf(window);
      const [all, { covers, own }] = await Promise.all([screen.monitors(), desktop.surroundingsOf(window)]);
      const monitors = all.filter((monitor) => monitor.pixelRatio === pixelRatio && sharedArea(monitor, place) > 0);
      const inFrame = (rect: Rect): Rect =>
        scaleRect({ ...rect, x: rect.x - place.x, y: rect.y - place.y }, pixelRatio);

      const cutOut: Source = async () => {
        const pixels = new Int32Array(area(size));
        for (const monitor of monitors) {
          const raster = await screen.read(monitor);
          if (!raster) return undefined;
          const { x, y } = inFrame(monitor);
          copyInto(pixels, { ...size, x: -x, y: -y }, raster);
        }
        return fromBgrx(pixels, size);
      };
      const scene = { size, screens: monitors.map(inFrame), covers: covers.map(inFrame), popups: [] };
      const shot = await composer.compose(
        window.id,
        { ...scene, shadow: Math.round(SHADOW * pixelRatio) },
        { screen: cutOut, own },
      );
      return { ...shot, latencyMs: screen.latencyMs };
    },
  };
}
