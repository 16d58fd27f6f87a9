// What a run needs from the commands. Each call is a command, so the guard, the policy and the trace apply to it.
import type { Delivery, TapsightError } from '../../core/errors.ts';
import type { StoredLook } from '../../core/look/look.ts';
import type { LookData } from '../../core/look/published.ts';
import type { ActionData } from '../../engine/act/act.ts';
import type { CheckData } from '../../engine/check/check.ts';
import type { EngineContext } from '../../engine/context.ts';
import type { Trail } from '../../engine/trail.ts';
import type { Client } from '../../session/server.ts';
import type { Session } from '../../session/session.ts';
import type { Origin } from '../../trace/entry.ts';
import type { Trace } from '../../trace/trace.ts';

export type Args = Readonly<Record<string, unknown>>;

/** What a command answered, and what it saw on the way. */
export interface Reply {
  readonly data: Partial<ActionData & CheckData>;
  readonly trail: Trail;
}

/** The commands of one step. An argument that a command does not take is left out. A failure is thrown. */
export interface StepCommands {
  /** The furthest that their input has got. */
  readonly delivery: Delivery;
  /** `input` is the text for `--stdin`. */
  run(command: string, args: Args, input?: string): Promise<Reply>;
  screenshot(args: Args): Promise<LookData>;
}

export interface Host {
  readonly session: Session;
  readonly trace: Trace;
  readonly client: Pick<Client, 'signal' | 'progress' | 'onInterrupt'>;
  /** What the steps' relative paths start from. */
  readonly cwd: string;
  /** For looks that only decide what to do next. They obey the policy, and stay out of the trace. */
  quietly(): EngineContext;
  forStep(origin: Origin): StepCommands;
  sendsInput(command: string): boolean;
  hasWindow(args: Args): Promise<boolean>;
  releaseKeys(): Promise<void>;
  /** The fresh look that came with a refusal. */
  lookOf(error: TapsightError): Promise<StoredLook | undefined>;
}
