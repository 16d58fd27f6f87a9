// Following one native window around the screen, on a compositor that gives its pixels and not its place.
import { type Point, type Rect, sameSize } from '../../../../src/core/geometry.ts';
import type { Picture } from '../../../../src/core/vision.ts';
import { fromBgrx } from '../../../desktop/pictures.ts';
import { crop } from '../raster.ts';
import type { Monitor, Raster, Screen, WindowFeed } from '../screen.ts';
import { locate, marksOf, opaquePart, shareShown } from './locate.ts';

/** With this share of its marks in place, a window has not moved, and is not searched for. */
const STILL_THERE = 0.6;

export class Tracker {
  /** In the compositor's units: where it was last found. */
  place: Rect | undefined;
  /** Its stream gave no picture when it was last asked. */
  isSilent = false;
  readonly #screen: Screen;
  readonly #feed: WindowFeed;
  #found: { readonly monitor: string; readonly corner: Point } | undefined;
  #studied: { own: Raster; part: Rect | undefined; marks: ReturnType<typeof marksOf> } | undefined;

  constructor(screen: Screen, feed: WindowFeed) {
    this.#screen = screen;
    this.#feed = feed;
  }

  isAlive = (): boolean => this.#feed.isAlive();
  close = (): void => this.#feed.close();

  /** Whether the screen shows it now. If so, `place` is up to date. */
  async find(monitors: readonly Monitor[]): Promise<boolean> {
    const isLast = (monitor: Monitor): number => Number(monitor.name === this.#found?.monitor);
    for (const monitor of monitors.toSorted((a, b) => isLast(b) - isLast(a))) {
      const [{ part, marks }, shown] = await Promise.all([this.#study(), this.#screen.read(monitor)]);
      if (!part || !shown) continue;
      const last = isLast(monitor) ? this.#found?.corner : undefined;
      const stays = last && shareShown(marks, shown, last) >= STILL_THERE;
      const corner = sameSize(part, shown) ? { x: 0, y: 0 } : stays ? last : locate(marks, shown);
      if (!corner) continue;
      const { pixelRatio } = monitor;
      this.#found = { monitor: monitor.name, corner };
      this.place = {
        x: monitor.x + corner.x / pixelRatio,
        y: monitor.y + corner.y / pixelRatio,
        width: part.width / pixelRatio,
        height: part.height / pixelRatio,
      };
      return true;
    }
    return false;
  }

  async picture(): Promise<Picture | undefined> {
    const { own, part } = await this.#study();
    return own && part && fromBgrx(crop(own, part).pixels, part);
  }

  async #study(): Promise<{ own?: Raster; part?: Rect | undefined; marks: ReturnType<typeof marksOf> }> {
    const own = await this.#feed.latest();
    this.isSilent = !own;
    if (!own) return { marks: [] };
    if (own !== this.#studied?.own) {
      const part = opaquePart(own);
      this.#studied = { own, part, marks: part ? marksOf(own, part) : [] };
    }
    return this.#studied;
  }
}
