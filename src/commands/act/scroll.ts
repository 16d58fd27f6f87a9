import { z } from 'zod';
import { reidentify, requireUnblocked } from '../../core/act/identity.ts';
import { reveal } from '../../core/act/reveal.ts';
import { describeTarget, Refusal } from '../../core/act/target.ts';
import { act, type Sent } from '../../engine/act/act.ts';
import { SEARCH_SCROLLS, searchByScrolling, stagedOn, turnMainWheel, turnWheel } from '../../engine/act/scrolling.ts';
import { type Aimed, aim, isAimed, type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import { count } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

const NOTCHES = 5;

const direction = z.enum(['up', 'down', 'left', 'right']);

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
    const aimed = isAimed({ ...args, region: undefined }) ? await aim(context, args) : undefined;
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
    const search = async (from: Stage): Promise<Sent> =>
      bringIntoView(await searchByScrolling(context, from, args, args.direction, args.maxScrolls), context);
    // Some lists build all their rows anew as they scroll, and the selector then means the new row.
    const searchAgain = (thrown: unknown): Promise<Sent> =>
      thrown instanceof Refusal && thrown.code === 'STALE_REF'
        ? search(stagedOn(stage, thrown.fresh)).then((sent) => ({ ...sent, needless: false }))
        : Promise.reject(thrown);
    return act(context, args, stage, () => (aimed ? bringIntoView(aimed, context) : search(stage).catch(searchAgain)));
  },
  render: renderAction,
});
