// A headless Wayland desktop of a test's own. Under root its servers run as `nobody`, and the clients stay root.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bus } from '../../adapters/linux/dbus/bus.ts';
import { findProgram } from '../../adapters/linux/processes.ts';
import { poll } from '../../src/core/time.ts';
import { Cli } from '../rig/cli.ts';

const NOBODY = 65534;
const IS_ROOT = process.getuid?.() === 0;
const X_SOCKETS = '/tmp/.X11-unix';
const START = { timeout: 60_000, interval: 50 };

/** It starts no service on demand, so that only what the test has named is running. */
const busConfig = (socket: string): string => `<busconfig>
  <type>session</type><listen>unix:path=${socket}</listen><auth>EXTERNAL</auth>
  <policy context="default">
    <allow user="root"/><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>`;

export class Desktop {
  readonly folder = mkdtempSync(join(tmpdir(), 'tapsight-wayland-'));
  /** What a program needs to show up here. */
  readonly env: NodeJS.ProcessEnv;
  readonly #servers: ChildProcess[] = [];
  #log = '';

  constructor(name: string) {
    // A system makes this at boot, and a container does not. Mutter refuses one that only sway's user can write to.
    if (mkdirSync(X_SOCKETS, { recursive: true })) chmodSync(X_SOCKETS, 0o1777);
    if (IS_ROOT) chownSync(this.folder, NOBODY, NOBODY);
    this.env = {
      XDG_RUNTIME_DIR: this.folder,
      XDG_SESSION_TYPE: 'wayland',
      XDG_CURRENT_DESKTOP: name,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${this.path('bus')}`,
      // Neither the machine's own system bus nor a GPU is used.
      DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${this.path('bus')}`,
      GSETTINGS_BACKEND: 'keyfile',
      GSK_RENDERER: 'cairo',
      GTK_USE_PORTAL: '0',
      LIBGL_ALWAYS_SOFTWARE: '1',
    };
  }

  path = (...names: string[]): string => join(this.folder, ...names);

  write(name: string, text: string): string {
    writeFileSync(this.path(name), text);
    return this.path(name);
  }

  /** GSettings, in the keyfile form, for the servers that start from now on. */
  configure(settings: string): void {
    mkdirSync(this.path('settings/glib-2.0/settings'), { recursive: true });
    this.write('settings/glib-2.0/settings/keyfile', settings);
    this.env.XDG_CONFIG_HOME = this.path('settings');
  }

  /** A session on this desktop, with a state folder of its own. */
  cli = (env: NodeJS.ProcessEnv = {}): Cli => new Cli({ ...this.env, ...env });

  run([program = '', ...args]: string[], { env = {}, asClient = false } = {}): ChildProcess {
    const file = findProgram(program, process.env);
    if (!file) throw new Error(`${program} is missing. \`npm run test:wayland\` installs it.`);
    const server = spawn(file, args, {
      env: { PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', HOME: this.folder, ...this.env, ...env },
      cwd: this.folder,
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe'],
      ...(IS_ROOT && !asClient && { uid: NOBODY, gid: NOBODY }),
    });
    server.stderr?.on('data', (text) => {
      this.#log = `${this.#log}${program}: ${text}`.slice(-4000);
    });
    this.#servers.push(server);
    return server;
  }

  async until<T>(what: string, attempt: () => T | Promise<T>): Promise<NonNullable<T>> {
    const hasFailed = (): boolean => this.#servers.some(({ exitCode, signalCode }) => exitCode || signalCode);
    const found = await poll(
      async () => attempt(),
      (result) => result || hasFailed(),
      START,
    );
    if (found) return found;
    throw new Error(`${what} did not come up.\n${this.#log}`);
  }

  async untilOwned(name: string): Promise<void> {
    const bus = new Bus(this.env.DBUS_SESSION_BUS_ADDRESS);
    await this.until(name, () => bus.hasOwner(name)).finally(() => bus.close());
  }

  /** Takes on variables from the output of `env` that a compositor has had written to a file. */
  async adoptEnv(file: string, ...names: string[]): Promise<void> {
    await this.until('The compositor', () => existsSync(this.path(file)));
    const text = readFileSync(this.path(file), 'utf8');
    for (const name of names) this.env[name] = new RegExp(`^${name}=(.*)`, 'm').exec(text)?.[1];
  }

  async startBuses(): Promise<void> {
    this.run(['dbus-daemon', '--nofork', `--config-file=${this.write('bus.conf', busConfig(this.path('bus')))}`]);
    await this.until('The session bus', () => existsSync(this.path('bus')));
    this.run(['at-spi-bus-launcher', '--launch-immediately']);
    await this.untilOwned('org.a11y.Bus');
  }

  async stop(): Promise<void> {
    for (const server of this.#servers.splice(0).reverse()) {
      if (!server.pid || server.exitCode !== null || server.signalCode) continue;
      process.kill(-server.pid, 'SIGKILL');
      await once(server, 'exit');
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Ends the apps that a test has left open. */
export async function closeApps(cli: Cli): Promise<void> {
  const { data } = JSON.parse((await cli.run(['--json', 'list-apps'])).stdout);
  for (const { pid } of data?.apps ?? []) if (pid) await cli.run(['close-app', '--force', '--pid', pid]);
}
