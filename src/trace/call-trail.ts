// A command's trail, with the call that it came from.

import { z } from 'zod';
import type { Target } from '../core/act/target.ts';
import { Trail } from '../engine/trail.ts';
import type { Call } from '../session/wire.ts';
import type { Origin } from './entry.ts';

/** What the trace needs of a command's declaration. */
export interface Traceable {
  readonly name: string;
  readonly args: z.ZodObject;
  /** False for a command that touches no app, or does so only through commands that are traced themselves. */
  readonly traced?: false;
  /** Says that its `value` is the text of a field, and so may be a password. The command writes it or expects it. */
  readonly fieldValue?: 'written' | 'expected';
}

export class CallTrail extends Trail {
  readonly began = new Date();
  readonly call: Call;
  /** Undefined if the call names none. */
  readonly command: Traceable | undefined;
  readonly origin: Origin | undefined;
  constructor(call: Call, command: Traceable | undefined, origin?: Origin) {
    super();
    // A command line gives each `--no-` flag that was left out as true, which would only clutter the record.
    const isDefault = ([name, value]: [string, unknown]): boolean =>
      value === true && z.safeParse(command?.args.shape[name] ?? z.never(), undefined).data === true;
    this.call = { ...call, args: Object.fromEntries(Object.entries(call.args).filter((entry) => !isDefault(entry))) };
    this.command = command;
    this.origin = origin;
  }

  /** In the order in which the pointer visits them. */
  get targets(): Target[] {
    const { ref, from, to, path } = this.call.args;
    const picks = [...this.picks];
    const targetOf = (word: unknown): Target | undefined => this.refs.get(String(word)) ?? picks.shift();
    const [start, end] = [targetOf(ref ?? from), to === undefined ? undefined : targetOf(to)];
    return [start, ...(Array.isArray(path) ? path.map(targetOf) : []), end].filter((target) => target !== undefined);
  }
}
