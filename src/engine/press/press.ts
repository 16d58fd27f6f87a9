// One pointer press, from top to bottom: check the target, hover, check again, press.

import { focusWindow } from '../../core/act/focus.ts';
import { requireUnblocked } from '../../core/act/identity.ts';
import { type PixelTarget, pointOn, type Target } from '../../core/act/target.ts';
import { need, type Window } from '../../core/adapter.ts';
import { requireRunning } from '../../core/check/responsive.ts';
import type { Frame } from '../../core/frames/frames.ts';
import { contains, grow, type Point, type Rect, sameSize, toScreen, whole } from '../../core/geometry.ts';
import { aimAtItem, aimAtPoint, moveAim } from '../../core/guard/aim.ts';
import { takesAnyPress } from '../../core/guard/anywhere.ts';
import type { Objection } from '../../core/guard/evidence.ts';
import { looksTheSame, mayShowPanel, type Watched, watch } from '../../core/guard/quick-check.ts';
import { findAgain, findMoved, judge } from '../../core/guard/verdict.ts';
import { observe, requirePicture } from '../../core/look/observe.ts';
import type { Operation } from '../../core/operation.ts';
import { requirePointer } from '../../core/policy.ts';
import type { InitialState } from '../../core/report/initial-state.ts';
import { sleep } from '../../core/time.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import {
  judgeOverTime,
  LINGER_MS,
  movePointer,
  pixelsOf,
  pointAside,
  readBoth,
  readFrame,
  waitForMatch,
} from './evidence.ts';
import { spareFinger, withFinger } from './fingers.ts';
import { type Clicking, type Gesture, sendGesture } from './gestures.ts';
import { besideHeldPointer } from './held-pointer.ts';
import type { InWindow } from './holding.ts';
import { needsNoMove, requireSteerable } from './lock.ts';
import {
  checkElement,
  confirmCopiedElement,
  hoverOverElement,
  MAX_ROUNDS,
  requireSameElementAt,
} from './press-element.ts';
import { hoverAndReadAgain, type Prompted } from './prompted.ts';
import { requireCaptured, requirePointerAt, requireSameFrame, requireUncovered, stale } from './refusals.ts';

/** A check that takes longer than half a frame at 60 fps is made again on a newer frame. */
const QUICK_CHECK_MS = 8;
/** One of so many frames, taken in a row, is mostly the same picture as the one before it. */
const MAX_RECHECKS = 3;
/** A hover animation that has not moved for three frames at 30 fps is over. */
const HOVER_REST_MS = 100;
/** Long enough for a slow game to have read the click where it was made, and shorter than a tooltip's delay. */
const LEAVE_AFTER_MS = 100;

/** A target, with the state of its window just before the action. */
export interface Staged extends InWindow {
  readonly target: Target;
}

/** A target that has passed its first check. No button has been pressed. */
export interface Checked {
  readonly target: Target;
  readonly point: Point;
  /** Set if its pixels are to be checked again just before the press. */
  readonly watched?: Watched | undefined;
  /** Set instead if the screen takes a press anywhere, and its words are to be checked. */
  readonly prompted?: Prompted | undefined;
}

export interface Pointed {
  readonly via: 'pointer';
  readonly guard?: { readonly verdict: 'passed' | 'forced'; readonly gapMs: number | undefined } | undefined;
  /** Takes the pointer out of the window again if it came from outside, so that it raises no tooltip. */
  readonly tidy?: (() => Promise<void>) | undefined;
}

/** `dragEnd` is the far end of a drag in the same window. It is checked in the last frame too. */
export async function press(
  context: EngineContext,
  given: Staged,
  how: GuardArgs,
  gesture: Gesture,
  dragEnd?: Checked,
): Promise<Pointed> {
  const isTouch = (gesture.kind === 'click' || gesture.kind === 'drag') && (gesture.button ?? 'left') === 'left';
  let staged = withFinger(context, given, isTouch ? spareFinger(context, given) : undefined);
  const { target } = staged;
  const { now } = staged.initial;
  const checked = await checkFirst(context, staged, how);

  // An unfocused game swallows the first click. A popup that holds a grab has the input already.
  const window = await focusWindow(staged.op, now.window, 'try');
  const isLocked = await staged.op.adapter.pointer?.isLocked?.();
  const staysPut = isLocked && needsNoMove(target, now, gesture, how.force);
  if (isLocked && !staysPut) staged = await requireSteerable(staged, target);

  const { op } = staged;
  let { point } = checked;
  let checkedAt: number | undefined;
  if (staysPut) {
    checkedAt = checked.watched?.look.takenAt;
  } else if (checked.prompted) {
    checkedAt = await hoverAndReadAgain(op, window, target, now, checked.prompted);
  } else if (checked.watched) {
    if (window.viewport !== now.window.viewport)
      requireSameFrame(target, now.window, await observe(op, window, now.options));
    const last = await hoverAndCheckAgain(staged, window, checked.watched);
    await checkDragEnd(staged, dragEnd, last.frame);
    [point, checkedAt] = [last.point, last.frame.takenAt];
  } else if (target.kind === 'element' && now.hasPositionalHandles && !how.force) {
    await checkDragEnd(staged, dragEnd);
    ({ point, checkedAt } = await confirmCopiedElement(op, window, target, now));
  } else {
    if (target.kind === 'element') point = await hoverOverElement(op, window, target, point, now);
    else await need(op.adapter, 'pointer').move(toScreen(window, point));
    await requireUncovered(op, window, point);
    await checkDragEnd(staged, dragEnd);
  }

  const begunAt = performance.now();
  await sendGesture(context, staged, toScreen(window, point), gesture);

  const gapMs = checkedAt && Math.round((Math.max(begunAt, context.ledger.pressedAt ?? 0) - checkedAt) * 10) / 10;
  const isGuarded = target.kind !== 'element' || checkedAt !== undefined;
  const guard = isGuarded ? ({ verdict: how.force ? 'forced' : 'passed', gapMs } as const) : undefined;
  return { via: 'pointer', guard, tidy: isLocked ? undefined : () => leaveWindow(staged) };
}

export const clickAt = (
  context: EngineContext,
  staged: Staged,
  how: GuardArgs,
  clicking: Clicking = {},
): Promise<Pointed> => press(context, besideHeldPointer(context, staged), how, { kind: 'click', ...clicking });

/** The first check: the target as the caller saw it, against the window as it is now. */
export async function checkFirst(
  context: EngineContext,
  { op, initial, target }: Staged,
  how: GuardArgs,
): Promise<Checked> {
  requirePointer(context.session.settings.policy);
  need(op.adapter, 'pointer');
  await requireRunning(op, initial.now.window);
  if (target.kind === 'element') return { target, point: await checkElement(op, target, initial) };

  const { seen } = target;
  const { now } = initial;
  if (now.window.minimized) requirePicture(now);
  requireSameFrame(target, seen.window, now);
  const point = pointOn(target);
  await requireUncovered(op, now.window, point);
  requireUnblocked(now.window, initial.windows);
  if (how.force) return { target, point };
  if (!seen.picture && !seen.window.minimized) {
    requireSameElementAt(target, point, now);
    return { target, point };
  }
  requireCaptured(seen.window, now.window);
  return { target, point, ...(await checkPixels(op, target, initial, how)) };
}

async function checkPixels(
  op: Operation,
  target: PixelTarget,
  initial: InitialState,
  how: GuardArgs,
): Promise<Pick<Checked, 'watched' | 'prompted'>> {
  const { window, pointer } = initial.now;
  const { seen, now, isSame } = await readBoth(op, target.seen, initial.now);
  const before = pixelsOf(seen);
  const aim =
    target.kind === 'point'
      ? aimAtPoint(op.vision, before, target.point)
      : { ...aimAtItem(target.item, target.item.bounds), point: pointOn(target) };
  const isStill = !initial.earlier && !initial.lacksMotion;
  if (!isStill && (target.kind === 'point' || aim.text !== '') && takesAnyPress(before, aim))
    return { prompted: { before, aim } };
  if (isSame) return { watched: watch(op.vision, before, aim, isStill) };

  const evidence = { before, after: pixelsOf(now), nearby: initial.earlier ? [initial.earlier] : [] };
  // A nearby frame can only excuse a change, so one that was spared is taken only if there is something to excuse.
  if (initial.lacksMotion && judge(op.vision, evidence, aim, how.strict)) {
    const frame = await op.frames.latest(window);
    if (sameSize(frame, evidence.after.picture)) evidence.nearby.push(frame);
  }
  const { objection, ticking } = await judgeOverTime(op, now, evidence, aim, how.strict);
  if (!objection) return { watched: watch(op.vision, evidence.after, aim, isStill, ticking) };

  // The difference may be a highlight that the pointer has brought or taken away, or a phase of the target's animation.
  // With the pointer where it was in the look, either one comes back to what the caller saw.
  const isAt = (place: Rect, at: Point): boolean => contains(grow(place, place.height), at);
  const isNear = (at: Point): boolean => isAt(aim.bounds, at) || isAt(objection.place, at);
  const old = before.pointer;
  const hasMoved = old && pointer && (old.x !== pointer.x || old.y !== pointer.y) && (isNear(old) || isNear(pointer));
  if (objection.doubt === 'style' && (hasMoved || !isStill)) {
    if (hasMoved) await movePointer(op, window, old);
    const { frame, matches } = await waitForMatch(
      op,
      window,
      watch(op.vision, before, aim, false),
      hasMoved ? old : pointer,
      LINGER_MS,
    );
    if (matches) {
      const after = pixelsOf(await readFrame(op, now, frame));
      const again = await judgeOverTime(op, now, { ...evidence, after }, aim, how.strict);
      if (!again.objection) return { watched: watch(op.vision, after, aim, isStill, again.ticking) };
    }
    if (hasMoved) await movePointer(op, window, pointer);
  }
  throw stale(target, objection, now, findAgain(op.vision, evidence, aim, objection));
}

/** Brings the pointer onto the target, and returns a frame in which the target holds. The press must follow at once. */
async function hoverAndCheckAgain(
  staged: Staged,
  window: Window,
  first: Watched,
): Promise<{ point: Point; frame: Frame }> {
  const { op, initial, target } = staged;
  const canHover = initial.now.pointer !== undefined;
  let watched = first;
  let fresh = initial.now;
  let objection: Pick<Objection, 'check' | 'why'> = { check: 'target', why: 'it keeps changing' };
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const { aim } = watched;
    const at = toScreen(window, aim.point);
    await (canHover ? movePointer(op, window, aim.point) : need(op.adapter, 'pointer').move(at));
    await Promise.all([requireUncovered(op, window, aim.point), canHover && requirePointerAt(op, at)]);

    const { frame, matches } = await lastFrame(op, window, watched, round);
    const hasRotated = (frame.rotation ?? window.rotation) !== initial.now.window.rotation;
    if (matches && !hasRotated) return { point: aim.point, frame };

    // Something has changed, so the frame is read and judged in full.
    fresh = await readFrame(op, { ...fresh, window }, frame);
    requireSameFrame(target, initial.now.window, fresh);
    const evidence = { before: watched.look, after: pixelsOf(fresh), nearby: watched.isStill ? [] : undefined };
    const verdict = await judgeOverTime(op, fresh, evidence, aim);
    let shift: Point | undefined;
    if (verdict.objection) {
      objection = verdict.objection;
      // Hovering may scroll a list, and the pointer then follows the target. Any other effect must undo itself.
      shift = canHover && objection.check !== 'panel' ? findMoved(op.vision, evidence, aim) : undefined;
      if (!shift && !(canHover && (await isHoverEffect(op, window, watched, verdict.objection)))) {
        throw stale(target, objection, fresh, findAgain(op.vision, evidence, aim, verdict.objection));
      }
    }
    // A window that has changed twice under a resting pointer is not a still one.
    const isStill = watched.isStill && round === 0;
    const ticking = [...watched.ticking, ...verdict.ticking];
    watched = watch(op.vision, evidence.after, shift ? moveAim(aim, shift) : aim, isStill, ticking);
  }
  throw stale(target, objection, fresh);
}

/** The newest frame, after any hover animation, and whether the target holds in it. */
async function lastFrame(
  op: Operation,
  window: Window,
  watched: Watched,
  round: number,
): Promise<{ frame: Frame; matches: boolean }> {
  const { point } = watched.aim;
  // After the first round the hover effect is known, so a difference is a phase of an animation that will come round.
  const found = await waitForMatch(op, window, watched, point, round === 0 ? HOVER_REST_MS : LINGER_MS);
  if (!found.matches || mayShowPanel(op.vision, watched, found.frame)) return { ...found, matches: false };
  // A target that has needed several rounds is animated, and the next frame may be of another phase.
  if (round > 1) return found;
  // Seeing through a highlight takes time, in which the game plays on. A newer frame has the same highlight in it.
  let { frame } = found;
  const isFresh = (): boolean => performance.now() - frame.takenAt <= Math.max(QUICK_CHECK_MS, 2 * found.captureMs);
  for (let count = 0; count < MAX_RECHECKS && !isFresh(); count += 1) {
    const look = { ...watched.look, picture: frame, pointer: point };
    frame = await op.frames.latest(window);
    if (!looksTheSame(op.vision, { ...watched, look }, frame, point)) return { frame, matches: false };
  }
  return { frame, matches: true };
}

/** Takes the pointer off the target. A hover effect then goes away, and a real change stays. */
async function isHoverEffect(op: Operation, window: Window, watched: Watched, objection: Objection): Promise<boolean> {
  if (objection.check === 'context' && !objection.doubt) return false;
  const aside = pointAside(window, watched.aim, watched.look.pointer);
  await movePointer(op, window, aside);
  const changed = { bounds: objection.place, text: '', isControl: true };
  const clues = objection.check === 'target' ? watched.clues : [...watched.clues, changed];
  return (await waitForMatch(op, window, { ...watched, clues }, aside, LINGER_MS)).matches;
}

/** The pointer is not on the far end of a drag, so no hover effect can explain a change there. */
async function checkDragEnd({ op, initial: { now } }: Staged, end: Checked | undefined, given?: Frame): Promise<void> {
  if (!end?.watched) return;
  const frame = given ?? (await op.frames.latest(now.window));
  if (looksTheSame(op.vision, end.watched, frame)) return;
  const fresh = await readFrame(op, now, frame);
  requireSameFrame(end.target, now.window, fresh);
  const objection = judge(op.vision, { before: end.watched.look, after: pixelsOf(fresh) }, end.watched.aim);
  if (objection) throw stale(end.target, objection, fresh);
}

async function leaveWindow({ op, initial: { now } }: Staged): Promise<void> {
  if (!now.pointer || contains(whole(now.window.size), now.pointer)) return;
  await sleep(LEAVE_AFTER_MS, op.signal);
  // A click often makes a game take the pointer.
  if (await op.adapter.pointer?.isLocked?.()) return;
  await need(op.adapter, 'pointer').move(toScreen(now.window, now.pointer));
}
