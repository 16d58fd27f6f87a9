import { z } from 'zod';
import { letAppSee } from '../../core/act/frames.ts';
import { parsePresses } from '../../core/act/gamepad.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { words } from '../../core/wording.ts';
import { act } from '../../engine/act/act.ts';
import { takeKeyboard } from '../../engine/act/keys.ts';
import { stageWindow } from '../../engine/resolve/targets.ts';
import type { Holdable } from '../../session/held-input.ts';
import { duration, numbersOf } from '../../syntax/arguments.ts';
import { command } from '../command.ts';
import { untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

/** A pad sends no events. It is polled, and a game at 20 fps sees a press of this length twice. */
const PAD_PRESS_MS = 100;

const SHARE = '-?(?:0?\\.\\d{1,4}|0|1(?:\\.0{1,4})?)';
const tilt = (side: string) =>
  z
    .string()
    .regex(new RegExp(`^${SHARE}[, ]${SHARE}$`), 'must be X,Y, each from -1 to 1')
    .optional()
    .meta({ description: `Tilt the ${side} stick. 1,0 is right and 0,-1 is up`, unit: 'X,Y' });

const noGamepad = (device: string): TapsightError =>
  new TapsightError(
    'NOT_SUPPORTED',
    `The device "${device}" has no gamepad: that takes a virtual input device, which needs a driver or root.`,
    {
      hint: "Use the game's keys with `press`, or test its web build with --device browser.",
      details: { reason: 'gamepad' },
    },
  );

export const gamepad = command({
  name: 'gamepad',
  group: 'Raw input',
  summary: "Press a gamepad's buttons and tilt its sticks, on a page",
  example: 'gamepad A --left 1,0 --hold 500',
  effect: 'acts',
  args: z.strictObject({
    buttons: z
      .string()
      .min(1)
      .max(1000)
      .optional()
      .meta({ description: 'Such as A, LB+A or Down Down Start', takesRest: true }),
    left: tilt('left'),
    right: tilt('right'),
    hold: duration(`How long each press lasts (default ${PAD_PRESS_MS})`),
    lease: z
      .int()
      .min(1)
      .max(600_000)
      .optional()
      .meta({ description: 'Keep holding after the command, until `release` or for this long', unit: 'MS' }),
    ...untargeted,
  }),
  positionals: ['buttons'],
  async run(args, context) {
    const { buttons, lease, hold = PAD_PRESS_MS } = args;
    const sticks = (['left', 'right'] as const).flatMap((stick) => {
      const [x, y] = numbersOf(args[stick] ?? '');
      return args[stick] === undefined ? [] : { stick, tilt: { x, y } };
    });
    if (buttons === undefined && sticks.length === 0)
      throw badArgs('No button and no stick was given.', 'Give buttons such as A, or --left X,Y.');
    const presses = (buttons === undefined ? [[]] : parsePresses(buttons)).map((press) =>
      press.map((pad): Holdable => ({ pad })),
    );
    const stage = await stageWindow(context, args);
    const [{ held }, { adapter, signal }] = [context.session, stage.op];
    if (!adapter.gamepad) throw noGamepad(adapter.device);
    if (lease === undefined && [...sticks, ...presses.flat()].some((input) => held.isDown(adapter, input))) {
      throw new TapsightError('NOT_ACTIONABLE', 'That button or stick is held already, under a lease.', {
        hint: 'Let go with `release`, or give a stick a new tilt with --lease.',
        details: { reason: 'held' },
      });
    }
    const what = words(buttons?.trim(), ...sticks.map(({ stick }) => `${stick} stick ${args[stick]}`));

    return act(context, args, stage, async () => {
      await takeKeyboard(stage);
      if (lease !== undefined) {
        for (const input of [...sticks, ...presses.flat()])
          await held.down(adapter, input, { ms: lease, window: stage.initial.now.window });
        return { via: 'gamepad', summary: `holding ${what} for at most ${lease} ms` };
      }
      await held.during(adapter, sticks, async () => {
        for (const [at, press] of presses.entries()) {
          if (at > 0) await letAppSee(adapter, PAD_PRESS_MS, signal);
          await held.during(adapter, press, () => letAppSee(adapter, hold, signal));
        }
      });
      return { via: 'gamepad', summary: `pressed ${what}`, isPlay: true };
    });
  },
  render: renderAction,
});
