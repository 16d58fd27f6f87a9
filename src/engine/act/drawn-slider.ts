// Dragging a drawn slider's thumb to a share of its track.
import { POSITION_TOLERANCE } from '../../core/appearance.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { centre, type Point, type Rect, type Size, toScreen } from '../../core/geometry.ts';
import { percent } from '../../core/look/facts.ts';
import { describe, type Item } from '../../core/look/look.ts';
import type { EngineContext } from '../context.ts';
import type { GuardArgs } from '../options.ts';
import { PRESS_MS } from '../press/gestures.ts';
import { checkFirst, type Pointed, press } from '../press/press.ts';
import type { Sent } from './act.ts';
import { type AimedAtRegion, appearanceNow, readBackControl } from './drawn-values.ts';

/** The first drag may miss a narrow thumb, and the second be off by where the thumb was held. */
const MOST_DRAGS = 3;
const DRAG_MS = 150;

export const isDrawnSlider = ({ appearance }: Item): boolean => appearance?.role === 'slider';

/** From 0 to 1. */
export function shareOf(text: string, slider: Item): number {
  const share = Number(/^(\d+(?:\.\d+)?) ?%$/.exec(text.trim())?.[1]) / 100;
  if (share <= 1) return share;
  throw badArgs(
    `Cannot tell from pixels which values ${describe(slider)} has.`,
    'Give a percentage, from 0% to 100%, such as 70%.',
  );
}

/** The middle of the thumb at a position. A thumb is taken to be as long as the slider is thick. */
function thumbAt(track: Rect, position: number, frame: Size): Point {
  const { x, y, width, height } = track;
  const within = (value: number, limit: number): number => Math.max(0, Math.min(limit - 1, Math.round(value)));
  return width >= height
    ? { ...centre(track), x: within(x + height / 2 + position * (width - height), frame.width) }
    : { ...centre(track), y: within(y + width / 2 + (1 - position) * (height - width), frame.height) };
}

/** An end is reached exactly by dragging past it. */
const OVERSHOOT = 0.1;
const beyondEnds = (share: number): number => (share === 0 ? -OVERSHOOT : share === 1 ? 1 + OVERSHOOT : share);

export async function setDrawnSlider(
  context: EngineContext,
  aimed: AimedAtRegion,
  wanted: number,
  how: GuardArgs,
): Promise<Sent> {
  const { op, target, initial } = aimed;
  const name = describe(target.item);
  let position = appearanceNow(aimed)?.position;
  if (position === undefined) {
    throw new TapsightError('NOT_SUPPORTED', `Cannot tell from pixels where the thumb of ${name} is.`, {
      hint: 'Look at the image, and `drag` the thumb by its point.',
      details: { reason: 'unknown' },
    });
  }
  await checkFirst(context, aimed, how);
  const isThere = (at: number | undefined): boolean => at !== undefined && Math.abs(at - wanted) <= POSITION_TOLERANCE;
  let look = initial.now;
  let pointed: Pointed = { via: 'pointer' };
  const sent = { summary: `set ${name}` };
  for (let drags = 0; drags < MOST_DRAGS; drags += 1) {
    const { window } = look;
    const [from, to] = [position, beyondEnds(wanted)].map((at) => thumbAt(target.item.bounds, at, window.size)) as [
      Point,
      Point,
    ];
    const stroke = {
      corners: [toScreen(window, from), toScreen(window, to)],
      dwell: PRESS_MS,
      duration: DRAG_MS,
      hold: PRESS_MS,
    } as const;
    const staged = {
      op,
      initial: { ...initial, now: look },
      target: { kind: 'point', seen: look, point: from },
    } as const;
    const dragged = await press(context, staged, how, { kind: 'drag', button: 'left', stroke });
    if (drags === 0) pointed = dragged;
    const seen = await readBackControl(aimed, target.item, ({ appearance }) => isThere(appearance?.position));
    position = seen?.item?.appearance?.position;
    if (!seen || position === undefined) {
      return { ...pointed, ...sent, verified: false, warnings: ['its position could not be read back'] };
    }
    if (isThere(position)) return { ...pointed, ...sent, verified: true, value: percent(position) };
    look = seen.look;
  }
  throw new TapsightError('WRITE_IGNORED', `${name} was dragged, and is at about ${percent(position)}.`, {
    hint: 'It may move in steps, or be disabled. Look at the image, and `drag` the thumb by its point.',
    details: { reason: 'altered', value: percent(position) },
  });
}
