// A process for native calls that can hang or crash. A thread would not do: one that is stuck cannot be ended.
import { type ChildProcess, spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Env } from '../../src/core/adapter.ts';
import { messageOf } from '../../src/core/errors.ts';
import { createQueue, within } from '../../src/core/time.ts';

/** A virus scanner reads a native module before its first use. */
const START_MS = 15_000;

type Service = Record<string, (...args: never[]) => unknown>;
type Reply = { readonly value: unknown } | { readonly kind: string; readonly message: string };

class HelperError extends Error {
  /** `late`, `died`, or the name of what the call threw. */
  readonly kind: string;

  constructor(kind: string, message: string) {
    super(message);
    this.kind = kind;
  }
}

export const failedAs = (thrown: unknown, ...kinds: readonly string[]): boolean =>
  thrown instanceof HelperError && kinds.includes(thrown.kind);

/** Starts on first use, and again after it has died or been given up on. */
export class Helper<Calls extends Service> {
  readonly #script: string;
  readonly #env: Env;
  /** So that ending one call ends no other. */
  readonly #oneAtATime = createQueue();
  #child: ChildProcess | undefined;
  #onReply: ((reply: Reply) => void) | undefined;

  constructor(script: URL, env: Env) {
    this.#script = fileURLToPath(script);
    this.#env = env;
  }

  call<Name extends keyof Calls>(
    ms: number,
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    return this.#oneAtATime(async () => {
      if (!this.#child) {
        this.#start();
        await this.#reply(START_MS).catch((error: unknown) => {
          throw new HelperError('died', `its process did not start: ${messageOf(error)}`);
        });
      }
      this.#child?.send({ name, args });
      return this.#reply(ms);
    }) as Promise<Awaited<ReturnType<Calls[Name]>>>;
  }

  stop(): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    this.#onReply?.({ kind: 'died', message: 'its process ended' });
  }

  #start(): void {
    const child = spawn(process.execPath, [this.#script], {
      env: this.#env,
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      serialization: 'advanced',
      windowsHide: true,
    });
    const onEnd = (): void => void (child === this.#child && this.stop());
    child.on('exit', onEnd).on('error', onEnd);
    child.on('message', (reply) => child === this.#child && this.#onReply?.(reply as Reply));
    this.#child = child;
  }

  async #reply(ms: number): Promise<unknown> {
    const coming = new Promise<Reply>((resolve) => {
      this.#onReply = resolve;
    });
    const reply = await within(ms, coming, () => new HelperError('late', `no answer in ${ms} ms`)).catch((late) => {
      this.stop();
      throw late;
    });
    if ('value' in reply) return reply.value;
    throw new HelperError(reply.kind, reply.message);
  }
}

/** The helper's own end. */
export function serve(calls: Service): void {
  const send = (reply: Reply): void => void process.send?.(reply);
  process.on('message', async ({ name, args }: { name: string; args: never[] }) => {
    try {
      send({ value: await calls[name]?.(...args) });
    } catch (error) {
      send({ kind: error instanceof Error ? error.name : 'Error', message: messageOf(error) });
    }
  });
  // An orderly exit would wait for a thread that is stuck.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  send({ value: 'ready' });
}
