// A D-Bus connection whose calls are pipelined and never wait past their deadline.
import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import { DBusError, Message, type MessageBus, sessionBus, type Variant } from '@jellybrick/dbus-next';
import { Outbox } from './outbox.ts';

export const DEFAULT_DEADLINE_MS = 2000;
const GET_PROPERTY = 'org.freedesktop.DBus.Properties.Get';

/** The other side did not answer in time, or the connection is gone. An error that it answered with is a `DBusError`. */
export class BusSilence extends Error {
  readonly timedOut: boolean;

  constructor(message: string, timedOut = false) {
    super(message);
    this.timedOut = timedOut;
  }
}

/** For `catch`, where a refusal, such as an interface that an object lacks, is an ordinary answer. */
export function ifRefused(error: unknown): undefined {
  if (error instanceof DBusError) return undefined;
  throw error;
}

const UNDELIVERED =
  /^org\.freedesktop\.DBus\.Error\.(NoReply|ServiceUnknown|NameHasNoOwner|Disconnected|LimitsExceeded)$/;

/** For `catch`. The daemon answers with an error for an app that has gone, which must not read as the app's "none". */
export function ifUndelivered(error: unknown): never {
  throw error instanceof DBusError && UNDELIVERED.test(error.type) ? new BusSilence(error.message) : error;
}

export interface Remote {
  readonly destination: string;
  readonly path: string;
}

export const DAEMON: Remote = { destination: 'org.freedesktop.DBus', path: '/org/freedesktop/DBus' };

export class Bus {
  readonly #bus: MessageBus;
  readonly #outbox: Outbox;
  /** Each waiting call's rejection, and when its time is up. */
  readonly #waiting = new Map<(error: Error) => void, number>();
  #timer: NodeJS.Timeout | undefined;
  #lost: BusSilence | undefined;

  /** The address is a bus's, or that of an app's own socket. Without one, the user's session bus is used. */
  constructor(address: string | undefined) {
    this.#bus = sessionBus(address ? { busAddress: address } : {});
    // An app's own socket has no daemon to answer the opening Hello, which does no harm.
    (this.#bus as EventEmitter).on('error', (error: Error) => error instanceof DBusError || this.close(error.message));
    this.#outbox = new Outbox(this.#bus, () => this.close());
  }

  isAlive = (): boolean => this.#lost === undefined;

  /** `method` is the interface and the member, joined by a dot. */
  call<Reply extends unknown[]>(
    { destination, path }: Remote,
    method: string,
    signature = '',
    body: unknown[] = [],
    deadline = DEFAULT_DEADLINE_MS,
  ): Promise<Reply> {
    if (this.#lost) return Promise.reject(this.#lost);
    const compose = (): Message => {
      const [name, member] = split(method);
      return new Message({ destination, path, interface: name, member, signature, body });
    };
    // What a user has typed is not kept.
    const isRepeatable = method === GET_PROPERTY || body.every((argument) => typeof argument === 'number');
    const key = isRepeatable ? `${destination}${path} ${method} ${body}` : undefined;
    return new Promise((resolve, reject) => {
      this.#waiting.set(reject, performance.now() + deadline);
      this.#timer ??= setInterval(() => this.#expire(), 50);
      this.#outbox.call(key, compose).then(
        (reply) => this.#waiting.delete(reject) && resolve(reply?.body as Reply),
        (error: Error) =>
          this.#waiting.delete(reject) && reject(error instanceof DBusError ? error : new BusSilence(error.message)),
      );
    });
  }

  /** `property` is the interface and the name, joined by a dot. */
  async get<Value>(remote: Remote, property: string, deadline?: number): Promise<Value> {
    const [variant] = await this.call<[Variant<Value>]>(remote, GET_PROPERTY, 'ss', split(property), deadline);
    return variant.value;
  }

  async hasOwner(name: string): Promise<boolean> {
    return (await this.call<[boolean]>(DAEMON, 'org.freedesktop.DBus.NameHasOwner', 's', [name]))[0];
  }

  /** `signal` is the interface and the member, joined by a dot. Calls made after this one cannot outrun it. */
  onSignal(signal: string, listener: (path: string, body: unknown[]) => void): void {
    const [name, member] = split(signal);
    this.#bus.on('message', (message: Message) => {
      if (message.interface === name && message.member === member) listener(message.path ?? '', message.body);
    });
    const rule = `type='signal',interface='${name}',member='${member}'`;
    this.call(DAEMON, 'org.freedesktop.DBus.AddMatch', 's', [rule]).catch(() => {});
  }

  /** The library's own object, for overhearing and for serving. */
  get raw(): MessageBus {
    return this.#bus;
  }

  /** Undefined until it is connected. */
  get socket(): Socket | undefined {
    return this.#outbox.socket;
  }

  close(why = 'the connection was closed'): void {
    this.#lost ??= new BusSilence(why);
    this.#outbox.close();
    for (const reject of this.#waiting.keys()) reject(this.#lost);
    this.#waiting.clear();
  }

  /** One timer serves all calls, since a tree is read with a thousand of them. */
  #expire(): void {
    const now = performance.now();
    for (const [reject, end] of this.#waiting) {
      if (end <= now && this.#waiting.delete(reject)) reject(new BusSilence('no answer in time', true));
    }
    if (this.#waiting.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}

const split = (name: string): [string, string] => [
  name.slice(0, name.lastIndexOf('.')),
  name.slice(name.lastIndexOf('.') + 1),
];
