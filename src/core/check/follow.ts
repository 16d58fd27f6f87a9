// What has become of an item, for a caller that reads it and does not press it. A new caption is news here, not a fault.
import { hintsFor } from '../act/guard.ts';
import { rowKey, sameObject } from '../act/identity.ts';
import { type ElementTarget, type PixelTarget, Refusal } from '../act/target.ts';
import { isUnchanged } from '../comparison.ts';
import { iou, sameSize, shareInside } from '../geometry.ts';
import { describe, type Item, isRegion, type Observation } from '../look/look.ts';
import { squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';

export type ItemTarget = ElementTarget | Extract<PixelTarget, { kind: 'region' }>;

export type Followed =
  | { readonly kind: 'present'; readonly item: Item; readonly seen: Observation; readonly isReplaced?: boolean }
  | { readonly kind: 'gone' | 'unknown'; readonly refusal: Refusal };

function lost({ kind, item }: ItemTarget, fresh: Observation, unknown: string | undefined): Followed {
  const hint = 'Choose again from the fresh look.';
  if (unknown) {
    const code = fresh.unknown ? 'APP_UNRESPONSIVE' : kind === 'element' ? 'STALE_REF' : 'STALE_FRAME';
    const message = `What has become of ${describe(item)} is unknown: ${unknown}.`;
    return { kind: 'unknown', refusal: new Refusal(code, message, { hint, details: { reason: 'unknown' }, fresh }) };
  }
  const [code, details] =
    kind === 'element' ? (['STALE_REF', {}] as const) : (['STALE_FRAME', { check: 'target' }] as const);
  const more = { hint, details: { ...details, reason: 'gone' }, fresh };
  return { kind: 'gone', refusal: new Refusal(code, `${describe(item)} is gone.`, more) };
}

function followElement(target: ElementTarget, fresh: Observation): Followed {
  const item = sameObject(target.item, fresh);
  const [was, row] = [rowKey(target.item, target.seen.items), item && rowKey(item, fresh.items)];
  const isRecycled = Boolean(was && row && was !== row);
  if (item && !isRecycled) return { kind: 'present', item, seen: fresh };
  const isUnread = fresh.items.some((other) => other.unread) && was !== '';
  return lost(target, fresh, fresh.unknown ?? (isUnread ? 'its row may only be out of view' : undefined));
}

export function follow(vision: Vision, target: ItemTarget, fresh: Observation): Followed {
  if (target.kind === 'element') return followElement(target, fresh);
  const { item, seen } = target;
  const [before, after] = [seen.picture, fresh.picture];
  if (!before || !after || !sameSize(before, after)) return lost(target, fresh, 'the window has changed its size');
  const there = fresh.items
    .filter(isRegion)
    .find(({ bounds }) => iou(bounds, item.bounds) > 0.4 || shareInside(item.bounds, bounds) > 0.9);
  const holds = isUnchanged(vision.compare(before, after, item.bounds, hintsFor(item.name, seen, fresh)));
  if (there) {
    const isReplaced = !holds && (item.name === '' || squash(there.name) !== squash(item.name));
    return { kind: 'present', item: there, seen: fresh, isReplaced };
  }
  if (!holds) return lost(target, fresh, fresh.unknown);
  // Detection has missed it this time, and its pixels are still there.
  const kept = { ...item, number: Math.max(0, ...fresh.items.map(({ number }) => number)) + 1, parent: undefined };
  return { kind: 'present', item: kept, seen: { ...fresh, items: [...fresh.items, kept] } };
}
