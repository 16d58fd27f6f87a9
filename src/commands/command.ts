// A command is a value. The CLI, the MCP tools, the library and the reference are all derived from it.

import type { z } from 'zod';
import type { EngineContext } from '../engine/context.ts';
import type { Address } from '../session/address.ts';
import type { Answer } from '../session/client.ts';
import type { Call } from '../session/wire.ts';
import type { Syntax } from '../syntax/syntax.ts';
import type { CallTrail, Traceable } from '../trace/call-trail.ts';
import type { Origin } from '../trace/entry.ts';
import type { Trace } from '../trace/trace.ts';

/** What a command adds to a call that it makes itself. */
export interface Nesting {
  /** Stands in for the client's standard input. */
  readonly input?: string | undefined;
  /** Stands in for the client's folder. */
  readonly cwd?: string | undefined;
  readonly origin?: Origin | undefined;
  /** Is given the call's trail, which fills as the command runs. */
  readonly onTrail?: (trail: CallTrail) => void;
}

export interface Context extends EngineContext {
  readonly trace: Trace;
  readonly trail: CallTrail;
  readonly commands: readonly Command[];
  dispatch(call: Call, nesting?: Nesting): Promise<Answer>;
}

export interface Command<Name extends string = string, Args extends z.ZodObject = z.ZodObject, Data = unknown>
  extends Syntax<Name, Args>,
    Pick<Traceable, 'traced' | 'fieldValue'> {
  /**
   * - `reads` changes nothing in any app.
   * - `acts` sends input. It waits its turn, and a read-only session refuses it.
   * - `manages` changes only the session, or leaves that to the commands that it runs.
   */
  readonly effect: 'reads' | 'acts' | 'manages';
  run(args: z.output<Args>, context: Context): Promise<Data>;
  /** The answer where no resident process is running, if it is not worth starting one. */
  alone?(args: z.output<Args>, address: Address): Promise<Data | undefined>;
  render(data: Data): string;
}

export const command = <const Name extends string, Args extends z.ZodObject, Data>(
  declaration: Command<Name, Args, Data>,
): Command<Name, Args, Data> => declaration;
