// Delivering the calls that run an app's own handlers. A handler that opens a modal dialog returns only when that dialog
// closes, and each toolkit has its own trap in the meantime:
//
// - Qt and GTK 4 hold back the reply, and answer other calls.
// - GTK 3 reads nothing more from the connection that the call came by. If anything arrives there, even the end of the
//   connection, the app deadlocks for good at the next key press. So each call gets a connection of its own, which stays
//   open and silent while the handler may be running.
import { type ChildProcess, spawn } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { Bus, BusSilence, ifUndelivered } from '../dbus/bus.ts';
import { Accessible } from './accessible.ts';

/** A plain handler has replied by then. */
const PROMPT_REPLY_MS = 100;
/** An app answers nothing while it builds a dialog, and its first file chooser can take seconds. */
const HANDLER_MS = 8000;
/** How often an app is asked whether the windows that a handler opened are still there. */
const REVIEW_MS = 2000;

/** The app took the call and has not replied: its handler waits for a modal dialog, or has ended the app. */
export class TakenWithoutReply extends Error {}

/** `method` is a full name, or one within org.a11y.atspi. Rejects with `TakenWithoutReply` where the reply will not come soon. */
export type Deliver = (node: Accessible, method: string, signature?: string, ...body: unknown[]) => Promise<boolean>;

/** The reply, unless the app answers later calls first. `root` must be on a connection that the handler cannot block. */
async function replyTo(call: Promise<unknown[]>, root: Accessible): Promise<boolean> {
  let isAnswered = false;
  const reply = call.then(([result]) => result !== false).finally(() => (isAnswered = true));
  async function watch(): Promise<boolean> {
    await pause(PROMPT_REPLY_MS);
    // Two connections keep no order between them, so one answer may overtake the call. A second one cannot.
    for (let probe = 0; probe < 2 && !isAnswered; probe += 1) {
      await root.bus.call(root, 'org.a11y.atspi.Accessible.GetRole', '', [], HANDLER_MS);
    }
    if (isAnswered) return reply;
    throw new TakenWithoutReply();
  }
  return Promise.race([reply, watch()]).catch((error: unknown) => {
    throw error instanceof BusSilence && !error.timedOut ? new TakenWithoutReply() : error;
  });
}

const windowsOf = async (root: Accessible): Promise<string[]> => (await root.children()).map(({ path }) => path);

/** A connection whose handler may still be running. */
class Parked {
  readonly #bus: Bus;
  #keeper: ChildProcess | undefined;

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** Has `cat` hold the socket until the app ends, so that the app is safe when this process ends first. */
  handOver(): void {
    const socket = this.#bus.socket;
    if (this.#keeper || !socket || !this.#bus.isAlive()) return;
    this.#keeper = spawn('/bin/cat', { stdio: [socket, 'ignore', 'ignore'], detached: true, env: {}, cwd: '/' });
    this.#keeper.once('spawn', () => this.#bus.close()).on('error', () => {});
    this.#keeper.unref();
  }

  release(): void {
    this.#keeper?.kill();
    this.#bus.close();
  }
}

/** Delivers calls to one app. */
export class Courier {
  readonly #root: () => Accessible;
  readonly #parked = new Set<Parked>();

  /** `root` gives the app's root object on the connection that reads use. */
  constructor(root: () => Accessible) {
    this.#root = root;
  }

  /** `address` is that of the app's own socket, where it has one. */
  through(address: string | undefined): Deliver {
    return async (node, method, signature = '', ...body) => {
      const name = method.startsWith('org.') ? method : `org.a11y.atspi.${method}`;
      const callOn = (bus: Bus): Promise<boolean> =>
        replyTo(bus.call(node, name, signature, body, HANDLER_MS).catch(ifUndelivered), this.#root());
      if (!address) return callOn(node.bus);
      const own = new Bus(address);
      const [before] = await Promise.all([
        windowsOf(this.#root()),
        new Accessible(own, node.destination, node.path).role(),
      ]).catch((error: unknown) => {
        own.close();
        throw error;
      });
      // GTK 3 replies to DoAction before it runs the handler, and to every other call afterwards.
      let mayBeRunning = method === 'Action.DoAction';
      try {
        return await callOn(own);
      } catch (error) {
        mayBeRunning ||= error instanceof TakenWithoutReply || error instanceof BusSilence;
        throw error;
      } finally {
        if (mayBeRunning) void this.#park(new Parked(own), new Set(before));
        else own.close();
      }
    };
  }

  close(): void {
    for (const parked of this.#parked) parked.handOver();
    this.#parked.clear();
  }

  /** Nothing tells when a handler returns. It is taken to have returned once the app shows no window that is new. */
  async #park(parked: Parked, before: ReadonlySet<string>): Promise<void> {
    const ifSilent = (error: unknown): boolean => error instanceof BusSilence && error.timedOut;
    const mayBeRunning = (): Promise<boolean> =>
      windowsOf(this.#root()).then((now) => now.some((path) => !before.has(path)), ifSilent);
    this.#parked.add(parked);
    for (;;) {
      await pause(REVIEW_MS, undefined, { ref: false });
      if (!this.#parked.has(parked)) return;
      if (!(await mayBeRunning())) break;
      parked.handOver();
    }
    if (this.#parked.delete(parked)) parked.release();
  }
}
