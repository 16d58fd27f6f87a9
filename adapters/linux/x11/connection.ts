// An X connection that never blocks: requests are pipelined, and each has a deadline.
import { EventEmitter } from 'node:events';
import { messageOf, TapsightError } from '../../../src/core/errors.ts';
import { within } from '../../../src/core/time.ts';
import { type Argument, encode, pack, type Request, words, wordsOf, X } from './requests.ts';
import { connectXcb, type Xcb } from './xcb.ts';

const DEADLINE_MS = 5000;
const EXTENSIONS = ['MIT-SHM', 'XTEST', 'Composite', 'X-Resource', 'RANDR', 'XFIXES', 'XKEYBOARD', 'XWAYLAND'] as const;
/** In words: 4 MB, the most that is read from one property. */
const MAX_PROPERTY = 1 << 20;

export const EVENT = {
  createNotify: 16,
  propertyNotify: 28,
  selectionClear: 29,
  selectionRequest: 30,
  selectionNotify: 31,
  clientMessage: 33,
} as const;
export const MASK = {
  structureNotify: 1 << 17,
  substructureNotify: 1 << 19,
  substructureRedirect: 1 << 20,
  propertyChange: 1 << 22,
} as const;
/** The bit that selects a window's event mask among its attributes. */
export const CW_EVENT_MASK = 1 << 11;

/** The server refused a request; most often its window has just gone. */
export class XError extends Error {}

/** For `catch`, where a window that has gone is an ordinary answer. */
export function ifGone(error: unknown): undefined {
  if (error instanceof XError) return undefined;
  throw error;
}

const displayLost = (display: string, how: string): TapsightError =>
  new TapsightError('DEVICE_NOT_FOUND', `The X display ${display} ${how}.`, {
    hint: 'Check DISPLAY and XAUTHORITY, or get a private desktop with `tapsight session start --virtual`.',
    details: { reason: 'display' },
  });

/** By display. An attempt holds a worker thread for as long as the server is frozen, so the next one takes it over. */
const abandoned = new Map<string, Promise<Xcb | undefined>>();

function connect(display: string): Promise<Xcb | undefined> {
  const attempt = abandoned.get(display) ?? connectXcb(display);
  abandoned.delete(display);
  return within(DEADLINE_MS, attempt, () => {
    abandoned.set(display, attempt);
    return displayLost(display, 'does not answer');
  });
}

interface Pending {
  readonly sequence: number;
  readonly resolve: (reply: Buffer) => void;
  readonly reject: (error: Error) => void;
}

export class Connection {
  readonly display: string;
  readonly root: number;
  readonly keycodes: { readonly first: number; readonly count: number };
  /** The bits of a resource id that vary within one client. */
  readonly idMask: number;
  readonly #xcb: Xcb;
  readonly #events = new EventEmitter<Record<string, [Buffer]>>();
  readonly #majors = new Map<string, number>();
  readonly #atoms = new Map<string, Promise<number>>();
  #pending: Pending[] = [];
  #watchdog: NodeJS.Timeout | undefined;
  #flushing = false;
  #endsInVoid = false;
  #lost: TapsightError | undefined;

  static async open(display: string, authority?: string): Promise<Connection> {
    // libxcb takes the cookie's file from the environment alone.
    if (authority) process.env.XAUTHORITY = authority;
    const xcb = await connect(display).catch((error: unknown) => {
      if (error instanceof TapsightError) throw error;
      throw new TapsightError('NOT_SUPPORTED', `libxcb could not be loaded: ${messageOf(error)}`, {
        hint: 'Install it: sudo apt-get install libxcb1',
      });
    });
    if (!xcb) throw displayLost(display, 'could not be opened');
    const connection = new Connection(display, xcb);
    await Promise.all(
      EXTENSIONS.map(async (name) => {
        const reply = await connection.call(X.queryExtension, name.length, Buffer.from(name));
        if (reply.readUInt8(8)) connection.#majors.set(name, reply.readUInt8(9));
      }),
    );
    return connection;
  }

  private constructor(display: string, xcb: Xcb) {
    const { setup } = xcb;
    this.display = display;
    this.#xcb = xcb;
    this.idMask = setup.readUInt32LE(16);
    this.keycodes = { first: setup.readUInt8(34), count: setup.readUInt8(35) - setup.readUInt8(34) + 1 };
    this.root = rootOf(setup, xcb.screenNumber);
    xcb.onReadable(() => this.#receive());
  }

  isAlive = (): boolean => this.#lost === undefined;
  has = (extension: (typeof EXTENSIONS)[number]): boolean => this.#majors.has(extension);

  newId(): number {
    if (this.#lost) throw this.#lost;
    return this.#xcb.newId();
  }

  /** Resolves once the server has dealt with the request, whether or not it has a reply. */
  call(request: Request, ...values: readonly Argument[]): Promise<Buffer> {
    return this.callWithFd(undefined, request, ...values);
  }

  async callWithFd(fd: number | undefined, request: Request, ...values: readonly Argument[]): Promise<Buffer> {
    if (this.#lost) throw this.#lost;
    const { code } = request;
    const major = typeof code === 'number' ? code : this.#majors.get(code[0]);
    if (major === undefined) {
      throw new TapsightError('NOT_SUPPORTED', `The X server lacks the ${String(code).split(',')[0]} extension.`, {
        hint: 'Enable it in the server, or use `tapsight session start --virtual`.',
      });
    }
    const sequence = this.#xcb.send(encode(request, major, values), request.hasReply, fd);
    this.#endsInVoid = !request.hasReply;
    if (!this.#flushing) process.nextTick(() => this.#flush());
    this.#flushing = true;
    this.#watchdog ??= setTimeout(() => this.#giveUp(), DEADLINE_MS);
    return new Promise((resolve, reject) => this.#pending.push({ sequence, resolve, reject }));
  }

  atom(name: string): Promise<number> {
    let atom = this.#atoms.get(name);
    atom ??= this.call(X.internAtom, name.length, Buffer.from(name)).then((reply) => reply.readUInt32LE(8));
    this.#atoms.set(name, atom);
    return atom;
  }

  async property(window: number, name: string, remove = false): Promise<{ type: number; data: Buffer }> {
    const reply = await this.call(X.getProperty, Number(remove), window, await this.atom(name), 0, 0, MAX_PROPERTY);
    const length = reply.readUInt32LE(16) * (reply.readUInt8(1) / 8);
    return { type: reply.readUInt32LE(8), data: reply.subarray(32, 32 + length) };
  }

  async numbers(window: number, name: string): Promise<number[]> {
    return wordsOf((await this.property(window, name)).data);
  }

  /** Sends a client message about `window`: to the window manager, or with `direct` to the window's own app. */
  async message(window: number, type: string, data: readonly number[], direct = false): Promise<void> {
    const body = words(...data, 0, 0, 0, 0, 0).subarray(0, 20);
    const event = pack('BBxxLL*', [EVENT.clientMessage, 32, window, await this.atom(type), body]);
    const mask = direct ? 0 : MASK.substructureNotify | MASK.substructureRedirect;
    await this.call(X.sendEvent, direct ? window : this.root, mask, event);
  }

  on(type: number, listener: (event: Buffer) => void): void {
    this.#events.on(String(type), listener);
  }

  /** Listens from now on for an event that fits. Resolves to undefined if none comes in time. */
  nextEvent(type: number, fits: (event: Buffer) => boolean, timeout: number): Promise<Buffer | undefined> {
    return new Promise((resolve) => {
      const finish = (event?: Buffer): void => {
        clearTimeout(timer);
        this.#events.off(String(type), listener);
        resolve(event);
      };
      const listener = (event: Buffer): void => void (fits(event) && finish(event));
      const timer = setTimeout(finish, timeout);
      this.#events.on(String(type), listener);
    });
  }

  close(why: TapsightError = displayLost(this.display, 'was closed')): void {
    if (this.#lost) return;
    this.#lost = why;
    clearTimeout(this.#watchdog);
    this.#xcb.close();
    for (const { reject } of this.#pending.splice(0)) reject(why);
  }

  #flush(): void {
    // A request with no reply is only known to be done when a later one has been answered.
    if (this.#endsInVoid) this.call(X.getInputFocus).catch(() => {});
    this.#flushing = false;
    if (this.#lost) return;
    this.#xcb.flush();
    // While writing, libxcb may have read replies, for which the socket will not signal again.
    this.#receive();
  }

  #giveUp(): void {
    const stuck = this.#pending[0];
    this.#watchdog = undefined;
    this.#receive();
    if (stuck && stuck === this.#pending[0]) this.close(displayLost(this.display, 'has stopped answering'));
  }

  #receive(): void {
    for (let progressed = true; progressed && !this.#lost; ) {
      progressed = false;
      for (let event = this.#xcb.nextEvent(); event; event = this.#xcb.nextEvent()) {
        this.#events.emit(String(event.readUInt8(0) & 0x7f), event);
      }
      for (let first = this.#pending[0]; first; first = this.#pending[0]) {
        const answer = this.#xcb.answer(first.sequence);
        if (!answer || this.#xcb.isBroken()) break;
        this.#pending.shift();
        progressed = true;
        if (answer.errorCode === undefined) first.resolve(answer.reply);
        else first.reject(new XError(`X error ${answer.errorCode}`));
      }
      if (progressed) this.#watchdog?.refresh();
      if (this.#xcb.isBroken()) this.close(displayLost(this.display, 'has gone'));
    }
    if (this.#pending.length > 0) {
      if (!this.#lost) this.#watchdog ??= setTimeout(() => this.#giveUp(), DEADLINE_MS);
      return;
    }
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
  }
}

/** Steps over the vendor, the pixmap formats and the earlier screens with their depths and visuals. */
function rootOf(setup: Buffer, screenNumber: number): number {
  let at = 40 + ((setup.readUInt16LE(24) + 3) & ~3) + 8 * setup.readUInt8(29);
  for (let screen = 0; screen < screenNumber; screen += 1) {
    const depths = setup.readUInt8(at + 39);
    at += 40;
    for (let depth = 0; depth < depths; depth += 1) at += 8 + 24 * setup.readUInt16LE(at + 2);
  }
  return setup.readUInt32LE(at);
}
