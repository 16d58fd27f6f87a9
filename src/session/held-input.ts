// Keys, buttons and fingers that are down. A held key outlives the process that pressed it, so each has a lease and a record.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { holdLost, recipientOf, wasHeldBack } from '../core/act/confine.ts';
import { PAD_BUTTONS } from '../core/act/gamepad.ts';
import { keyName } from '../core/act/keys.ts';
import { type Adapter, need, type Window } from '../core/adapter.ts';
import type { ScreenPoint } from '../core/geometry.ts';
import { readJson, writeJson } from './files.ts';

const holdable = z.union([
  z.object({ key: z.string() }),
  z.object({ button: z.enum(['left', 'middle', 'right']) }),
  z.object({ finger: z.int(), at: z.object({ screenX: z.number(), screenY: z.number() }).optional() }),
  z.object({ pad: z.enum(PAD_BUTTONS) }),
  z.object({ stick: z.enum(['left', 'right']), tilt: z.object({ x: z.number(), y: z.number() }) }),
]);
/**
 * Stands for whichever key of a typed text is down. The key itself is not recorded, since the text may be a password.
 */
const typed = z.object({ typed: z.literal(true) });
const recorded = z.union([holdable, typed]);
const journal = z.object({ version: z.literal(1), held: z.array(z.object({ device: z.string(), input: recorded })) });

export type Holdable = z.infer<typeof holdable>;
type Recorded = z.infer<typeof recorded>;

interface Held {
  readonly device: string;
  readonly input: Recorded;
  /** Ends the lease's timer and its watch on the window. */
  readonly cancel: (() => void) | undefined;
}

/** Input that stays down after its command is let go after `ms`, or when its window closes or loses the focus. */
export interface Lease {
  readonly ms: number;
  readonly window: Window;
}

function nameOf(input: Recorded): string {
  if ('key' in input) return keyName(input.key);
  if ('button' in input) return `${input.button} button`;
  if ('finger' in input) return `finger ${input.finger}`;
  if ('pad' in input) return `gamepad ${input.pad}`;
  return 'stick' in input ? `${input.stick} stick` : 'typed text';
}

async function set(adapter: Adapter, input: Recorded, down: boolean): Promise<void> {
  if ('key' in input) return need(adapter, 'keyboard').key(input.key, down);
  if ('button' in input) return need(adapter, 'pointer').button(input.button, down);
  if ('finger' in input) return need(adapter, 'touch').finger(input.finger, down ? input.at : undefined);
  if ('pad' in input) return need(adapter, 'gamepad').button(input.pad, down);
  if ('stick' in input) return need(adapter, 'gamepad').stick(input.stick, down ? input.tilt : { x: 0, y: 0 });
  return adapter.keyboard?.releaseAll?.();
}

export const heldFileIn = (folder: string): string => join(folder, 'held.json');

export class HeldInput {
  readonly #file: string;
  readonly #adapterOf: (device: string) => Promise<Adapter>;
  readonly #held = new Map<string, Held>();
  /** What could not be let go because the device was out of reach. It may well be down still when that is back. */
  readonly #owed = new Map<string, Held>();

  constructor(file: string, adapterOf: (device: string) => Promise<Adapter>) {
    this.#file = file;
    this.#adapterOf = adapterOf;
  }

  names = (): string[] => [...this.#held.values()].map(({ input }) => nameOf(input));
  isDown = ({ device }: Adapter, input: Holdable): boolean => this.#held.has(`${device} ${nameOf(input)}`);

  /** Where a finger is, if it is down. */
  placeOf({ device }: Adapter, finger: number): ScreenPoint | undefined {
    const input = this.#held.get(`${device} ${nameOf({ finger })}`)?.input;
    return input && 'finger' in input ? input.at : undefined;
  }

  /** Does nothing for a finger that is not down. */
  async moveFinger(adapter: Adapter, finger: number, at: ScreenPoint): Promise<void> {
    const id = `${adapter.device} ${nameOf({ finger })}`;
    const held = this.#held.get(id);
    if (!held) return;
    this.#held.set(id, { ...held, input: { finger, at } });
    await set(adapter, { finger, at }, true);
  }

  /** Pressing what is already down renews its lease, and gives a stick its new tilt. With no `lease`, the caller lets go itself. */
  async down(adapter: Adapter, input: Holdable, lease?: Lease): Promise<void> {
    const { device } = adapter;
    const id = `${device} ${nameOf(input)}`;
    const earlier = this.#held.get(id);
    earlier?.cancel?.();
    this.#held.set(id, { device, input, cancel: lease && this.#startLease(adapter, id, input, lease) });
    if (earlier) return 'stick' in input ? set(adapter, input, true) : undefined;
    try {
      this.#save();
    } catch (error) {
      this.#forget(id, false);
      throw error;
    }
    try {
      await set(adapter, input, true);
    } catch (error) {
      if (wasHeldBack(error)) this.#forget(id, false);
      else await this.up(adapter, input).catch(() => {});
      throw error;
    }
  }

  /** Sent even for what this session does not hold, which frees a key that something else left down. */
  async up(adapter: Adapter, input: Recorded): Promise<void> {
    const id = `${adapter.device} ${nameOf(input)}`;
    try {
      await set(adapter, input, false);
    } finally {
      this.#forget(id, !adapter.isAlive());
    }
  }

  /** Holds `inputs` while `work` runs, and lets go however it ends. Those that were already down stay down. */
  async during<T>(adapter: Adapter, inputs: readonly Holdable[], work: () => Promise<T>): Promise<T> {
    const pressed: Holdable[] = [];
    try {
      for (const input of inputs.filter((candidate) => !this.isDown(adapter, candidate))) {
        await this.down(adapter, input);
        pressed.unshift(input);
      }
      return await work();
    } finally {
      await this.#upAll(adapter, pressed);
    }
  }

  /** Runs `type`, which holds each key of a text for a moment, with a record that lets a successor free that key. */
  async whileTyping(adapter: Adapter, type: () => Promise<void>): Promise<void> {
    const input = { typed: true } as const;
    const id = `${adapter.device} ${nameOf(input)}`;
    this.#held.set(id, { device: adapter.device, input, cancel: undefined });
    try {
      this.#save();
      await type();
    } finally {
      this.#forget(id, !adapter.isAlive());
    }
  }

  /** Returns what was held. */
  async releaseAll(): Promise<string[]> {
    const names = this.names();
    await Promise.allSettled([...this.#held.keys()].reverse().map((id) => this.#letGo(id)));
    return names;
  }

  /** Lets go of what an earlier process was holding when it died. */
  async recover(): Promise<void> {
    try {
      const { held = [] } = journal.safeParse(readJson(this.#file)).data ?? {};
      for (const { device, input } of held.reverse()) await set(await this.#adapterOf(device), input, false);
    } finally {
      rmSync(this.#file, { force: true });
    }
  }

  /** Lets go of what was down when the device's last connection was lost. */
  async reconnected(adapter: Adapter): Promise<void> {
    for (const [id, { device, input }] of this.#owed) {
      if (device !== adapter.device) continue;
      this.#owed.delete(id);
      await this.up(adapter, input).catch(console.error);
    }
  }

  #startLease(adapter: Adapter, id: string, input: Holdable, { ms, window }: Lease): () => void {
    const ended = new AbortController();
    const expire = (): void => void (ended.signal.aborted || this.#letGo(id).catch(console.error));
    const timer = setTimeout(expire, ms);
    // A lost device lets go of its input when it is connected again.
    holdLost(adapter, recipientOf(window), 'key' in input ? 'keyboard' : 'pointer', ended.signal).then(
      expire,
      () => {},
    );
    return () => {
      clearTimeout(timer);
      ended.abort();
    };
  }

  /** One that fails does not keep the rest down. */
  async #upAll(adapter: Adapter, inputs: readonly Holdable[]): Promise<void> {
    const failures: unknown[] = [];
    for (const input of inputs) await this.up(adapter, input).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  }

  async #letGo(id: string): Promise<void> {
    const held = this.#held.get(id);
    if (!held) return;
    const adapter = await this.#adapterOf(held.device).catch((error: unknown) => {
      this.#forget(id, true);
      throw error;
    });
    await this.up(adapter, held.input);
  }

  #forget(id: string, isOwed: boolean): void {
    const held = this.#held.get(id);
    held?.cancel?.();
    if (held && isOwed) this.#owed.set(id, held);
    this.#held.delete(id);
    try {
      this.#save();
    } catch {
      // A record that lists too much only costs a needless release after a crash.
    }
  }

  #save(): void {
    const held = [...this.#owed.values(), ...this.#held.values()].map(({ device, input }) => ({ device, input }));
    if (held.length > 0) writeJson(this.#file, { version: 1, held });
    else rmSync(this.#file, { force: true });
  }
}
