import type { Look, RegionItem } from '../look/look.ts';
import { liesIn, reframed, shiftBetween, shifted } from '../look/reframe.ts';
import { describeTarget, Refusal, type Target } from './target.ts';

/** The target in the frame of `now`, if a popup has changed the frame. Undefined if it was in a popup that has closed. */
export function targetInFrame<Kind extends Target>(target: Kind, { window }: Look): Kind | undefined {
  const by = shiftBetween(target.seen.window, window);
  if (!by || target.kind === 'element') return target;
  const seen = reframed(target.seen, window);
  if (target.kind === 'point') {
    const point = shifted(target.point, by);
    return liesIn({ ...point, width: 1, height: 1 }, window.size) ? { ...target, seen, point } : undefined;
  }
  const item = seen.items.find((other): other is RegionItem => other.number === target.item.number);
  return item && { ...target, seen, item };
}

export function requireInFrame(target: Target, now: Look): Target {
  const moved = targetInFrame(target, now);
  if (moved) return moved;
  const message = `The look is out of date for ${describeTarget(target)}: its popup has closed. Nothing was pressed.`;
  throw new Refusal('STALE_FRAME', message, {
    hint: 'Choose again from the fresh look.',
    details: { check: 'identity', reason: 'popup-closed' },
    fresh: now,
  });
}
