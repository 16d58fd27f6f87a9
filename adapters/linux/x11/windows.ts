// Listing and managing windows by EWMH, and without a window manager where there is none.
import type { Display, Window, WindowChange, WindowManager, Windows } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { contains, type Rect, type ScreenPoint } from '../../../src/core/geometry.ts';
import { namesOfApp, processNames } from '../processes.ts';
import { type Connection, ifGone } from './connection.ts';
import { words, X } from './requests.ts';
import {
  fullScreenOf,
  geometryOf,
  hasType,
  haveSameClient,
  isViewable,
  type Layer,
  layers,
  monitorsOf,
  topLevelOf,
} from './stack.ts';

/** EWMH's mark for a request made on the user's behalf, which focus-stealing prevention lets through. */
const FROM_PAGER = 2;
/** Positions are those of the client area, not of the frame around it. */
const STATIC_GRAVITY = 10;
const ICONIC_STATE = 3;
const LOCAL_CLIENT_PID = 2;
const CONFIGURE = { position: 0b11, size: 0b1100, stacking: 1 << 6 };

/** The shadow that a client-decorated window draws inside its own X window. It is not part of the frame. */
async function shadowOf(x: Connection, id: number): Promise<Record<'left' | 'right' | 'top' | 'bottom', number>> {
  const [left = 0, right = 0, top = 0, bottom = 0] = await x.numbers(id, '_GTK_FRAME_EXTENTS');
  return { left, right, top, bottom };
}

/** The server's word comes first: a sandboxed app names its pid inside the sandbox, and some apps name none. */
export async function pidOf(x: Connection, id: number): Promise<number | undefined> {
  const [reply, [claimed]] = await Promise.all([
    x.has('X-Resource') ? x.call(X.queryClientIds, 1, id, LOCAL_CLIENT_PID).catch(ifGone) : undefined,
    x.numbers(id, '_NET_WM_PID'),
  ]);
  return (reply && reply.length >= 48 && reply.readUInt32LE(44)) || claimed;
}

/** Where a window's content is drawn. */
export interface Surface {
  readonly drawable: number;
  /** The drawable's place on the screen. */
  readonly outer: Rect;
  /** The client area's place on the screen. */
  readonly place: Rect;
  readonly isFullScreen: boolean;
}

export async function surfaceOf(x: Connection, id: number, stack: Promise<readonly Layer[]>): Promise<Surface> {
  const [outer, shadow, full] = await Promise.all([
    geometryOf(x, id),
    shadowOf(x, id),
    stack.then((all) => fullScreenOf(x, id, all)),
  ]);
  if (full) return { drawable: full.id, outer: full.place, place: full.place, isFullScreen: true };
  const place = {
    x: outer.x + shadow.left,
    y: outer.y + shadow.top,
    width: Math.max(1, outer.width - shadow.left - shadow.right),
    height: Math.max(1, outer.height - shadow.top - shadow.bottom),
  };
  return { drawable: id, outer, place, isFullScreen: false };
}

/** Tk gives each dialog a class of its own, which may be another one each time. A dialog goes by its app's name. */
export function withNamesOfApps(windows: readonly Window[]): Window[] {
  const isMain = ({ isDialog, owner }: Window): boolean => !isDialog && owner === undefined;
  return windows.map((window) => {
    const own = windows.filter((other) => other.pid !== undefined && other.pid === window.pid && isMain(other));
    const main = isMain(window) ? undefined : (own.find(({ id }) => id === window.owner) ?? own.at(-1));
    return main ? { ...window, ...namesOfApp([...main.appNames, ...window.appNames]) } : window;
  });
}

export class X11Windows implements Windows, WindowManager {
  readonly #x: Connection;
  readonly #accessibleName: (pid: number) => Promise<string | undefined>;

  constructor(x: Connection, accessibleName: (pid: number) => Promise<string | undefined>) {
    this.#x = x;
    this.#accessibleName = accessibleName;
  }

  async isManaged(): Promise<boolean> {
    return (await this.#x.numbers(this.#x.root, '_NET_SUPPORTING_WM_CHECK')).length > 0;
  }

  /** Before 23.1 it has no extension to be known by, but names its monitors after itself. */
  async isXwayland(): Promise<boolean> {
    return this.#x.has('XWAYLAND') || (await this.displays()).some(({ name }) => name.startsWith('XWAYLAND'));
  }

  async list(): Promise<Window[]> {
    const x = this.#x;
    const stack = layers(x);
    // Each window awaits it, and there may be none.
    stack.catch(() => {});
    const [managed, stacked, [active], focus] = await Promise.all([
      this.isManaged(),
      x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
      x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
      x.call(X.getInputFocus),
    ]);
    const ids = managed ? stacked : (await stack).filter((layer) => !layer.isPopup).map((layer) => layer.id);
    const focused = managed ? active : await topLevelOf(x, focus.readUInt32LE(8)).catch(ifGone);
    const windows = await Promise.all(
      ids.reverse().map((id) => this.#describe(id, id === focused, stack).catch(ifGone)),
    );
    return withNamesOfApps(windows.filter((window) => window !== undefined));
  }

  async #describe(id: number, focused: boolean, stack: Promise<readonly Layer[]>): Promise<Window | undefined> {
    const x = this.#x;
    const stateNames = ['_NET_WM_STATE_MODAL', '_NET_WM_STATE_MAXIMIZED_VERT'];
    const [
      isFurniture,
      isDialog,
      { place, isFullScreen },
      viewable,
      title,
      classes,
      pid,
      [owner],
      states,
      [modal, maximized],
    ] = await Promise.all([
      hasType(x, id, 'DESKTOP', 'DOCK', 'NOTIFICATION', 'SPLASH'),
      hasType(x, id, 'DIALOG'),
      surfaceOf(x, id, stack),
      isViewable(x, id),
      this.#titleOf(id),
      x.property(id, 'WM_CLASS'),
      pidOf(x, id),
      x.numbers(id, 'WM_TRANSIENT_FOR'),
      x.numbers(id, '_NET_WM_STATE'),
      Promise.all(stateNames.map((name) => x.atom(name))),
    ]);
    if (isFurniture) return undefined;
    const [instance, className] = classes.data.toString().split('\0');
    const names = pid === undefined ? [] : [await this.#accessibleName(pid), instance, className, ...processNames(pid)];
    return {
      device: 'desktop',
      id: String(id),
      pid,
      ...namesOfApp([...names, instance, className]),
      title,
      origin: { screenX: place.x, screenY: place.y },
      pixelRatio: 1,
      size: { width: place.width, height: place.height },
      rotation: 0,
      focused,
      minimized: !viewable && !isFullScreen,
      maximized: states.includes(maximized ?? -1),
      isDialog,
      modal: states.includes(modal ?? -1),
      owner: owner && owner !== x.root ? String(owner) : undefined,
    };
  }

  async #titleOf(id: number): Promise<string> {
    const [modern, legacy] = await Promise.all([this.#x.property(id, '_NET_WM_NAME'), this.#x.property(id, 'WM_NAME')]);
    return modern.data.toString() || legacy.data.toString('latin1');
  }

  async coverAt(window: Window, { screenX, screenY }: ScreenPoint): Promise<string | undefined> {
    const x = this.#x;
    const id = Number(window.id);
    // The server's own hit test, which knows about shaped and click-through windows.
    const [hit, own, screen] = await Promise.all([
      x.call(X.translateCoordinates, x.root, x.root, screenX, screenY),
      topLevelOf(x, id).catch(ifGone),
      geometryOf(x, x.root),
    ]);
    if (!contains(screen, { x: screenX, y: screenY })) return 'the edge of the screen';
    const top = hit.readUInt32LE(8);
    if (top === own) return undefined;
    if (top === 0) return 'the desktop';
    for (const other of await this.list()) {
      if ((await topLevelOf(x, Number(other.id)).catch(ifGone)) !== top) continue;
      return `the window ${JSON.stringify(other.title)} of ${other.app}`;
    }
    return haveSameClient(x, top, id) ? undefined : "another app's popup or panel";
  }

  async activate(window: Window): Promise<void> {
    const id = Number(window.id);
    if (await this.isManaged()) return this.#x.message(id, '_NET_ACTIVE_WINDOW', [FROM_PAGER]);
    const [above, revertToParent] = [0, 2];
    await Promise.all([
      this.#x.call(X.configureWindow, id, CONFIGURE.stacking, words(above)),
      this.#x.call(X.setInputFocus, revertToParent, id, 0),
    ]).catch(ifGone);
  }

  async request(window: Window, change: WindowChange): Promise<void> {
    const x = this.#x;
    const id = Number(window.id);
    // It may have gone together with another window that was closed.
    if (change.kind === 'close')
      return x.message(id, 'WM_PROTOCOLS', [await x.atom('WM_DELETE_WINDOW')], true).catch(ifGone);
    const managed = await this.isManaged();
    if (change.kind === 'move' || change.kind === 'resize') {
      const { left, right, top, bottom } = await shadowOf(x, id);
      const [mask, a, b] =
        change.kind === 'move'
          ? [CONFIGURE.position, change.origin.screenX - left, change.origin.screenY - top]
          : [CONFIGURE.size, change.size.width + left + right, change.size.height + top + bottom];
      if (!managed) return void (await x.call(X.configureWindow, id, mask, words(a, b)));
      if (window.maximized) await this.#setMaximized(id, false);
      return x.message(id, '_NET_MOVERESIZE_WINDOW', [STATIC_GRAVITY | (mask << 8) | (FROM_PAGER << 12), a, b, a, b]);
    }
    if (!managed) {
      throw new TapsightError('NOT_SUPPORTED', `No window manager is running, and \`${change.kind}\` needs one.`, {
        hint: 'Start one, such as openbox, or use `tapsight session start --virtual`.',
      });
    }
    if (change.kind === 'minimize') return x.message(id, 'WM_CHANGE_STATE', [ICONIC_STATE]);
    if (change.kind === 'maximize' || !window.minimized) await this.#setMaximized(id, change.kind === 'maximize');
    if (window.minimized) await this.activate(window);
  }

  async #setMaximized(id: number, on: boolean): Promise<void> {
    const states = await Promise.all(['VERT', 'HORZ'].map((axis) => this.#x.atom(`_NET_WM_STATE_MAXIMIZED_${axis}`)));
    await this.#x.message(id, '_NET_WM_STATE', [Number(on), ...states, FROM_PAGER]);
  }

  displays = (): Promise<Display[]> => monitorsOf(this.#x);
}
