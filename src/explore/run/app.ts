// The app that is explored: starting it, keeping to it, and noticing when it is lost.
import type { Fence, Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import type { LookOptions, StoredLook } from '../../core/look/look.ts';
import { isSameApp, isSameWindow } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import type { ActionData } from '../../engine/act/act.ts';
import { readLogs } from '../../engine/check/app-logs.ts';
import { lookOptions, observeScene, record } from '../../engine/look/looks.ts';
import { appExited, endLaunch, exitOf, launchOf } from '../../engine/resolve/app-end.ts';
import { findWindow, ifNoWindow, type Scene } from '../../engine/resolve/find-window.ts';
import type { Args } from '../../flows/run/host.ts';
import type { Target } from '../map/format.ts';
import type { Host } from './host.ts';
import { isFileDialog, originOf } from './outside.ts';

/** A game that changes its display mode is without a window for a moment. */
const NEW_WINDOW_MS = 5000;
/** An app that loads a level may be silent for seconds. */
const FROZEN_MS = 6000;
/** A file dialog may have asked a question of its own. */
const WAYS_BACK = 3;

/** These end the run. Any other failure of an action is only that action's. */
const FATAL = [
  'POLICY_DENIED',
  'PERM_DENIED',
  'DEVICE_NOT_FOUND',
  'SESSION_LOST',
  'STORAGE_FAILED',
  'MODEL_UNAVAILABLE',
  'INTERNAL',
] as const;

/** The app has to be started again. */
export class Lost extends Error {
  readonly how: 'ended' | 'frozen' | 'outside';
  /** Such as "signal SIGSEGV", where that is known. */
  readonly exit: string | undefined;
  readonly lines: readonly string[];

  constructor(how: Lost['how'], { details }: Pick<TapsightError, 'details'> = { details: {} }) {
    super(`The explorer lost the app: ${how}`);
    this.how = how;
    this.exit = details.exit as string | undefined;
    this.lines = (details.lines ?? []) as string[];
  }
}

export interface Acted {
  readonly isSent: boolean;
  /** The input went out, and the command failed all the same. */
  readonly hasFailed: boolean;
  /** It was refused because the target itself had changed. */
  readonly hasChanged: boolean;
  /** It was not sent, because the app undid the write before it. */
  readonly isAfterBadWrite: boolean;
  readonly reacted: boolean;
  /** It opened another app, another origin or a file dialog. That has been undone. */
  readonly ledOut: boolean;
  readonly look: StoredLook;
}

export class App {
  readonly #host: Host;
  readonly #target: Target;
  readonly #options: LookOptions;
  #main: Window | undefined;
  #fence: Fence | undefined;
  #ledOut = false;
  /** The windows that have been looked at, and those that were open from the start. */
  #known: Window[] = [];

  constructor(host: Host, target: Target) {
    this.#host = host;
    this.#target = target;
    this.#options = lookOptions(host, target.seeing);
  }

  get main(): Window | undefined {
    return this.#main;
  }

  get isFenced(): boolean {
    return this.#fence !== undefined;
  }

  open = (): Promise<Operation> => this.#host.open(this.#target.device);

  /** Takes a window that is open already as the app's. */
  async attach(window: Window): Promise<void> {
    this.#host.session.apps.saw(window);
    this.#main = window;
    const { history, windows } = (await this.open()).adapter;
    this.#known = [...(await windows.list())];
    if (window.url) this.#fence = await history?.fence(window);
  }

  /** Takes the window that a command such as `launch` has left the session in. */
  async attachToCurrent(): Promise<Window> {
    const { window } = await findWindow(this.#host, { device: this.#target.device });
    await this.attach(window);
    return window;
  }

  async start(): Promise<void> {
    await this.stop();
    const { session, send } = this.#host;
    const { device, program, args, url, cwd, realData, start, seeing } = this.#target;
    const how = { device, private: !realData, ...seeing };
    // A phone would only bring the app to the front as it was left.
    if (program && (await this.open()).adapter.traits.hasOneForegroundApp)
      await this.#try('close-app', { device, app: program.split('/')[0], force: true });
    await (url === undefined ? send('launch', { program, args, ...how }, cwd) : send('open', { url, ...how }, cwd));
    const { window } = session.apps;
    if (window && !realData && !launchOf(session, window)) throw notOurs(window);
    this.#main = window;
    if (start) await send('flow', { action: 'run', file: start, restart: true, device, pid: window?.pid }, cwd);
    await this.attachToCurrent();
  }

  async detach(): Promise<void> {
    await this.#fence?.lift();
    [this.#fence, this.#main] = [undefined, undefined];
  }

  /** Ends what was started. It also works once the caller has gone, when no command does. */
  async stop(main = this.#main): Promise<void> {
    const { session } = this.#host;
    await this.detach();
    if (!main || !session.devices.includes(main.device)) return;
    const { windows, windowManager } = await session.adapter(main.device);
    if (main.group !== undefined) {
      // A private page goes with its profile at the next start, and closing the last tab would end the browser.
      const popups = (await windows.list()).filter((other) => isSameApp(other, main) && !isSameWindow(other, main));
      for (const popup of popups) await windowManager?.request(popup, { kind: 'close' });
      return;
    }
    const launch = launchOf(session, main);
    if (launch) await endLaunch(session, launch, main);
  }

  /** Whether the app has opened a window that no look has seen. The next look is then at that one. */
  async turnToNewWindow(): Promise<boolean> {
    const { apps } = this.#host.session;
    const [main, current] = [this.#main, apps.window];
    if (!main || main.group !== undefined) return false;
    const windows = await (await this.open()).adapter.windows.list();
    const isOpen = (window: Window): boolean => windows.some((other) => isSameWindow(other, window));
    this.#known = [...this.#known, ...(current ? [current] : [])].filter(isOpen);
    const fresh = windows.find(
      (window) => isSameApp(window, main) && !window.minimized && !this.#known.some((old) => isSameWindow(old, window)),
    );
    if (!fresh) return false;
    this.#known.push(fresh);
    apps.saw(fresh);
    return true;
  }

  /** Throws `Lost`. */
  async look(withPicture = false): Promise<StoredLook> {
    for (let attempt = 0; ; attempt += 1) {
      const scene = await this.#scene();
      if (scene.window.minimized) await this.#try('restore', {});
      const options = { ...this.#options, withPicture: withPicture || this.#options.withPicture };
      const seen = this.#isOurs(scene) ? await observeScene(scene, options).catch(ifNoWindow) : undefined;
      if (seen && !(seen instanceof TapsightError) && !isFileDialog(seen, this.#main)) return record(this.#host, seen);
      if (attempt === WAYS_BACK) throw new Lost('outside');
      if (!(seen instanceof TapsightError)) await this.#comeBack(scene, attempt);
    }
  }

  /** Throws `Lost`, with `onSent` called first if the input went out. */
  async act(command: string, args: Args, onSent: () => void): Promise<Acted> {
    const { session, send } = this.#host;
    this.#ledOut = false;
    this.#fence?.takeStopped();
    const done: Partial<ActionData & Pick<TapsightError, 'details'>> = await send(command, {
      ...this.#target.seeing,
      ...args,
    }).catch((thrown: unknown) => {
      const { delivery, details } = this.#unlessFatal(thrown);
      return { delivery, details };
    });
    const isAfterBadWrite = done.details?.reason === 'undone';
    const isSent = !isAfterBadWrite && (done.delivery ?? 'not_delivered') !== 'not_delivered';
    if (isSent) onSent();
    await this.#requireAnswer();
    const { changes } = done;
    const after = changes && changes.outcome === 'same' ? await session.looks.get(changes.id) : undefined;
    const isUsable = after && this.#isOurs({ window: after.window, windows: [] }) && !after.window.crashed;
    const look = isUsable && !this.#hasExited() ? after : await this.look();
    const ledOut = this.#ledOut || (this.#fence?.takeStopped().length ?? 0) > 0;
    const hasPassed = args.mustChange === true && changes !== undefined;
    // A form that refuses its submit has answered, in a bubble that no look lists.
    const isInvalid = (done.invalid ?? done.details?.invalid) !== undefined;
    const reacted = ledOut || hasPassed || isInvalid || changes?.reacted === true || session.takeDownloads().length > 0;
    const hasChanged = done.details?.check === 'target';
    return { isSent, hasFailed: isSent && done.via === undefined, hasChanged, isAfterBadWrite, reacted, ledOut, look };
  }

  /** What has been logged since the last action. An app that was running already has no log. */
  async log(): Promise<readonly string[]> {
    const { session } = this.#host;
    const hasLog = session.logOf(this.#target.device) ?? (this.#main && launchOf(session, this.#main));
    return hasLog ? (await readLogs(this.#host, { device: this.#target.device }, {})).lines : [];
  }

  #unlessFatal(thrown: unknown): TapsightError {
    const error = TapsightError.from(thrown);
    if (this.#host.client.signal.aborted || hasCode(error, ...FATAL)) throw thrown;
    return error;
  }

  async #try(command: string, args: Args): Promise<void> {
    await this.#host.send(command, args).catch((thrown: unknown) => this.#unlessFatal(thrown));
  }

  /** A wrapper script that has ended well speaks for its program. */
  #ended({ details }: TapsightError): Lost {
    const launch = this.#main && launchOf(this.#host.session, this.#main);
    return new Lost('ended', { details: { ...details, exit: details.exit ?? launch?.app.exit() } });
  }

  #hasExited(): boolean {
    return this.#main !== undefined && exitOf(this.#host.session, this.#main) !== undefined;
  }

  async #requireAnswer(): Promise<void> {
    const { session, client } = this.#host;
    const { adapter } = await this.open();
    const window = session.apps.window;
    if (!window || !this.#isOurs({ window, windows: [] })) return;
    const isSilent = async (): Promise<boolean> =>
      !this.#hasExited() && ((await adapter.isStopped?.(window)) || (await adapter.responds?.(window)) === false);
    const asked = (): Promise<boolean> => isSilent().catch((thrown: unknown) => !this.#unlessFatal(thrown));
    if (await poll(asked, (silent) => !silent, { timeout: FROZEN_MS, signal: client.signal })) throw new Lost('frozen');
  }

  async #scene(): Promise<Scene> {
    const { session, client } = this.#host;
    const find = (): Promise<Scene | TapsightError> =>
      findWindow(this.#host, { device: this.#target.device }).catch((thrown: unknown) => {
        if (hasCode(thrown, 'APP_EXITED')) throw this.#ended(thrown);
        return ifNoWindow(thrown);
      });
    const patience = { timeout: NEW_WINDOW_MS, interval: 100, signal: client.signal };
    const scene = await poll(find, (found) => !(found instanceof TapsightError), patience);
    // It runs on with no window, as an app in a tray does.
    if (scene instanceof TapsightError) throw new Lost('outside');
    if (scene.window.crashed) throw new Lost('ended', { details: { exit: 'a crash of its page' } });
    if (this.#main && this.#hasExited() && !this.#isOurs(scene))
      throw this.#ended(await appExited(session, this.#main));
    return scene;
  }

  #isOurs({ window, windows }: Pick<Scene, 'window' | 'windows'>): boolean {
    const main = this.#main;
    if (!main || isSameApp(window, main)) return originOf(window.url) === originOf(main?.url ?? window.url);
    // A launcher may hand over to the program itself.
    const isChild = main.group === undefined && launchOf(this.#host.session, main)?.app.owns(window.pid ?? 0) === true;
    const hasTakenOver = isChild && windows.length > 0 && !windows.some((other) => isSameApp(other, main));
    if (hasTakenOver) this.#main = window;
    return hasTakenOver;
  }

  /** From a window that is not the app's, or from a file dialog. */
  async #comeBack({ op, window, windows }: Scene, attempt: number): Promise<void> {
    const { session } = this.#host;
    const main = this.#main ?? window;
    this.#ledOut = true;
    if (op.adapter.traits.hasOneForegroundApp) return this.#try('press', { keys: 'Back' });
    if (isSameWindow(window, main)) return this.#try('back', {});
    if (isSameApp(window, main) && window.group === undefined && attempt === 0)
      return this.#try('press', { keys: 'Escape' });
    // A window of a program that was running already is the user's, and stays open.
    const isStartedByApp = isSameApp(window, main) || launchOf(session, main)?.app.owns(window.pid ?? 0) === true;
    if (isStartedByApp || window.modal) await this.#try('close-window', { windowId: window.id });
    const own = windows.find((other) => isSameWindow(other, main)) ?? windows.find((other) => isSameApp(other, main));
    if (!own) return;
    await op.adapter.windows.activate(own);
    session.apps.saw(own);
  }
}

const notOurs = ({ app, pid }: Window): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${app} was running already, as process ${pid}, and has the user's real data.`, {
    hint: 'Close it, so that a private copy can start. Or explore it as it is, with --app and --real-data.',
    details: { reason: 'not-private' },
  });
