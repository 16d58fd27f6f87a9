// The tree port over AT-SPI: which of an app's accessible windows is this one, and which are its popups.
import { existsSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Element, ElementAction, Tree, TreeRead, Window } from '../../../src/core/adapter.ts';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import type { Role } from '../../../src/core/vocabulary.ts';
import { BusSilence, ifRefused } from '../dbus/bus.ts';
import { hasLibrary } from '../processes.ts';
import { Accessible } from './accessible.ts';
import { perform } from './actions.ts';
import { coordinatesOf, dialectOf, isGtk4, type Outline, partsOf, type Surface } from './dialect.ts';
import { inUnplacedPopup, mendGtk4, mendQt, withPopupsUnplaced } from './quirks.ts';
import type { Registry, Toolkit } from './registry.ts';
import type { NativeState } from './vocabulary.ts';
import { Walk } from './walk.ts';

export type Surfaces = (window: Window) => Promise<Surface>;

interface TopLevel extends Outline {
  readonly node: Accessible;
  readonly role: string;
  readonly name: string;
  readonly is: NativeState;
}

/** AT-SPI has no window ids, so a window is known by its title, size and place. */
function likeness(window: Window, top: TopLevel, toolkit: Toolkit, surface: Surface): number {
  const place = top.extents && dialectOf(window, top, toolkit, surface).toFrame(top.extents);
  const DECORATION = 100;
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= DECORATION;
  const sameTitle =
    window.title !== '' && top.name !== '' && (top.name.startsWith(window.title) || window.title.startsWith(top.name));
  const sameSize =
    place !== undefined && near(place.width, window.size.width) && near(place.height, window.size.height);
  const offset = place ? Math.hypot(place.x, place.y) : Infinity;
  // An app may have a window with no tree, which must not be given that of another window of about its size.
  if (!sameTitle && !(sameSize && offset <= DECORATION)) return 0;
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
  readonly #surfaces: Surfaces;

  constructor(registry: Registry, surfaces: Surfaces) {
    this.#registry = registry;
    this.#surfaces = surfaces;
  }

  async read(window: Window): Promise<TreeRead> {
    const surface = await this.#surfaces(window);
    try {
      const read = await (await this.#registry.appOf(window.pid))?.use((root, toolkit) =>
        readWindow(window, root, toolkit, surface),
      );
      return read ?? { kind: 'absent', switchOn: switchOn(window.pid) };
    } catch (error) {
      return { kind: 'unknown', why: `${window.app} is not responding (${messageOf(error)})` };
    }
  }

  async prefersRealInput(window: Window, role: Role): Promise<boolean> {
    const app = await this.#registry.appOf(window.pid);
    // An app that does not answer is reported by the action itself.
    return (await app?.prefersRealInput(role).catch(() => false)) ?? false;
  }

  async perform(window: Window, handle: string, action: ElementAction): Promise<boolean> {
    const app = await this.#registry.appOf(window.pid);
    try {
      return (
        (await app?.use((root, toolkit, deliver) =>
          perform(new Accessible(root.bus, root.destination, handle.replace(/#.*/, '')), action, { toolkit, deliver }),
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
  surface: Surface,
): Promise<TreeRead | undefined> {
  const coordinates = coordinatesOf(toolkit);
  const describe = async (node: Accessible): Promise<TopLevel> => {
    const [role, name, is, extents] = await Promise.all([
      node.role(),
      node.name(),
      node.state(),
      node.extents(coordinates),
    ]);
    const parts = surface.kind === 'wayland' && extents ? await partsOf(node, extents, coordinates) : [];
    return { node, role, name, is, extents, parts };
  };
  const tops = (await Promise.all((await root.children()).map((node) => describe(node).catch(ifRefused)))).filter(
    (top) => top !== undefined,
  );
  const [own] = tops
    .map((top) => ({ top, score: top.role === 'window' && !top.name ? 0 : likeness(window, top, toolkit, surface) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ top }) => top);
  if (!own) return { kind: 'absent' };

  const dialect = dialectOf(window, own, toolkit, surface);
  const walk = new Walk(dialect);
  const isPopup = (top: TopLevel): boolean =>
    top !== own &&
    top.is('showing') &&
    (['window', 'popup menu', 'menu'].includes(top.role) ||
      (toolkit.name === 'qt' && !top.name && top.role !== 'frame' && top.role !== 'dialog'));
  const [main, ...popups] = await Promise.all([
    walk.read(own.node),
    ...tops.filter(isPopup).map((top) => walk.read(top.node)),
  ]);
  if (!main) return { kind: 'unknown', why: 'the window closed while it was read' };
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
  const others = popups.flatMap((popup) => (popup ? asRoot(popup) : []));
  // A page's menus are drawn in the page.
  const placed = surface.kind === 'x11' || dialect.keepsOrder ? main : withPopupsUnplaced(main, isGtk4(toolkit));
  return {
    kind: 'known',
    roots: [
      mend ? mend(placed, surface.kind === 'x11' ? await surface.popups() : undefined) : placed,
      ...(surface.kind === 'x11' ? others : others.map(inUnplacedPopup)),
    ].flatMap(unseen),
    cut: walk.cut,
  };
}
