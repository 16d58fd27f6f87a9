// `--follow`: finding a target that has moved on, and pressing where it is about to be.
import { focusWindow } from '../../core/act/focus.ts';
import { requireUnblocked } from '../../core/act/identity.ts';
import {
  describeTarget,
  type ElementTarget,
  type PixelTarget,
  pointOn,
  Refusal,
  type Target,
} from '../../core/act/target.ts';
import { need, type Window } from '../../core/adapter.ts';
import { requireRunning } from '../../core/check/responsive.ts';
import { TapsightError } from '../../core/errors.ts';
import { centre, contains, type Point, sameSize, toScreen, whole } from '../../core/geometry.ts';
import { aimAtItem, aimAtPoint } from '../../core/guard/aim.ts';
import { Course, distance, lengthOf, movedBy, SPEED_ERROR } from '../../core/guard/course.ts';
import { Pursuit } from '../../core/guard/pursuit.ts';
import { judgeFollowed } from '../../core/guard/verdict.ts';
import { requirePointer } from '../../core/policy.ts';
import { sleep } from '../../core/time.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import { movePointer, pixelsOf, pointAside, readBoth, readFrame } from './evidence.ts';
import { spareFinger, withFinger } from './fingers.ts';
import { type Clicking, PRESS_MS, sendGesture } from './gestures.ts';
import { pointerLocked } from './lock.ts';
import { clickAt, type Pointed, type Staged } from './press.ts';
import { checkElement } from './press-element.ts';
import { requireCaptured, requireSameFrame, requireUncovered, stale } from './refusals.ts';

/** A target that is hidden, turning or in another phase of its animation gets this long. */
const FOLLOW_MS = 4000;
const INTERVAL_MS = 4;
/** A target that is not found in this time may be under the pointer, which changes its look. */
const HIDDEN_MS = 400;
/** A game reads a press in its next frame. */
const READ_MS = 16;
/** The share of a target's size by which a press may be ahead of its middle, so that the release is on it too. */
const LEAD_SHARE = 0.25;

/** A course that is certain enough to press on. */
interface Chase {
  readonly course: Course;
  /** From the course's point to the one to press. */
  readonly offset: Point;
  /** The target's shorter side. */
  readonly size: number;
  readonly checkedAt: number;
}

/** Where to press now. Undefined if that is outside the window, or so far ahead of the last frame that it is a guess. */
function interceptOf({ course, offset, size }: Chase, window: Window, hold: number): Point | undefined {
  const { velocity } = course;
  if (!velocity || !(course.hasJustMoved || course.isAtRest)) return undefined;
  const now = course.at(performance.now());
  const lead = Math.min(READ_MS + hold / 2, (LEAD_SHARE * size) / (lengthOf(velocity) || 1));
  const { x, y } = movedBy({ x: now.x + offset.x, y: now.y + offset.y }, velocity, lead);
  const isSure = SPEED_ERROR * distance(now, course.last) <= LEAD_SHARE * size;
  return isSure && contains(whole(window.size), { x, y }) ? { x: Math.round(x), y: Math.round(y) } : undefined;
}

const outOfReach = (target: Target): TapsightError =>
  new TapsightError(
    'NOT_ACTIONABLE',
    `${describeTarget(target)} turns too often, or is too fast for this device. Nothing was pressed.`,
    {
      hint: 'Try again, with a longer --timeout.',
      details: { reason: 'moving' },
    },
  );

/** Gives a chase each time that the page has said where the element is. */
async function* chaseElement({ op, initial }: Staged, target: ElementTarget, end: number): AsyncGenerator<Chase> {
  await checkElement(op, target, initial);
  const { width = 0, height = 0 } = target.item.bounds ?? {};
  let course: Course | undefined;
  for (; performance.now() < end; await sleep(INTERVAL_MS, op.signal)) {
    const checkedAt = performance.now();
    const hit = await op.adapter.tree?.hitTest?.(initial.now.window, target.item.handle);
    if (hit?.kind !== 'free') continue;
    course ??= new Course(hit.point, checkedAt);
    course.add(hit.point, checkedAt);
    yield { course, offset: { x: 0, y: 0 }, size: Math.min(width, height), checkedAt };
  }
  throw outOfReach(target);
}

/** Gives a chase for each frame that shows the very target. It ends if the target has not moved at all. */
async function* chasePixels(
  { op, initial }: Staged,
  target: PixelTarget,
  how: GuardArgs,
  end: number,
): AsyncGenerator<Chase> {
  const { window } = initial.now;
  requireCaptured(target.seen.window, window);
  const { seen, now } = await readBoth(op, target.seen, initial.now);
  const [before, point] = [pixelsOf({ ...seen, takenAt: target.seen.takenAt }), pointOn(target)];
  const aim =
    target.kind === 'point' ? aimAtPoint(op.vision, before, point) : aimAtItem(target.item, target.item.bounds);
  const isItem = before.items.some(({ visible }) => visible === aim.bounds) || target.kind === 'region';
  const sprite = op.vision.spriteAt(before.picture, isItem ? aim.bounds : point);
  if (!sprite) return;
  const { bounds } = sprite;
  const pursuit = new Pursuit(sprite, before);
  const offset = { x: point.x - centre(bounds).x, y: point.y - centre(bounds).y };

  const [place] = sprite.findIn(pixelsOf(now).picture).filter(({ isExact }) => isExact);
  const shift = place && pursuit.isUnique ? { x: place.bounds.x - bounds.x, y: place.bounds.y - bounds.y } : undefined;
  const evidence = { before, after: pixelsOf(now), nearby: initial.earlier ? [initial.earlier] : [], shift };
  const objection = how.force ? undefined : judgeFollowed(op.vision, evidence, { ...aim, bounds }, how.strict);
  if (objection) throw stale(target, objection, now);

  let mayUncover = now.pointer !== undefined;
  for (const began = performance.now(); ; await sleep(INTERVAL_MS, op.signal)) {
    const frame = await op.frames.latest(window);
    if (!sameSize(frame, before.picture) || (frame.rotation ?? window.rotation) !== window.rotation)
      requireSameFrame(target, window, await readFrame(op, now, frame));
    // A slow capture reads the screen at some time between its start and its end.
    const course = pursuit.add(
      frame,
      frame.latencyMs === undefined ? (frame.takenAt + performance.now()) / 2 : frame.takenAt,
    );
    if (pursuit.hasStayed) return;
    if (course) yield { course, offset, size: Math.min(bounds.width, bounds.height), checkedAt: frame.takenAt };
    if (mayUncover && pursuit.doubt === 'gone' && performance.now() - began > HIDDEN_MS) {
      mayUncover = false;
      await movePointer(op, window, pointAside(window, { bounds, point: now.pointer ?? point }));
    }
    if (performance.now() < end) continue;
    const fresh = await readFrame(op, now, frame);
    if (pursuit.doubt === 'gone')
      throw stale(target, { check: 'target', why: 'it is gone, or looks different' }, fresh);
    if (pursuit.doubt === undefined) throw outOfReach(target);
    throw new Refusal(
      'AMBIGUOUS_TARGET',
      `${describeTarget(target)} cannot be told apart from others that look the same. Nothing was pressed.`,
      {
        hint: 'Choose again from the fresh look, and press at once.',
        details: { reason: 'several' },
        fresh,
      },
    );
  }
}

export async function followAndClick(
  context: EngineContext,
  given: Staged,
  how: GuardArgs,
  clicking: Clicking,
): Promise<Pointed> {
  const staged = withFinger(context, given, spareFinger(context, given));
  const { op, initial, target } = staged;
  requirePointer(context.session.settings.policy);
  const pointer = need(op.adapter, 'pointer');
  await requireRunning(op, initial.now.window);
  requireUnblocked(initial.now.window, initial.windows);
  if (target.kind !== 'element') requireSameFrame(target, target.seen.window, initial.now);
  const window = await focusWindow(op, initial.now.window, 'try');
  if (await pointer.isLocked?.()) throw pointerLocked(target);

  const end = performance.now() + Math.max(FOLLOW_MS, context.lifetime.timeLeft);
  const chases = target.kind === 'element' ? chaseElement(staged, target, end) : chasePixels(staged, target, how, end);
  for await (const chase of chases) {
    const first = interceptOf(chase, window, clicking.hold ?? PRESS_MS);
    if (first) await requireUncovered(op, window, first);
    const point = first && interceptOf(chase, window, clicking.hold ?? PRESS_MS);
    if (!point) continue;
    await pointer.move(toScreen(window, point));
    const begunAt = performance.now();
    await sendGesture(context, staged, toScreen(window, point), { kind: 'click', ...clicking });
    const gapMs = Math.round((Math.max(begunAt, context.ledger.pressedAt ?? 0) - chase.checkedAt) * 10) / 10;
    return { via: 'pointer', guard: { verdict: how.force ? 'forced' : 'passed', gapMs } };
  }
  // What stands still gets the whole guard.
  return clickAt(context, given, how, clicking);
}
