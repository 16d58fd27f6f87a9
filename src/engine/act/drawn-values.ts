// Reading a drawn control's state or position, before an action and after it.
import type { Appearance } from '../../core/appearance.ts';
import { follow } from '../../core/check/follow.ts';
import { hasCode } from '../../core/errors.ts';
import { centre, iou } from '../../core/geometry.ts';
import { controlNamedBy } from '../../core/layout/region-labels.ts';
import { type Item, isRegion, type Look, type RegionItem } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { poll } from '../../core/time.ts';
import { movePointer, pointAside } from '../press/evidence.ts';
import type { Aimed, Stage } from '../resolve/targets.ts';

/** How long a control gets to show its new value under the pointer, and then with the pointer taken off it. */
const READ_BACK_MS = { hovered: 400, clear: 1000 };
/** A tick or a thumb changes a control's box, but by less than this. */
const SAME_PLACE_IOU = 0.5;

export type AimedAtRegion = Aimed & { readonly target: { readonly kind: 'region' } };

/** The same, aimed at the control if the target is the label of one that `suits`. */
export function atLabelled(aimed: Aimed, suits: (item: Item) => boolean): Aimed {
  const { target } = aimed;
  if (target.kind !== 'region') return aimed;
  const item = controlNamedBy(target.seen.items, target.item, suits);
  return item !== target.item && isRegion(item) ? { ...aimed, target: { ...target, item } } : aimed;
}

export const isAtRegion = (aimed: Aimed): aimed is AimedAtRegion => aimed.target.kind === 'region';

/** What the target looks like now. Nothing is known of it if it has another label: a list may have scrolled. */
export function appearanceNow({ op, target, initial }: AimedAtRegion): Appearance | undefined {
  const followed = follow(op.vision, target, initial.now);
  if (followed.kind !== 'present') throw followed.refusal;
  const { appearance } = followed.item;
  return appearance?.label === target.item.appearance?.label ? appearance : undefined;
}

/** The control in a later look. A tick may change the number of a wordless region, so its place and label tell. */
export const sameControl = ({ bounds, appearance }: RegionItem, { items }: Look): RegionItem | undefined =>
  items
    .filter(isRegion)
    .find((item) => iou(item.bounds, bounds) >= SAME_PLACE_IOU && item.appearance?.label === appearance?.label);

export interface Seen {
  readonly look: Look;
  readonly item: RegionItem | undefined;
}

/** The window once it `isRight` or time is up. Undefined if it has closed. */
export async function readBackLook(
  { op, initial: { now } }: Stage,
  { bounds }: RegionItem,
  isRight: (look: Look) => boolean,
): Promise<Look | undefined> {
  const read = (): Promise<Look> => observe(op, now.window, now.options);
  try {
    const look = await poll(read, isRight, { timeout: READ_BACK_MS.hovered, signal: op.signal });
    if (isRight(look)) return look;
    // A highlight, or a pointer that the game draws, may hide the value.
    if (now.pointer)
      await movePointer(op, now.window, pointAside(now.window, { bounds, point: centre(bounds) }, now.pointer));
    return await poll(read, isRight, { timeout: READ_BACK_MS.clear, signal: op.signal });
  } catch (error) {
    if (hasCode(error, 'WINDOW_NOT_FOUND')) return undefined;
    throw error;
  }
}

export async function readBackControl(
  stage: Stage,
  control: RegionItem,
  isRight: (item: RegionItem) => boolean,
): Promise<Seen | undefined> {
  const look = await readBackLook(stage, control, (seen) => {
    const item = sameControl(control, seen);
    return item !== undefined && isRight(item);
  });
  return look && { look, item: sameControl(control, look) };
}
