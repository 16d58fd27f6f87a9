// Bringing the pointer onto a cleared target, and the last check before the press.
import { need, type Shot, type Window } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { TapsightError } from '../errors.ts';
import { contains, grow, iou, type Point, type ScreenPoint, sameSize, toScreen, whole } from '../geometry.ts';
import type { Item, Observation } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import type { Baseline } from '../report/baseline.ts';
import { sleep } from '../time.ts';
import type { Picture } from '../vision.ts';
import { awaitPhase, type Cleared, freePoint, notAtRest, requireUncovered, sightOf, stale } from './clear.ts';
import { cluesOf } from './context.ts';
import { focusWindow } from './focus.ts';
import { letAppSee } from './frames.ts';
import { freePartOf } from './free-part.ts';
import { type Aim, aimAtRegion, findMoved, hintsFor, judge, moveAim, type Objection, type Sight } from './guard.ts';
import { reidentify, requireUsable } from './identity.ts';
import type { ElementTarget } from './target.ts';

/** A 30 fps game needs a frame to notice the pointer and another to show what hovering does. */
const HOVER_MS = 70;
/** A list that scrolls under the pointer comes to rest within a few moves, or never. */
const MAX_ROUNDS = 5;
/** A button that pulses or bobs moves its middle by up to this many pixels between two tests, and is still hit. */
const MAX_DRIFT = 3;
/** A check that takes longer than half a frame at 60 fps is made again. */
const QUICK_CHECK_MS = 8;

export interface Arrival {
  readonly window: Window;
  readonly at: ScreenPoint;
  /** When the last capture that the guard checked was begun, on the `performance.now` clock. */
  readonly checkedAt: number | undefined;
}

/** Hovering may move an element or raise something over it, so it is tested again with the pointer on it. */
async function hoverOver(op: Operation, window: Window, cleared: Cleared, like: Observation): Promise<Point> {
  let { point, target } = cleared;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    await need(op.adapter, 'pointer').move(toScreen(window, point));
    const free = target.kind === 'element' ? await freePoint(op, target, like) : undefined;
    if (!free || Math.hypot(free.x - point.x, free.y - point.y) <= MAX_DRIFT) return point;
    point = free;
    await sleep(HOVER_MS, op.signal);
  }
  throw notAtRest(target);
}

/** Pixels alone, and only at the target and its context: this runs between the last capture and the press. */
function stillHolds(op: Operation, aim: Aim, sight: Sight, picture: Picture): boolean {
  if (!sameSize(picture, sight.picture)) return false;
  const holds = (place: Aim['place'], text: string): boolean =>
    isUnchanged(op.vision.compare(sight.picture, picture, place, hintsFor(text, sight, { pointer: aim.point })));
  const clues = cluesOf(sight.items, aim.place, aim.caption).filter((clue) => clue.numbersMatter);
  return holds(aim.place, aim.caption) && clues.every(({ item }) => holds(item.bounds, item.name));
}

/** A game may confine or recentre the pointer, and a person may take the mouse. The press would then land elsewhere. */
async function requirePointerAt(op: Operation, at: ScreenPoint): Promise<void> {
  const now = await need(op.adapter, 'pointer').position();
  if (!now || Math.hypot(now.screenX - at.screenX, now.screenY - at.screenY) <= MAX_DRIFT) return;
  throw new TapsightError('NOT_ACTIONABLE', 'The pointer did not stay on the target. Nothing was pressed.', {
    hint: 'If the game has grabbed the mouse, aim with `mouse-move --by` and press with `mouse-down`, or use --force.',
    details: { reason: 'pointer-held' },
  });
}

/** The capture that a press follows, and whether the target holds in it. */
async function lastCheck(
  op: Operation,
  window: Window,
  aim: Aim,
  sight: Sight,
): Promise<{ picture: Shot; checkedAt: number; holds: boolean }> {
  let picture = await op.frames.latest(window);
  const capturing = performance.now() - picture.takenAt;
  let holds = stillHolds(op, aim, sight, picture);
  // Seeing through a hover effect takes time, in which the game plays on. A second capture has the same effect in it.
  if (holds && performance.now() - picture.takenAt > Math.max(QUICK_CHECK_MS, 2 * capturing)) {
    const hovered = { ...sight, picture };
    picture = await op.frames.latest(window);
    holds = stillHolds(op, aim, hovered, picture);
  }
  return { picture, checkedAt: picture.takenAt, holds };
}

/** Tells a hover effect from a change of scene by taking the pointer off: only the first goes away again. */
async function undoesOffHover(op: Operation, window: Window, aim: Aim, sight: Sight): Promise<boolean> {
  const frame = whole(window.size);
  const around = grow(aim.place, aim.place.height);
  const asides = [sight.pointer, { x: around.x - 1, y: aim.point.y }, { x: around.x + around.width, y: aim.point.y }];
  const aside = asides.find((point) => point && contains(frame, point) && !contains(around, point)) ?? { x: 1, y: 1 };
  const pointer = need(op.adapter, 'pointer');
  await pointer.move(toScreen(window, aside));
  await sleep(3 * HOVER_MS, op.signal);
  const undone = stillHolds(op, { ...aim, point: aside }, sight, await op.adapter.capture.grab(window));
  if (undone) await pointer.move(toScreen(window, aim.point));
  return undone;
}

/** The far end of a drag is checked in the last capture too. The pointer is not on it, so no hover excuses a change. */
async function requireEndHolds(op: Operation, end: Cleared, like: Observation, picture: Picture): Promise<void> {
  if (!end.recheck || stillHolds(op, end.recheck.aim, end.recheck.sight, picture)) return;
  const fresh = await observe(op, like.window, like.options, { picture });
  const objection = sameSize(picture, end.recheck.sight.picture)
    ? judge(op.vision, end.recheck.sight, sightOf(fresh), end.recheck.aim)
    : { check: 'identity', why: 'the window was resized' };
  if (objection && objection.check !== 'panel') throw stale(end.target, objection, fresh);
}

/** What is drawn on a canvas is no part of the element. */
function showsStill(op: Operation, item: Item, sight: Sight, picture: Picture, exactly: boolean): boolean {
  const { visible, role, name } = item;
  if (!visible || !sameSize(picture, sight.picture)) return false;
  if (role === 'canvas') return true;
  const holds = stillHolds(op, aimAtRegion(visible, name), sight, picture);
  return holds && (!exactly || op.vision.compare(sight.picture, picture, visible) === 'identical');
}

/**
 * An element of a detached tree was last seen seconds ago. Its pixels say whether it is still there, and where they
 * have changed, the tree is read again.
 */
async function arriveAtCopy(op: Operation, window: Window, target: ElementTarget, like: Observation): Promise<Arrival> {
  let seen = like;
  let item = reidentify(target, seen);
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const was = item.visible;
    const checkedAt = performance.now();
    const picture = await op.adapter.capture.grab(window);
    const isUpright = (picture.rotation ?? window.rotation) === seen.window.rotation;
    if (!isUpright || !showsStill(op, item, sightOf(seen), picture, round === 0)) {
      seen = await observe(op, window, seen.options, { picture });
      item = reidentify(target, seen);
      requireUsable(item, seen);
      // The next capture vouches for this read. Only an element that never looks the same goes by the tree alone.
      if (round === 0) continue;
    }
    if (!was || !item.visible || iou(was, item.visible) < 1) continue;
    const point = freePartOf(item, was, seen.items);
    const at = toScreen(window, point);
    await requireUncovered(op, window, point);
    await need(op.adapter, 'pointer').move(at);
    return { window, at, checkedAt };
  }
  throw stale(target, { check: 'target', why: 'it keeps moving' }, seen);
}

/** Focuses the window, hovers, and checks the target once more. The caller presses at once. */
export async function arrive(op: Operation, cleared: Cleared, baseline: Baseline, end?: Cleared): Promise<Arrival> {
  const pointer = need(op.adapter, 'pointer');
  // An unfocused game swallows the first click. A popup that holds a grab has the input already.
  const window = await focusWindow(op, baseline.now.window, 'try');
  if (cleared.recheck && window.viewport !== baseline.now.window.viewport) {
    const why = 'the page is being scrolled';
    throw stale(cleared.target, { check: 'identity', why }, await observe(op, window, baseline.now.options));
  }
  const hovers = baseline.now.pointer !== undefined;
  if (cleared.copy) {
    if (end?.recheck) await requireEndHolds(op, end, baseline.now, await op.adapter.capture.grab(window));
    return arriveAtCopy(op, window, cleared.copy, baseline.now);
  }
  if (!cleared.recheck) {
    const point = await hoverOver(op, window, cleared, baseline.now);
    const at = toScreen(window, point);
    await requireUncovered(op, window, point);
    if (end?.recheck) await requireEndHolds(op, end, baseline.now, await op.adapter.capture.grab(window));
    return { window, at, checkedAt: undefined };
  }

  let { aim, sight } = cleared.recheck;
  let fresh = baseline.now;
  let objection: Objection = { check: 'target', why: 'it keeps changing' };
  let isInPhase = false;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const at = toScreen(window, aim.point);
    // An animation that has just come round would have gone on by the end of another pause.
    if (!isInPhase) {
      await pointer.move(at);
      if (hovers) await letAppSee(op.adapter, HOVER_MS, op.signal);
    }
    isInPhase = false;
    await Promise.all([requireUncovered(op, window, aim.point), hovers && requirePointerAt(op, at)]);
    const { picture, checkedAt, holds } = await lastCheck(op, window, aim, sight);
    const hasRotated = (picture.rotation ?? window.rotation) !== baseline.now.window.rotation;
    if (!hasRotated && holds) {
      if (end) await requireEndHolds(op, end, fresh, picture);
      return { window, at, checkedAt };
    }

    fresh = await observe(
      op,
      window,
      { ...fresh.options, mode: fresh.mode === 'tree' ? 'tree' : fresh.options.mode },
      { picture },
    );
    if (hasRotated || !sameSize(picture, sight.picture)) {
      const why = hasRotated ? 'the screen has rotated' : 'the window was resized';
      throw stale(cleared.target, { check: 'identity', why }, fresh);
    }
    const hovered = sightOf(fresh);
    const verdict = judge(op.vision, sight, hovered, aim);
    if (verdict && verdict.check !== 'panel') {
      objection = verdict;
      const shift = hovers ? findMoved(op.vision, sight, hovered, aim) : undefined;
      isInPhase = !shift && verdict.mayCycle === true && (await awaitPhase(op, window, aim, sight)) !== undefined;
      if (isInPhase) continue;
      if (shift) aim = moveAim(aim, shift);
      else if (!hovers || verdict.check === 'context' || !(await undoesOffHover(op, window, aim, sight))) break;
    }
    sight = hovered;
  }
  throw stale(cleared.target, objection, fresh);
}
