// The steps of a pointer press that differ for an element of the tree. `press.ts` calls them in order.
import { coveredBy, reidentify, requireUnblocked, requireUsable } from '../../core/act/identity.ts';
import { reveal } from '../../core/act/reveal.ts';
import type { ElementTarget, PixelTarget } from '../../core/act/target.ts';
import { need, type Window } from '../../core/adapter.ts';
import { centre, contains, iou, type Point, sameSize, toScreen } from '../../core/geometry.ts';
import { aimAtItem } from '../../core/guard/aim.ts';
import { looksTheSame, watch } from '../../core/guard/quick-check.ts';
import { freePartOf, isUnderMenu } from '../../core/layout/free-part.ts';
import { type Item, isElement, type Look } from '../../core/look/look.ts';
import { observe, requirePicture } from '../../core/look/observe.ts';
import type { Operation } from '../../core/operation.ts';
import type { InitialState } from '../../core/report/initial-state.ts';
import { sleep } from '../../core/time.ts';
import type { Picture } from '../../core/vision.ts';
import { HOVER_MS, pixelsOf } from './evidence.ts';
import { keepsMoving, MAX_DRIFT, requireUncovered, stale } from './refusals.ts';

/** A list that scrolls under the pointer comes to rest within a few moves, or never. */
export const MAX_ROUNDS = 5;

/** A free part of an element, on a device that can tell where a press would reach it. */
async function hitTest(op: Operation, target: ElementTarget, like: Look): Promise<Point | undefined> {
  const hit = await op.adapter.tree?.hitTest?.(like.window, target.item.handle);
  if (!hit || hit.kind === 'free') return hit?.point;
  const fresh = await observe(op, like.window, like.options);
  if (hit.kind === 'covered') throw coveredBy(target.item, hit.cover, fresh);
  reidentify(target, fresh);
  throw keepsMoving(target);
}

/** Checks an element against the window as it is, scrolls it into view, and returns the point to press. */
export async function checkElement(
  op: Operation,
  target: ElementTarget,
  { now, windows }: InitialState,
): Promise<Point> {
  const item = reidentify(target, now);
  requireUnblocked(now.window, windows);
  requireUsable(item, now);
  if (now.window.minimized) requirePicture(now);
  const { visible } = await reveal(op, { ...target, item, seen: now });
  const free = await hitTest(op, target, now);
  const point = free ?? centre(visible);
  if (!free && isUnderMenu(item, point, now.items)) throw coveredBy(item, 'an open menu', now);
  await requireUncovered(op, now.window, point);
  return point;
}

/** A look that took no picture still says which element was at a point. */
export function requireSameElementAt(target: PixelTarget, point: Point, now: Look): void {
  const under = ({ items }: Look): Item | undefined =>
    items.findLast(({ visible }) => visible && contains(visible, point));
  const [was, is] = [under(target.seen), under(now)];
  if (was?.handle !== is?.handle) throw stale(target, { check: 'target', why: 'something else is there now' }, now);
  if (was && isElement(was)) reidentify({ kind: 'element', seen: target.seen, item: was }, now);
}

/** Hovering may move an element or raise something over it, so it is hit-tested again with the pointer on it. */
export async function hoverOverElement(
  op: Operation,
  window: Window,
  target: ElementTarget,
  start: Point,
  like: Look,
): Promise<Point> {
  let point = start;
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    await need(op.adapter, 'pointer').move(toScreen(window, point));
    const free = await hitTest(op, target, like);
    if (!free || Math.hypot(free.x - point.x, free.y - point.y) <= MAX_DRIFT) return point;
    point = free;
    await sleep(HOVER_MS, op.signal);
  }
  throw keepsMoving(target);
}

/** What is drawn on a canvas is no part of the element. */
function isStillShown(op: Operation, item: Item, seen: Look, picture: Picture, exactly: boolean): boolean {
  const look = pixelsOf(seen);
  if (!item.visible || !sameSize(picture, look.picture)) return false;
  if (item.role === 'canvas') return true;
  if (exactly && op.vision.compare(look.picture, picture, item.visible) !== 'identical') return false;
  return looksTheSame(op.vision, watch(op.vision, look, aimAtItem(item, item.visible), false), picture);
}

/**
 * On Android the tree is a copy that is seconds old. The element's pixels say whether it is still there, and if they have
 * changed, the tree is read again. Returns the point to press, and the time of the frame that showed the element there.
 */
export async function confirmCopiedElement(
  op: Operation,
  window: Window,
  target: ElementTarget,
  like: Look,
): Promise<{ point: Point; checkedAt: number }> {
  let seen = like;
  let item = reidentify(target, seen);
  for (let round = 0; round < MAX_ROUNDS; round += 1) {
    const was = item.visible;
    const picture = await op.frames.latest(window);
    const isUpright = (picture.rotation ?? window.rotation) === seen.window.rotation;
    if (!isUpright || !isStillShown(op, item, seen, picture, round === 0)) {
      seen = await observe(op, window, seen.options, { picture });
      item = reidentify(target, seen);
      requireUsable(item, seen);
      // The next frame confirms this read. Only an element that never looks the same is judged by the tree alone.
      if (round === 0) continue;
    }
    if (!was || !item.visible || iou(was, item.visible) < 1) continue;
    const point = freePartOf(item, was, seen.items);
    await requireUncovered(op, window, point);
    await need(op.adapter, 'pointer').move(toScreen(window, point));
    return { point, checkedAt: picture.takenAt };
  }
  throw stale(target, { check: 'target', why: 'it keeps moving' }, seen);
}
