import type { Display, Window, WindowChange, WindowManager, Windows } from '../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import type { ScreenPoint } from '../../src/core/geometry.ts';
import { failedAs, type Helper } from '../desktop/helper.ts';
import type { Site } from '../xa11y/node.ts';
import { placeOf } from '../xa11y/tree.ts';
import type { Blocking } from './blocking.ts';
import { lacks, requireAccessibility } from './permissions.ts';
import { coverAt, type Survey, windowsOf } from './stack.ts';
import { mayControl, mayRecord } from './system/privacy.ts';
import { listScreens } from './system/quartz.ts';

const SURVEY_MS = 2500;
/** xa11y waits for a window's animation to end. */
const CHANGE_MS = 8000;
/** After an app has stalled a survey, no app is asked for this long. */
const SHUN_MS = 5000;
const MAX_APPS_IN_USE = 3;

const siteOf = (window: Window): Site => ({ pid: window.pid ?? 0, title: window.title, place: placeOf(window) });

export class MacWindows implements Windows, WindowManager {
  readonly #helper: Helper<Blocking>;
  /** The latest first. */
  #inUse: number[] = [];
  #shunUntil = 0;
  #surveying: Promise<Survey> | undefined;

  constructor(helper: Helper<Blocking>) {
    this.#helper = helper;
  }

  /** From now on, this window's app is asked about its sheets and minimized windows. */
  use({ pid }: Window): void {
    if (pid !== undefined) this.#inUse = [...new Set([pid, ...this.#inUse])].slice(0, MAX_APPS_IN_USE);
  }

  /** Callers that ask at the same time share one. */
  survey(): Promise<Survey> {
    this.#surveying ??= this.#survey().finally(() => (this.#surveying = undefined));
    return this.#surveying;
  }

  async #survey(): Promise<Survey> {
    if (mayControl() && performance.now() > this.#shunUntil) {
      const full = await this.#helper.call(SURVEY_MS, 'survey', this.#inUse).catch(() => undefined);
      if (full) return full;
      this.#shunUntil = performance.now() + SHUN_MS;
    }
    return this.#helper.call(SURVEY_MS, 'survey', undefined).catch((error: unknown) => {
      throw new TapsightError('DEVICE_NOT_FOUND', `The windows cannot be listed: ${messageOf(error)}.`, {
        hint: 'Run tapsight as the user who is logged in at the screen.',
      });
    });
  }

  async list(): Promise<Window[]> {
    const whyNotCaptured = mayRecord() ? undefined : lacks('Screen Recording');
    return windowsOf(await this.survey()).map((window) => ({ ...window, whyNotCaptured }));
  }

  async coverAt(window: Window, { screenX: x, screenY: y }: ScreenPoint): Promise<string | undefined> {
    const pidAt = (): Promise<number | undefined> =>
      this.#helper.call(SURVEY_MS, 'pidAt', { x, y }).catch(() => undefined);
    return coverAt(await this.survey(), window.id, { x, y }, pidAt);
  }

  async activate(window: Window): Promise<void> {
    requireAccessibility(mayControl());
    this.use(window);
    // The caller looks at whether the focus came, and says so if it did not.
    await this.#helper.call(CHANGE_MS, 'activate', siteOf(window)).catch(() => {});
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    requireAccessibility(mayControl());
    this.use(window);
    const points = (pixels: number): number => Math.round(pixels / window.pixelRatio);
    const inPoints =
      change.kind === 'resize'
        ? { ...change, size: { width: points(change.size.width), height: points(change.size.height) } }
        : change;
    const isSent = await this.#helper.call(CHANGE_MS, 'request', siteOf(window), inPoints).catch((error: unknown) => {
      if (failedAs(error, 'ActionNotSupportedError')) return false;
      // xa11y gives up on a change that it does not see, and a close that raises a question. The caller looks anyway.
      if (failedAs(error, 'late', 'TimeoutError', 'PlatformError')) return true;
      throw new TapsightError('ACTION_FAILED', `The window did not ${change.kind}: ${messageOf(error)}`, {
        hint: 'Run `tapsight doctor`.',
      });
    });
    if (isSent) return;
    throw new TapsightError('NOT_SUPPORTED', `${window.app} does not let other programs ${change.kind} this window.`, {
      hint: "Use the app's own controls or keys.",
    });
  }

  async displays(): Promise<Display[]> {
    return listScreens();
  }
}
