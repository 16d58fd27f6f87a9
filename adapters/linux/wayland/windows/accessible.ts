// The windows that apps tell of over AT-SPI. On most compositors, nothing else tells of a native one.
import type { Size } from '../../../../src/core/geometry.ts';
import { type Accessible, WINDOW } from '../../atspi/accessible.ts';
import type { App, Registry } from '../../atspi/registry.ts';
import { ifRefused } from '../../dbus/bus.ts';

const WINDOW_ROLES = ['frame', 'dialog', 'alert', 'file chooser', 'color chooser', 'font chooser'];

export interface AccessibleWindow {
  readonly pid: number;
  readonly path: string;
  readonly title: string;
  /** In the app's units, and with its shadow in some toolkits. */
  readonly size: Size;
  readonly active: boolean;
  readonly modal: boolean;
}

async function describe(pid: number, node: Accessible): Promise<AccessibleWindow | undefined> {
  const [role, title, is, size] = await Promise.all([node.role(), node.name(), node.state(), node.extents(WINDOW)]);
  if (!size || !WINDOW_ROLES.includes(role) || !is('showing')) return undefined;
  return { pid, path: node.path, title, size, active: is('active'), modal: is('modal') };
}

async function windowsUnder(pid: number, root: Accessible): Promise<AccessibleWindow[]> {
  const described = await Promise.all((await root.children()).map((node) => describe(pid, node).catch(ifRefused)));
  const windows = described.filter((window) => window !== undefined);
  // Chromium keeps untitled frames at hand for its popups.
  return windows.filter(
    ({ title, active, modal }) => title || active || modal || windows.every((other) => !other.title),
  );
}

export class AccessibleWindows {
  readonly #registry: Registry;
  /** A frozen app keeps the windows that it had. */
  readonly #lastSeen = new WeakMap<App, AccessibleWindow[]>();

  constructor(registry: Registry) {
    this.#registry = registry;
  }

  nameOf = (pid: number): Promise<string | undefined> => this.#registry.nameOf(pid);

  windowsOf = (pid: number): Promise<AccessibleWindow[]> => this.list((other) => other === pid);

  async list(isWanted: (pid: number) => boolean): Promise<AccessibleWindow[]> {
    const apps = await this.#registry.apps().catch(() => []);
    return (await Promise.all(apps.filter(({ pid }) => isWanted(pid)).map((app) => this.#read(app)))).flat();
  }

  async #read(app: App): Promise<AccessibleWindow[]> {
    // One that is frozen cannot say that it has lost the focus.
    const asBefore = (): AccessibleWindow[] =>
      (this.#lastSeen.get(app) ?? []).map((old) => ({ ...old, active: false }));
    const windows = await app.use((root) => windowsUnder(app.pid, root)).catch(asBefore);
    this.#lastSeen.set(app, windows);
    return windows;
  }
}
