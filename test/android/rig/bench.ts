// The real adb server and real adbd, in a network namespace of their own. Only the server's Unix socket leads in.
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { poll } from '../../../src/core/time.ts';
import { Cli, ROOT } from '../../rig/cli.ts';
import { PYTHON } from '../../rig/fixture.ts';
import { Phone } from './phone.ts';

const CACHE = join(ROOT, '.cache', 'adb');
const TOOLS = 'am app_process cmd dumpsys getprop input logcat ps screencap settings uiautomator wm'.split(' ');
const NOBODY = 65534;
const FIRST_PORT = 7001;
const IS_ROOT = process.getuid?.() === 0;
/** Root steps down for adb's programs. Anyone else is unprivileged already, and needs a user namespace instead. */
const UNPRIVILEGED = IS_ROOT
  ? ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups', '--no-new-privs']
  : [];
/** Nothing outlives a test run that is killed. */
const TETHERED = ['setpriv', '--pdeathsig', 'TERM'];

export async function until(what: string, holds: () => unknown): Promise<void> {
  if (!(await poll(async () => holds(), Boolean, { timeout: 60_000 }))) throw new Error(`Gave up waiting for ${what}.`);
}

export class Bench {
  readonly folder = mkdtempSync(join(tmpdir(), 'tapsight-adb-'));
  readonly env = { ADB_SERVER_SOCKET: `localfilesystem:${join(this.folder, 'adb')}` };
  readonly #children: ChildProcess[] = [];
  #inside: string[] = [];
  #nextPort = FIRST_PORT;

  static async start(): Promise<Bench> {
    if (!existsSync(join(CACHE, 'tool'))) throw new Error('adb and adbd are missing. Run `npm run test:android`.');
    const bench = new Bench();
    await bench.#start().catch(async (error) => {
      await bench.close();
      throw error;
    });
    return bench;
  }

  /** A command line with a session of its own, which knows no other adb server. */
  cli = (env: NodeJS.ProcessEnv = {}): Cli => new Cli({ ...this.env, ...env });

  /** Starts a phone and plugs it in. */
  async phone(): Promise<Phone> {
    const port = this.#nextPort++;
    const phone = new Phone(this, `127.0.0.1:${port}`);
    const [PHONE_SOCKET, TMPDIR] = [join(phone.folder, 'system'), join(phone.folder, 'tmp')];
    mkdirSync(TMPDIR);
    this.#handOver(phone.folder, TMPDIR);
    this.#spawn([...TETHERED, PYTHON, '-B', join(ROOT, 'test', 'android', 'phone', 'system.py'), phone.folder]);
    const PATH = `${join(this.folder, 'bin')}:/usr/bin:/bin`;
    const adbd = [...UNPRIVILEGED, ...TETHERED, ...this.#program('adbd', '--preload', join(this.folder, 'confine.so'))];
    this.#spawn(adbd, { PATH, PHONE_SOCKET, TMPDIR, ADBD_PORT: String(port) });
    await phone.order();
    await phone.plugIn();
    return phone;
  }

  /** Something that the server lists as a device and cannot use. Returns its serial. */
  async unready(state: 'offline' | 'unauthorized'): Promise<string> {
    const port = this.#nextPort++;
    const serial = `127.0.0.1:${port}`;
    const script = join(ROOT, 'test', 'android', 'phone', 'unready.py');
    await once(this.#spawn([...TETHERED, PYTHON, script, state, String(port)]).stdout, 'data');
    // `connect` goes on waiting for the device to become ready.
    this.#spawn([...TETHERED, ...this.#program('adb'), 'connect', serial]);
    await until(`an ${state} device`, async () => (await this.adb('devices')).includes(`${serial}\t${state}`));
    return serial;
  }

  /** Runs adb's own client. */
  adb = (...args: string[]): Promise<string> => this.run(...UNPRIVILEGED, ...this.#program('adb'), ...args);

  /** Runs a program in the namespace. */
  async run(...command: string[]): Promise<string> {
    const [program = '', ...args] = [...this.#inside, ...command];
    return (await promisify(execFile)(program, args, { env: this.#environment(), timeout: 60_000 })).stdout;
  }

  async close(): Promise<void> {
    for (const child of this.#children.reverse()) {
      if (child.kill()) await once(child, 'exit');
    }
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  async #start(): Promise<void> {
    // A copy, since the checkout may lie where only root can read.
    cpSync(CACHE, this.folder, { recursive: true, verbatimSymlinks: true });
    mkdirSync(join(this.folder, 'bin'));
    for (const tool of TOOLS) symlinkSync('../tool', join(this.folder, 'bin', tool));
    this.#handOver(this.folder);

    const unshare = ['unshare', '--net', ...(IS_ROOT ? [] : ['--user', '--map-root-user'])];
    const holder = this.#spawn([
      ...unshare,
      ...TETHERED,
      'sh',
      '-ec',
      'ip link set lo up; echo up; exec sleep infinity',
    ]);
    const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder, 'exit')]);
    if (String(said) !== 'up\n') throw new Error('No network namespace could be made, and adbd may run only in one.');
    this.#inside = [
      'nsenter',
      `--target=${holder.pid}`,
      '--net',
      ...(IS_ROOT ? [] : ['--user', '--preserve-credentials']),
    ];

    this.#spawn([...UNPRIVILEGED, ...TETHERED, ...this.#program('adb'), 'server', 'nodaemon']);
    await until('the adb server', () => existsSync(join(this.folder, 'adb')));
  }

  /** The server is to find no device by itself. */
  #environment(): NodeJS.ProcessEnv {
    const PATH = '/usr/bin:/bin:/usr/sbin:/sbin';
    return { PATH, HOME: this.folder, TMPDIR: this.folder, ADB_USB: '0', ADB_EMU: '0', ADB_MDNS: '0', ...this.env };
  }

  /** Through Debian 13's own loader, which takes a preload without passing it on to adbd's shells. */
  #program(name: string, ...options: string[]): string[] {
    const lib = join(this.folder, 'lib');
    const system = join(lib, readdirSync(lib).find((each) => each.endsWith('-linux-gnu')) ?? '');
    const loader = join(system, readdirSync(system).find((each) => each.startsWith('ld-linux')) ?? '');
    const program = join(lib, 'android-sdk', 'platform-tools', name);
    return [loader, '--library-path', `${system}:${join(system, 'android')}`, ...options, program];
  }

  #handOver(...folders: string[]): void {
    if (IS_ROOT) for (const folder of folders) chownSync(folder, NOBODY, NOBODY);
  }

  #spawn(command: string[], env: NodeJS.ProcessEnv = {}) {
    const [program = '', ...args] = [...this.#inside, ...command];
    const child = spawn(program, args, { env: { ...this.#environment(), ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    // adb's programs chatter, and a stand-in speaks only when it fails.
    child.stderr.on('data', (text) => command.includes(PYTHON) && process.stderr.write(text));
    this.#children.push(child);
    return child;
  }
}
