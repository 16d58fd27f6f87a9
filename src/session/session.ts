// What a resident process keeps between commands.

import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { LastWrite } from '../core/act/written.ts';
import type { Adapter, Download, Env } from '../core/adapter.ts';
import type { DeviceEntry, DeviceRequest, Driver } from '../core/driver.ts';
import { TapsightError } from '../core/errors.ts';
import { Tracker } from '../core/identity/tracker.ts';
import type { Look } from '../core/look/look.ts';
import type { ModelStore } from '../core/model-store.ts';
import type { Vision } from '../core/operation.ts';
import type { Transient } from '../core/report/transient.ts';
import { createQueue } from '../core/time.ts';
import type { Address } from './address.ts';
import { CurrentApps, type Launch } from './current-app.ts';
import { discard, makePrivateFolder } from './files.ts';
import { HeldInput, heldFileIn } from './held-input.ts';
import { Keeper } from './keeper.ts';
import { Logs } from './logs.ts';
import { LookStore } from './look-store.ts';
import { Secrets } from './secrets.ts';
import { loadSettings, type Settings, saveSettings } from './settings.ts';
import type { TryLock } from './shared-input.ts';
import { Turns } from './turns.ts';

const MAX_LAUNCHES = 50;

/** The outer folders, as the composition file wires them up. */
export interface Platform {
  readonly vision: Vision;
  readonly models: ModelStore;
  /** By kind of device. Each is loaded on first use. */
  readonly drivers: Readonly<Record<string, () => Promise<Driver>>>;
  readonly loadLock: () => Promise<TryLock>;
}

export class Session {
  readonly address: Address;
  readonly platform: Platform;
  readonly looks: LookStore;
  readonly held: HeldInput;
  readonly logs = new Logs();
  readonly secrets = new Secrets();
  readonly keeper: Keeper;
  /** Input from two clients never interleaves. */
  readonly turns = new Turns();
  readonly events = new EventEmitter<{ closed: [] }>();
  readonly tracker = new Tracker();
  readonly apps = new CurrentApps();
  /** The map that was named last. `nameOf` gives the screen that a look shows. */
  map: { readonly folder: string; nameOf(look: Look): string | undefined } | undefined;
  /** What came and went during the last action, until a check has been made. `seen` is the look after that action. */
  transient: { readonly seen: Pick<Look, 'window'>; readonly texts: readonly Transient[] } | undefined;
  lastWrite: LastWrite | undefined;
  readonly #scratch: string;
  readonly #adapters = new Map<string, Adapter>();
  readonly #oneOpeningAtATime = createQueue();
  /** What adapters that have since been closed had left to report. */
  readonly #downloads: Download[] = [];
  readonly #launches: Launch[] = [];
  #env: Env;
  #settings: Settings | undefined;
  #closed: Promise<void> | undefined;
  #acceptsDevices = true;
  #logCount = 0;

  constructor(address: Address, platform: Platform, env: Env) {
    this.address = address;
    this.platform = platform;
    this.#env = env;
    this.#scratch = join(address.folder, 'scratch');
    this.discardFiles();
    makePrivateFolder(this.#scratch);
    this.looks = new LookStore(this.#scratch);
    this.keeper = new Keeper(address, this.secrets);
    this.held = new HeldInput(heldFileIn(address.folder), (device) => this.adapter(device));
  }

  get settings(): Settings {
    this.#settings ??= loadSettings(this.address.folder);
    return this.#settings;
  }

  /** How long the session may go without a command. A virtual desktop's apps end with it, so it is given longer. */
  get idleMinutes(): number {
    return this.#settings?.idleMinutes ?? (this.#settings?.virtual ? 120 : 30);
  }

  /** The devices that are connected now. */
  get devices(): string[] {
    return [...this.#adapters].filter(([, adapter]) => adapter.isAlive()).map(([device]) => device);
  }

  /** Newest first. */
  get launches(): readonly Launch[] {
    return this.#launches;
  }

  /** Whether ending it would cost its user more than the looks. */
  get isCostlyToEnd(): boolean {
    const hasStartedOne = [...this.#adapters.values()].some(({ traits }) => traits.startedBy === 'session');
    const hasOwnDevice = this.#settings?.virtual !== undefined || hasStartedOne;
    return hasOwnDevice || this.held.names().length > 0;
  }

  /** A change of desktop closes the devices, so that they open again with `env`. */
  async configure(settings: Settings, env: Env): Promise<void> {
    const isOtherDesktop = JSON.stringify(settings.virtual) !== JSON.stringify(this.settings.virtual);
    saveSettings(this.address.folder, settings);
    if (isOtherDesktop) await this.#closeDevices();
    this.#settings = settings;
    this.#env = env;
  }

  /** Opened on first use, and again if its connection was lost. A session with no display takes on its `client`'s. */
  adapter(named: string, client?: Env): Promise<Adapter> {
    return this.#oneOpeningAtATime(async () => {
      const driver = await this.driver(named);
      const device = (await driver.identify?.(this.#requestFor(named, client))) ?? named;
      const open = this.#adapters.get(device);
      if (open?.isAlive()) return open;
      if (!this.#acceptsDevices) {
        throw new TapsightError('SESSION_LOST', 'The session has been stopped.', {
          hint: 'The next command starts a new one.',
        });
      }
      this.#adapters.delete(device);
      if (open) await this.#closeAdapter(open);
      if (client && !this.#env.DISPLAY && !this.#env.WAYLAND_DISPLAY) this.#env = client;
      const adapter = await driver.open(this.#requestFor(device, client));
      this.#adapters.set(device, adapter);
      if (adapter.logFile) this.logs.watch(adapter.logFile);
      await this.held.reconnected(adapter);
      return adapter;
    });
  }

  /** A device's own log, if it has one. It outlasts the connection, whose end it may explain. */
  logOf(device: string): string | undefined {
    return this.#adapters.get(device)?.logFile;
  }

  /** The device whose own log this file is. */
  writerOf(logFile: string | undefined): Adapter | undefined {
    return [...this.#adapters.values()].find((adapter) => logFile !== undefined && adapter.logFile === logFile);
  }

  /** The downloads whose state has changed since the last call, on any device. */
  takeDownloads(): Download[] {
    const open = [...this.#adapters.values()].flatMap((adapter) => adapter.takeDownloads?.() ?? []);
    return [...this.#downloads.splice(0), ...open];
  }

  driver(device: string): Promise<Driver> {
    const { drivers } = this.platform;
    const [kind = ''] = device.split(':');
    const load = Object.hasOwn(drivers, kind) ? drivers[kind] : undefined;
    if (load) return load();
    const isPlanned = ['desktop', 'android', 'browser'].includes(kind);
    throw new TapsightError(
      isPlanned ? 'NOT_SUPPORTED' : 'DEVICE_NOT_FOUND',
      `tapsight cannot drive a device ${JSON.stringify(device)} on ${process.platform}.`,
      { hint: 'See `tapsight list-devices`.' },
    );
  }

  async listDevices(client: Env): Promise<DeviceEntry[]> {
    const kinds = Object.keys(this.platform.drivers);
    return (
      await Promise.all(kinds.map(async (kind) => (await this.driver(kind)).list(this.#requestFor(kind, client))))
    ).flat();
  }

  #requestFor(device: string, clientEnv = this.#env): DeviceRequest {
    const folders = {
      folder: this.#scratch,
      lastingFolder: this.address.home,
      downloadFolder: join(this.address.folder, 'downloads'),
    };
    const isReadOnly = (): boolean => this.settings.policy.readOnly;
    return { device, env: this.#env, clientEnv, virtual: this.settings.virtual, isReadOnly, ...folders };
  }

  newLogFile(): string {
    this.#logCount += 1;
    return join(this.#scratch, `app-${process.pid}-${this.#logCount}.log`);
  }

  /** A name for a private home folder. Those of ended apps are removed, unless a launcher may have handed over. */
  newHome(): string {
    for (const { app, home } of this.#launches) if (home && app.exit() && app.exit() !== 'status 0') discard(home);
    return join(this.#scratch, `home-${randomUUID().slice(0, 8)}`);
  }

  addLaunch(launch: Launch): void {
    this.#launches.unshift(launch);
    this.logs.cap(launch.logFiles[0]);
    for (const old of this.#launches.splice(MAX_LAUNCHES)) discard(old.logFiles[0]);
  }

  close(): Promise<void> {
    this.#closed ??= this.#closeDevices(true).finally(() => this.events.emit('closed'));
    return this.#closed;
  }

  /** Removes the images of its looks, and the logs of its apps. */
  discardFiles(): void {
    discard(this.#scratch);
  }

  async #closeAdapter(adapter: Adapter): Promise<void> {
    await adapter.close().finally(() => this.#downloads.push(...(adapter.takeDownloads?.() ?? [])));
  }

  async #closeDevices(forGood = false): Promise<void> {
    await this.held.releaseAll();
    await this.#oneOpeningAtATime(async () => {
      this.#acceptsDevices = !forGood;
      await Promise.allSettled([...this.#adapters.values()].map((adapter) => this.#closeAdapter(adapter)));
      this.#adapters.clear();
      this.apps.clear();
    });
  }
}
