// Keys and buttons that stay down for a part of one command.
import { inputStopped, recipientOf, whileHeld } from '../../core/act/confine.ts';
import { letAppSee } from '../../core/act/frames.ts';
import type { Operation } from '../../core/operation.ts';
import type { InitialState } from '../../core/report/initial-state.ts';
import type { HeldInput, Holdable } from '../../session/held-input.ts';

/** The part of a command's context that keeps the record of what is held. */
export interface Holder {
  readonly session: { readonly held: HeldInput };
}

/** A window just before an action. */
export interface InWindow {
  readonly op: Operation;
  readonly initial: InitialState;
  /** Set if this one of several fingers stands in for the pointer. */
  readonly finger?: number | undefined;
}

/** A press of up to this long has done its job once it is down, even if it closes its own window. */
const PLAIN_PRESS_MS = 300;

/** Holds `inputs` while `work` runs. If the window goes first, lets go at once and throws. */
export async function holdDuring(
  { session }: Holder,
  { op, initial }: InWindow,
  inputs: readonly Holdable[],
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const { window } = initial.now;
  const channel = inputs.some((input) => 'key' in input) ? 'keyboard' : 'pointer';
  const ranToEnd = await session.held.during(op.adapter, inputs, () =>
    whileHeld(op, recipientOf(window), channel, work),
  );
  if (!ranToEnd) throw inputStopped(window, 'the press was cut short');
}

/** A press that lasts `ms`, or as much longer as a slow game needs. */
export function holdFor(context: Holder, stage: InWindow, inputs: readonly Holdable[], ms: number): Promise<void> {
  const { adapter, signal } = stage.op;
  if (ms > PLAIN_PRESS_MS) return holdDuring(context, stage, inputs, (stop) => letAppSee(adapter, ms, stop));
  return context.session.held.during(adapter, inputs, () => letAppSee(adapter, ms, signal));
}
