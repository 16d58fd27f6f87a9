// Key presses, timed so that a game that polls sees them.
import { focusWindow } from '../../core/act/focus.ts';
import { requireUnblocked } from '../../core/act/identity.ts';
import { need } from '../../core/adapter.ts';
import { requireRunning } from '../../core/check/responsive.ts';
import type { Context } from '../command.ts';
import { PRESS_MS } from './gestures.ts';
import { holdFor } from './holding.ts';
import type { Stage } from './targets.ts';

export const TYPING_DELAY_MS = 12;

/** Keys go to whichever window has the focus, so it must be this one. */
export async function takeKeyboard({ op, baseline }: Stage): Promise<void> {
  need(op.adapter, 'keyboard');
  requireUnblocked(baseline.now.window, baseline.windows);
  await requireRunning(op, baseline.now.window);
  await focusWindow(op, baseline.now.window, 'must');
}

export const pressChord = (context: Context, stage: Stage, keys: readonly string[], hold = PRESS_MS): Promise<void> =>
  stage.op.adapter.keyboard?.chord?.(keys, hold) ??
  holdFor(
    context,
    stage,
    keys.map((key) => ({ key })),
    hold,
  );
