// A fixture app: it takes orders from one file, and logs the input that it really received to another.
import { appendFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { poll } from '../../src/core/time.ts';
import { type Cli, type Data, ROOT } from './cli.ts';

/** Debian's own Python has the GTK, Qt and SDL bindings, whichever one is first on PATH. */
export const PYTHON = '/usr/bin/python3';

export const fixturePath = (name: string): string => join(ROOT, 'test', 'fixtures', name);

export class Fixture {
  readonly folder: string;
  /** The answer of `launch`: a first look, and the pid. */
  look: Data;
  #orders = 0;

  constructor(parent: string) {
    this.folder = mkdtempSync(join(parent, 'fixture-'));
  }

  static async launch(cli: Cli, script: string, ...args: string[]): Promise<Fixture> {
    const fixture = new Fixture(cli.folder);
    fixture.look = await cli.ok('launch', '--', PYTHON, fixturePath(script), fixture.folder, ...args);
    return fixture;
  }

  /** Has the app change itself. When this returns, it has also logged all the input that came before. */
  async order(change: object = {}): Promise<Data> {
    const id = ++this.#orders;
    appendFileSync(join(this.folder, 'control'), `${JSON.stringify({ ...change, id })}\n`);
    const done = await poll(async () => this.events('done').find((event) => event.id === id), Boolean, {
      timeout: 20_000,
      interval: 10,
    });
    if (!done) throw new Error('The fixture does not answer.');
    return done;
  }

  /** What has been logged so far, of these kinds. */
  events(...kinds: string[]): Data[] {
    const file = join(this.folder, 'events');
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    return lines.map((line) => JSON.parse(line)).filter((event) => kinds.includes(event.kind));
  }

  /** The same, once the app has caught up with its input. */
  async received(...kinds: string[]): Promise<Data[]> {
    await this.order();
    return this.events(...kinds);
  }

  /** The keys that the game has seen so far, as `+w` and `-w`. */
  keys(): string[] {
    return this.events('key-down', 'key-up').map(({ kind, key }) => `${kind === 'key-down' ? '+' : '-'}${key}`);
  }

  /** What each press or click so far has hit. */
  async hits(): Promise<(string | null)[]> {
    return (await this.received('press', 'click')).map((event) => event.on);
  }
}
