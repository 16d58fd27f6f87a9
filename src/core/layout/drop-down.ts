// An open drop-down menu that has no plates and may have no outline: a stack of short captions that hangs from a control.
import { centre, gap, inOneColumn, type Rect, union } from '../geometry.ts';
import { hasDigits, hasWords, type Piece } from './pieces.ts';

const LEAST_ENTRIES = 3;
/** A tooltip's lines have more words, or figures, or the marks of a sentence. */
const MOST_WORDS = 3;
/** In heights of an entry: the largest gap to the next one, and to the control that it hangs from. */
const REACH = 1.5;
/** In pixels: how far the steps between entries differ, since their boxes hug the ink. */
const STEP_SLACK = 5;

const isEntry = ({ text }: Piece): boolean =>
  hasWords(text) && !hasDigits(text) && text.split(' ').length <= MOST_WORDS && !/[,:;!?。、]|[^.]\.$/.test(text);

function stackFrom(first: Piece, entries: readonly Piece[]): Piece[] {
  const stack = [first];
  for (const entry of entries.filter(({ bounds }) => bounds.y > centre(first.bounds).y)) {
    const [last = first, before] = stack.toReversed();
    const step = (a: Piece, b: Piece): number => b.bounds.y - a.bounds.y;
    const isEven = !before || Math.abs(step(last, entry) - step(before, last)) <= STEP_SLACK;
    const isNext =
      inOneColumn(entry.bounds, last.bounds) && gap(entry.bounds, last.bounds) <= REACH * last.bounds.height;
    if (isNext && isEven) stack.push(entry);
  }
  return stack;
}

/** The entries of a menu among the `added` pieces that hangs below one of the `kept` controls, and is no wider. */
export function dropDownIn(
  added: readonly Piece[],
  kept: readonly Piece[],
): { entries: Piece[]; place: Rect } | undefined {
  const entries = added.filter(isEntry).sort((a, b) => a.bounds.y - b.bounds.y);
  for (const first of entries) {
    const stack = stackFrom(first, entries);
    const place = stack.map(({ bounds }) => bounds).reduce(union);
    const holds = ({ isControl, bounds }: Piece): boolean =>
      isControl &&
      bounds.y < place.y &&
      gap(bounds, first.bounds) <= REACH * first.bounds.height &&
      place.x >= bounds.x - STEP_SLACK &&
      place.x + place.width <= bounds.x + bounds.width + STEP_SLACK;
    if (stack.length >= LEAST_ENTRIES && kept.some(holds)) return { entries: stack, place };
  }
  return undefined;
}
