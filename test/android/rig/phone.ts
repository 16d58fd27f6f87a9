// A phone of the bench. It takes orders and logs what it received, as the apps on it do: see phone/system.py.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../../../src/core/time.ts';
import type { Cli, Data, Word } from '../../rig/cli.ts';
import { Fixture } from '../../rig/fixture.ts';
import type { Bench } from './bench.ts';

export const GAME = 'com.example.skylark';
export const FORM = 'com.example.form';
export const SETTINGS = 'com.android.settings';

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

  /** The arguments of each call of a tool, or of each request to Appium's server. */
  calls(tool: string): Data[] {
    const calls = this.events('call').slice(this.#eventsBefore);
    return calls.filter((call) => call.tool === tool).map((call) => call.args);
  }

  /** Has tapsight install files that the stand-in package manager takes for Appium's two APKs. */
  installServer(cli: Cli): Promise<Data> {
    const apks = join(cli.folder, 'apks');
    mkdirSync(apks, { recursive: true });
    const apk = (name: string): string => `${name}\n`.padEnd(300_000, '.');
    writeFileSync(join(apks, 'appium-uiautomator2-server-v10.6.6.apk'), apk('io.appium.uiautomator2.server'));
    writeFileSync(
      join(apks, 'appium-uiautomator2-server-debug-androidTest.apk'),
      apk('io.appium.uiautomator2.server.test'),
    );
    return cli.ok('android', 'install', '--from', 'apks', '--device', this.device);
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
