// The screens that were entered one from another and have not been left backwards, and what each move adds to the map.
import type { Look } from '../../core/look/look.ts';
import { GAINS } from '../controls/kinds.ts';
import { type Control, type Outcome, originalOf, type Screen } from '../map/format.ts';
import type { Atlas } from '../screens/atlas.ts';
import type { Place } from './surveyor.ts';

/** With more, the screen's ways out depend on something else than the way in. */
const MAX_COPIES = 3;
const MAX_TIMES = 100;

interface Entered {
  readonly screen: Screen;
  readonly from?: Screen | undefined;
  readonly by?: Control | undefined;
}

export interface Use {
  readonly control: Control;
  /** How often it has now been pressed in a row. */
  readonly presses: number;
  /** The look in which it was pressed. */
  readonly look: Look;
}

export class Path {
  readonly #atlas: Atlas;
  readonly #entered: Entered[];

  constructor(atlas: Atlas, start: Screen) {
    this.#atlas = atlas;
    this.#entered = [{ screen: start }];
  }

  /** How the present screen was entered, as an outcome notes it. */
  get entry(): string | undefined {
    const { from, by } = this.#last;
    return from && `${from.id} ${by?.caption}`;
  }

  /** From the present screen to the start. */
  get backwards(): number[] {
    return this.#entered.map(({ screen }) => screen.id).reverse();
  }

  has = (id: Outcome['to'] | undefined): boolean => this.#entered.some(({ screen }) => screen.id === id);

  arrive(screen: Screen, by?: Control): void {
    const at = this.#entered.findIndex((each) => each.screen === screen);
    if (at >= 0) this.#entered.length = at + 1;
    else this.#entered.push({ screen, from: this.#last.screen, by });
  }

  /** Notes where a control of the present screen has led. */
  noteOutcome(use: Use, { screen: to, isNew, hasNews }: Place): void {
    const { control, presses } = use;
    const { screen: from } = this.#last;
    const { to: old, times: oldTimes = 1 } = control.outcome ?? {};
    const wentTo = typeof old === 'number' && old !== from.id ? this.#atlas.screens[old] : undefined;
    if (to === from) {
      if (!wentTo) Object.assign(control, { outcome: { to: to.id, times: 1 }, gain: hasNews ? GAINS.words : 0 });
      else if (presses >= oldTimes + Number(hasNews)) control.misses += 1;
      return;
    }
    // Only a control that moves a story on has needed each of its presses.
    const times = control.gain === GAINS.words || oldTimes > 1 ? Math.min(MAX_TIMES, presses) : 1;
    const outcome = { to: to.id, times, entry: this.entry, returns: this.has(to.id) };
    // A dialog that several screens open goes back to each of them.
    const returnsAgain = outcome.returns && control.outcome?.returns && control.outcome.entry !== outcome.entry;
    const isSurprise = wentTo !== undefined && originalOf(wentTo) !== originalOf(to) && !returnsAgain;
    if (isSurprise && this.#split(use, outcome)) return;
    control.outcome = outcome;
    control.misses = isSurprise ? control.misses + 1 : 0;
    if (!wentTo) control.gain = !isNew ? 0 : to.family === to.id ? GAINS.family : GAINS.screen;
  }

  get #last(): Entered {
    return this.#entered.at(-1) as Entered;
  }

  /** One control has led to two places, after two ways in. So the two ways lead to screens that only look alike. */
  #split({ control, look }: Use, outcome: Outcome): boolean {
    const { screen, from, by } = this.#last;
    const copies = this.#atlas.screens.filter(({ copyOf }) => copyOf === originalOf(screen));
    if (!from || !by?.outcome || control.outcome?.entry === outcome.entry || copies.length >= MAX_COPIES) return false;
    const copy = this.#atlas.split(screen, look, from);
    Object.assign(copy.controls[screen.controls.indexOf(control)] ?? {}, { tries: 1, outcome });
    by.outcome.to = copy.id;
    this.#entered.splice(-1, 1, { screen: copy, from, by });
    return true;
  }
}
