// What tapsight needs to know of a compositor's windows, beyond what the core does.
import type { Display, Window, WindowChange, Windows } from '../../../../src/core/adapter.ts';
import { area, type Rect, sharedArea } from '../../../../src/core/geometry.ts';
import type { Source } from '../../../desktop/frame.ts';
import type { Monitor } from '../screen.ts';

export interface Surroundings {
  /** In the compositor's units: what may lie over the window. */
  readonly covers: readonly Rect[];
  /** Ways to get the window's own pixels. */
  readonly own: readonly Source[];
}

export interface Desktop extends Windows {
  /** For `doctor`: where the list comes from. */
  readonly source: string;
  surroundingsOf(window: Window): Promise<Surroundings>;
  request(window: Window, change: WindowChange): Promise<void>;
  /** Hears of each app that is launched. */
  launched?(pid: number): void;
  close(): void;
}

/** An Xwayland window goes by its number in X, and any other by one of these. */
export const nativeId = (name: string | number): string => `w${name}`;
export const isNative = ({ id }: Pick<Window, 'id'>): boolean => !/^\d+$/.test(id);

/** A window's frame, in the compositor's units. */
export const placeOf = ({ origin, size, pixelRatio }: Window): Rect => ({
  x: origin.screenX,
  y: origin.screenY,
  width: size.width / pixelRatio,
  height: size.height / pixelRatio,
});

/** The one that shows most of a place. */
export const monitorOf = (place: Rect, monitors: readonly Monitor[]): Monitor | undefined =>
  monitors.toSorted((a, b) => sharedArea(b, place) - sharedArea(a, place) || area(b) - area(a))[0];

/** A frame has the pixels of its monitor. */
export function framing(place: Rect, monitors: readonly Monitor[]): Pick<Window, 'origin' | 'size' | 'pixelRatio'> {
  const pixelRatio = monitorOf(place, monitors)?.pixelRatio ?? 1;
  const pixels = (units: number): number => Math.max(1, Math.round(units * pixelRatio));
  return {
    origin: { screenX: place.x, screenY: place.y },
    size: { width: pixels(place.width), height: pixels(place.height) },
    pixelRatio,
  };
}

export const asDisplay = ({ name, primary, x, y, width, height }: Monitor): Display => ({
  name,
  primary,
  x,
  y,
  width,
  height,
});
