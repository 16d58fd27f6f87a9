// What the explorer needs from the commands. Its input goes through them, so the guard, the policy and the trace apply.
import type { ActionData } from '../../engine/act/act.ts';
import type { EngineContext } from '../../engine/context.ts';
import type { Args } from '../../flows/run/host.ts';
import type { Trace } from '../../trace/trace.ts';

export interface Host extends EngineContext {
  readonly trace: Trace;
  /** A failure is thrown. `cwd` is where the command's paths start from, if not in the client's folder. */
  send(command: string, args: Args, cwd?: string): Promise<Partial<ActionData>>;
}
