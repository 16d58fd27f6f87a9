import { randomUUID } from 'node:crypto';
import type { Env } from '../core/adapter.ts';
import { hasCode } from '../core/errors.ts';
import type { Caller } from '../session/client.ts';
import { type ArgsOf, type Commands, commandsOf, type DataOf } from './commands.ts';
import { Locator, type Locators, locatorsFrom } from './locator.ts';

const TIMEOUT_MS = 5000;

export interface ConnectOptions extends Omit<ArgsOf<'session'>, 'action'> {
  /** Joins the session of this name, and leaves it running. Without one, a private session is started and then stopped. */
  readonly session?: string;
  /** What `--device` takes. */
  readonly device?: string;
  /** How long a locator waits (default 5000). */
  readonly timeout?: number;
  readonly cwd?: string;
  readonly env?: Env;
}

/** The commands and locators, aimed at one app. Disposing of one that was launched kills it. */
export interface App extends Commands, Locators, AsyncDisposable {}

export interface LaunchedApp extends App {
  /** The first look. */
  readonly launched: DataOf<'launch'>;
}

export interface Tapsight extends Omit<Commands, 'launch' | 'open'>, Locators, AsyncDisposable {
  launch(program: string, options?: Omit<ArgsOf<'launch'>, 'program'>): Promise<LaunchedApp>;
  open(url: string, options?: Omit<ArgsOf<'open'>, 'url'>): Promise<LaunchedApp>;
  /** An app that is running already. */
  app(which: string | Pick<ArgsOf<'snapshot'>, 'device' | 'app' | 'pid' | 'windowId'>): App;
  /** Stops a private session, with its virtual desktop and the apps on that. */
  close(): Promise<void>;
}

const locatorsOf = (commands: Commands, timeout: number): Locators =>
  locatorsFrom((selector) => new Locator(commands, selector, timeout));

export async function connect(options: ConnectOptions = {}): Promise<Tapsight> {
  const { session, device, timeout = TIMEOUT_MS, cwd = process.cwd(), env = process.env, ...start } = options;
  const caller: Caller = { session: session ?? `library-${randomUUID().slice(0, 8)}`, cwd, env };
  const commands = commandsOf(caller, { device });

  async function close(): Promise<void> {
    if (session === undefined) await commands.session({ action: 'stop' });
  }

  function appOf(surface: Record<string, unknown>): App {
    const own = commandsOf(caller, { device, ...surface });
    return { ...own, ...locatorsOf(own, timeout), [Symbol.asyncDispose]: async () => {} };
  }

  function launchedApp(launched: DataOf<'launch'>, on: string | undefined): LaunchedApp {
    // A launcher script's window belongs to another process. Tabs all share theirs, so a page is known by its id.
    const { id, url, pid = launched.pid } = launched.window ?? {};
    const app = appOf({ device: on ?? device, ...(url === undefined ? { pid } : { windowId: id }) });
    async function dispose(): Promise<void> {
      await app.closeApp({ force: url === undefined }).catch((error: unknown) => {
        if (!hasCode(error, 'APP_NOT_FOUND', 'WINDOW_NOT_FOUND')) throw error;
      });
    }
    return { ...app, launched, [Symbol.asyncDispose]: dispose };
  }

  await commands.session({ ...start, action: 'start' }).catch(async (error: unknown) => {
    await close().catch(() => {});
    throw error;
  });
  return {
    ...commands,
    ...locatorsOf(commands, timeout),
    launch: async (program, more) => launchedApp(await commands.launch({ ...more, program }), more?.device),
    open: async (url, more) => launchedApp(await commands.open({ ...more, url }), more?.device),
    app: (which) => appOf(typeof which === 'string' ? { app: which } : which),
    close,
    [Symbol.asyncDispose]: close,
  };
}
