import { z } from 'zod';
import { reidentify, requireUnblocked } from '../../core/act/identity.ts';
import { reveal } from '../../core/act/reveal.ts';
import { describeTarget, Refusal } from '../../core/act/target.ts';
import { area, centre, type Rect, whole } from '../../core/geometry.ts';
import type { Look } from '../../core/look/look.ts';
import { observe } from '../../core/look/observe.ts';
import { poll } from '../../core/time.ts';
import { has } from '../../core/vocabulary.ts';
import { act, type Sent } from '../../engine/act/act.ts';
import { type Pointed, press } from '../../engine/press/press.ts';
import { type Aimed, aim, isAimed, pickOne, type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import { count } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

const NOTCHES = 5;
/** A toolkit's notch is a share of the view, about an eighth at most, so this many never skip a row. */
const SEARCH_NOTCHES = 5;
const SEARCH_SCROLLS = 60;
/** Toolkits animate a scroll for about 200 ms. */
const SCROLL_MS = 600;

const DIRECTIONS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;
type Direction = keyof typeof DIRECTIONS;
const direction = z.enum(['up', 'down', 'left', 'right']);

/** A long list if the window has one, else its largest scrolling area, else the window itself. */
function mainScroller({ items, window }: Look): Rect {
  const long = items.filter((item) => item.unread);
  const scrollers = long.length > 0 ? long : items.filter((item) => has(item, 'scrollable'));
  const [largest] = scrollers.flatMap((item) => item.visible ?? []).sort((a, b) => area(b) - area(a));
  // A document scrolls as a whole, so a side panel or a text box in it is not what is meant.
  const isAside = largest && window.viewport !== undefined && area(largest) < area(window.size) / 2;
  return largest && !isAside ? largest : whole(window.size);
}

function turnWheel(
  context: Context,
  aimed: Aimed,
  how: { force?: boolean | undefined },
  towards: Direction,
  notches: number,
): Promise<Pointed> {
  const [across, down] = DIRECTIONS[towards];
  return press(context, aimed, how, { kind: 'wheel', across: across * notches, down: down * notches });
}

/** No target was chosen from a look, so there are no pixels to hold it to. */
async function turnMainWheel(context: Context, stage: Stage, towards: Direction, notches: number): Promise<Pointed> {
  const seen = stage.initial.now;
  const aimed: Aimed = { ...stage, target: { kind: 'point', seen, point: centre(mainScroller(seen)) } };
  return { ...(await turnWheel(context, aimed, { force: true }, towards, notches)), guard: undefined };
}

export const scroll = command({
  name: 'scroll',
  group: 'Point',
  summary: "Turn the wheel over a target, or over the window's main list",
  example: 'scroll @k3f9x2:e12 down --amount 10',
  effect: 'acts',
  args: z.strictObject({
    direction: direction.default('down').describe('Which way to go'),
    amount: count(1000, `Notches of the wheel (default ${NOTCHES})`),
    ...targeted,
  }),
  positionals: ['ref', 'direction'],
  async run(args, context) {
    const aimed = isAimed(args) ? await aim(context, args) : undefined;
    const stage = aimed ?? (await stageWindow(context, args));
    const notches = args.amount ?? NOTCHES;
    return act(context, args, stage, async () => ({
      ...(aimed
        ? await turnWheel(context, aimed, args, args.direction, notches)
        : await turnMainWheel(context, stage, args.direction, notches)),
      summary: `scrolled ${args.direction}${aimed ? ` over ${describeTarget(aimed.target)}` : ''}`,
    }));
  },
  render: renderAction,
});

const scrollToArgs = z.strictObject({
  direction: direction.default('down').describe('Which way to search for what is not listed yet'),
  maxScrolls: count(10_000, `Give up the search after this many (default ${SEARCH_SCROLLS})`),
  ...targeted,
});

const layoutOf = ({ items }: Look): string =>
  JSON.stringify(items.flatMap((item) => (item.name ? [item.name, item.visible] : [])));

/** Scrolls a view at a time until the selector matches, or until the content stops moving. */
async function search(args: z.output<typeof scrollToArgs>, context: Context, stage: Stage): Promise<Aimed> {
  const { op, initial } = stage;
  let seen = initial.now;
  for (let scrolls = 0; ; scrolls += 1) {
    const target = await pickOne(context, seen, args, () => true);
    const here = { ...stage, initial: { ...initial, now: seen } };
    if (!(target instanceof Refusal)) return { ...here, target };
    if (target.code !== 'ELEMENT_NOT_FOUND' || scrolls === (args.maxScrolls ?? SEARCH_SCROLLS)) throw target;
    await turnMainWheel(context, here, args.direction, SEARCH_NOTCHES);
    const [before, { window, options }] = [layoutOf(seen), seen];
    let last = before;
    const hasStopped = (now: Look): boolean => {
      const previous = last;
      last = layoutOf(now);
      return last === previous && last !== before;
    };
    const patience = { timeout: SCROLL_MS, signal: op.signal };
    seen = await poll(() => observe(op, window, options), hasStopped, patience);
    if (last === before) throw target;
  }
}

async function bringIntoView({ op, target, initial }: Aimed, { ledger }: Context): Promise<Sent> {
  // Its number is left to the report, since a search passes through looks that number it otherwise.
  const summary = `${describeTarget(target).replace(/^[er]\d+ /, '')} is in view`;
  const item = target.kind === 'element' ? reidentify(target, initial.now) : undefined;
  const revealed = item && (await reveal(op, { kind: 'element', item, seen: initial.now }));
  const usedWheel = ledger.delivery !== 'not_delivered';
  return {
    via: usedWheel ? 'pointer' : 'accessibility',
    summary,
    verified: true,
    needless: !usedWheel && revealed === item,
  };
}

export const scrollTo = command({
  name: 'scroll-to',
  group: 'Point',
  summary: 'Scroll until an element is in view. With a selector, scroll through rows that were not read to find it',
  example: 'scroll-to --text "Row 812"',
  effect: 'acts',
  args: scrollToArgs,
  positionals: ['ref'],
  async run(args, context) {
    const aimed = args.ref === undefined && isAimed(args) ? undefined : await aim(context, args, () => true);
    const stage = aimed ?? (await stageWindow(context, args));
    requireUnblocked(stage.initial.now.window, stage.initial.windows);
    return act(context, args, stage, async () => bringIntoView(aimed ?? (await search(args, context, stage)), context));
  },
  render: renderAction,
});
