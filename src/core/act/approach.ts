// Bringing the pointer onto a target, with every check that must pass before a press.
import { need, type Window } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { TapsightError } from '../errors.ts';
import { centre, contains, grow, iou, type Point, type ScreenPoint, sameSize, toScreen, whole } from '../geometry.ts';
import { type Item, isElement, type Observation } from '../look/look.ts';
import { observe, requirePicture } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import { sleep } from '../time.ts';
import type { Picture } from '../vision.ts';
import type { Baseline } from './baseline.ts';
import { cluesOf } from './context.ts';
import { focusWindow } from './focus.ts';
import { freePartOf } from './free-part.ts';
import {
  type Aim,
  aimAtPoint,
  aimAtRegion,
  findAgain,
  findMoved,
  hintsFor,
  judge,
  moveAim,
  type Objection,
  type Sight,
} from './guard.ts';
import { coveredBy, reidentify, requireUnblocked, requireUsable } from './identity.ts';
import { reveal } from './reveal.ts';
import { describeTarget, type ElementTarget, type PixelTarget, Refusal, type Target } from './target.ts';

/** A 30 fps game needs a frame to notice the pointer and another to show what hovering does. */
const HOVER_MS = 70;
/** A list that scrolls under the pointer comes to rest within a few moves, or never. */
const MAX_ROUNDS = 5;
/** A button that pulses or bobs moves its middle by up to this many pixels between two tests, and is still hit. */
const MAX_DRIFT = 3;

export interface Strictness {
  /** Skips the pixel checks, for real-time play. */
  readonly force?: boolean | undefined;
  /** Refuses where a new panel would only draw a warning. */
  readonly strict?: boolean | undefined;
}

/** A target that has passed its checks against the baseline. No input has been sent yet. */
export interface Cleared {
  readonly target: Target;
  readonly point: Point;
  readonly warnings: readonly string[];
  /** What to check once more just before the press. */
  readonly recheck: { readonly aim: Aim; readonly sight: Sight } | undefined;
  /** The target again, if it is an element that has no live handle. */
  readonly copy?: ElementTarget | undefined;
}

const sightOf = (observation: Observation): Sight => ({ ...observation, picture: requirePicture(observation) });

function stale(
  target: Target,
  { check, why }: { check: string; why: string },
  fresh: Observation,
  found?: Refusal['found'],
): Refusal {
  return new Refusal(
    'STALE_FRAME',
    `The look is out of date for ${describeTarget(target)}: ${why}. Nothing was pressed.`,
    {
      hint: 'Choose again from the fresh look.',
      details: { check, reason: check },
      fresh,
      found,
    },
  );
}

export async function requireUncovered(op: Operation, window: Window, point: Point): Promise<void> {
  const cover = await op.adapter.windows.coverAt(window, toScreen(window, point));
  if (cover === undefined) return;
  throw new TapsightError('TARGET_COVERED', `The target is covered by ${cover}. Nothing was pressed.`, {
    hint: `Uncover it with \`focus-window --window-id ${window.id}\` or \`move-window\`, then try again.`,
    details: { check: 'cover', reason: 'covered', cover },
  });
}

/** Two black pictures agree, whatever has happened behind them. */
function requireUnconcealed(...windows: readonly Window[]): void {
  const why = windows.find((window) => window.concealed)?.concealed;
  if (why === undefined) return;
  throw new TapsightError('PERM_DENIED', `The target cannot be checked: ${why}. Nothing was pressed.`, {
    hint: 'Use an element from `snapshot`, or press unchecked with --force.',
    details: { reason: 'concealed' },
  });
}

/** An observation in which the target's surroundings have been read, since a plain screenshot lists nothing. */
async function readPixels(op: Operation, like: Observation, picture?: Picture): Promise<Observation> {
  const read = await observe(op, like.window, { ...like.options, mode: 'vision' }, { picture, items: like.items });
  return picture ? { ...read, pointer: like.pointer } : read;
}

/** Why a place in the one frame is no longer that place in the other. */
function reframing(was: Window, is: Window): string | undefined {
  if (was.rotation !== is.rotation) return 'the screen has rotated';
  if (!sameSize(was.size, is.size)) return `the window is now ${is.size.width}x${is.size.height}`;
  return was.viewport === is.viewport ? undefined : 'the page has been scrolled, zoomed or replaced';
}

/** A look that took no picture still says which element was at a point. */
function clearByTree(target: PixelTarget, point: Point, now: Observation): Cleared {
  const under = ({ items }: Observation): Item | undefined =>
    items.findLast(({ visible }) => visible && contains(visible, point));
  const [was, is] = [under(target.seen), under(now)];
  if (was?.handle !== is?.handle) throw stale(target, { check: 'target', why: 'something else is there now' }, now);
  if (was && isElement(was)) reidentify({ kind: 'element', seen: target.seen, item: was }, now);
  return { target, point, warnings: [], recheck: undefined };
}

async function clearPixels(op: Operation, target: PixelTarget, baseline: Baseline, how: Strictness): Promise<Cleared> {
  const { seen } = target;
  const { now } = baseline;
  const [was, is] = [seen.window, now.window];
  if (is.minimized) requirePicture(now);
  const why = reframing(was, is);
  if (why) {
    const [found, second] = now.items.filter(
      (item) => target.kind === 'region' && item.name && item.name === target.item.name,
    );
    throw stale(target, { check: 'identity', why }, now, second ? undefined : found);
  }
  const point = target.kind === 'point' ? target.point : centre(target.item.bounds);
  await requireUncovered(op, is, point);
  requireUnblocked(is, baseline.windows);
  if (how.force) return { target, point, warnings: [], recheck: undefined };
  if (!seen.picture && !was.minimized) return clearByTree(target, point, now);
  requireUnconcealed(was, is);

  const picture = now.picture ?? (await op.adapter.capture.grab(is));
  const isUnread = seen.items.length === 0 || (seen.options.mode === 'tree' && seen.unknown !== undefined);
  const isSame = op.vision.difference(requirePicture(seen), picture).patches().length === 0;
  const after = isUnread && now.mode !== 'vision' && !isSame ? await readPixels(op, now, picture) : { ...now, picture };
  const before = isSame ? after : isUnread ? await readPixels(op, seen, seen.picture) : seen;
  const [old, fresh] = [sightOf(before), sightOf(after)];
  const aim =
    target.kind === 'point' ? aimAtPoint(op.vision, old, point) : aimAtRegion(target.item.bounds, target.item.name);
  const objection = isSame ? undefined : judge(op.vision, old, fresh, aim);
  if (objection && (objection.check !== 'panel' || how.strict)) {
    const found = objection.check === 'panel' ? undefined : findAgain(op.vision, old, fresh, aim);
    throw stale(target, objection, after, found);
  }
  return { target, point, warnings: objection ? [objection.why] : [], recheck: { aim, sight: fresh } };
}

/** A free part of an element, on a device that can tell where a press would reach it. */
async function freePoint(op: Operation, target: ElementTarget, like: Observation): Promise<Point | undefined> {
  const hit = await op.adapter.tree?.hitTest?.(like.window, target.item.handle);
  if (!hit || hit.kind === 'free') return hit?.point;
  const fresh = await observe(op, like.window, like.options, { items: like.items });
  if (hit.kind === 'covered') throw coveredBy(target.item, hit.cover, fresh);
  reidentify(target, fresh);
  throw notAtRest(target);
}

const notAtRest = (target: Target): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${describeTarget(target)} keeps moving away. Nothing was pressed.`, {
    hint: 'Try again after `wait --stable`.',
    details: { reason: 'moving' },
  });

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

/** Checks a target against the baseline. An element that is scrolled away is brought into view. */
export async function clear(op: Operation, target: Target, baseline: Baseline, how: Strictness): Promise<Cleared> {
  need(op.adapter, 'pointer');
  if (target.kind !== 'element') return clearPixels(op, target, baseline, how);
  const item = reidentify(target, baseline.now);
  requireUnblocked(baseline.now.window, baseline.windows);
  requireUsable(item, baseline.now);
  if (baseline.now.window.minimized) requirePicture(baseline.now);
  const { visible } = await reveal(op, { ...target, item, seen: baseline.now });
  const point = (await freePoint(op, target, baseline.now)) ?? centre(visible);
  await requireUncovered(op, baseline.now.window, point);
  const copy = baseline.now.detached && !how.force ? target : undefined;
  return { target, point, warnings: [], recheck: undefined, copy };
}

export interface Arrival {
  readonly window: Window;
  readonly at: ScreenPoint;
  /** When the last capture that the guard checked was begun, on the `performance.now` clock. */
  readonly checkedAt: number | undefined;
}

/** Pixels alone, and only at the target and its context: this runs between the last capture and the press. */
function stillHolds(op: Operation, aim: Aim, sight: Sight, picture: Picture): boolean {
  if (!sameSize(picture, sight.picture)) return false;
  const holds = (place: Aim['place'], text: string): boolean =>
    isUnchanged(op.vision.compare(sight.picture, picture, place, hintsFor(text, sight, { pointer: aim.point })));
  const clues = cluesOf(sight.items, aim.place, aim.caption).filter((clue) => clue.numbersMatter);
  return holds(aim.place, aim.caption) && clues.every(({ item }) => holds(item.bounds, item.name));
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
  const fresh = await observe(op, like.window, like.options, { items: like.items, picture });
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
      seen = await observe(op, window, seen.options, { items: seen.items, picture });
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
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const at = toScreen(window, aim.point);
    await pointer.move(at);
    if (hovers) await sleep(HOVER_MS, op.signal);
    await requireUncovered(op, window, aim.point);
    const checkedAt = performance.now();
    const picture = await op.adapter.capture.grab(window);
    const hasRotated = (picture.rotation ?? window.rotation) !== baseline.now.window.rotation;
    if (!hasRotated && stillHolds(op, aim, sight, picture)) {
      if (end) await requireEndHolds(op, end, fresh, picture);
      return { window, at, checkedAt };
    }

    fresh = await observe(
      op,
      window,
      { ...fresh.options, mode: fresh.mode === 'tree' ? 'tree' : fresh.options.mode },
      { items: fresh.items, picture },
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
      if (shift) aim = moveAim(aim, shift);
      else if (!hovers || verdict.check === 'context' || !(await undoesOffHover(op, window, aim, sight))) break;
    }
    sight = hovered;
  }
  throw stale(cleared.target, objection, fresh);
}
