// Key presses, timed so that a game that polls sees them.

import { focusWindow } from '../../core/act/focus.ts';
import { letAppSee } from '../../core/act/frames.ts';
import { requireUnblocked } from '../../core/act/identity.ts';
import { need } from '../../core/adapter.ts';
import { requireRunning } from '../../core/check/responsive.ts';
import { hasCode } from '../../core/errors.ts';
import type { EngineContext } from '../context.ts';
import { PRESS_MS } from '../press/gestures.ts';
import { holdFor } from '../press/holding.ts';
import type { Stage } from '../resolve/targets.ts';

export const TYPING_DELAY_MS = 12;
/** A little longer than a frame at 15 fps, for a game that cannot be asked whether it has caught up. */
export const DRAWN_KEY_MS = 75;

/** Keys go to whichever window has the focus, so it must be this one. */
export async function takeKeyboard({ op, initial }: Stage): Promise<void> {
  need(op.adapter, 'keyboard');
  requireUnblocked(initial.now.window, initial.windows);
  await requireRunning(op, initial.now.window);
  await focusWindow(op, initial.now.window, 'must');
}

export const pressChord = (
  context: EngineContext,
  stage: Stage,
  keys: readonly string[],
  hold = PRESS_MS,
): Promise<void> =>
  stage.op.adapter.keyboard?.chord?.(keys, hold) ??
  holdFor(
    context,
    stage,
    keys.map((key) => ({ key })),
    hold,
  );

/** Presses a chord, unless the device has no way to. */
export async function tryChord(context: EngineContext, stage: Stage, keys: readonly string[]): Promise<boolean> {
  try {
    await pressChord(context, stage, keys);
    return true;
  } catch (error) {
    if (hasCode(error, 'NOT_SUPPORTED')) return false;
    throw error;
  }
}

/** An editing key for a drawn field. A game that polls must see it go down, and then come up. */
export async function pressDrawnKey(context: EngineContext, stage: Stage, key: string): Promise<void> {
  await pressChord(context, stage, [key], DRAWN_KEY_MS);
  await letAppSee(stage.op.adapter, DRAWN_KEY_MS, stage.op.signal);
}
