// Clocks and countdowns, which change by themselves and stay out of reports.
import type { Item } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { has } from '../vocabulary.ts';
import { type Changed, type ListChanges, statesOf } from './list-changes.ts';

/** `1:05`, `1:05:09.3`, or a number of seconds such as `18s` or `18초`. */
const TIME = /\d+(?::\d\d)+(?:\.\d+)?|\d+(?:\.\d+)?(?=\s?(?:s|secs?|seconds?)\b|\s?[초秒])/iu;
const NUMBER = /\d+(?:\.\d+)?/;
/** A change that shows within this time may be the action's own, as when a key sets an alarm one minute later. */
const PROMPT_MS = 300;
/** A clock that counts seconds has ticked again by then. */
const NEXT_TICK_MS = 1200;

export const differsOnlyInDigits = (a: string, b: string): boolean => a !== b && lettersOf(a) === lettersOf(b);

const secondsOf = (time: string): number => time.split(':').reduce((sum, part) => 60 * sum + Number(part), 0);

/** By how much the first match of `pattern` has changed, if nothing else about the item has. */
function stepOf({ item, was }: Changed, pattern: RegExp): number | undefined {
  const [now, before] = [pattern.exec(item.name)?.[0], pattern.exec(was.name)?.[0]];
  if (now === undefined || before === undefined || !differsOnlyInDigits(item.name, was.name)) return undefined;
  const rest = ({ name, value }: Item): string => `${name.replace(pattern, '').replace(/\D/g, '')} ${value}`;
  const isAlone = rest(item) === rest(was) && (item.handle === undefined || statesOf(item) === statesOf(was));
  return isAlone ? Math.abs(secondsOf(now) - secondsOf(before)) : undefined;
}

/** Scenery that passes behind a clock can spoil a digit. */
const isMisreadTime = ({ item, was }: Changed): boolean =>
  [item, was].some((each) => has(each, 'doubtful')) &&
  [item, was].some(({ name }) => TIME.test(name)) &&
  differsOnlyInDigits(item.name, was.name);

/** Whether an item shows another time, and is otherwise as it was. */
export const showsOtherTime = (change: Changed): boolean => stepOf(change, TIME) !== undefined;

/** `unsure` is a tick that the action may have caused. The next tick, or its absence, will tell. */
type Tick = 'tick' | 'unsure' | 'no-tick';

interface Timing {
  /** Since the look before the action. */
  readonly elapsed: number;
  /** Since the action's end. */
  readonly waited: number;
  readonly isFirstLook: boolean;
}

/** Judges the changes of one action, over all the looks that follow it. */
export class ClockWatch {
  readonly #ticking: ReadonlySet<number>;
  readonly #firstChanges = new Map<number, { name: string; waited: number; isPrompt: boolean }>();

  /** `ticking` has the numbers of items whose digits were changing before the action. */
  constructor(ticking: ReadonlySet<number> = new Set()) {
    this.#ticking = ticking;
  }

  /** The changes without the clocks, and those of the clocks that may yet turn out to be a reaction. */
  sift<T extends ListChanges>(changes: T, timing: Timing): { changes: T; unsure: Changed[] } {
    const ticks = changes.changed.map((change) => this.#judge(change, timing));
    const having = (tick: Tick): Changed[] => changes.changed.filter((_, index) => ticks[index] === tick);
    return { changes: { ...changes, changed: having('no-tick') }, unsure: having('unsure') };
  }

  #judge(change: Changed, { elapsed, waited, isFirstLook }: Timing): Tick {
    const { number, name } = change.item;
    const first = this.#firstChanges.get(number) ?? { name, waited, isPrompt: isFirstLook || waited < PROMPT_MS };
    this.#firstChanges.set(number, first);
    if (isMisreadTime(change)) return 'tick';
    const [wasTicking, timeStep] = [this.#ticking.has(number), stepOf(change, TIME)];
    const step = timeStep ?? (wasTicking ? stepOf(change, NUMBER) : undefined);
    if (step === undefined) return 'no-tick';
    const hasTickedAgain = name !== first.name;
    // A jump in time is a seek or a bonus. A counter of frames jumps all the time.
    if (step > elapsed / 1000 + 1) return timeStep === undefined && hasTickedAgain ? 'tick' : 'no-tick';
    if (hasTickedAgain || !first.isPrompt || (wasTicking && timeStep !== undefined)) return 'tick';
    return waited - first.waited < NEXT_TICK_MS ? 'unsure' : 'no-tick';
  }
}
