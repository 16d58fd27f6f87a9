// Scrolling an element into view.
import { need } from '../adapter.ts';
import { TapsightError } from '../errors.ts';
import { centre, type Point, type Rect, toScreen, whole } from '../geometry.ts';
import { describe, type ElementItem, Family, type Item, type Look } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import type { Operation } from '../operation.ts';
import { poll } from '../time.ts';
import { has } from '../vocabulary.ts';
import { reidentify } from './identity.ts';
import type { ElementTarget } from './target.ts';

const MAX_WHEEL_ROUNDS = 12;
const MAX_NOTCHES = 60;
/** Toolkits animate a scroll for about 200 ms. */
const SCROLL_TIMEOUT_MS = 800;

export interface Revealed extends ElementItem {
  readonly visible: Rect;
}

interface Measured {
  readonly item: ElementItem;
  readonly now: Look;
}

/** A sliver at the edge is no place to aim at. */
function isInView(item: ElementItem): item is Revealed {
  const { bounds, visible } = item;
  if (!bounds || !visible) return false;
  return visible.height >= Math.min(bounds.height * 0.6, 24) && visible.width >= Math.min(bounds.width * 0.6, 24);
}

const scrollerOf = ({ item, now }: Measured): Item | undefined =>
  new Family(now.items).ancestors(item).find((other) => has(other, 'scrollable') && other.visible);

/** Where the element's middle is. If the toolkit does not say, it is reckoned from how many items fill the view. */
function placeOf(state: Measured): Point | undefined {
  if (state.item.bounds) return centre(state.item.bounds);
  const scroller = scrollerOf(state);
  if (!scroller?.visible) return undefined;
  const inside = new Family(state.now.items).descendants(scroller).filter(({ role }) => role !== 'scrollbar');
  const [first, last] = [inside.findIndex((item) => item.visible), inside.findLastIndex((item) => item.visible)];
  const { x, y, width, height } = scroller.visible;
  const share = (inside.indexOf(state.item) - first + 0.5) / (last - first + 1);
  return first < 0 ? undefined : { x: x + width / 2, y: y + share * height };
}

/** Measures again and again, until the element has moved and then stopped. */
async function afterScroll(op: Operation, target: ElementTarget, from: Measured): Promise<Measured> {
  const keyOf = (state: Measured): string => JSON.stringify([placeOf(state), state.item.visible]);
  let previous = keyOf(from);
  const measure = async (): Promise<Measured> => {
    const now = await observe(op, from.now.window, { ...from.now.options, mode: 'tree' });
    return { item: reidentify(target, now), now };
  };
  const hasStopped = (measured: Measured): boolean => {
    const stopped = keyOf(measured) === previous && previous !== keyOf(from);
    previous = keyOf(measured);
    return stopped;
  };
  return poll(measure, hasStopped, { timeout: SCROLL_TIMEOUT_MS, interval: 60, signal: op.signal });
}

/** Turns the wheel towards the element, learning from each turn how far a notch goes. */
async function wheelTo(op: Operation, target: ElementTarget, start: Measured): Promise<Measured> {
  let state = start;
  let pixelsPerNotch = 100;
  for (let round = 0; round < MAX_WHEEL_ROUNDS && !isInView(state.item); round += 1) {
    const { window } = state.now;
    const view = scrollerOf(state)?.visible ?? whole(window.size);
    const [from, to] = [centre(view), placeOf(state)];
    const at = toScreen(window, from);
    if (!to || (await op.adapter.windows.coverAt(window, at))) break;
    const notches = (distance: number, room: number): number =>
      Math.abs(distance) < room / 2 - 12
        ? 0
        : Math.sign(distance) * Math.min(MAX_NOTCHES, Math.ceil(Math.abs(distance) / pixelsPerNotch));
    const down = notches(to.y - from.y, view.height);
    const across = down === 0 ? notches(to.x - from.x, view.width) : 0;
    const pointer = need(op.adapter, 'pointer');
    await pointer.move(at);
    await pointer.wheel(across, down);
    state = await afterScroll(op, target, state);
    const reached = placeOf(state) ?? to;
    const moved = Math.hypot(reached.x - to.x, reached.y - to.y);
    if (moved === 0) break;
    pixelsPerNotch = moved / Math.abs(across + down);
  }
  return state;
}

/** The element as measured once it is in view. `target` must be from a fresh look. */
export async function reveal(op: Operation, target: ElementTarget): Promise<Revealed> {
  let state: Measured = { item: target.item, now: target.seen };
  if (isInView(state.item)) return state.item;
  if (state.item.inUnplacedPopup) {
    throw new TapsightError('NOT_SUPPORTED', `${describe(state.item)} is in a popup whose place is unknown.`, {
      hint: 'Click it with no --via, use the arrow keys, or find it in `snapshot --mode vision`.',
      details: { reason: 'adrift' },
    });
  }
  if (await need(op.adapter, 'tree').perform(state.now.window, state.item.handle, { kind: 'reveal' })) {
    state = await afterScroll(op, target, state);
  }
  const { item } = await wheelTo(op, target, state);
  if (item.visible) return { ...item, visible: item.visible };
  throw new TapsightError('NOT_ACTIONABLE', `${describe(item)} is off screen and could not be scrolled into view.`, {
    hint: 'Scroll its container with `scroll`, or enlarge the window.',
    details: { reason: 'offscreen' },
  });
}
