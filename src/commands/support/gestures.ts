// Pointer input, timed so that a game that polls sees it.
import { arrive } from '../../core/act/arrive.ts';
import { type Cleared, clear, type Strictness } from '../../core/act/clear.ts';
import { type Adapter, type Button, lengthOf, need, type Stroke } from '../../core/adapter.ts';
import { requireRunning } from '../../core/check/responsive.ts';
import { contains, type ScreenPoint, toScreen, whole } from '../../core/geometry.ts';
import { requirePointer } from '../../core/policy.ts';
import { sleep } from '../../core/time.ts';
import type { Context } from '../command.ts';
import type { Sent } from './acting.ts';
import { holdFor } from './holding.ts';
import type { Aimed, Stage } from './targets.ts';

/** A loop that polls at 30 fps caught 4 of 10 presses that lasted 20 ms, and all that lasted 50. */
export const PRESS_MS = 60;
/** Long enough for a slow game to have read the click where it was made, and shorter than a tooltip's delay. */
const LINGER_MS = 100;
/** A stroke that the device times cannot be cancelled, so a longer one is sent event by event. */
const MAX_STROKE_MS = 5000;

export type Pointed = Pick<Sent, 'via' | 'warnings' | 'guard' | 'tidy'>;

export async function clearTarget(
  context: Context,
  { op, baseline, target }: Aimed,
  how: Strictness,
): Promise<Cleared> {
  requirePointer(context.session.settings.policy);
  await requireRunning(op, baseline.now.window);
  return clear(op, target, baseline, how);
}

/** A pointer left resting raises tooltips and highlights, so one that came from outside the window goes back there. */
function goBack({ op, baseline: { now } }: Stage): () => Promise<void> {
  return async () => {
    if (!now.pointer || contains(whole(now.window.size), now.pointer)) return;
    await sleep(LINGER_MS, op.signal);
    await need(op.adapter, 'pointer').move(toScreen(now.window, now.pointer));
  };
}

/** Runs `gesture` the moment that the guard has passed the target with the pointer on it. */
export async function atTarget(
  context: Context,
  aimed: Aimed,
  how: Strictness,
  gesture: (at: ScreenPoint) => Promise<unknown>,
  end?: Cleared,
): Promise<Pointed> {
  const cleared = await clearTarget(context, aimed, how);
  const { at, checkedAt } = await arrive(aimed.op, cleared, aimed.baseline, end);
  const begunAt = performance.now();
  await gesture(at);
  const gapMs = checkedAt && Math.round((Math.max(begunAt, context.ledger.pressedAt ?? 0) - checkedAt) * 10) / 10;
  const isUnguarded = aimed.target.kind === 'element' && checkedAt === undefined;
  const guard = isUnguarded ? undefined : ({ verdict: how.force ? 'forced' : 'passed', gapMs } as const);
  return { via: 'pointer', warnings: cleared.warnings, guard, tidy: goBack(aimed) };
}

/** Has the device play the whole stroke, if it does that. False if nothing was sent. */
export async function playStroke(
  { session }: Context,
  adapter: Adapter,
  button: Button,
  stroke: Stroke,
): Promise<boolean> {
  const isPlain = button === 'left' && !session.held.isDown(adapter, { button });
  if (!adapter.touch?.stroke || !isPlain || lengthOf(stroke) > MAX_STROKE_MS) return false;
  await adapter.touch.stroke(stroke);
  return true;
}

export interface Clicking {
  readonly button?: Button | undefined;
  readonly times?: number | undefined;
  readonly hold?: number | undefined;
  readonly keys?: readonly string[];
}

export async function clickAt(
  context: Context,
  aimed: Aimed,
  how: Strictness,
  clicking: Clicking = {},
): Promise<Pointed> {
  const { button = 'left', times = 1, hold = PRESS_MS, keys = [] } = clicking;
  const { adapter, signal } = aimed.op;
  const { held } = context.session;
  return atTarget(context, aimed, how, (at) =>
    held.during(
      adapter,
      keys.map((key) => ({ key })),
      async () => {
        for (let click = 0; click < times; click += 1) {
          if (click > 0) await sleep(PRESS_MS * 0.75, signal);
          const isPlayed = await playStroke(context, adapter, button, { corners: [at], dwell: 0, duration: 0, hold });
          if (!isPlayed) await holdFor(context, aimed, [{ button }], hold);
        }
      },
    ),
  );
}
