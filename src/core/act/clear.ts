// The checks of a target against the baseline, before any input.
import { need, type Shot, type Window } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { TapsightError } from '../errors.ts';
import { centre, contains, grow, type Point, sameSize, toScreen } from '../geometry.ts';
import { type Item, isElement, type Observation } from '../look/look.ts';
import { observe, requirePicture } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import type { Baseline } from '../report/baseline.ts';
import { poll } from '../time.ts';
import type { Picture } from '../vision.ts';
import { isUnderMenu } from './free-part.ts';
import { type Aim, aimAtPoint, aimAtRegion, findAgain, hintsFor, judge, type Sight } from './guard.ts';
import { coveredBy, reidentify, requireUnblocked, requireUsable } from './identity.ts';
import { reveal } from './reveal.ts';
import { describeTarget, type ElementTarget, type PixelTarget, Refusal, type Target } from './target.ts';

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

export const sightOf = (observation: Observation): Sight => ({ ...observation, picture: requirePicture(observation) });

export function stale(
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
  const read = await observe(op, like.window, { ...like.options, mode: 'vision' }, { picture });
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

/** A pulse or an idle animation comes round within this time. */
const CYCLE_MS = 2000;
/** A pulse lingers at its largest and its smallest, for less than this. */
const LINGER_MS = 400;

/** The next capture in which a target that keeps changing looks as it did in `sight`, if one comes. */
export async function awaitPhase(op: Operation, window: Window, aim: Aim, sight: Sight): Promise<Shot | undefined> {
  let first: Picture | undefined;
  let [frames, hasMoved] = [0, false];
  const start = performance.now();
  const matches = (picture: Picture): boolean =>
    sameSize(picture, sight.picture) &&
    isUnchanged(
      op.vision.compare(sight.picture, picture, aim.place, hintsFor(aim.caption, sight, { pointer: aim.point })),
    );
  // One that has changed once and now stands still is not waited for.
  const isOver = (picture: Picture): boolean => {
    first ??= picture;
    hasMoved ||=
      sameSize(first, picture) &&
      op.vision.difference(first, picture).share(grow(aim.place, -aim.place.height / 5)) > 0;
    frames += 1;
    return matches(picture) || (!hasMoved && frames > 2 && performance.now() - start > LINGER_MS);
  };
  const last = await poll(() => op.adapter.capture.grab(window), isOver, {
    timeout: CYCLE_MS,
    interval: 25,
    signal: op.signal,
  });
  return matches(last) ? last : undefined;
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
  let after = isUnread && now.mode !== 'vision' && !isSame ? await readPixels(op, now, picture) : { ...now, picture };
  const before = isSame ? after : isUnread ? await readPixels(op, seen, seen.picture) : seen;
  const old = sightOf(before);
  let fresh = sightOf(after);
  const aim =
    target.kind === 'point' ? aimAtPoint(op.vision, old, point) : aimAtRegion(target.item.bounds, target.item.name);
  let objection = isSame ? undefined : judge(op.vision, old, fresh, aim);
  const phase =
    objection?.check === 'target' && objection.mayCycle && baseline.earlier && (await awaitPhase(op, is, aim, old));
  if (phase) {
    after = await observe(op, is, after.options, { picture: phase });
    fresh = sightOf(after);
    objection = judge(op.vision, old, fresh, aim);
  }
  if (objection && (objection.check !== 'panel' || how.strict)) {
    const found = objection.check === 'panel' ? undefined : findAgain(op.vision, old, fresh, aim);
    throw stale(target, objection, after, found);
  }
  return { target, point, warnings: objection ? [objection.why] : [], recheck: { aim, sight: fresh } };
}

/** A free part of an element, on a device that can tell where a press would reach it. */
export async function freePoint(op: Operation, target: ElementTarget, like: Observation): Promise<Point | undefined> {
  const hit = await op.adapter.tree?.hitTest?.(like.window, target.item.handle);
  if (!hit || hit.kind === 'free') return hit?.point;
  const fresh = await observe(op, like.window, like.options);
  if (hit.kind === 'covered') throw coveredBy(target.item, hit.cover, fresh);
  reidentify(target, fresh);
  throw notAtRest(target);
}

export const notAtRest = (target: Target): TapsightError =>
  new TapsightError('NOT_ACTIONABLE', `${describeTarget(target)} keeps moving away. Nothing was pressed.`, {
    hint: 'Try again after `wait --stable`.',
    details: { reason: 'moving' },
  });

/** Checks a target against the baseline. An element that is scrolled away is brought into view. */
export async function clear(op: Operation, target: Target, baseline: Baseline, how: Strictness): Promise<Cleared> {
  need(op.adapter, 'pointer');
  if (target.kind !== 'element') return clearPixels(op, target, baseline, how);
  const item = reidentify(target, baseline.now);
  requireUnblocked(baseline.now.window, baseline.windows);
  requireUsable(item, baseline.now);
  if (baseline.now.window.minimized) requirePicture(baseline.now);
  const { visible } = await reveal(op, { ...target, item, seen: baseline.now });
  const free = await freePoint(op, target, baseline.now);
  const point = free ?? centre(visible);
  if (!free && isUnderMenu(item, point, baseline.now.items)) throw coveredBy(item, 'an open menu', baseline.now);
  await requireUncovered(op, baseline.now.window, point);
  const copy = baseline.now.detached && !how.force ? target : undefined;
  return { target, point, warnings: [], recheck: undefined, copy };
}
