// Keys and buttons one step at a time, as games need them.
import { z } from 'zod';
import { canHold, confine, inputStopped, recipientOf } from '../../core/act/confine.ts';
import { letAppSee } from '../../core/act/frames.ts';
import { keyName, parseChords } from '../../core/act/keys.ts';
import { describeTarget } from '../../core/act/target.ts';
import { MAX_FINGERS, need } from '../../core/adapter.ts';
import { badArgs, hasCode, TapsightError } from '../../core/errors.ts';
import { contains, whole } from '../../core/geometry.ts';
import { requirePointer } from '../../core/policy.ts';
import { sleep } from '../../core/time.ts';
import { type ActionData, act, type Sent } from '../../engine/act/act.ts';
import { pressChord, takeKeyboard } from '../../engine/act/keys.ts';
import { requireFinger, withFinger } from '../../engine/press/fingers.ts';
import { PRESS_MS } from '../../engine/press/gestures.ts';
import { press as pressTarget } from '../../engine/press/press.ts';
import { requireUncovered } from '../../engine/press/refusals.ts';
import { aim, isAimed, type Stage, stageWindow } from '../../engine/resolve/targets.ts';
import type { Holdable } from '../../session/held-input.ts';
import { count, duration, numbersOf, pair } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { mustChange, type Parsed, targeted, untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

/** Longer than an agent's turn, and short enough that a key that it forgot is no lasting harm. */
const LEASE_MS = 30_000;
/** One step of relative motion for each frame at 60 fps. */
const STEP_MS = 16;

const keys = z
  .string()
  .min(1)
  .max(1000)
  .meta({ description: 'A key or a chord, such as Enter or Ctrl+S', takesRest: true });
const lease = z
  .int()
  .min(1)
  .max(600_000)
  .optional()
  .meta({ description: `Let go after this long (default ${LEASE_MS})`, unit: 'MS' });
const button = z.enum(['left', 'middle', 'right']).default('left').describe('Mouse button');
const finger = count(MAX_FINGERS - 1, 'Use this one of several fingers, on a page or a phone');

const heldName = (args: { readonly button: string; readonly finger?: number | undefined }): string =>
  args.finger === undefined ? `the ${args.button} button` : `finger ${args.finger}`;

function requireOneWay(args: Parameters<typeof heldName>[0]): void {
  if (args.finger !== undefined && args.button !== 'left')
    throw badArgs(`A finger has no ${args.button} button.`, 'Leave out --finger or --button.');
}

const spelled = (chord: readonly string[]): string => chord.map(keyName).join('+');

/** Of several chords in turn, one may open or close a dialog for the next. They still stay inside the app. */
async function acrossDialogs(context: Context, stage: Stage): Promise<Stage> {
  const { window } = stage.initial.now;
  return { ...stage, op: confine(await context.open(window.device), { window, anyWindow: true }) };
}

export const press = command({
  name: 'press',
  group: 'Raw input',
  summary: 'Press a key or a chord, or several in turn, each for long enough that a game sees it',
  example: 'press Ctrl+S',
  effect: 'acts',
  args: z.strictObject({
    keys,
    hold: duration(`How long each stays down (default ${PRESS_MS})`),
    repeat: count(1000, 'Press them this many times'),
    mustChange,
    ...untargeted,
  }),
  positionals: ['keys'],
  async run(args, context) {
    const chords = parseChords(args.keys);
    const stage = await stageWindow(context, args);
    return act(context, args, stage, async () => {
      await takeKeyboard(stage);
      const pressing = chords.length > 1 ? await acrossDialogs(context, stage) : stage;
      for (const [index, chord] of Array.from({ length: args.repeat ?? 1 }, () => chords)
        .flat()
        .entries()) {
        // A game that polls must also see the key come up.
        if (index > 0) await letAppSee(stage.op.adapter, PRESS_MS, stage.op.signal);
        await pressChord(context, pressing, chord, args.hold);
      }
      return { via: 'keyboard', summary: `pressed ${chords.map(spelled).join(' ')}`, isPlay: true };
    });
  },
  render: renderAction,
});

export const keyDown = command({
  name: 'key-down',
  group: 'Raw input',
  summary: 'Hold keys down until `key-up`, `release`, the end of their lease or the loss of the focus',
  example: 'key-down Shift+W --lease 5000',
  effect: 'acts',
  args: z.strictObject({ keys, lease, ...untargeted }),
  positionals: ['keys'],
  async run(args, context) {
    const chord = parseChords(args.keys).flat();
    const stage = await stageWindow(context, args);
    const ms = args.lease ?? LEASE_MS;
    return act(context, args, stage, async () => {
      await takeKeyboard(stage);
      const { window } = stage.initial.now;
      for (const key of chord) await context.session.held.down(stage.op.adapter, { key }, { ms, window });
      return { via: 'keyboard', summary: `holding ${spelled(chord)} for at most ${ms} ms` };
    });
  },
  render: renderAction,
});

function ifWindowless(error: unknown): TapsightError {
  if (hasCode(error, 'APP_EXITED', 'APP_NOT_FOUND', 'WINDOW_NOT_FOUND')) return error;
  throw error;
}

/** Letting go must work even when the window has closed meanwhile, and must not wait for a look. */
async function letGo(
  context: Context,
  args: Parsed<typeof untargeted>,
  inputs: readonly Holdable[],
  sent: Sent,
): Promise<ActionData> {
  const stage = args.report ? await stageWindow(context, args).catch(ifWindowless) : undefined;
  const deliver = async (): Promise<Sent> => {
    const { adapter } = await context.open(args.device);
    for (const input of inputs) await context.session.held.up(adapter, input);
    return sent;
  };
  if (stage && !(stage instanceof TapsightError)) return act(context, args, stage, deliver);
  context.session.logs.mark();
  await deliver();
  return { delivery: 'delivered_unverified', via: sent.via, summary: sent.summary, warnings: [] };
}

export const keyUp = command({
  name: 'key-up',
  group: 'Raw input',
  summary: 'Let go of keys',
  example: 'key-up Shift+W',
  effect: 'acts',
  args: z.strictObject({ keys, ...untargeted }),
  positionals: ['keys'],
  run(args, context) {
    const chord = parseChords(args.keys).flat();
    const inputs = chord.map((key) => ({ key })).reverse();
    return letGo(context, args, inputs, { via: 'keyboard', summary: `released ${spelled(chord)}` });
  },
  render: renderAction,
});

/** With no target, a press lands where the pointer is, and that must be on this window. */
async function requirePointerInside(context: Context, { op, initial: { now } }: Stage): Promise<void> {
  requirePointer(context.session.settings.policy);
  if (await op.adapter.pointer?.isLocked?.()) return;
  if (now.pointer && contains(whole(now.window.size), now.pointer))
    return requireUncovered(op, now.window, now.pointer);
  throw new TapsightError('NOT_ACTIONABLE', `The pointer is not over ${JSON.stringify(now.window.title)}.`, {
    hint: 'Give a ref to press at, or `mouse-move` to one first.',
    details: { reason: 'pointer-outside' },
  });
}

export const mouseDown = command({
  name: 'mouse-down',
  group: 'Raw input',
  summary:
    'Hold a button down, at a target or where the pointer is, until `mouse-up`, `release` or the end of its lease',
  example: 'mouse-down @k3f9x2:r5',
  effect: 'acts',
  args: z.strictObject({ button, finger, lease, ...targeted }),
  positionals: ['ref'],
  async run(args, context) {
    requireOneWay(args);
    if (args.finger !== undefined && !isAimed(args))
      throw badArgs('--finger needs a target.', 'Give a ref or a selector.');
    const aimed = isAimed(args) ? withFinger(context, await aim(context, args), args.finger) : undefined;
    if (aimed) requireFinger(context, aimed.op, args.finger, 'up');
    const stage = aimed ?? (await stageWindow(context, args));
    const ms = args.lease ?? LEASE_MS;
    const summary = `holding ${heldName(args)} for at most ${ms} ms`;
    const { window } = stage.initial.now;
    const down = { kind: 'button-down', button: args.button, lease: ms } as const;
    return act(context, args, stage, async () => {
      if (aimed) return { ...(await pressTarget(context, aimed, args, down)), tidy: undefined, summary };
      await requirePointerInside(context, stage);
      await context.session.held.down(stage.op.adapter, { button: args.button }, { ms, window });
      return { via: 'pointer', summary };
    });
  },
  render: renderAction,
});

export const mouseUp = command({
  name: 'mouse-up',
  group: 'Raw input',
  summary: 'Let go of a button, at a target or where the pointer is',
  example: 'mouse-up @k3f9x2:r9',
  effect: 'acts',
  args: z.strictObject({ button, finger, ...targeted }),
  positionals: ['ref'],
  async run(args, context) {
    requireOneWay(args);
    if (args.finger !== undefined) requireFinger(context, await context.open(args.device), args.finger, 'down');
    const input = args.finger === undefined ? { button: args.button } : { finger: args.finger };
    const summary = `released ${heldName(args)}`;
    if (!isAimed(args)) return letGo(context, args, [input], { via: 'pointer', summary });
    const aimed = withFinger(context, await aim(context, args), args.finger);
    const up = { kind: 'button-up', button: args.button } as const;
    return act(context, args, aimed, async () => ({ ...(await pressTarget(context, aimed, args, up)), summary }));
  },
  render: renderAction,
});

async function moveBy({ op, initial }: Stage, [across, down]: [number, number], time: number): Promise<void> {
  const { window } = initial.now;
  const steps = Math.max(1, Math.round(time / STEP_MS));
  const share = (total: number, step: number): number =>
    Math.round((total * step) / steps) - Math.round((total * (step - 1)) / steps);
  for (let step = 1; step <= steps; step += 1) {
    if (step > 1) {
      const [, isFocused] = await Promise.all([
        sleep(STEP_MS, op.signal),
        canHold(op.adapter, recipientOf(window), 'keyboard'),
      ]);
      if (!isFocused) throw inputStopped(window, 'the pointer stopped early');
    }
    await need(op.adapter, 'pointer').moveBy(share(across, step), share(down, step));
  }
}

export const mouseMove = command({
  name: 'mouse-move',
  group: 'Raw input',
  summary: 'Move the pointer to a target, or --by an offset, as a game that grabs the mouse reads it',
  example: 'mouse-move --by 120,-15 --duration 300',
  effect: 'acts',
  args: z.strictObject({
    by: pair(',', 'DX,DY', 'Relative motion, in device units').optional(),
    duration: duration('Spread the relative motion over this long'),
    finger,
    ...targeted,
  }),
  positionals: ['ref'],
  async run(args, context) {
    const { by } = args;
    if (isAimed(args) === (by !== undefined))
      throw badArgs('mouse-move needs either a target or --by.', 'Give a ref or --by DX,DY.');
    if (by === undefined) {
      const aimed = withFinger(context, await aim(context, args), args.finger);
      requireFinger(context, aimed.op, args.finger, 'down');
      const summary = `moved to ${describeTarget(aimed.target)}`;
      return act(context, args, aimed, async () => ({
        ...(await pressTarget(context, aimed, args, { kind: 'hover' })),
        tidy: undefined,
        summary,
      }));
    }
    requirePointer(context.session.settings.policy);
    const stage = await stageWindow(context, args);
    return act(context, args, stage, async () => {
      await takeKeyboard(stage);
      await moveBy(withFinger(context, stage, args.finger), numbersOf(by), args.duration ?? 0);
      return { via: 'pointer', summary: `moved by ${by}` };
    });
  },
  render: renderAction,
});

export const release = command({
  name: 'release',
  group: 'Raw input',
  summary: 'Let go of every key, button, finger and stick that the session holds',
  example: 'release',
  effect: 'manages',
  args: z.strictObject({}),
  run: async (_, { session }) => ({ released: await session.held.releaseAll() }),
  render: ({ released }) => (released.length > 0 ? `released ${released.join(', ')}` : 'nothing was held'),
});
