// What one command saw and aimed at. The helpers that commands share fill it in, so no command knows of the trace.
import { z } from 'zod';
import type { Target } from '../core/act/target.ts';
import type { Window } from '../core/adapter.ts';
import type { Look, Observation } from '../core/look/look.ts';
import { isSameWindow } from '../core/look/window-choice.ts';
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

export class Witness {
  readonly began = new Date();
  readonly call: Call;
  /** Undefined if the call names none. */
  readonly command: Traceable | undefined;
  readonly origin: Origin | undefined;
  /** What each ref stood for, by its text. */
  readonly refs = new Map<string, Target>();
  /** What selectors and captions were found to mean. */
  readonly picks: Target[] = [];
  /** The window that the command went to. */
  window: Window | undefined;
  /** The window just before the action. */
  before: Observation | undefined;
  /** The last look that the command gave: its result, its change report or the fresh look of its refusal. */
  after: Look | undefined;
  /** Its text came by `--stdin`, and so is a secret. */
  usedStdin = false;

  constructor(call: Call, command: Traceable | undefined, origin?: Origin) {
    // A command line gives each `--no-` flag that was left out as true, which would only clutter the record.
    const isDefault = ([name, value]: [string, unknown]): boolean =>
      value === true && z.safeParse(command?.args.shape[name] ?? z.never(), undefined).data === true;
    this.call = { ...call, args: Object.fromEntries(Object.entries(call.args).filter((entry) => !isDefault(entry))) };
    this.command = command;
    this.origin = origin;
  }

  /** A selector that waits stages its window again and again. A drag into another window stages that one too. */
  staged(now: Observation): void {
    const isDragsEnd = this.before && this.targets.length > 1 && !isSameWindow(this.before.window, now.window);
    if (isDragsEnd) return;
    this.before = now;
    this.picks.length = 0;
  }

  picked(target: Target): Target {
    this.picks.push(target);
    return target;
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
