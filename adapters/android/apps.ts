// Apps by package, through the activity manager and the package manager.
import type { Apps, InstalledApp, LaunchedApp, Window } from '../../src/core/adapter.ts';
import { TapsightError } from '../../src/core/errors.ts';
import { poll } from '../../src/core/time.ts';
import { complaintOf, type Phone } from './adb/phone.ts';
import { type Script, sh } from './adb/script.ts';
import type { Sieve } from './log/sieve.ts';
import { currentUser, listProcesses, type Process } from './processes.ts';
import type { Screen } from './screen/screen.ts';
import { wake } from './screen/wake.ts';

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

const pidOf = (processes: readonly Process[], app: string, user: number): number | undefined =>
  processes.find((process) => process.name === app && process.user === user)?.pid;

export class AndroidApps implements Apps {
  readonly #phone: Phone;
  readonly #screen: Screen;
  readonly #sieve: Sieve;

  constructor(phone: Phone, screen: Screen, sieve: Sieve) {
    this.#phone = phone;
    this.#screen = screen;
    this.#sieve = sieve;
  }

  async installed(): Promise<InstalledApp[]> {
    const phone = this.#phone;
    const [components, processes, user] = await Promise.all([
      this.#launchable(),
      listProcesses(phone),
      currentUser(phone),
    ]);
    const names = new Set(components.map((component) => component.replace(/\/.*/, '')));
    return [...names].sort().map((name) => ({ name, pid: pidOf(processes, name, user) }));
  }

  /** `program` is a package, or a package and an activity. The arguments are those of `am start`, such as extras. */
  async launch({ program, args }: { program: string; args: readonly string[] }): Promise<LaunchedApp> {
    const [, app, activity] = PROGRAM.exec(program) ?? [];
    if (!app) throw notFound(`${JSON.stringify(program)} is not a package name like com.example.game.`);
    const component = activity ? program : (await this.#launchable()).find((each) => each.startsWith(`${app}/`));
    if (!component) throw notFound(`${this.#phone.serial} has no app ${app} that can be launched.`);
    const named = args.includes('--user') ? Number(args[args.indexOf('--user') + 1]) : Number.NaN;
    const user = Number.isInteger(named) ? named : await currentUser(this.#phone);
    const before = this.#sieve.newestOf(app);
    this.#sieve.follow(app);
    await this.#start(sh`${LAUNCHER} -f ${LAUNCH_FLAGS} -n ${component} ${args}`);
    return this.#started(app, user, before);
  }

  async open(url: string): Promise<LaunchedApp> {
    if (!/^[a-z][a-z\d+.-]+:/i.test(url)) {
      throw new TapsightError('NOT_SUPPORTED', 'A phone cannot open a file on this computer.', { hint: 'Give a URL.' });
    }
    const user = await currentUser(this.#phone);
    const said = await this.#start(sh`-W -a android.intent.action.VIEW -d ${url}`);
    const [, app] = /^Activity: ([\w.]+)\//m.exec(said) ?? [];
    if (!app) throw this.#phone.failure('am start', 'it did not say which app opened the URL');
    return this.#started(app, user, this.#sieve.newestOf(app));
  }

  async isRunning(pid: number): Promise<boolean> {
    return (await this.#process(pid)) !== undefined;
  }

  async kill(pid: number): Promise<void> {
    const process = await this.#process(pid);
    if (process) await this.#forceStop(this.#sieve.appOf(pid) ?? process.name.replace(/:.*/, ''), process.user);
  }

  /** Android has no gentler way to end an app. */
  async close({ app, pid }: Window): Promise<void> {
    await this.#forceStop(app, (await this.#process(pid))?.user ?? 'current');
  }

  /** With no user named, the app's copy in a work profile or in Secure Folder would be stopped too. */
  async #forceStop(app: string, user: number | 'current'): Promise<void> {
    await this.#phone.text('am force-stop', sh`am force-stop --user ${user} ${app}`);
  }

  async #process(pid: number | undefined): Promise<Process | undefined> {
    return (await listProcesses(this.#phone)).find((process) => process.pid === pid);
  }

  async #start(intent: Script): Promise<string> {
    if (Buffer.byteLength(intent.source) > MAX_INTENT_BYTES) {
      throw new TapsightError(
        'NOT_SUPPORTED',
        `The arguments or the URL are longer than adb's limit of ${MAX_INTENT_BYTES} bytes.`,
        {
          hint: 'Shorten them.',
        },
      );
    }
    await wake(this.#phone, this.#screen);
    const where = this.#phone.display === 0 ? [] : ['--display', String(this.#phone.display)];
    const ran = await this.#phone.run('am start', sh`am start ${where} ${intent}`, { timeout: OPEN_TIMEOUT_MS });
    // Before Android 12 it exits with 0 whatever happens.
    const [error] = /^(?:Error: |\S*Exception: |Security exception: ).*/m.exec(`${ran.stderr}\n${ran.stdout}`) ?? [];
    if (error && /does not exist|unable to resolve/.test(error))
      throw notFound('No app on the phone has that activity, or opens that URL.');
    if (error || ran.status !== 0) throw this.#phone.failure('am start', error?.slice(0, 300) ?? complaintOf(ran));
    return ran.stdout.toString();
  }

  async #started(app: string, user: number, before: number | undefined): Promise<LaunchedApp> {
    const [sieve, screen] = [this.#sieve, this.#screen];
    const find = async (): Promise<number | undefined> => {
      const processes = await listProcesses(this.#phone);
      const isLive = (window: Window): boolean => window.app === app && processes.some(({ pid }) => pid === window.pid);
      return (
        pidOf(processes, app, user) ??
        // A process may have any name. The app chooser's package is "android", and its process is "system:ui".
        (await screen.list()).find(isLive)?.pid ??
        // A process that crashes at once is gone before `ps` sees it, and is known only from the log.
        (sieve.newestOf(app) === before ? undefined : sieve.newestOf(app))
      );
    };
    const pid = await poll(find, Boolean, { timeout: PROCESS_TIMEOUT_MS, interval: 100 });
    if (pid === undefined) throw this.#phone.failure('am start', `${app} did not start in ${PROCESS_TIMEOUT_MS} ms`);
    sieve.follow(app, pid);
    const owns = (other: number): boolean =>
      sieve.appOf(other) === app || screen.lastListed.some((window) => window.pid === other && window.app === app);
    return { pid, exit: () => sieve.exitOf(pid), owns };
  }

  async #launchable(): Promise<string[]> {
    const listing = await this.#phone.text('cmd package', sh`cmd package query-activities --brief ${LAUNCHER}`);
    return listing.match(/(?<=^ *)[\w.]+\/[\w.$]+$/gm) ?? [];
  }
}
