// Setting a slider of a tree that takes no value directly, as one that a page draws itself, with the arrow keys.
import { numbersIn } from '../../core/check/number.ts';
import { TapsightError } from '../../core/errors.ts';
import { inOneColumn, onOneLine } from '../../core/geometry.ts';
import { describe, type ElementItem } from '../../core/look/look.ts';
import { has } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { Aimed } from '../resolve/targets.ts';
import type { Sent } from './act.ts';
import { notFor, perform, readBack } from './elements.ts';
import { pressChord, TYPING_DELAY_MS, takeKeyboard } from './keys.ts';

const MAX_STEPS = 1000;
/** Steps may differ in size along the track, so the distance is measured again after each run of keys. */
const MAX_RUNS = 12;
/** The keys that raise and lower. Up raises in a right-to-left layout too, but some sliders know only one pair. */
const KEY_PAIRS = [
  ['ArrowUp', 'ArrowDown'],
  ['ArrowRight', 'ArrowLeft'],
] as const;
/** Steps of 0.1 do not add up exactly. */
const ROUNDING = 1e-9;

/** The one number in "70", "70%" or "70 years". */
function numberIn(text = ''): number | undefined {
  const [number, second] = numbersIn(text);
  return second ? undefined : number?.value?.[0];
}

interface Thumb {
  readonly item: ElementItem;
  readonly at: number;
}

const thumbOf = (item: ElementItem | undefined): Thumb | undefined => {
  const at = numberIn(item?.value);
  return item && at !== undefined ? { item, at } : undefined;
};

const stoppedAt = ({ item }: Thumb, reason: string, hint: string): TapsightError =>
  new TapsightError('WRITE_IGNORED', `${describe(item)} was moved by the arrow keys, and is at ${item.value}.`, {
    hint,
    details: { reason, value: item.value },
  });

/** A click would move the thumb, so only the tree gives the focus. */
async function focusOn(aimed: Aimed, slider: ElementItem): Promise<boolean> {
  await takeKeyboard(aimed);
  if (!has(slider, 'focused') && !(await perform(aimed, slider, { kind: 'focus' }, {}))) return false;
  const now = await readBack(aimed, slider, (read) => has(read, 'focused'));
  return now !== undefined && has(now, 'focused');
}

export async function stepSlider(
  context: EngineContext,
  aimed: Aimed,
  slider: ElementItem,
  text: string,
): Promise<Omit<Sent, 'summary'>> {
  const [wanted, start] = [numberIn(text), thumbOf(slider)];
  if (wanted === undefined || !start || !(await focusOn(aimed, slider)))
    throw notFor(
      slider,
      'cannot be set to this directly',
      'Give a number in its range. Or `press` keys, or `drag` it.',
    );

  /** Returns the thumb once it has moved, or as it is when time is up. */
  const move = async (from: Thumb, key: string, presses: number, expected?: number): Promise<Thumb> => {
    for (let sent = 0; sent < presses; sent += 1) await pressChord(context, aimed, [key], TYPING_DELAY_MS);
    const hasArrived = ({ value }: ElementItem): boolean =>
      expected === undefined ? value !== from.item.value : Math.abs((numberIn(value) ?? from.at) - expected) < ROUNDING;
    const thumb = thumbOf(await readBack(aimed, slider, hasArrived));
    if (thumb) return thumb;
    throw new TapsightError('ACTION_FAILED', `${describe(slider)} could no longer be read while it was being moved.`, {
      hint: 'Take a `snapshot` to see its value.',
    });
  };
  const isThere = ({ at }: Thumb): boolean => Math.abs(at - wanted) < ROUNDING;

  // A thumb that passes another hands the focus over, and further keys would move that one. So each is passed by one key.
  const others = aimed.initial.now.items.flatMap(({ role, bounds, value, number }) => {
    const isInLine =
      bounds && slider.bounds && (onOneLine(bounds, slider.bounds) || inOneColumn(bounds, slider.bounds));
    return role === 'slider' && number !== slider.number && isInLine ? (numberIn(value) ?? []) : [];
  });
  let thumb = start;
  let stepsLeft = MAX_STEPS;
  for (const [raise, lower] of KEY_PAIRS) {
    for (let runs = 0, step = 0; runs < MAX_RUNS && !isThere(thumb); runs += 1) {
      const distance = wanted - thumb.at;
      const stepsTo = (value: number): number => Math.round(Math.abs((value - thumb.at) / step));
      const ahead = others.filter((at) => (at - thumb.at) / distance >= 0).map((at) => Math.max(1, stepsTo(at)));
      // The first press measures a step. Its sign tells whether the slider is inverted.
      const presses = step === 0 ? 1 : Math.min(stepsLeft, stepsTo(wanted), ...ahead);
      if (presses === 0) break;
      const direction = Math.sign(distance) * (Math.sign(step) || 1);
      const expected = step === 0 ? undefined : thumb.at + direction * step * presses;
      const moved = await move(thumb, direction > 0 ? raise : lower, presses, expected);
      if (!has(moved.item, 'focused')) {
        await pressChord(context, aimed, [direction > 0 ? lower : raise]);
        throw stoppedAt(moved, 'altered', 'It cannot pass another thumb. Move that one first.');
      }
      if (moved.at === thumb.at) break;
      step = (direction * (moved.at - thumb.at)) / presses;
      stepsLeft -= presses;
      thumb = moved;
    }
    if (thumb !== start) break;
  }
  if (isThere(thumb)) return { via: 'keyboard', field: slider, verified: true, value: thumb.item.value };
  throw stoppedAt(
    thumb,
    thumb === start ? 'unchanged' : 'altered',
    stepsLeft === 0
      ? `It is moved by at most ${MAX_STEPS} steps at a time. Run the command again.`
      : 'The value may be out of its range, or between two of its steps.',
  );
}
