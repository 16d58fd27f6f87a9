// The DevTools protocol, typed, with a deadline on every call.
import { EventEmitter } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { TapsightError } from '../../src/core/errors.ts';
import { within } from '../../src/core/time.ts';
import type { Transport } from './transport.ts';

/** A page that is only busy answers sooner, even on a loaded machine. */
const CALL_MS = 10_000;
const CLOSE_MS = 1000;

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** The browser has understood a call and turned it down, most often because its subject is gone. */
export const isRefusal = (error: unknown): boolean => error instanceof Error && 'response' in error;

/** For a `catch`, where a subject that is gone is an answer and not a failure. */
export function ifRefused(error: unknown): undefined {
  if (isRefusal(error)) return undefined;
  throw error;
}

export const closed = (): TapsightError =>
  new TapsightError('WINDOW_NOT_FOUND', 'The tab has closed.', { hint: 'See what is open with `list-windows`.' });

const unresponsive = (method: string): TapsightError =>
  new TapsightError('APP_UNRESPONSIVE', `The browser did not answer ${method} in ${CALL_MS} ms.`, {
    hint: 'A script on the page may be stuck. Try again, or end the tab with `close-window`.',
  });

/** The line to one target: the browser itself, a tab, or a frame that has a process of its own. */
export class Channel {
  readonly #call: (method: string, params: unknown) => Promise<unknown>;
  readonly #events = new EventEmitter();
  readonly #waiting = new Set<(error: Error) => void>();
  #isOpen = true;

  constructor(call: (method: string, params: unknown) => Promise<unknown>) {
    this.#call = call;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  async send<Method extends keyof Commands>(
    method: Method,
    ...[params]: Commands[Method]['paramsType']
  ): Promise<Commands[Method]['returnType']> {
    if (!this.#isOpen) throw closed();
    let abandon: (error: Error) => void = () => {};
    const answer = new Promise((resolve, reject) => {
      abandon = reject;
      this.#call(method, params).then(resolve, (error) => reject(isRefusal(error) ? error : closed()));
    });
    this.#waiting.add(abandon);
    try {
      return (await within(CALL_MS, answer, () => unresponsive(method))) as Commands[Method]['returnType'];
    } finally {
      this.#waiting.delete(abandon);
    }
  }

  /** Returns the function that stops listening. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name][0]) => unknown): () => void {
    this.#events.on(name, listener);
    return () => this.#events.off(name, listener);
  }

  receive(method: string, params: unknown): void {
    this.#events.emit(method, params);
  }

  /** A target that has gone or crashed leaves its calls unanswered. */
  abandonCalls(why: () => Error): void {
    for (const abandon of this.#waiting) abandon(why());
  }

  end(): void {
    this.#isOpen = false;
    this.abandonCalls(closed);
  }
}

export class Connection {
  readonly browser: Channel;
  readonly #transport: Transport;
  readonly #channels = new Map<string | undefined, Channel>();

  constructor(transport: Transport) {
    this.#transport = transport;
    this.browser = this.channel(undefined);
    transport.events.on('event', ({ method, params, sessionId }) => {
      this.#channels.get(sessionId)?.receive(method, params);
      if (method !== 'Target.detachedFromTarget') return;
      const { sessionId: ended } = params as Events[typeof method][0];
      this.#channels.get(ended)?.end();
      this.#channels.delete(ended);
    });
    transport.events.on('end', () => this.#end());
  }

  channel(sessionId: string | undefined): Channel {
    const channel = new Channel((method, params) => this.#transport.send(method, params, sessionId));
    this.#channels.set(sessionId, channel);
    return channel;
  }

  async close(): Promise<void> {
    this.#end();
    await within(CLOSE_MS, this.#transport.close(), closed).catch(() => {});
  }

  #end(): void {
    for (const channel of this.#channels.values()) channel.end();
  }
}
