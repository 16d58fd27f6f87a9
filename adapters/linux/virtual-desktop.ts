// A private headless desktop: an X server, a session bus, the accessibility bus and a window manager.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Env } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import type { Size } from '../../src/core/geometry.ts';
import { poll, within } from '../../src/core/time.ts';
import { Bus } from './dbus/bus.ts';
import { findProgram } from './processes.ts';
import { Reaper } from './reaper.ts';
import { Connection } from './x11/connection.ts';
import { createPointer } from './x11/pointer.ts';
import { X } from './x11/requests.ts';

const START_TIMEOUT_MS = 15_000;
const SERVER_INTERPRETED = 5;

/** Each program, with the Debian and Ubuntu package that has it. */
const PROGRAMS = {
  Xvfb: 'xvfb',
  openbox: 'openbox',
  'dbus-daemon': 'dbus',
  'at-spi-bus-launcher': 'at-spi2-core',
};

const SERVER_ENV: Partial<Record<keyof typeof PROGRAMS, Env>> = {
  // It must not read or write the user's own settings.
  'at-spi-bus-launcher': { GSETTINGS_BACKEND: 'memory' },
  // It reads its compose table again for each keycode that is lent, and would fall seconds behind a line of Hangul.
  openbox: { XCOMPOSEFILE: '/dev/null' },
};

/** No key or mouse bindings: every chord goes to the app, and nothing switches to another workspace. */
const OPENBOX_CONFIG = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <desktops><number>1</number></desktops>
  <theme><animateIconify>no</animateIconify></theme>
  <keyboard/><mouse/>
</openbox_config>`;

/** The command that installs what a virtual desktop lacks here, if it lacks anything. */
export function virtualDesktopFix(env: Env): string | undefined {
  const missing = Object.entries(PROGRAMS).filter(([program]) => !findProgram(program, env));
  return missing.length > 0 ? `sudo apt-get install ${missing.map(([, name]) => name).join(' ')}` : undefined;
}

/** One Xauthority record that fits any display: family, then address, number, scheme and cookie with their lengths. */
function authority(): Buffer {
  const field = (bytes: Buffer): Buffer[] => [Buffer.from([0, bytes.length]), bytes];
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.concat([Buffer.from([0xff, 0xff]), ...fields.flatMap(field)]);
}

export class VirtualDesktop {
  /** What a program's environment needs to show up here; undefined removes a variable. */
  readonly env: Record<string, string | undefined>;
  readonly #folder: string;
  readonly #baseEnv: Env;
  readonly #servers: ChildProcess[] = [];
  readonly #reaper: Reaper;

  static async start(size: Size, baseEnv: Env): Promise<VirtualDesktop> {
    const fix = virtualDesktopFix(baseEnv);
    if (fix)
      throw new TapsightError('NOT_SUPPORTED', 'Programs that a virtual desktop needs are missing.', { hint: fix });
    // Not under the state folder: a socket's path has room for only 107 bytes.
    const desktop = new VirtualDesktop(await mkdtemp(join(tmpdir(), 'tapsight-desktop-')), baseEnv);
    try {
      await desktop.#startServers(size);
      return desktop;
    } catch (error) {
      await desktop.stop();
      throw error;
    }
  }

  private constructor(folder: string, baseEnv: Env) {
    this.#folder = folder;
    this.#baseEnv = baseEnv;
    this.#reaper = new Reaper(folder);
    this.env = {
      XAUTHORITY: join(folder, 'authority'),
      XDG_RUNTIME_DIR: folder,
      XDG_SESSION_TYPE: 'x11',
      GDK_BACKEND: 'x11',
      QT_QPA_PLATFORM: 'xcb',
      SDL_VIDEODRIVER: 'x11',
      // There is no GPU and no sound card.
      GSK_RENDERER: 'cairo',
      LIBGL_ALWAYS_SOFTWARE: '1',
      SDL_AUDIODRIVER: 'dummy',
      ALSOFT_DRIVERS: 'null',
      // These would lead an app back to the user's own desktop, or switch its tree off.
      ...Object.fromEntries(
        [
          'WAYLAND_DISPLAY',
          'AT_SPI_BUS_ADDRESS',
          'NO_AT_BRIDGE',
          'SESSION_MANAGER',
          'XMODIFIERS',
          'GTK_IM_MODULE',
          'QT_IM_MODULE',
        ].map((name) => [name, undefined]),
      ),
    };
  }

  isAlive = (): boolean => this.#servers.every(isRunning);

  /** Makes an app's process group end with the desktop. */
  adopt = (pid: number): void => this.#reaper.adopt(pid, 'app');

  stop = (): Promise<void> => this.#reaper.reap();

  async #startServers({ width, height }: Size): Promise<void> {
    const { env } = this;
    const [cookie, config] = [join(this.#folder, 'authority'), join(this.#folder, 'openbox.xml')];
    await Promise.all([writeFile(cookie, authority()), writeFile(config, OPENBOX_CONFIG)]);
    const screen = `${width}x${height}x24`;
    env.DISPLAY = `:${await this.#announce('Xvfb', '-displayfd', '3', '-screen', '0', screen, '-auth', cookie, '-nolisten', 'tcp', '-noreset')}`;
    env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${join(this.#folder, 'bus')}`;
    await this.#announce(
      'dbus-daemon',
      '--session',
      '--nofork',
      `--address=${env.DBUS_SESSION_BUS_ADDRESS}`,
      '--print-address=3',
    );
    this.#run('openbox', '--config-file', config, '--sm-disable');

    const x = await Connection.open(env.DISPLAY, cookie);
    const bus = new Bus(env.DBUS_SESSION_BUS_ADDRESS);
    try {
      // The user's own tools need only DISPLAY; other users stay out.
      const user = Buffer.from(`localuser\0#${process.getuid?.()}`);
      await x.call(X.addHost, SERVER_INTERPRETED, user.length, user);
      // The pointer starts in the middle, where it would hover over each new window.
      await createPointer(x).move({ screenX: width - 1, screenY: height - 1 });
      this.#run('at-spi-bus-launcher', '--launch-immediately');
      const isUp = async (): Promise<boolean> =>
        (await x.numbers(x.root, '_NET_WORKAREA')).length > 0 && (await bus.hasOwner('org.a11y.Bus'));
      if (!(await poll(isUp, (up) => up || !this.isAlive(), { timeout: START_TIMEOUT_MS }))) {
        throw didNotStart('The window manager or the accessibility bus', '');
      }
    } finally {
      x.close();
      bus.close();
    }
  }

  #run(program: keyof typeof PROGRAMS, ...args: string[]): ChildProcess {
    const server = spawn(findProgram(program, this.#baseEnv) ?? program, args, {
      env: { ...this.#baseEnv, ...this.env, ...SERVER_ENV[program] },
      cwd: '/',
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    });
    server.stderr?.resume();
    this.#servers.push(server);
    if (server.pid) this.#reaper.adopt(server.pid, 'server');
    return server;
  }

  /** Starts a server that writes a line to descriptor 3 when it is ready, and returns that line. */
  async #announce(program: keyof typeof PROGRAMS, ...args: string[]): Promise<string> {
    const server = this.#run(program, ...args);
    let complaint = '';
    server.stderr?.on('data', (text: Buffer) => {
      complaint = (complaint + text).slice(-400);
    });
    const ended = once(server, 'close').then(() => undefined);
    const announced = once(server.stdio[3] as Readable, 'data').then(([line]) => String(line).trim());
    const line = await within(START_TIMEOUT_MS, Promise.race([announced, ended]), () =>
      didNotStart(program, complaint),
    );
    if (line === undefined) throw didNotStart(program, complaint);
    return line;
  }
}

const isRunning = (server: ChildProcess): boolean => server.exitCode === null && server.signalCode === null;

const didNotStart = (what: string, complaint: string): TapsightError =>
  new TapsightError('DEVICE_NOT_FOUND', `${what} did not start. ${complaint}`.trim(), {
    hint: 'Run `tapsight doctor`, and check that /tmp is writable.',
    details: { reason: 'virtual-desktop' },
  });
