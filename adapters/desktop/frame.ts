// Putting a window's frame together. The screen never shows an old picture, so it gives every part that it can. The
// window's own pixels fill in the rest, but for some apps they come out black or stay frozen on one picture.
import type { Shot } from '../../src/core/adapter.ts';
import { grow, intersect, type Rect, type Size, sharedArea, whole } from '../../src/core/geometry.ts';
import { sleep } from '../../src/core/time.ts';
import type { Picture } from '../../src/core/vision.ts';
import { agree, areEqual, blankPicture, isBlackIn, isOneColour, paint, subtract } from './pictures.ts';

/** An app that draws at all has drawn again after this long. */
const REDRAW_MS = 70;
const MAX_WINDOWS = 4;
/** A maximized window that draws its own title bar reaches past its monitor by a border's width, with nothing there. */
const SLIVER = 16;

/** Where things lie, in the frame's pixels. */
export interface Scene {
  readonly size: Size;
  /** What `Sources.screen` shows. They do not overlap. */
  readonly screens: readonly Rect[];
  /** Other windows that lie above this one. */
  readonly covers: readonly Rect[];
  /** How far a cover's shadow reaches. */
  readonly shadow: number;
  /** The app's own menus and lists, which only the screen has. */
  readonly popups: readonly Rect[];
}

/** A new picture of the frame's size, or undefined where that fails. */
export type Source = () => Promise<Picture | undefined>;

export interface Sources {
  readonly screen: Source;
  /** Ways to get the window's own pixels, best first. */
  readonly own: readonly Source[];
}

/** What earlier captures of a window have shown, for when one capture cannot tell. */
interface Experience {
  /** The screen has shown it, so a blank screen means that it is blank. */
  showsOnScreen: boolean;
  /** A picture on which its own pixels were caught standing still. */
  frozen: Picture | undefined;
}

interface Attempt {
  readonly readScreen: Source;
  /** Where the screen and the window's own pixels must agree. */
  readonly clear: readonly Rect[];
  /** What only the window's own pixels can give. */
  readonly hidden: readonly Rect[];
  readonly experience: Experience;
}

/** Undefined if the window's own pixels are blank, or stand still while the screen shows something else. */
async function readLive(
  source: Source,
  { readScreen, clear, hidden, experience }: Attempt,
): Promise<{ own: Picture; screen: Picture | undefined } | undefined> {
  let earlier: Picture | undefined;
  for (;;) {
    const own = await source();
    if (!own || isOneColour(own) || isBlackIn(own, hidden)) return undefined;
    if (experience.frozen && areEqual(own, experience.frozen)) return undefined;
    // The screen is read last, since it is what the guard goes by, and the window may have been slow to answer.
    const screen = await readScreen();
    const isMoving = earlier !== undefined && !areEqual(earlier, own);
    if (!screen || isMoving || agree(own, screen, clear)) return { own, screen };
    if (earlier) {
      experience.frozen = own;
      return undefined;
    }
    earlier = own;
    await sleep(REDRAW_MS);
  }
}

export class FrameComposer {
  /** By window and size, since a game changes its way of drawing when it takes the whole display. The latest last. */
  readonly #experiences = new Map<string, Experience>();

  async compose(id: string, scene: Scene, sources: Sources): Promise<Shot> {
    const frame = whole(scene.size);
    const inFrame = (parts: readonly Rect[]): Rect[] => parts.flatMap((part) => intersect(part, frame) ?? []);
    const covers = scene.covers.filter((cover) => sharedArea(cover, frame) > 0);
    const exposed = subtract(inFrame(scene.screens), covers);
    const hidden = subtract([frame], exposed);
    const experience = this.#experienceOf(`${id} ${frame.width}x${frame.height}`);
    const screen = await sources.screen();
    // A game that has the display to itself, or protected video, is black on the screen.
    experience.showsOnScreen ||= screen !== undefined && !isOneColour(screen);
    const isTrue = screen !== undefined && experience.showsOnScreen;
    const isWhole = hidden.every(({ width, height }) => Math.min(width, height) <= SLIVER);
    const onlyExposed = (picture: Picture): Picture =>
      hidden.length === 0 ? picture : paint(blankPicture(frame), picture, exposed);
    if (isTrue && isWhole) return onlyExposed(screen);

    const shadows = covers.map((cover) => grow(cover, scene.shadow));
    const unshaded = isTrue ? subtract(exposed, shadows) : [];
    const attempt = { readScreen: sources.screen, clear: subtract(unshaded, scene.popups), hidden, experience };
    for (const source of sources.own) {
      const live = await readLive(source, attempt);
      if (!live) continue;
      return isTrue && live.screen ? paint(live.own, live.screen, [...unshaded, ...inFrame(scene.popups)]) : live.own;
    }
    const latest = screen && (await sources.screen());
    if (!latest) return { ...blankPicture(frame), missing: 'the screen cannot be captured: it may be locked' };
    if (isWhole) return onlyExposed(latest);
    return {
      ...onlyExposed(latest),
      missing: 'a part is covered or off the screen, and the app gives no live picture of it: use `focus-window`',
    };
  }

  #experienceOf(key: string): Experience {
    const experience = this.#experiences.get(key) ?? { showsOnScreen: false, frozen: undefined };
    this.#experiences.delete(key);
    this.#experiences.set(key, experience);
    for (const old of [...this.#experiences.keys()].slice(0, -MAX_WINDOWS)) this.#experiences.delete(old);
    return experience;
  }
}
