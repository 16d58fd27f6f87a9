// Native windows on a compositor that lists none. Their apps tell of them over AT-SPI, and mutter shows the one that
// has the focus, which gives its place. That also brings a window with no tree to light.
import { iou, type Rect, type Size } from '../../../../src/core/geometry.ts';
import { poll } from '../../../../src/core/time.ts';
import { isAlive } from '../../processes.ts';
import type { Monitor, Screen } from '../screen.ts';
import type { AccessibleWindow } from './accessible.ts';
import { nativeId } from './desktop.ts';
import { Tracker } from './tracker.ts';

/** A window that has just opened is still growing or fading in. */
const ANIMATION_MS = 700;
/** Asking mutter for the focused window takes a new stream, so its answer is taken as good for this long. */
const FOCUS_KNOWN_MS = 1000;
/** A window with no tree is taken for that of a program launched within this time, if that has no other. */
const LAUNCH_MS = 120_000;
/** On a busy machine, mutter now and then opens a stream that never sends a picture. Another one does. */
const STREAM_TRIES = 3;
const SAME_PLACE = 0.98;

export interface Native {
  readonly id: string;
  readonly pid: number | undefined;
  readonly title: string;
  readonly focused: boolean;
  readonly modal: boolean;
  /** In the compositor's units, if it is known. */
  readonly place: Rect | undefined;
  /** In the app's units. */
  readonly size: Size;
}

interface Followed {
  readonly tracker: Tracker;
  /** Only for one with no tree. */
  readonly silent?: { readonly pid: number | undefined };
  isLost?: boolean;
}

const idOf = ({ pid, path }: AccessibleWindow): string => nativeId(`${pid}-${path.replace(/.*\//, '').slice(0, 8)}`);

export class Natives {
  readonly #screen: Screen;
  readonly #followed = new Map<string, Followed>();
  #launch: { readonly pid: number; readonly at: number } | undefined;
  #focus: { readonly id: string | undefined; readonly at: number } | undefined;
  #silentCount = 0;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  launched(pid: number): void {
    this.#launch = { pid, at: performance.now() };
  }

  trackerOf = (id: string): Tracker | undefined => this.#followed.get(id)?.tracker;

  /** `ofX` is Xwayland's windows. Calls must not overlap. */
  async list(
    told: readonly AccessibleWindow[],
    ofX: readonly { readonly pid: number | undefined; readonly focused: boolean }[],
    monitors: readonly Monitor[],
  ): Promise<Native[]> {
    for (const [id, { tracker }] of this.#followed) if (!tracker.isAlive()) this.#forget(id);
    const active = told.find((window) => window.active);
    let focused: string | undefined;
    if (ofX.some((window) => window.focused)) this.#focus = undefined;
    else if (active) focused = await this.#followTold(idOf(active), monitors);
    else focused = await this.#followSilent([...told, ...ofX], monitors);

    const placeOf = (id: string): Rect | undefined => {
      const followed = this.#followed.get(id);
      return followed?.isLost ? undefined : followed?.tracker.place;
    };
    const natives: Native[] = told.map((window) => {
      const id = idOf(window);
      return { ...window, id, focused: id === focused, place: placeOf(id) };
    });
    for (const [id, { silent, tracker }] of this.#followed) {
      if (!silent || !tracker.place) continue;
      const known = { id, pid: silent.pid, title: '', modal: false, size: tracker.place };
      natives.push({ ...known, focused: id === focused, place: placeOf(id) });
    }
    return natives;
  }

  close(): void {
    for (const id of this.#followed.keys()) this.#forget(id);
  }

  #forget(id: string): void {
    this.trackerOf(id)?.close();
    this.#followed.delete(id);
  }

  async #newTracker(): Promise<Tracker | undefined> {
    const feed = await this.#screen.watchFocused?.();
    return feed && new Tracker(this.#screen, feed);
  }

  async #find(followed: Followed, monitors: readonly Monitor[]): Promise<void> {
    const patience = { timeout: followed.isLost ? 0 : ANIMATION_MS };
    const isOver = (found: boolean): boolean => found || !followed.tracker.isAlive();
    followed.isLost = !(await poll(() => followed.tracker.find(monitors), isOver, patience));
  }

  /** Another entry for the window that `tracker` follows. */
  #twinOf({ tracker, isLost }: Followed): string | undefined {
    const isTwin = ({ tracker: other }: Followed): boolean =>
      other !== tracker && !!other.place && !!tracker.place && iou(other.place, tracker.place) >= SAME_PLACE;
    return isLost ? undefined : [...this.#followed].find(([, other]) => isTwin(other))?.[0];
  }

  async #followTold(id: string, monitors: readonly Monitor[]): Promise<string> {
    this.#focus = undefined;
    const isNew = !this.#followed.has(id);
    let followed: Followed | undefined;
    for (let tries = 0; tries < STREAM_TRIES; tries += 1) {
      const tracker = this.#followed.has(id) ? undefined : await this.#newTracker();
      if (tracker) this.#followed.set(id, { tracker });
      followed = this.#followed.get(id);
      if (followed) await this.#find(followed, monitors);
      if (!followed?.tracker.isSilent) break;
      this.#forget(id);
    }
    // An app shows its window a moment before its tree.
    const twin = isNew && followed && this.#twinOf(followed);
    if (twin && this.#followed.get(twin)?.silent) this.#forget(twin);
    return id;
  }

  async #followSilent(
    others: readonly { readonly pid: number | undefined }[],
    monitors: readonly Monitor[],
  ): Promise<string | undefined> {
    if (this.#focus && performance.now() - this.#focus.at < FOCUS_KNOWN_MS) return this.#focus.id;
    const tracker = await this.#newTracker();
    let id: string | undefined;
    if (tracker) {
      const followed: Followed = { tracker };
      await this.#find(followed, monitors);
      // One of those that are known may have been moved.
      if (!this.#twinOf(followed)) for (const other of this.#followed.values()) await other.tracker.find(monitors);
      id = this.#twinOf(followed);
      if (id || followed.isLost) tracker.close();
      else {
        id = nativeId(`0-${++this.#silentCount}`);
        this.#followed.set(id, { tracker, silent: { pid: this.#claimLaunch(others) } });
      }
    }
    this.#focus = { id, at: performance.now() };
    return id;
  }

  #claimLaunch(others: readonly { readonly pid: number | undefined }[]): number | undefined {
    const launch = this.#launch;
    this.#launch = undefined;
    const isFresh = launch && performance.now() - launch.at < LAUNCH_MS && isAlive(launch.pid);
    return isFresh && others.every(({ pid }) => pid !== launch.pid) ? launch.pid : undefined;
  }
}
