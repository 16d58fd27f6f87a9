import { z } from 'zod';
import { reidentify } from '../../core/act/identity.ts';
import { requireInFrame } from '../../core/act/reframe-target.ts';
import { describeTarget, pointOn, Refusal } from '../../core/act/target.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { centre, contains, type Point, type ScreenPoint, toScreen, whole } from '../../core/geometry.ts';
import { describe, scaleOf } from '../../core/look/look.ts';
import { isMeantAsRef } from '../../core/look/ref.ts';
import { isSameWindow } from '../../core/look/window-choice.ts';
import { isInteractive } from '../../core/vocabulary.ts';
import { act } from '../../engine/act/act.ts';
import { PRESS_MS } from '../../engine/press/gestures.ts';
import { checkFirst, press } from '../../engine/press/press.ts';
import { type Aimed, aim, pickOne, targetOfRef } from '../../engine/resolve/targets.ts';
import { duration, numbersOf, pair } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { aiming, guarding, untargeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

const DRAG_MS = 400;
const MAX_WAYPOINTS = 200;

const dragArgs = z.strictObject({
  from: z.string().min(1).max(1000).describe('A ref, or the caption of an item'),
  to: z.string().min(1).max(1000).optional().describe('A ref, or the caption of an item'),
  by: pair(',', 'DX,DY', 'In place of TO: how far to drag, in the pixels of the image').optional(),
  path: z
    .array(z.string().max(100))
    .max(MAX_WAYPOINTS)
    .optional()
    .meta({ description: 'A ref to pass through on the way. Repeat it for more', unit: 'REF' }),
  duration: duration(`How long the movement takes (default ${DRAG_MS})`),
  delay: duration('How long to press before moving, as a long press that picks something up'),
  hold: duration('How long to stay at the end before letting go, as on a joystick'),
  button: z.enum(['left', 'middle', 'right']).optional().describe('Mouse button'),
  timeout: aiming.timeout,
  ...guarding,
  ...untargeted,
});

/** Where an end or a waypoint is now. An element is not scrolled to, since that would move the others. */
function placeOf({ target, initial }: Aimed): Point {
  if (target.kind !== 'element') return pointOn(target);
  const { visible } = reidentify(target, initial.now);
  if (visible) return centre(visible);
  throw new TapsightError('NOT_ACTIONABLE', `${describe(target.item)} is off screen.`, {
    hint: 'Bring it into view with `scroll-to`, then drag.',
    details: { reason: 'offscreen' },
  });
}

const onScreen = (aimed: Aimed): ScreenPoint => toScreen(aimed.initial.now.window, placeOf(aimed));

/** A ref may be of another window. A caption is looked for in the one where the drag starts. */
async function aimFrom(start: Aimed, where: string, context: Context): Promise<Aimed> {
  if (isMeantAsRef(where)) {
    const { look, target } = await targetOfRef(context, where);
    if (!isSameWindow(look.window, start.initial.now.window)) return aim(context, { ref: where });
    return { ...start, target: requireInFrame(target, start.initial.now) };
  }
  const target = await pickOne(context, start.initial.now, { text: where }, isInteractive);
  if (target instanceof Refusal) throw target;
  return { ...start, target };
}

/** The end of a drag `by` an offset is a direction, not a thing that was seen, so it only has to be in the frame. */
function offsetFrom(start: Aimed, by: string): ScreenPoint {
  const { window } = start.initial.now;
  const [from, scale, [across, down]] = [placeOf(start), scaleOf(start.target.seen), numbersOf(by)];
  const to = { x: Math.round(from.x + across / scale), y: Math.round(from.y + down / scale) };
  if (contains(whole(window.size), to)) return toScreen(window, to);
  throw badArgs(`--by ${by} ends outside the window.`, 'Drag a shorter way, or start further from the edge.');
}

export const drag = command({
  name: 'drag',
  alias: 'swipe',
  group: 'Point',
  summary: 'Press at one target, move to another and let go. Both ends are guarded',
  example: 'drag @k3f9x2:r3 @k3f9x2:640,360 --duration 600',
  effect: 'acts',
  args: dragArgs,
  positionals: ['from', 'to'],
  async run(args, context) {
    const { from, to, by } = args;
    if ((to === undefined) === (by === undefined))
      throw badArgs('A drag needs exactly one destination.', 'Give --to or --by DX,DY.');
    const start = await aim(context, { ...args, ...(isMeantAsRef(from) ? { ref: from } : { text: from }) });
    const end = to === undefined ? undefined : await aimFrom(start, to, context);
    const corners: [ScreenPoint, ...ScreenPoint[]] = [onScreen(start)];
    for (const waypoint of args.path ?? []) corners.push(onScreen(await aimFrom(start, waypoint, context)));
    corners.push(end ? onScreen(end) : offsetFrom(start, by ?? ''));
    const checkedEnd = end && (await checkFirst(context, end, args));

    return act(context, args, start, async () => {
      const { button = 'left', duration = DRAG_MS, hold = PRESS_MS, delay = PRESS_MS } = args;
      const gesture = { kind: 'drag', button, stroke: { corners, dwell: delay, duration, hold } } as const;
      const pointed = await press(
        context,
        start,
        args,
        gesture,
        end?.initial === start.initial ? checkedEnd : undefined,
      );
      const summary = `dragged ${describeTarget(start.target)} ${end ? `to ${describeTarget(end.target)}` : `by ${by}`}`;
      return { ...pointed, summary };
    });
  },
  render: renderAction,
});
