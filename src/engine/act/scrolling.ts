// Scrolling a window's main list, and searching it for what is not in view.
import { Refusal } from '../../core/act/target.ts';
import { area, centre, gap, type Point, type Rect, toScreen, whole } from '../../core/geometry.ts';
import { drawnListIn, gripsOf } from '../../core/layout/drawn-list.ts';
import { isRegion, type Look, type RegionItem } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import type { Selector } from '../../core/select/selector.ts';
import { poll } from '../../core/time.ts';
import { has } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import { type Gesture, PRESS_MS } from '../press/gestures.ts';
import { type Pointed, press } from '../press/press.ts';
import { type Aimed, pickOne, type Stage } from '../resolve/targets.ts';

export const SEARCH_SCROLLS = 60;
/** A toolkit's notch is a share of the view, about an eighth at most, so this many never skip a row. */
const SEARCH_NOTCHES = 5;
/** Toolkits animate a scroll for about 200 ms. */
const SCROLL_MS = 600;
/** The rest at the end of a drag takes the speed out of it, so that the list does not fly on past unread rows. */
const DRAG = { dwell: PRESS_MS, duration: 300, hold: 300 };

const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
export type Direction = keyof typeof DIRECTIONS;

/** The caller's region, else a long list, else the largest scrolling area or drawn list, else the window itself. */
function mainScroller({ items, window, area: given }: Look): Rect {
  const long = items.filter((item) => item.unread);
  const scrollers = long.length > 0 ? long : items.filter((item) => has(item, 'scrollable'));
  const [largest] = scrollers.flatMap((item) => item.visible ?? []).sort((a, b) => area(b) - area(a));
  // A document scrolls as a whole, so a side panel or a text box in it is not what is meant.
  const isAside = largest && window.viewport !== undefined && area(largest) < area(window.size) / 2;
  return given ?? (largest && !isAside ? largest : (drawnListIn(items)?.bounds ?? whole(window.size)));
}

function wheel(towards: Direction, notches: number): Gesture {
  const [across, down] = DIRECTIONS[towards];
  return { kind: 'wheel', across: across * notches, down: down * notches };
}

export const turnWheel = (
  context: EngineContext,
  aimed: Aimed,
  how: GuardArgs,
  towards: Direction,
  notches: number,
): Promise<Pointed> => press(context, aimed, how, wheel(towards, notches));

const at = (stage: Stage, point: Point): Aimed => ({
  ...stage,
  target: { kind: 'point', seen: stage.initial.now, point },
});

/** No target was chosen from a look, so there are no pixels to hold it to. */
export async function turnMainWheel(
  context: EngineContext,
  stage: Stage,
  towards: Direction,
  notches: number,
): Promise<Pointed> {
  const aimed = at(stage, centre(mainScroller(stage.initial.now)));
  return { ...(await turnWheel(context, aimed, { force: true }, towards, notches)), guard: undefined };
}

export const stagedOn = <Some extends Stage>(stage: Some, now: Look): Some => ({
  ...stage,
  initial: { ...stage.initial, now },
});

/** A drawn list is judged by its own rows, since a clock or scenery beside it changes all the time. */
const layoutOf = ({ items }: Look): string =>
  JSON.stringify((drawnListIn(items)?.rows ?? items).flatMap((item) => (item.name ? [item.name, item.visible] : [])));

/** The look once the content has come to rest, or undefined if it has not moved. */
export async function afterScroll({ op, initial: { now } }: Stage): Promise<Look | undefined> {
  const before = layoutOf(now);
  let last = before;
  const hasStopped = (seen: Look): boolean => {
    const previous = last;
    last = layoutOf(seen);
    return last === previous && last !== before;
  };
  const seen = await poll(() => observe(op, now.window, now.options), hasStopped, {
    timeout: SCROLL_MS,
    signal: op.signal,
  });
  return last === before ? undefined : seen;
}

type Scroll = (context: EngineContext, stage: Stage, towards: Direction) => Promise<Look | undefined>;

const byWheel: Scroll = async (context, stage, towards) => {
  await turnMainWheel(context, stage, towards, SEARCH_NOTCHES);
  return afterScroll(stage);
};

/** Rows that were not read are the likeliest place for what is not listed, however small their list is. */
const byWheelOverUnread: Scroll = async (context, stage, towards) => {
  const { items, area: given } = stage.initial.now;
  const [list, second] = items.flatMap((item) => (item.unread && item.visible) || []);
  if (given || !list || second) return byWheel(context, stage, towards);
  await turnWheel(context, at(stage, centre(list)), { force: true }, towards, SEARCH_NOTCHES);
  return (await afterScroll(stage)) ?? byWheel(context, stage, towards);
};

function gripsIn({ items, window }: Look, towards: Direction): readonly [Point, Point] | undefined {
  const list = DIRECTIONS[towards][1] === 0 ? undefined : drawnListIn(items);
  const grips = list && gripsOf(list, items, window.size);
  return grips && (towards === 'down' ? [grips.bottom, grips.top] : [grips.top, grips.bottom]);
}

const byDrag: Scroll = async (context, stage, towards) => {
  const { now } = stage.initial;
  const [from, to] = gripsIn(now, towards) ?? [];
  if (!from || !to) return undefined;
  const corners = [toScreen(now.window, from), toScreen(now.window, to)] as const;
  await press(
    context,
    at(stage, from),
    { force: true },
    { kind: 'drag', button: 'left', stroke: { corners, ...DRAG } },
  );
  return afterScroll(stage);
};

/** A list that the wheel moves the other way is only at its end, and is put back there. */
async function takesWheel(context: EngineContext, stage: Stage, towards: Direction): Promise<boolean> {
  const moved = await byWheel(context, stage, towards === 'down' ? 'up' : 'down');
  if (moved) await byWheel(context, stagedOn(stage, moved), towards);
  return moved !== undefined;
}

/** The wheel changes the value of a setting under it, so it is not turned over one unless the caller names the place. */
function requireNoSetting(look: Look, miss: Refusal): void {
  const wheelAt = { ...centre(mainScroller(look)), width: 1, height: 1 };
  const isSetting = ({ name, bounds, appearance }: RegionItem): boolean =>
    gap({ ...bounds, x: wheelAt.x }, wheelAt) <= bounds.height / 2 &&
    (name.endsWith(':') || appearance?.role === 'slider' || appearance?.role === 'combobox');
  if (look.area || look.mode !== 'vision' || !look.items.filter(isRegion).some(isSetting)) return;
  throw miss.with({
    hint: 'Nothing was scrolled, since the wheel could change a setting. If there is a list, give its place with --region.',
  });
}

/** Scrolls a view at a time until the selector matches, or until the content stops moving. */
export async function searchByScrolling(
  context: EngineContext,
  stage: Stage,
  selector: Selector,
  towards: Direction,
  most = SEARCH_SCROLLS,
): Promise<Aimed> {
  let [here, scroll] = [stage, byWheelOverUnread];
  for (let scrolls = 0; ; scrolls += 1) {
    const target = await pickOne(context, here.initial.now, selector, () => true);
    if (!(target instanceof Refusal)) return { ...here, target };
    if (target.code !== 'ELEMENT_NOT_FOUND' || scrolls === most) throw target;
    if (scrolls === 0) requireNoSetting(here.initial.now, target);
    let seen = await scroll(context, here, towards);
    if (!seen && scrolls === 0 && gripsIn(here.initial.now, towards) && !(await takesWheel(context, here, towards))) {
      scroll = byDrag;
      seen = await scroll(context, here, towards);
    }
    if (!seen) throw target;
    here = stagedOn(stage, seen);
  }
}
