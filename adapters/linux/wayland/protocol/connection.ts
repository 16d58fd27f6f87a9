// A connection to the compositor that never blocks, and gives up on one that does not answer.
import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import type { Env } from '../../../../src/core/adapter.ts';
import { TapsightError } from '../../../../src/core/errors.ts';
import { connectUnix, type UnixSocket } from '../../libc.ts';
import { cpuTicksOf } from '../../processes.ts';
import { type Argument, decode, EVENT, encode, HEADER, type Message, REQUEST, type Values } from './messages.ts';

const DEADLINE_MS = 5000;
/** With no GPU on a loaded machine, mutter may spend many seconds on one picture, and answers nobody meanwhile. */
const BUSY_DEADLINE_MS = 30_000;
const DISPLAY = 1;

interface Global {
  readonly kind: string;
  readonly version: number;
}

type Listener = readonly [signature: string, listen: (...values: Argument[]) => void];

export const compositorLost = (how: string): TapsightError =>
  new TapsightError('DEVICE_NOT_FOUND', `The Wayland compositor ${how}.`, {
    hint: 'Check WAYLAND_DISPLAY and XDG_RUNTIME_DIR, or get a private desktop with `tapsight session start --virtual`.',
    details: { reason: 'display' },
  });

export class Compositor {
  readonly process: UnixSocket['peer'];
  readonly globals = new Map<number, Global>();
  readonly events = new EventEmitter<{ global: [name: number, global: Global] }>();
  readonly #socket: UnixSocket;
  readonly #registry: number;
  /** By object, then by opcode. */
  readonly #listeners = new Map<number, Map<number, Listener>>();
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #freeIds: number[] = [];
  readonly #fds: number[] = [];
  #lastId = DISPLAY;
  #unread = Buffer.alloc(0);
  #lost: TapsightError | undefined;

  static async open({ XDG_RUNTIME_DIR = '', WAYLAND_DISPLAY = '' }: Env): Promise<Compositor> {
    const socket = connectUnix(resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY));
    if (!socket) throw compositorLost(`${WAYLAND_DISPLAY} could not be reached`);
    const compositor = new Compositor(socket);
    await compositor.sync();
    return compositor;
  }

  private constructor(socket: UnixSocket) {
    this.#socket = socket;
    this.process = socket.peer;
    socket.onReadable(() => this.#receive());
    this.on(DISPLAY, EVENT.error, (_object, _code, text) => this.close(compositorLost(`refused a request: ${text}`)));
    this.on(DISPLAY, EVENT.deleteId, (id) => {
      this.#listeners.delete(id);
      this.#freeIds.push(id);
    });
    this.#registry = this.newId();
    this.on(this.#registry, EVENT.global, (name, kind, version) => {
      this.globals.set(name, { kind, version });
      this.events.emit('global', name, { kind, version });
    });
    this.on(this.#registry, EVENT.globalRemoved, (name) => this.globals.delete(name));
    this.send(DISPLAY, REQUEST.getRegistry, this.#registry);
  }

  isAlive = (): boolean => this.#lost === undefined;
  has = (kind: string): boolean => this.#nameOf(kind) !== undefined;

  /** It must be sent before the next one is taken: the compositor allows no gap among them. */
  newId = (): number => this.#freeIds.pop() ?? ++this.#lastId;

  /** The first global of a kind, or the one of that `name`, at no more than `version`. */
  bind(kind: string, version = 1, name = this.#nameOf(kind)): number {
    const offered = this.globals.get(name ?? 0);
    if (!name || !offered) {
      throw new TapsightError('NOT_SUPPORTED', `The compositor does not offer ${kind}.`, {
        hint: 'Run `tapsight doctor` to see what works here.',
      });
    }
    const id = this.newId();
    this.send(this.#registry, REQUEST.bind, name, kind, Math.min(version, offered.version), id);
    return id;
  }

  /** The caller keeps its descriptors. A lost connection shows at the next wait. */
  send<Kind extends Message>(object: number, request: Kind, ...values: Values<Kind[1]>): void {
    const { bytes, fds } = encode(object, request, values);
    if (!this.#lost && !this.#socket.send(bytes, fds)) this.close(compositorLost('has gone'));
  }

  on<Kind extends Message>(object: number, event: Kind, listen: (...values: Values<Kind[1]>) => void): void {
    const listeners = this.#listeners.get(object) ?? new Map<number, Listener>();
    this.#listeners.set(object, listeners.set(event[0], [event[1], listen as Listener[1]]));
  }

  /** Waits for an event to call `finish`. */
  until<T>(listen: (finish: (result: T) => void) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#lost) throw this.#lost;
      const start = performance.now();
      let ticks: number | undefined;
      const watch = (): void => {
        // This process may be the one that stood still.
        this.#receive();
        if (!this.#waiting.has(reject) || this.#lost) return;
        const [earlier, waited] = [ticks, performance.now() - start];
        ticks = cpuTicksOf(this.process.pid);
        if (ticks !== earlier && waited < BUSY_DEADLINE_MS) timer.refresh();
        else this.close(compositorLost('has stopped answering'));
      };
      const timer = setTimeout(watch, DEADLINE_MS / 2);
      this.#waiting.add(reject);
      listen((result) => {
        clearTimeout(timer);
        this.#waiting.delete(reject);
        resolve(result);
      });
    });
  }

  /** Resolves once the compositor has dealt with all that was sent. */
  sync(): Promise<void> {
    return this.until((finish) => {
      const callback = this.newId();
      this.on(callback, EVENT.done, () => finish());
      this.send(DISPLAY, REQUEST.sync, callback);
    });
  }

  close(why: TapsightError = compositorLost('was closed')): void {
    if (this.#lost) return;
    this.#lost = why;
    this.#socket.close();
    for (const reject of this.#waiting) reject(why);
  }

  #nameOf(kind: string): number | undefined {
    return [...this.globals].find(([, global]) => global.kind === kind)?.[0];
  }

  #receive(): void {
    while (!this.#lost) {
      const arrived = this.#socket.receive();
      if (!arrived) this.close(compositorLost('has gone'));
      if (!arrived?.bytes.length) return;
      this.#fds.push(...arrived.fds);
      this.#unread = Buffer.concat([this.#unread, arrived.bytes]);
      this.#dispatch();
    }
  }

  #dispatch(): void {
    while (this.#unread.length >= HEADER) {
      const message = this.#unread;
      const length = Math.max(HEADER, message.readUInt16LE(6));
      if (message.length < length) return;
      this.#unread = message.subarray(length);
      const [signature, listen] = this.#listeners.get(message.readUInt32LE(0))?.get(message.readUInt16LE(4)) ?? [];
      listen?.(...decode(signature ?? '', message.subarray(HEADER, length), this.#fds));
    }
  }
}
