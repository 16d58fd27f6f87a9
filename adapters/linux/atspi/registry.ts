// The accessibility bus, and the apps on it.

import { oneOf, type Role } from '../../../src/core/vocabulary.ts';
import { Bus, BusSilence, DAEMON, ifRefused } from '../dbus/bus.ts';
import { Accessible } from './accessible.ts';
import { Courier, type Deliver } from './courier.ts';

const ROOT = '/org/a11y/atspi/accessible/root';
const REGISTRY = { destination: 'org.a11y.atspi.Registry', path: ROOT };
const LAUNCHER = { destination: 'org.a11y.Bus', path: '/org/a11y/bus' };
/** An app that has already missed a deadline gets only this long to show that it is back. */
const PROBE_MS = 100;

const isCheckableButton = oneOf('checkbox', 'radio', 'switch');

export interface Toolkit {
  readonly name: string;
  readonly major: number;
}

export class App {
  readonly pid: number;
  readonly #shared: Bus;
  readonly #destination: string;
  readonly #courier = new Courier(() => this.#root());
  #name: string | undefined;
  #introduced: Promise<{ toolkit: Toolkit; address: string | undefined }> | undefined;
  #direct: Bus | undefined;
  #isFrozen = false;

  constructor(shared: Bus, destination: string, pid: number) {
    this.#shared = shared;
    this.#destination = destination;
    this.pid = pid;
  }

  /** Asked with a short deadline, since listing windows must not wait on a busy app. */
  async name(): Promise<string | undefined> {
    this.#name ??= await this.#probe().catch(() => undefined);
    return this.#name;
  }

  /** Runs `work` on the app's root object. After a missed deadline, later calls fail at once until the app answers again. */
  async use<T>(work: (root: Accessible, toolkit: Toolkit, deliver: Deliver) => Promise<T>): Promise<T> {
    try {
      if (this.#isFrozen) await this.#probe();
      this.#isFrozen = false;
      this.#introduced ??= this.#introduce();
      const { toolkit, address } = await this.#introduced;
      if (address && !this.#direct?.isAlive()) this.#direct = new Bus(address);
      return await work(this.#root(), toolkit, this.#courier.through(address));
    } catch (error) {
      if (error instanceof BusSilence) this.#isFrozen = true;
      this.#introduced = undefined;
      this.#disconnect();
      throw error;
    }
  }

  /** Toolkits serve the tree from their main loop, so an answer shows that the loop runs. */
  answers(timeout: number): Promise<boolean | undefined> {
    return this.#probe(timeout).then(
      () => true,
      (error: unknown) => (error instanceof BusSilence && error.timedOut ? false : undefined),
    );
  }

  /**
   * GTK 3 with no socket of its own has one connection, so a handler that waits for a dialog blocks every call. Qt's action
   * for a checkable button only sets its state: `clicked` and `triggered` are not emitted.
   */
  prefersRealInput = (role: Role): Promise<boolean> =>
    this.use(async ({ bus }, { name, major }) =>
      name === 'qt' ? isCheckableButton({ role }) : name === 'gtk' && major < 4 && bus === this.#shared,
    );

  close(): void {
    this.#courier.close();
    this.#disconnect();
  }

  #root(): Accessible {
    return new Accessible(this.#direct?.isAlive() ? this.#direct : this.#shared, this.#destination, ROOT);
  }

  #disconnect(): void {
    this.#direct?.close();
    this.#direct = undefined;
  }

  #probe(timeout = PROBE_MS): Promise<string> {
    return this.#shared.get({ destination: this.#destination, path: ROOT }, 'org.a11y.atspi.Accessible.Name', timeout);
  }

  /** GTK 3 offers a socket of its own, which saves the daemon's two hops. In a sandbox it may be out of our reach. */
  async #introduce(): Promise<{ toolkit: Toolkit; address: string | undefined }> {
    const root = new Accessible(this.#shared, this.#destination, ROOT);
    const [name = '', version = '', address] = await Promise.all([
      root.get<string>('Application.ToolkitName'),
      root.get<string>('Application.Version'),
      root.ask<string>('Application.GetApplicationBusAddress'),
    ]);
    const toolkit = { name: name.toLowerCase(), major: Number.parseInt(version, 10) };
    if (!address?.startsWith('unix:path=')) return { toolkit, address: undefined };
    this.#direct = new Bus(address);
    const works = await new Accessible(this.#direct, this.#destination, ROOT).role().then(Boolean, () => false);
    if (!works) this.#disconnect();
    return { toolkit, address: works ? address : undefined };
  }
}

export class Registry {
  readonly #sessionAddress: string | undefined;
  readonly #knownAddress: () => Promise<string | undefined>;
  readonly #apps = new Map<string, Promise<App | undefined>>();
  #bus: Promise<Bus> | undefined;

  /** `knownAddress` gives the bus's address where the environment or the display states it. */
  constructor(sessionAddress: string | undefined, knownAddress: () => Promise<string | undefined>) {
    this.#sessionAddress = sessionAddress;
    this.#knownAddress = knownAddress;
  }

  /** Rejects if there is no accessibility bus. */
  async apps(): Promise<App[]> {
    this.#bus ??= this.#connect();
    try {
      const bus = await this.#bus;
      const [children] = await bus.call<[[string, string][]]>(REGISTRY, 'org.a11y.atspi.Accessible.GetChildren');
      const names = new Set(children.map(([name]) => name));
      for (const name of this.#apps.keys()) if (!names.has(name)) this.#forget(name);
      for (const name of names) if (!this.#apps.has(name)) this.#apps.set(name, this.#meet(bus, name));
      return (await Promise.all(this.#apps.values())).filter((app) => app !== undefined);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** With no accessibility bus, no app has a tree. A bus that is there but silent is another matter. */
  async appOf(pid: number | undefined): Promise<App | undefined> {
    const apps = await this.apps().catch((error: unknown) => {
      if (error instanceof BusSilence && error.timedOut) throw error;
      return [];
    });
    return apps.findLast((app) => app.pid === pid);
  }

  nameOf = (pid: number): Promise<string | undefined> =>
    this.appOf(pid).then(
      (app) => app?.name(),
      () => undefined,
    );

  close(): void {
    for (const name of this.#apps.keys()) this.#forget(name);
    this.#bus?.then(
      (bus) => bus.close(),
      () => {},
    );
    this.#bus = undefined;
  }

  #forget(name: string): void {
    this.#apps.get(name)?.then(
      (app) => app?.close(),
      () => {},
    );
    this.#apps.delete(name);
  }

  async #meet(bus: Bus, name: string): Promise<App | undefined> {
    const reply = await bus
      .call<[number]>(DAEMON, 'org.freedesktop.DBus.GetConnectionUnixProcessID', 's', [name])
      .catch(ifRefused);
    return reply && new App(bus, name, reply[0]);
  }

  async #connect(): Promise<Bus> {
    const known = await this.#knownAddress();
    if (known) return new Bus(known);
    const session = new Bus(this.#sessionAddress);
    try {
      return new Bus((await session.call<[string]>(LAUNCHER, 'org.a11y.Bus.GetAddress'))[0]);
    } finally {
      session.close();
    }
  }
}
