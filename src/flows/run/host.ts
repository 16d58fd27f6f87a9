// What a run needs from the commands. Each call is a command, so the guard, the policy and the trace apply to it.
import type { Delivery, TapsightError } from '../../core/errors.ts';
import type { StoredLook } from '../../core/look/look.ts';
import type { LookData } from '../../core/look/published.ts';
import type { Client } from '../../session/server.ts';
import type { Session } from '../../session/session.ts';
import type { Origin } from '../../trace/entry.ts';
import type { Trace } from '../../trace/trace.ts';

export type Args = Readonly<Record<string, unknown>>;

/** The commands of one step. An argument that a command does not take is left out. A failure is thrown. */
export interface StepCommands {
  /** The furthest that their input has got. */
  readonly delivery: Delivery;
  /** `input` is the text for `--stdin`. */
  run(command: string, args: Args, input?: string): Promise<void>;
  /** Waits for a selector, and gives a look that lists its matches. */
  find(args: Args): Promise<LookData | undefined>;
  screenshot(args: Args): Promise<LookData>;
}

export interface Host {
  readonly session: Session;
  readonly trace: Trace;
  readonly client: Pick<Client, 'signal' | 'progress'>;
  forStep(origin: Origin): StepCommands;
  sendsInput(command: string): boolean;
  hasWindow(args: Args): Promise<boolean>;
  releaseKeys(): Promise<void>;
  /** The fresh look that came with a refusal. */
  lookOf(error: TapsightError): Promise<StoredLook | undefined>;
}
