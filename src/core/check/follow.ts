// What has become of an item, for a caller that reads it and does not press it. A new caption is no error here.

import { targetInFrame } from '../act/reframe-target.ts';
import { type ElementTarget, type PixelTarget, Refusal } from '../act/target.ts';
import { hintsFor, isUnchanged } from '../comparison.ts';
import { sameSize } from '../geometry.ts';
import { fateOf } from '../identity/fate.ts';
import { rowKey } from '../identity/row-key.ts';
import { describe, Family, type Item, type Look } from '../look/look.ts';
import type { Vision } from '../operation.ts';

export type ItemTarget = ElementTarget | Extract<PixelTarget, { kind: 'region' }>;

export type Followed =
  | { readonly kind: 'present'; readonly item: Item; readonly seen: Look; readonly isReplaced?: boolean }
  | { readonly kind: 'gone' | 'unknown'; readonly refusal: Refusal };

function lost({ kind, item }: ItemTarget, fresh: Look, unknown: string | undefined): Followed {
  const hint = 'Choose again from the fresh look.';
  if (unknown) {
    const code = fresh.unknown ? 'APP_UNRESPONSIVE' : kind === 'element' ? 'STALE_REF' : 'STALE_FRAME';
    const message = `Cannot tell what happened to ${describe(item)}: ${unknown}.`;
    return { kind: 'unknown', refusal: new Refusal(code, message, { hint, details: { reason: 'unknown' }, fresh }) };
  }
  const [code, details] =
    kind === 'element' ? (['STALE_REF', {}] as const) : (['STALE_FRAME', { check: 'target' }] as const);
  const more = { hint, details: { ...details, reason: 'gone' }, fresh };
  return { kind: 'gone', refusal: new Refusal(code, `${describe(item)} is gone.`, more) };
}

function followElement(target: ElementTarget, fresh: Look): Followed {
  const fate = fateOf(target.item, target.seen, fresh);
  const row = rowKey(target.item, new Family(target.seen.items));
  // A recycled row may have renamed the element too, so the row is compared whatever the fate says.
  const newRow = 'item' in fate ? rowKey(fate.item, new Family(fresh.items)) : '';
  const isRecycled = row !== '' && newRow !== '' && row !== newRow;
  if ('item' in fate && !isRecycled) return { kind: 'present', item: fate.item, seen: fresh };
  if (fresh.hiddenItems?.some(({ handle }) => handle === target.item.handle)) {
    return lost(target, fresh, `it is covered by ${fresh.covers?.get(target.item.handle)}`);
  }
  const isUnread = fresh.items.some((other) => other.unread) && row !== '';
  return lost(target, fresh, fresh.unknown ?? (isUnread ? 'its row may only be out of view' : undefined));
}

export function follow(vision: Vision, target: ItemTarget, fresh: Look): Followed {
  if (target.kind === 'element') return followElement(target, fresh);
  const moved = targetInFrame(target, fresh);
  if (!moved) return lost(target, fresh, undefined);
  const { item, seen } = moved;
  const [before, after] = [seen.picture, fresh.picture];
  if (!before || !after || !sameSize(before, after)) return lost(target, fresh, 'the window has changed its size');
  const fate = fateOf(item, seen, fresh);
  const holds = isUnchanged(vision.compare(before, after, item.bounds, hintsFor(item.name, seen, fresh)));
  if ('item' in fate) {
    const [was, is] = [item, fate.item].map(({ appearance }) => appearance?.label);
    if (fate.kind === 'moved' && was !== is) return lost(target, fresh, 'what looks like it has another label');
    const isOther = fate.kind === 'changed' || (fate.kind === 'same' && item.name === '');
    return { kind: 'present', item: fate.item, seen: fresh, isReplaced: isOther && !holds };
  }
  if (!holds) return lost(target, fresh, fresh.unknown);
  // The detector has missed it this time, and its pixels are still there.
  // The comparison forgives a change of shade, which may be all that shows a state.
  const appearance = item.appearance && { ...item.appearance, states: undefined, position: undefined };
  const kept = { ...item, parent: undefined, appearance };
  const others = fresh.items.filter(({ number }) => number !== item.number);
  return { kind: 'present', item: kept, seen: { ...fresh, items: [...others, kept] } };
}
