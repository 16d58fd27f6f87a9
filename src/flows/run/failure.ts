// What to say of a step that failed: its place, the likely cause, and a picture that outlasts the session.
import { chmodSync } from 'node:fs';
import { type Failure, TapsightError } from '../../core/errors.ts';
import { marksOf } from '../../core/look/published.ts';
import { quote } from '../../core/wording.ts';
import { PRIVATE } from '../../session/files.ts';
import type { OpenDialog } from './dialogs.ts';
import type { PlannedStep } from './plan.ts';
import type { StepWindow } from './step-window.ts';

/** A command's own hints speak of refs and flags, which a flow does not have. */
const HINTS: Partial<Record<Failure['code'], string>> = {
  ELEMENT_NOT_FOUND: "Fix the step's target, or give it a longer `timeout`.",
  TIMEOUT: "Fix the step's target, or give it a longer `timeout`.",
  EXPECTATION_FAILED: 'If the app is only slow, give the step a longer `timeout`.',
  AMBIGUOUS_TARGET: 'Narrow the target with role, near or nth, or choose among apps with --pid.',
};
/** Failures whose hints are about flows already. */
const OWN_REASONS = ['baseline', 'invalid', 'not-new', 'unreadable', 'dialog-open', 'repeat-limit'];
const NO_CHANGE_HINT = 'The control may be dead. If the step may have no effect, remove its `must-change`.';

export class StepFailure extends Error {
  readonly step: PlannedStep;
  readonly error: TapsightError;
  readonly window: StepWindow;

  constructor(step: PlannedStep, error: TapsightError, window: StepWindow) {
    super(error.message);
    this.step = step;
    this.error = error;
    this.window = window;
  }

  /** The same failure in other words, and perhaps as the fault of another step. */
  retold(message: string, cause: string, hint: string, step = this.step): StepFailure {
    const error = TapsightError.of({ ...this.error.toJSON(), message, hint }).with({ details: { cause } });
    return new StepFailure(step, error, this.window);
  }
}

export const DIALOG_HINT =
  'If the app has rejected the input, fix that. If the dialog is meant, answer or `expect` it, or give the step `leaves-dialog: true`.';

export const dialogLeftOpen = ({ text }: OpenDialog): TapsightError =>
  new TapsightError('EXPECTATION_FAILED', `It left a dialog open that no step dealt with: ${quote(text)}.`, {
    hint: DIALOG_HINT,
    details: { reason: 'dialog-open' },
  });

async function keepEvidence({ error, window }: StepFailure, file: string): Promise<string | undefined> {
  const { session, trace, lookOf } = window.host;
  if (error.details.actual) return file;
  const own = await lookOf(error);
  const look = own?.picture ? own : await session.looks.get((await window.screenshot()).id);
  const picture = trace.pictureOf(look);
  if (!picture) return undefined;
  await session.platform.vision.save(picture, file, { marks: marksOf({ ...look, options: { mode: 'auto' } }) });
  chmodSync(file, PRIVATE);
  return file;
}

/** `file` is where the picture goes. */
export async function explain(failure: StepFailure, round: string, file: string): Promise<Failure> {
  const { step, error } = failure;
  const { session, client } = failure.window.host;
  // The window may be what is missing, and then there is nothing to show.
  const hasEnded = client.signal.aborted || error.code === 'APP_EXITED';
  const evidence = hasEnded ? undefined : await keepEvidence(failure, file).catch(() => undefined);
  const reason = String(error.details.reason);
  const hint =
    reason === 'no-change'
      ? NO_CHANGE_HINT
      : (!error.details.cause && !OWN_REASONS.includes(reason) && HINTS[error.code]) || error.hint;
  return session.secrets.withhold({
    ...error.toJSON(),
    message: `${step.place} (${step.kind.syntax.name}, ${round}): ${error.message}`,
    hint: evidence ? `${hint} See ${evidence}` : hint,
    details: { ...error.details, step: step.place, evidence },
  });
}
