// Pointer input, timed so that a game that polls sees it.
import { letAppSee } from '../../core/act/frames.ts';
import { stepsAlong } from '../../core/act/path.ts';
import { type Button, lengthOf, need, type Stroke } from '../../core/adapter.ts';
import type { ScreenPoint } from '../../core/geometry.ts';
import type { Operation } from '../../core/operation.ts';
import { sleep } from '../../core/time.ts';
import type { HeldInput, Holdable } from '../../session/held-input.ts';
import { type Holder, holdDuring, holdFor, type InWindow } from './holding.ts';

/** A loop that polls at 30 fps caught 4 of 10 presses that lasted 20 ms, and all that lasted 50. */
export const PRESS_MS = 60;
/** One step for each frame at 60 fps. */
const STEP_MS = 16;
/** A stroke that the device times cannot be cancelled, so a longer one is sent event by event. */
const MAX_STROKE_MS = 5000;

export interface Clicking {
  readonly button?: Button | undefined;
  readonly times?: number | undefined;
  readonly hold?: number | undefined;
  readonly keys?: readonly string[];
}

/** What to do once the pointer is on the target. */
export type Gesture =
  | ({ readonly kind: 'click' } & Clicking)
  | { readonly kind: 'hover' }
  | { readonly kind: 'button-down'; readonly button: Button; readonly lease: number }
  | { readonly kind: 'button-up'; readonly button: Button }
  | { readonly kind: 'wheel'; readonly across: number; readonly down: number }
  | { readonly kind: 'pinch'; readonly scale: number; readonly duration: number }
  /** The stroke's first corner is replaced by the point at which the target was found. */
  | { readonly kind: 'drag'; readonly button: Button; readonly stroke: Stroke };

const inputOf = ({ finger }: InWindow, button: Button, at: ScreenPoint): Holdable =>
  finger === undefined ? { button } : { finger, at };

/** Has the device play the whole stroke, if it can. False if nothing was sent. */
async function playStroke(
  { op: { adapter }, finger }: InWindow,
  held: HeldInput,
  button: Button,
  stroke: Stroke,
): Promise<boolean> {
  // A drag goes on with the pointer's finger if that is down already, and a tap takes another.
  const isFree = stroke.corners.length === 1 || !held.isDown(adapter, { button });
  const isPlain = finger === undefined && button === 'left' && isFree;
  if (!adapter.touch?.stroke || !isPlain || lengthOf(stroke) > MAX_STROKE_MS) return false;
  await adapter.touch.stroke(stroke);
  return true;
}

async function click(context: Holder, stage: InWindow, at: ScreenPoint, clicking: Clicking): Promise<void> {
  const [{ held }, { op }] = [context.session, stage];
  const { button = 'left', times = 1, hold = PRESS_MS, keys = [] } = clicking;
  const modifiers = keys.map((key) => ({ key }));
  await held.during(op.adapter, modifiers, async () => {
    for (let count = 0; count < times; count += 1) {
      if (count > 0) await sleep(PRESS_MS * 0.75, op.signal);
      const isPlayed = await playStroke(stage, held, button, { corners: [at], dwell: 0, duration: 0, hold });
      if (!isPlayed) await holdFor(context, stage, [inputOf(stage, button, at)], hold);
    }
  });
}

async function glide(
  { adapter }: Operation,
  { corners, dwell, duration, hold }: Stroke,
  signal: AbortSignal,
): Promise<void> {
  const steps = stepsAlong(corners, Math.max(2, duration / STEP_MS));
  // A game that polls must see the press where it was made, and the pointer at its goal before the release.
  await letAppSee(adapter, dwell, signal);
  const begun = performance.now();
  for (const [index, step] of steps.entries()) {
    await sleep(begun + (duration * (index + 1)) / steps.length - performance.now(), signal);
    await need(adapter, 'pointer').move(step);
  }
  await letAppSee(adapter, hold, signal);
}

export async function sendGesture(context: Holder, stage: InWindow, at: ScreenPoint, gesture: Gesture): Promise<void> {
  const [{ held }, { op }] = [context.session, stage];
  const { adapter } = op;
  switch (gesture.kind) {
    case 'click':
      return click(context, stage, at, gesture);
    case 'hover':
      return;
    case 'button-down':
      return held.down(adapter, inputOf(stage, gesture.button, at), {
        ms: gesture.lease,
        window: stage.initial.now.window,
      });
    case 'button-up':
      return held.up(adapter, inputOf(stage, gesture.button, at));
    case 'wheel':
      return need(adapter, 'pointer').wheel(gesture.across, gesture.down);
    case 'pinch':
      return need(adapter, 'touch').pinch(at, gesture.scale, gesture.duration);
    case 'drag': {
      const { button } = gesture;
      const stroke: Stroke = { ...gesture.stroke, corners: [at, ...gesture.stroke.corners.slice(1)] };
      if (await playStroke(stage, held, button, stroke)) return;
      return holdDuring(context, stage, [inputOf(stage, button, at)], (signal) => glide(op, stroke, signal));
    }
  }
}
