// Windows on a compositor that lists none, such as GNOME's: those of Xwayland, the native ones that can be found, and
// each monitor as a window for all the rest. Their order is unknown, but for the focused one being on top.
import type { Window, WindowChange } from '../../../../src/core/adapter.ts';
import { TapsightError } from '../../../../src/core/errors.ts';
import { contains, type ScreenPoint, sameSize, scaleRect, whole } from '../../../../src/core/geometry.ts';
import { createQueue, poll } from '../../../../src/core/time.ts';
import type { Source } from '../../../desktop/frame.ts';
import { namesOfApp, processNames } from '../../processes.ts';
import type { Monitor, Screen } from '../screen.ts';
import type { Xwayland } from '../xwayland.ts';
import type { AccessibleWindows } from './accessible.ts';
import { type Desktop, framing, isNative, placeOf, type Surroundings } from './desktop.ts';
import { type Native, Natives } from './natives.ts';

const SCREEN = 'screen';
const FOCUS_MS = 1500;
const PLAIN = { device: 'desktop', rotation: 0, minimized: false, maximized: false, owner: undefined };
const USE_SCREEN = `\`--app ${SCREEN}\` shows the whole monitor`;

const isScreen = ({ id }: Window): boolean => id.startsWith(`${SCREEN}-`);

/** Keys that are sent to it go to whichever window has the focus. */
const screenWindow = (monitor: Monitor): Window => ({
  ...PLAIN,
  ...framing(monitor, [monitor]),
  id: `${SCREEN}-${monitor.name}`,
  pid: undefined,
  app: SCREEN,
  appNames: [SCREEN],
  title: monitor.name,
  focused: true,
  modal: false,
});

const cannot = (what: string, window: Window, hint: string): TapsightError =>
  new TapsightError(
    'NOT_SUPPORTED',
    `This compositor does not let other programs ${what} ${JSON.stringify(window.title || window.app)}.`,
    {
      hint,
      details: { reason: 'compositor' },
    },
  );

export class GatheredDesktop implements Desktop {
  readonly source: string;
  readonly #screen: Screen;
  readonly #accessible: AccessibleWindows;
  readonly #xwayland: Xwayland | undefined;
  readonly #natives: Natives;
  readonly #oneAtATime = createQueue();

  constructor(screen: Screen, accessible: AccessibleWindows, xwayland: Xwayland | undefined) {
    this.#screen = screen;
    this.#accessible = accessible;
    this.#xwayland = xwayland;
    this.#natives = new Natives(screen);
    const placing = screen.watchFocused ? 'placed once they have had the focus' : 'with no pixels or pointer';
    this.source = `${xwayland ? 'Xwayland, and ' : ''}AT-SPI for native windows, ${placing}; ${USE_SCREEN}`;
  }

  launched = (pid: number): void => this.#natives.launched(pid);
  close = (): void => this.#natives.close();

  list(): Promise<Window[]> {
    return this.#oneAtATime(async () => {
      const [monitors, ofX = []] = await Promise.all([this.#screen.monitors(), this.#xwayland?.list()]);
      const [told, perUnit] = await Promise.all([
        this.#accessible.list((pid) => ofX.every((window) => window.pid !== pid)),
        this.#pixelsOfXPerUnit(monitors),
      ]);
      const natives = await this.#natives.list(told, ofX, monitors);
      const windows = [
        ...ofX.map((window) => ({ ...window, ...framing(scaleRect(placeOf(window), 1 / perUnit), monitors) })),
        ...(await Promise.all(natives.map((native) => this.#describe(native, monitors)))),
      ];
      return [...windows.sort((a, b) => Number(b.focused) - Number(a.focused)), ...monitors.map(screenWindow)];
    });
  }

  async coverAt(window: Window, { screenX: x, screenY: y }: ScreenPoint): Promise<string | undefined> {
    if (window.unplaced) {
      throw cannot('learn the place of', window, `Use an element's own action, or aim by pixels: ${USE_SCREEN}.`);
    }
    const monitors = await this.#screen.monitors();
    if (!monitors.some((monitor) => contains(monitor, { x, y }))) return 'the edge of the screen';
    if (isNative(window)) return undefined;
    const perUnit = await this.#pixelsOfXPerUnit(monitors);
    return this.#xwayland?.windows.coverAt(window, { screenX: x * perUnit, screenY: y * perUnit });
  }

  async surroundingsOf(window: Window): Promise<Surroundings> {
    const ofNative: Source = async () => {
      const picture = await this.#natives.trackerOf(window.id)?.picture();
      return picture && sameSize(picture, window.size) ? picture : undefined;
    };
    const own = (!isNative(window) && this.#xwayland?.sourceOf(window)) || ofNative;
    return { covers: window.focused ? [] : [placeOf(window)], own: [own] };
  }

  /** It fails unless the window comes to the front, since nothing else shows that no other lies over it. */
  async activate(window: Window): Promise<void> {
    if (!isNative(window)) await this.#xwayland?.windows.activate(window);
    if (await poll(() => this.#hasFocus(window), Boolean, { timeout: isNative(window) ? 0 : FOCUS_MS })) return;
    throw cannot(
      'raise',
      window,
      `Click on it or press Alt+Tab: ${USE_SCREEN}. An element's own action needs no focus.`,
    );
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    if (!this.#xwayland || isNative(window)) {
      const hint =
        change.kind === 'close' ? 'Try `press Alt+F4`, or --force.' : "Use the desktop's own keys or title bar.";
      throw cannot(change.kind, window, hint);
    }
    const perUnit = await this.#pixelsOfXPerUnit(await this.#screen.monitors());
    let inX = change;
    if (change.kind === 'resize') inX = { ...change, size: scaleRect(whole(change.size), perUnit / window.pixelRatio) };
    if (change.kind === 'move') {
      inX = {
        ...change,
        origin: { screenX: change.origin.screenX * perUnit, screenY: change.origin.screenY * perUnit },
      };
    }
    await this.#xwayland.windows.request(window, inX);
  }

  async #hasFocus(window: Window): Promise<boolean> {
    return isScreen(window) || (await this.list()).some(({ id, focused }) => focused && id === window.id);
  }

  async #pixelsOfXPerUnit(monitors: readonly Monitor[]): Promise<number> {
    return (await this.#xwayland?.pixelsPerUnit(monitors)) ?? 1;
  }

  async #describe(
    { id, pid, title, focused, modal, place, size }: Native,
    monitors: readonly Monitor[],
  ): Promise<Window> {
    const names = pid === undefined ? [] : [await this.#accessible.nameOf(pid), ...processNames(pid)];
    const known = { ...PLAIN, id, pid, ...namesOfApp(names), title, focused, modal };
    if (place) return { ...known, ...framing(place, monitors) };
    const { appScale = 1, pixelRatio = 1 } = monitors[0] ?? {};
    const why = this.#screen.watchFocused && !focused ? 'until it has had the focus' : 'on the screen';
    return {
      ...known,
      ...framing(scaleRect(whole(size), appScale / pixelRatio), monitors),
      unplaced: true,
      whyNotCaptured: `the window cannot be found ${why}, so it has no pixels or pointer: ${USE_SCREEN}`,
    };
  }
}
