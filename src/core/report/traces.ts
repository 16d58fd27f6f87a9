// Signs of a reaction that a change report leaves out, since they do not last or are no more than a move of the focus.
// With any of them, it would be wrong to say that a control does nothing.
import type { Comparer } from '../comparison.ts';
import { intersect, sameSize } from '../geometry.ts';
import { hasDigits, hasWords } from '../layout/pieces.ts';
import { isElement, type Look } from '../look/look.ts';
import { isSlip, lettersOf } from '../look/text-match.ts';
import { has, takesText } from '../vocabulary.ts';
import type { InitialState } from './initial-state.ts';

/** A button's own press and release, and the highlight that it takes over from another, end within this time. */
const PRESS_EFFECT_MS = 300;

export class Traces {
  showReaction = false;
  readonly #vision: Comparer;
  readonly #before: Look;
  #first: Look | undefined;
  #steady: Look | undefined;
  readonly #wasStill: boolean;

  constructor(vision: Comparer, { now, earlier }: InitialState) {
    this.#vision = vision;
    this.#before = now;
    this.#wasStill = !earlier || !now.picture || vision.difference(earlier, now.picture).patches().length === 0;
  }

  /** Takes each look after the action, in order. */
  add = (look: Look): void => {
    this.#first ??= look;
    if (look.takenAt - this.#first.takenAt >= PRESS_EFFECT_MS) this.#steady ??= look;
    this.showReaction ||= this.#hasNewWords(look) || this.#asksForText(look) || this.#hasMoved(look);
  };

  #hasNewWords({ items }: Look): boolean {
    const known = this.#before.items.map(({ name }) => lettersOf(name));
    const isKnown = (letters: string): boolean => known.some((old) => old.includes(letters) || isSlip(old, letters));
    return items.some((item) => hasWords(item.name) && !has(item, 'doubtful') && !isKnown(lettersOf(item.name)));
  }

  /** A form that is not complete sends the focus to the field. */
  #asksForText({ items }: Look): boolean {
    const field = items.find((item) => isElement(item) && takesText(item) && has(item, 'focused'));
    return field !== undefined && !this.#before.items.some((old) => old.number === field.number && has(old, 'focused'));
  }

  #hasMoved({ picture }: Look): boolean {
    const steady = this.#steady?.picture;
    if (!this.#wasStill || !steady || !picture || !sameSize(steady, picture)) return false;
    // The change report tells a clock from a reaction.
    const numbers = this.#before.items.flatMap(({ name, bounds }) => (bounds && hasDigits(name) ? bounds : []));
    const patches = this.#vision.difference(steady, picture).patches();
    return patches.some((patch) => !numbers.some((bounds) => intersect(bounds, patch)));
  }
}
