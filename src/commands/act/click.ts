import { z } from 'zod';
import { MODIFIERS, parseChord } from '../../core/act/keys.ts';
import { describeTarget } from '../../core/act/target.ts';
import { type ElementAction, need } from '../../core/adapter.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import type { Item } from '../../core/look/look.ts';
import { oneOf } from '../../core/vocabulary.ts';
import { type ActionData, act, type Sent } from '../../engine/act/act.ts';
import { entersByClick, perform, usable } from '../../engine/act/elements.ts';
import { pressIfActionUnsafe } from '../../engine/act/real-press.ts';
import { spareFinger } from '../../engine/press/fingers.ts';
import { followAndClick } from '../../engine/press/follow.ts';
import type { Clicking } from '../../engine/press/gestures.ts';
import { besideHeldPointer } from '../../engine/press/held-pointer.ts';
import { clickAt, press } from '../../engine/press/press.ts';
import { type Aimed, aim } from '../../engine/resolve/targets.ts';
import { leaveWrittenField } from '../../engine/write/leaving.ts';
import { duration, flag, phrase } from '../../syntax/arguments.ts';
import { type Command, type Context, command } from '../command.ts';
import { mustChange, type Parsed, routing, targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

/** Android takes 400 ms for a long press and iOS 500; games choose their own, up to about this. */
const LONG_PRESS_MS = 800;
const PINCH_MS = 400;

const isSelected = oneOf('tab', 'option', 'listitem', 'cell', 'treeitem', 'row');
const isFocused = oneOf('textbox', 'spinbutton');

const pressing = {
  hold: duration('How long the button stays down'),
  modifiers: phrase('Keys to hold meanwhile, such as Ctrl+Shift'),
  mustChange,
  ...targeted,
};

function clickingOf({ hold, modifiers }: Parsed<typeof pressing>): Clicking {
  const keys = modifiers === undefined ? [] : parseChord(modifiers);
  if (keys.every((key) => MODIFIERS.some((modifier) => modifier === key))) return { hold, keys };
  throw badArgs('--modifiers takes only Ctrl, Shift, Alt and Meta.', 'Hold any other key with `key-down`.');
}

/** What a click does to such an element. */
const actionFor = (item: Item): ElementAction => ({
  kind: isFocused(item) ? 'focus' : isSelected(item) ? 'select' : 'activate',
});

const clickArgs = z.strictObject({
  button: z.enum(['left', 'middle', 'right']).optional().describe('Mouse button'),
  follow: flag('Track a moving target'),
  ...routing,
  ...pressing,
});

async function sendClick(args: z.output<typeof clickArgs>, context: Context, aimed: Aimed): Promise<Sent> {
  const { target } = aimed;
  const summary = `clicked ${describeTarget(target)}`;
  const clicking = { ...clickingOf(args), button: args.button };
  const isPlain =
    (args.button ?? 'left') === 'left' &&
    args.hold === undefined &&
    args.modifiers === undefined &&
    spareFinger(context, aimed) === undefined;
  if (args.follow && (target.kind !== 'element' || aimed.op.adapter.tree?.hitTest))
    return { ...(await followAndClick(context, aimed, args, clicking)), summary };
  if (target.kind === 'element' && isPlain) {
    const item = usable(aimed, target);
    await leaveWrittenField(context, aimed, actionFor(item), args);
    const pressed = isFocused(item) ? undefined : await pressIfActionUnsafe(context, aimed, item, args);
    if (pressed) return { ...pressed, summary };
    const isEntry = isFocused(item) && entersByClick(aimed, args);
    if (!isEntry && (await perform(aimed, item, actionFor(item), args))) return { via: 'accessibility', summary };
  }
  return { ...(await clickAt(context, aimed, args, clicking)), summary };
}

export const click = command({
  name: 'click',
  alias: 'tap',
  group: 'Point',
  summary: 'Click an element, a region or a point, if it is still what you saw, and report what changed',
  example: 'click @k3f9x2:r12',
  effect: 'acts',
  args: clickArgs,
  positionals: ['ref'],
  async run(args, context) {
    const sparesCaptures = args.settle === undefined && !args.mustChange && !args.follow && !args.force;
    const aimed = await aim(context, { ...args, sparesCaptures });
    return act(context, args, aimed, () => sendClick(args, context, aimed));
  },
  render: renderAction,
});

const pressArgs = z.strictObject(pressing);

function pointerClick<const Name extends string>(
  name: Name,
  summary: string,
  verb: string,
  clicking: Clicking,
): Command<Name, typeof pressArgs, ActionData> {
  return {
    name,
    group: 'Point',
    summary,
    example: `${name} @k3f9x2:e7`,
    effect: 'acts',
    args: pressArgs,
    positionals: ['ref'],
    async run(args, context) {
      const how = { ...clicking, ...clickingOf({ ...args, hold: args.hold ?? clicking.hold }) };
      const aimed = await aim(context, args);
      return act(context, args, aimed, async () => ({
        ...(await clickAt(context, aimed, args, how)),
        summary: `${verb} ${describeTarget(aimed.target)}`,
      }));
    },
    render: renderAction,
  };
}

export const doubleClick = pointerClick('double-click', 'Click twice', 'double-clicked', { times: 2 });
export const tripleClick = pointerClick('triple-click', 'Click three times', 'triple-clicked', { times: 3 });
export const rightClick = pointerClick('right-click', 'Click the right button', 'right-clicked', { button: 'right' });
export const longPress = pointerClick('long-press', `Press for ${LONG_PRESS_MS} ms, or for --hold`, 'long-pressed', {
  hold: LONG_PRESS_MS,
});

export const hover = command({
  name: 'hover',
  group: 'Point',
  summary: 'Rest the pointer on a target, and report what that shows',
  example: 'hover @k3f9x2:r4',
  effect: 'acts',
  args: z.strictObject(targeted),
  positionals: ['ref'],
  async run(args, context) {
    const aimed = await aim(context, args);
    if (!(await need(aimed.op.adapter, 'pointer').position())) {
      throw new TapsightError('NOT_SUPPORTED', 'A touch screen has no pointer to rest on a target.', {
        hint: 'A `long-press` shows tooltips and menus there.',
      });
    }
    return act(context, args, aimed, async () => ({
      ...(await press(context, aimed, args, { kind: 'hover' })),
      summary: `hovered over ${describeTarget(aimed.target)}`,
      tidy: undefined,
      isSlow: true,
    }));
  },
  render: renderAction,
});

export const pinch = command({
  name: 'pinch',
  group: 'Point',
  summary: 'Pinch with two fingers around a target, on a device with touch',
  example: 'pinch @k3f9x2:540,960 --scale 2',
  effect: 'acts',
  args: z.strictObject({
    scale: z.number().min(0.05).max(20).describe('Above 1 spreads the fingers, and below 1 closes them'),
    duration: duration(`How long it takes (default ${PINCH_MS})`),
    ...targeted,
  }),
  positionals: ['ref'],
  async run(args, context) {
    const aimed = await aim(context, args);
    need(aimed.op.adapter, 'touch');
    return act(context, args, aimed, async () => ({
      ...(await press(context, besideHeldPointer(context, aimed), args, {
        kind: 'pinch',
        scale: args.scale,
        duration: args.duration ?? PINCH_MS,
      })),
      summary: `pinched ${describeTarget(aimed.target)}`,
    }));
  },
  render: renderAction,
});
