// Sending a thousand small calls quickly. dbus-next spends far longer on encoding a call than the app does on answering
// it, and a tree is read with the same calls each time, so their bytes are kept and only the serial number is changed.
// Calls are kept, never replies. The library has no public way to its socket or its encoder, so this file reads one private
// field, and the library's version is pinned.
import type { Socket } from 'node:net';
import { DBusError, type Message, type MessageBus, MessageType } from '@jellybrick/dbus-next';

const SERIAL_OFFSET = 8;
/** About 5 MB: the calls for the largest window that is read whole. */
const MAX_KEPT = 25_000;

interface Internals {
  readonly _connection: { readonly stream?: Socket; on(event: 'connect' | 'end', listener: () => void): void };
}

export class Outbox {
  readonly #bus: MessageBus;
  readonly #internals: Internals;
  readonly #kept = new Map<string, Buffer>();
  /** For each repeated call, by its serial number. */
  readonly #onReply = new Map<number | undefined, (reply: Message) => void>();
  #waiting: { bytes: Buffer; serial?: number }[] = [];

  /** dbus-next tells nobody when its socket ends, hence `onEnd`. */
  constructor(bus: MessageBus, onEnd: () => void) {
    this.#bus = bus;
    this.#internals = bus as unknown as Internals;
    const connection = this.#internals._connection;
    connection.on('end', onEnd);
    bus.on('message', (message) => this.#onReply.get(message.replySerial)?.(message));
    connection.on('connect', () => connection.stream && this.#gather(connection.stream));
  }

  /** Calls with the same `key` must be the same message. One with no key is encoded afresh. */
  call(key: string | undefined, compose: () => Message): Promise<Message | null> {
    const bytes = key === undefined ? undefined : this.#kept.get(key);
    if (bytes) return this.#repeat(bytes);
    const before = this.#waiting.length;
    const reply = this.#bus.call(compose());
    const encoded = this.#waiting[before]?.bytes;
    if (this.#kept.size >= MAX_KEPT) this.#kept.clear();
    if (key !== undefined && encoded) this.#kept.set(key, encoded);
    return reply;
  }

  get socket(): Socket | undefined {
    return this.#internals._connection.stream;
  }

  close(): void {
    this.socket?.destroy();
  }

  #repeat(bytes: Buffer): Promise<Message> {
    const serial = this.#bus.newSerial();
    this.#post({ bytes, serial });
    return new Promise((resolve, reject) => {
      this.#onReply.set(serial, (reply) => {
        this.#onReply.delete(serial);
        if (reply.type === MessageType.ERROR) reject(new DBusError(reply.errorName ?? '', String(reply.body[0])));
        else resolve(reply);
      });
    });
  }

  #post: (letter: { bytes: Buffer; serial?: number }) => void = () => {};

  /** From now on, all that is written in one turn of the event loop leaves in one system call. */
  #gather(stream: Socket): void {
    const write = stream.write.bind(stream);
    const flush = (): void => {
      const all = Buffer.concat(this.#waiting.map(({ bytes }) => bytes));
      let at = 0;
      for (const { bytes, serial } of this.#waiting) {
        if (serial !== undefined) all.writeUInt32LE(serial, at + SERIAL_OFFSET);
        at += bytes.length;
      }
      this.#waiting = [];
      if (stream.writable) write(all);
    };
    this.#post = (letter) => {
      if (this.#waiting.push(letter) === 1) process.nextTick(flush);
    };
    stream.write = (bytes: Buffer): boolean => {
      this.#post({ bytes });
      return true;
    };
  }
}
