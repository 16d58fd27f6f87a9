// A game that has locked the pointer reads every move as a turn of the camera. So the pointer stays where it is.
import { letAppSee } from '../../core/act/frames.ts';
import { describeTarget, type Target } from '../../core/act/target.ts';
import { need } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { centre, contains, grow, intersect, type Point, type Rect, toFrame, whole } from '../../core/geometry.ts';
import { distance } from '../../core/guard/course.ts';
import type { Look } from '../../core/look/look.ts';
import { HOVER_MS } from './evidence.ts';
import type { Gesture } from './gestures.ts';
import type { InWindow } from './holding.ts';
import { MAX_DRIFT } from './refusals.ts';

/** The share of a view's height, on each side of its middle, that counts as its crosshair. */
const CROSSHAIR = 0.05;
/** In pixels: the part of a drawn pointer that is looked for, and how far it is nudged. */
const TIP = 14;
const NUDGE = { x: 24, y: 16 };

/** The middle of the window, or of a canvas in it. */
function isCrosshair(target: Target, { window, items }: Look): boolean {
  const views = [whole(window.size), ...items.flatMap(({ role, visible }) => (role === 'canvas' && visible) || [])];
  const place: Rect | undefined =
    target.kind === 'point' ? { ...target.point, width: 1, height: 1 } : target.item.visible;
  return views.some((view) => place && contains(grow(place, CROSSHAIR * view.height), centre(view)));
}

/** Whether the press can be made with no move. */
export function needsNoMove(target: Target, now: Look, gesture: Gesture, isForced = false): boolean {
  if (gesture.kind === 'wheel') return true;
  return (
    ['click', 'button-down', 'button-up'].includes(gesture.kind) &&
    ((isForced && target.kind === 'point') || isCrosshair(target, now))
  );
}

/** A strategy game also hides and confines the pointer, but draws one of its own. A nudge and its return show that. */
async function drawsPointer({ op, initial: { now } }: InWindow): Promise<boolean> {
  const { pointer: at, window } = now;
  const tip = at && now.mode === 'vision' && intersect({ ...at, width: TIP, height: TIP }, whole(window.size));
  const before = tip && (await op.frames.latest(window));
  if (!before || op.vision.isOneColour(before, tip)) return false;
  const towards = (own: number, middle: number, step: number): number => (own < middle ? step : -step);
  const middle = centre(whole(window.size));
  const by: Point = { x: towards(at.x, middle.x, NUDGE.x), y: towards(at.y, middle.y, NUDGE.y) };
  const pointer = need(op.adapter, 'pointer');
  await pointer.moveBy(by.x, by.y);
  try {
    await letAppSee(op.adapter, HOVER_MS, op.signal);
    const after = await op.frames.latest(window);
    // The system may have sped the motion up.
    const position = await pointer.position();
    const to = position ? toFrame(window, position) : at;
    const sightings = op.vision.spriteAt(before, tip)?.findIn(after) ?? [];
    return distance(to, at) > TIP && sightings.some(({ bounds }) => distance(bounds, to) <= MAX_DRIFT);
  } finally {
    await pointer.moveBy(-by.x, -by.y);
  }
}

export const pointerLocked = (target: Target): TapsightError =>
  new TapsightError(
    'NOT_ACTIONABLE',
    `The app has locked the pointer, so a move to ${describeTarget(target)} would turn its camera. Nothing was pressed.`,
    {
      hint: 'Aim with `mouse-move --by`, and fire with `mouse-down` or a click on the middle. `press Escape` often frees the pointer.',
      details: { reason: 'pointer-locked' },
    },
  );

/** The stage with a pointer that can be moved to the target after all. Throws if there is none. */
export async function requireSteerable<Some extends InWindow>(stage: Some, target: Target): Promise<Some> {
  if (!(await drawsPointer(stage))) throw pointerLocked(target);
  const { adapter } = stage.op;
  const pointer = { ...need(adapter, 'pointer'), isLocked: async () => false };
  return { ...stage, op: { ...stage.op, adapter: { ...adapter, pointer } } };
}
