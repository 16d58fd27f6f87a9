// A phone of the bench. It takes orders and logs what it received, as the apps on it do: see phone/system.py.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../../../src/core/time.ts';
import type { Cli, Data, Word } from '../../rig/cli.ts';
import { Fixture } from '../../rig/fixture.ts';
import type { Bench } from './bench.ts';

export const GAME = 'com.example.skylark';
export const FORM = 'com.example.form';
export const SETTINGS = 'com.android.settings';
export const STAY_AWAKE = 'stay_on_while_plugged_in';

/** Returns its path. */
export function writeJar(folder: string, version = '3.3.4'): string {
  const path = join(folder, 'scrcpy-server');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path, `PK\n${version}\n`.padEnd(90_000, '.'));
  return path;
}

export class Phone extends Fixture {
  readonly serial: string;
  readonly #bench: Bench;
  #eventsBefore = 0;

  constructor(bench: Bench, serial: string) {
    super(bench.folder);
    this.#bench = bench;
    this.serial = serial;
  }

  get device(): string {
    return `android:${this.serial}`;
  }

  async launch(cli: Cli, app: string, ...options: Word[]): Promise<Fixture> {
    const fixture = new Fixture(this.folder);
    fixture.look = await cli.ok(
      'launch',
      '--device',
      this.device,
      ...options,
      '--',
      app,
      '--es',
      'folder',
      fixture.folder,
    );
    return fixture;
  }

  /** Ends every app, undoes every order, and starts the record of calls afresh. */
  async reset(): Promise<void> {
    await this.order({ reset: true });
    this.#eventsBefore = this.events('call').length;
  }

  /** The arguments of each call of a tool. */
  calls(tool: string): Data[] {
    const calls = this.events('call').slice(this.#eventsBefore);
    return calls.filter((call) => call.tool === tool).map((call) => call.args);
  }

  /** The value that a setting was last given, if it ever was. */
  setting(name: string): string | undefined {
    return this.events('setting').findLast((each) => each.name === name)?.value;
  }

  /** What lies in the shell user's folder, but for the copy of a setting that lasts as long as the session. */
  leftovers(): string[] {
    return readdirSync(join(this.folder, 'tmp')).filter((name) => name !== 'tapsight-stay-awake');
  }

  /** Has tapsight keep a file that the stand-in `app_process` takes for scrcpy's server. */
  installServer(cli: Cli): Promise<Data> {
    return cli.ok('android', 'install', '--from', writeJar(cli.folder), '--device', this.device);
  }

  async plugIn(): Promise<void> {
    const isIn = (said: string): boolean => said.includes('connected to');
    const said = await poll(() => this.#bench.adb('connect', this.serial), isIn, { timeout: 60_000 });
    if (!isIn(said)) throw new Error(said);
  }

  async unplug(): Promise<void> {
    await this.#bench.adb('disconnect', this.serial);
  }
}
