// The phone's screen as windows. Each has the whole screen for its frame, so a frame point is a screen point.
import type { Capture, Display, Shot, Window, Windows } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { whole } from '../../../src/core/geometry.ts';
import type { Picture } from '../../../src/core/vision.ts';
import type { Phone } from '../adb/phone.ts';
import { sh } from '../adb/script.ts';
import type { FastPath } from '../scrcpy/fast-path.ts';
import { displayIdsIn, type Layer, type Layout, overlaps, parseLayout, withPolicy } from './layout.ts';
import { createPanelFinder } from './panel.ts';
import { blackPicture, screencap } from './screencap.ts';

const SECTION_BREAK = '-- displays --';
/** It draws the lock screen. */
const SYSTEM_UI = 'com.android.systemui';
/** Android 12. Before it, `screencap` fails while any secure window shows, and the video does not hide that window. */
const HIDES_SECURE_SINCE = 31;
/** Stands in while no window shows, as when the screen is off, so that keys still have somewhere to go. */
const BARE_SCREEN: Layer = {
  id: 'screen',
  title: '',
  package: 'android',
  pid: undefined,
  frame: undefined,
  secure: false,
  isSplash: false,
};

export const SCREEN_OFF = 'the screen is off: `press WakeUp` turns it on';

function concealment({ awake, layers }: Layout, { secure }: Layer, sdk: number): string | undefined {
  if (!awake) return SCREEN_OFF;
  if (secure) return 'the window is secure (FLAG_SECURE), so its screenshots are black';
  const isBlocked = sdk < HIDES_SECURE_SINCE && layers.some((other) => other.secure);
  return isBlocked ? 'another window is secure (FLAG_SECURE), so screenshots are black' : undefined;
}

export function windowsOf(device: string, layout: Layout, sdk: number): Window[] {
  const layers = layout.layers.length > 0 ? layout.layers : [BARE_SCREEN];
  return layers.map((layer, index) => {
    // A touch beside a dialog dismisses it and never reaches what is beneath. Two halves of a split screen are free.
    const beneath = layers.slice(index + 1).find((other) => overlaps(layer, other));
    return {
      device,
      id: layer.id,
      pid: layer.pid,
      app: layer.package,
      appNames: [layer.package],
      title: layer.title,
      origin: { screenX: 0, screenY: 0 },
      pixelRatio: 1,
      size: layout.size,
      rotation: layout.rotation,
      focused: index === 0,
      minimized: false,
      maximized: false,
      modal: beneath !== undefined,
      owner: beneath?.id,
      whyNotCaptured: concealment(layout, layer, sdk),
      isPlaceholder: layer.isSplash || layer === BARE_SCREEN,
      isLockScreen: layout.awake && layout.locked && index === 0,
    };
  });
}

/** Whether Android shows its "not responding" dialog for this window's app, or this window is that dialog. */
export function isHung(window: Window, windows: readonly Window[]): boolean {
  // The title is not translated. It names the process, which is the package with an optional ":suffix".
  const hungApp = ({ title }: Window): string | undefined => /^Application Not Responding: ([\w.]+)/.exec(title)?.[1];
  return hungApp(window) !== undefined || windows.some((other) => hungApp(other) === window.app);
}

interface Hooks {
  /** Before each list of windows. */
  onList(): Promise<void>;
  /** Before each capture. */
  onLook(window: Window): void;
}

export class Screen implements Windows, Capture {
  readonly #phone: Phone;
  readonly #device: string;
  readonly #fastPath: FastPath;
  readonly #hooks: Hooks;
  readonly #findPanel: () => Promise<string | undefined>;
  #latest: Layout | undefined;

  constructor(phone: Phone, device: string, fastPath: FastPath, hooks: Hooks) {
    this.#phone = phone;
    this.#device = device;
    this.#fastPath = fastPath;
    this.#hooks = hooks;
    this.#findPanel = createPanelFinder(phone);
  }

  get lastListed(): Window[] {
    return this.#latest ? this.#windowsOf(this.#latest) : [];
  }

  async layout(): Promise<Layout> {
    const script = sh`dumpsys window windows; echo ${SECTION_BREAK}; dumpsys window displays`;
    const [windows = '', displays = ''] = (await this.#phone.text('dumpsys window', script)).split(
      `${SECTION_BREAK}\n`,
    );
    const { serial, display } = this.#phone;
    const layout = parseLayout(windows, displays, display);
    // An app's window in front rules out the lock screen, which saves a call.
    const mayBeLocked = layout && display === 0 && (layout.layers[0]?.package ?? SYSTEM_UI) === SYSTEM_UI;
    this.#latest = mayBeLocked
      ? withPolicy(layout, await this.#phone.text('dumpsys window', sh`dumpsys window policy`))
      : layout;
    if (this.#latest) return this.#latest;
    const ids = displayIdsIn(displays);
    if (ids.length > 0 && !ids.includes(String(display))) {
      throw new TapsightError('DEVICE_NOT_FOUND', `${serial} has no display ${display}.`, {
        hint: `Use ${ids.map((id) => `android:${serial}@${id}`).join(' or ')}.`,
        details: { reason: 'no-display' },
      });
    }
    throw this.#phone.failure('dumpsys window', 'it lists no display. Android may still be starting');
  }

  /** As of the last list or capture, one of which comes just before any input. */
  latest = async (): Promise<Layout> => this.#latest ?? this.layout();

  list = async (): Promise<Window[]> => {
    await this.#hooks.onList();
    return this.#windowsOf(await this.layout());
  };

  /** Whatever else lies over a window shows in its capture, where the guard sees it. */
  async coverAt(window: Window): Promise<string | undefined> {
    const cover = this.#windowsOf(await this.latest()).find(({ owner }) => owner === window.id);
    return cover && `a dialog of ${cover.app}`;
  }

  /** Android gives the focus to whichever window is touched. */
  async activate(): Promise<void> {}

  async displays(): Promise<Display[]> {
    return [{ name: 'screen', primary: true, ...whole((await this.layout()).size) }];
  }

  async grab(window: Window): Promise<Shot> {
    const askedAt = performance.now();
    this.#hooks.onLook(window);
    if (!(await this.#fastPath.control())) return this.#capture(window);

    // The list of windows comes first, so that the frame is as new as can be.
    const layout = await this.layout();
    this.#stillShown(window, layout);
    const { size, rotation, awake, layers, showsSecure } = layout;
    const wouldLeak = showsSecure && this.#phone.sdk < HIDES_SECURE_SINCE;
    const isConcealed = !awake || wouldLeak || layers.some(({ secure }) => secure);
    const streamed = isConcealed ? undefined : await this.#fastPath.picture(size, () => this.#exactPicture());
    if (streamed) return { ...streamed.picture, rotation, latencyMs: askedAt - streamed.shownAt };
    return isConcealed && this.#phone.display !== 0
      ? { ...blackPicture(size.width, size.height), rotation }
      : this.#capture(window);
  }

  /** `screencap` names a display by another id than the window manager does, and takes no virtual one. */
  async #exactPicture(): Promise<Picture | undefined> {
    const picture = this.#phone.display === 0 ? await this.#screencap() : undefined;
    return typeof picture === 'string' ? undefined : picture;
  }

  #windowsOf = (layout: Layout): Window[] => windowsOf(this.#device, layout, this.#phone.sdk);

  #screencap = async (): Promise<Picture | string> => screencap(this.#phone, await this.#findPanel());

  #stillShown(window: Window, layout: Layout): Window {
    const now = this.#windowsOf(layout).find(({ id }) => id === window.id);
    if (now) return now;
    throw new TapsightError('WINDOW_NOT_FOUND', `The window of ${window.app} has just left the screen.`, {
      hint: 'Run `snapshot` to see what is in front now.',
    });
  }

  /** With the stock tool. */
  async #capture(window: Window): Promise<Shot> {
    if (this.#phone.display !== 0) {
      await this.#fastPath.require('Screenshots of another display need the fast path.', 'display');
      throw this.#phone.failure(
        'scrcpy',
        `the video has no frame: ${this.#fastPath.videoFault ?? 'the display is rotating'}`,
      );
    }
    const [picture, layout] = await Promise.all([this.#screencap(), this.layout()]);
    const now = this.#stillShown(window, layout);
    const { size, rotation } = layout;
    if (typeof picture !== 'string') return { ...picture, rotation };
    // Some versions refuse the capture where others blacken the window. Its tree can be used either way.
    if (now.whyNotCaptured) return { ...blackPicture(size.width, size.height), rotation };
    if (!layout.showsSecure) throw this.#phone.failure('screencap', picture);
    throw new TapsightError('PERM_DENIED', 'Android allows no screenshot while a secure window (FLAG_SECURE) shows.', {
      hint: 'Close that window, or use a build of its app without the flag.',
      details: { reason: 'concealed' },
    });
  }
}
