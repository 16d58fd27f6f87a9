// The tree port over AT-SPI: which accessible window is this X window, and how its coordinates become the frame's.
import { existsSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Element, ElementAction, Tree, TreeRead, Window } from '../../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import { type Rect, scaleRect } from '../../../src/core/geometry.ts';
import { BusSilence, ifRefused } from '../dbus/bus.ts';
import { hasLibrary } from '../processes.ts';
import { Accessible, SCREEN, WINDOW } from './accessible.ts';
import { perform } from './actions.ts';
import { mendGtk4, mendQt } from './quirks.ts';
import type { App, Registry, Toolkit } from './registry.ts';
import type { NativeState } from './vocabulary.ts';
import { type Dialect, Walk } from './walk.ts';

type Popups = (window: Window) => Promise<Rect[]>;

interface TopLevel {
  readonly node: Accessible;
  readonly role: string;
  readonly name: string;
  readonly is: NativeState;
  readonly extents: Rect | undefined;
}

const isGtk4 = ({ name, major }: Toolkit): boolean => name === 'gtk' && major >= 4;

/** Toolkits give logical pixels. GTK 3 counts the window manager's border too, so the ratio is rounded to a usual one. */
function scaleOf(window: Window, extents: Rect | undefined, toolkit: Toolkit): number {
  const ratio = window.size.width / (extents?.width ?? window.size.width);
  return Math.max(1, toolkit.name === 'qt' ? Math.round(ratio * 4) / 4 : Math.round(ratio));
}

function dialectOf(window: Window, top: TopLevel, toolkit: Toolkit): Dialect {
  const scale = scaleOf(window, top.extents, toolkit);
  // GTK 4 cannot know screen positions, and Qt's window-relative ones are wrong.
  const { screenX, screenY } = isGtk4(toolkit) ? { screenX: 0, screenY: 0 } : window.origin;
  return {
    coordinates: isGtk4(toolkit) ? WINDOW : SCREEN,
    toFrame(extents) {
      const scaled = scaleRect(extents, scale);
      return { ...scaled, x: scaled.x - screenX, y: scaled.y - screenY };
    },
    marksShowing: !isGtk4(toolkit),
    keepsOrder: ['chromium', 'gecko'].includes(toolkit.name),
  };
}

/** AT-SPI has no window ids, so a window is known by its title, size and place. */
function likeness(window: Window, top: TopLevel, toolkit: Toolkit): number {
  const place = top.extents && dialectOf(window, top, toolkit).toFrame(top.extents);
  const DECORATION = 100;
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= DECORATION;
  const sameTitle =
    window.title !== '' && top.name !== '' && (top.name.startsWith(window.title) || window.title.startsWith(top.name));
  const sameSize =
    place !== undefined && near(place.width, window.size.width) && near(place.height, window.size.height);
  if (!sameTitle && !sameSize) return 0;
  const offset = place ? Math.hypot(place.x, place.y) : Infinity;
  return (
    4 * Number(top.name === window.title) +
    2 * Number(sameTitle) +
    4 * Number(sameSize) +
    2 / (1 + offset / DECORATION) +
    Number(top.is('active') === window.focused) / 2
  );
}

function isChromium(pid: number): boolean {
  try {
    return existsSync(join(dirname(readlinkSync(`/proc/${pid}/exe`)), 'resources.pak'));
  } catch {
    return false;
  }
}

function switchOn(pid: number | undefined): string | undefined {
  if (pid === undefined) return undefined;
  if (isChromium(pid))
    return 'start the app with --force-renderer-accessibility (and ACCESSIBILITY_ENABLED=1, which `launch` sets)';
  if (hasLibrary(pid, /libQt\dGui/))
    return 'start the app with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1, which `launch` sets';
  if (hasLibrary(pid, /libgtk-[34]/))
    return 'start the app without NO_AT_BRIDGE or GTK_A11Y=none, on a desktop that passes `doctor`';
  return undefined;
}

export class AtspiTree implements Tree {
  readonly #registry: Registry;
  readonly #popupsOf: Popups;

  /** `popupsOf` gives the places of the app's open popup windows, in the frame's pixels. */
  constructor(registry: Registry, popupsOf: Popups) {
    this.#registry = registry;
    this.#popupsOf = popupsOf;
  }

  /** With no accessibility bus, no app has a tree. A bus that is there but silent is another matter. */
  async appOf(pid: number | undefined): Promise<App | undefined> {
    const apps = await this.#registry.apps().catch((error: unknown) => {
      if (error instanceof BusSilence && error.timedOut) throw error;
      return [];
    });
    return apps.findLast((app) => app.pid === pid);
  }

  async read(window: Window): Promise<TreeRead> {
    try {
      const read = await (await this.appOf(window.pid))?.use('read', (root, toolkit) =>
        readWindow(window, root, toolkit, this.#popupsOf),
      );
      return read ?? { kind: 'absent', switchOn: switchOn(window.pid) };
    } catch (error) {
      return { kind: 'unknown', why: `${window.app} is not responding (${messageOf(error)})` };
    }
  }

  async perform(window: Window, handle: string, action: ElementAction): Promise<boolean> {
    const app = await this.appOf(window.pid);
    try {
      return (
        (await app?.use('act', (root, toolkit) =>
          perform(new Accessible(root.bus, root.destination, handle.replace(/#.*/, '')), action, toolkit),
        )) ?? false
      );
    } catch (error) {
      if (!(error instanceof BusSilence)) throw error;
      throw new TapsightError('APP_UNRESPONSIVE', `${window.app} did not confirm the action (${error.message}).`, {
        hint: 'It may still happen. Look again before you retry.',
        delivery: 'delivery_uncertain',
      });
    }
  }
}

async function readWindow(
  window: Window,
  root: Accessible,
  toolkit: Toolkit,
  popupsOf: Popups,
): Promise<TreeRead | undefined> {
  const describe = async (node: Accessible): Promise<TopLevel> => {
    const [role, name, is, extents] = await Promise.all([
      node.role(),
      node.name(),
      node.state(),
      node.extents(isGtk4(toolkit) ? WINDOW : SCREEN),
    ]);
    return { node, role, name, is, extents };
  };
  const tops = (await Promise.all((await root.children()).map((node) => describe(node).catch(ifRefused)))).filter(
    (top) => top !== undefined,
  );
  const [own] = tops
    .map((top) => ({ top, score: top.role === 'window' && !top.name ? 0 : likeness(window, top, toolkit) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ top }) => top);
  if (!own) return { kind: 'absent' };

  const walk = new Walk(dialectOf(window, own, toolkit));
  const isPopup = (top: TopLevel): boolean =>
    top !== own &&
    top.is('showing') &&
    (['window', 'popup menu', 'menu'].includes(top.role) ||
      (toolkit.name === 'qt' && !top.name && top.role !== 'frame' && top.role !== 'dialog'));
  const [main, ...popups] = await Promise.all([
    walk.read(own.node),
    ...tops.filter(isPopup).map((top) => walk.read(top.node)),
  ]);
  if (!main) return { kind: 'unknown', why: 'the window went away while it was read' };
  if (toolkit.name === 'chromium' && main.children.length === 0) return undefined;
  // GTK lists a menu under its title, and again as a window of its own.
  const seen = new Set<string>();
  const unseen = (element: Element): Element[] =>
    seen.has(element.handle) || !seen.add(element.handle)
      ? []
      : [{ ...element, children: element.children.flatMap(unseen) }];
  const asRoot = (popup: Element): Element =>
    popup.role === 'window' ? popup : { ...popup, handle: `${popup.handle}#popup`, children: [popup] };
  const mend = isGtk4(toolkit) ? mendGtk4 : toolkit.name === 'qt' ? mendQt : undefined;
  return {
    kind: 'known',
    roots: [
      mend ? mend(main, await popupsOf(window)) : main,
      ...popups.flatMap((popup) => (popup ? asRoot(popup) : [])),
    ].flatMap(unseen),
    cut: walk.cut,
  };
}
