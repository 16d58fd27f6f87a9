// Apps by package, through the activity manager and the package manager.
import type { Apps, InstalledApp, LaunchedApp } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { poll } from '../../src/core/time.ts';
import { complaintOf, type Phone } from './adb/phone.ts';
import { type Script, sh } from './adb/script.ts';
import type { Sieve } from './log/sieve.ts';

const LAUNCHER = sh`-a android.intent.action.MAIN -c android.intent.category.LAUNCHER`;
/** NEW_TASK and RESET_TASK_IF_NEEDED, as the home screen sends them: an app that runs comes back as it was left. */
const LAUNCH_FLAGS = '0x10200000';
const PROGRAM = /^([a-z]\w*(?:\.\w+)+)(\/[\w.$]+)?$/i;
const PROCESS_TIMEOUT_MS = 10_000;
/** `am start -W` waits for the first frame, which takes a large game this long. */
const OPEN_TIMEOUT_MS = 60_000;
/** adb takes a command of at most 64 KB. */
const MAX_INTENT_BYTES = 32_000;

const notFound = (message: string): TapsightError =>
  new TapsightError('APP_NOT_FOUND', message, { hint: 'See the packages with `list-apps`.' });

export class AndroidApps implements Apps {
  readonly #phone: Phone;
  readonly #sieve: Sieve;

  constructor(phone: Phone, sieve: Sieve) {
    this.#phone = phone;
    this.#sieve = sieve;
  }

  async installed(): Promise<InstalledApp[]> {
    const [components, processes] = await Promise.all([this.#launchable(), this.#processes()]);
    const names = new Set(components.map((component) => component.replace(/\/.*/, '')));
    return [...names].sort().map((name) => ({ name, pid: processes.get(name) }));
  }

  /** `program` is a package, or a package and an activity. The arguments are those of `am start`, such as extras. */
  async launch({ program, args }: { program: string; args: readonly string[] }): Promise<LaunchedApp> {
    const [, app, activity] = PROGRAM.exec(program) ?? [];
    if (!app) throw notFound(`${JSON.stringify(program)} is no package name, such as com.example.game.`);
    const component = activity ? program : (await this.#launchable()).find((each) => each.startsWith(`${app}/`));
    if (!component) throw notFound(`${this.#phone.serial} has no app ${app} that can be launched.`);
    const before = this.#sieve.newestOf(app);
    this.#sieve.follow(app);
    await this.#start(sh`${LAUNCHER} -f ${LAUNCH_FLAGS} -n ${component} ${args}`);
    return this.#started(app, before);
  }

  async open(url: string): Promise<LaunchedApp> {
    if (!/^[a-z][a-z\d+.-]+:/i.test(url)) {
      throw new TapsightError('NOT_SUPPORTED', 'A phone cannot open a file of this computer.', { hint: 'Give a URL.' });
    }
    const said = await this.#start(sh`-W -a android.intent.action.VIEW -d ${url}`);
    const [, app] = /^Activity: ([\w.]+)\//m.exec(said) ?? [];
    if (!app) throw this.#phone.failure('am start', 'it did not say which app took the URL');
    return this.#started(app, this.#sieve.newestOf(app));
  }

  async isRunning(pid: number): Promise<boolean> {
    return [...(await this.#processes()).values()].includes(pid);
  }

  async kill(pid: number): Promise<void> {
    const [name] = [...(await this.#processes())].find(([, own]) => own === pid) ?? [];
    if (name) await this.stop(name.replace(/:.*/, ''));
  }

  /** Android has no gentler way to end an app. */
  async stop(app: string): Promise<void> {
    await this.#phone.text('am force-stop', sh`am force-stop ${app}`);
  }

  async #start(intent: Script): Promise<string> {
    if (Buffer.byteLength(intent.source) > MAX_INTENT_BYTES) {
      throw new TapsightError('NOT_SUPPORTED', `adb takes an intent of at most ${MAX_INTENT_BYTES} bytes.`, {
        hint: 'Shorten the arguments.',
      });
    }
    const where = this.#phone.display === 0 ? [] : ['--display', String(this.#phone.display)];
    const ran = await this.#phone.run('am start', sh`am start ${where} ${intent}`, { timeout: OPEN_TIMEOUT_MS });
    // Before Android 12 it exits with 0 whatever happens.
    const [error] = /^(?:Error: |\S*Exception: |Security exception: ).*/m.exec(`${ran.stderr}\n${ran.stdout}`) ?? [];
    if (error && /does not exist|unable to resolve/.test(error)) throw notFound('No activity takes that intent.');
    if (error || ran.status !== 0) throw this.#phone.failure('am start', error?.slice(0, 300) ?? complaintOf(ran));
    return ran.stdout.toString();
  }

  /** A process that crashes at once is gone before `ps` sees it, and is known only from the log. */
  async #started(app: string, before: number | undefined): Promise<LaunchedApp> {
    const sieve = this.#sieve;
    const find = async (): Promise<number | undefined> =>
      (await this.#processes()).get(app) ?? (sieve.newestOf(app) === before ? undefined : sieve.newestOf(app));
    const pid = await poll(find, Boolean, { timeout: PROCESS_TIMEOUT_MS, interval: 100 });
    if (pid === undefined) throw this.#phone.failure('am start', `no process of ${app} came up`);
    sieve.follow(app, pid);
    return { pid, exit: () => sieve.exitOf(pid), owns: (other) => sieve.appOf(other) === app };
  }

  async #launchable(): Promise<string[]> {
    const listing = await this.#phone.text('cmd package', sh`cmd package query-activities --brief ${LAUNCHER}`);
    return listing.match(/(?<=^ *)[\w.]+\/[\w.$]+$/gm) ?? [];
  }

  /** By name: an app's main process has its package's, and the others add a colon and a suffix. */
  async #processes(): Promise<Map<string, number>> {
    const rows = (await this.#phone.text('ps', sh`ps -A -o PID,NAME`)).matchAll(/^ *(\d+) (.+?) *$/gm);
    return new Map([...rows].map(([, pid, name = '']) => [name, Number(pid)]));
  }
}
