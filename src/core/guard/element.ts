// Whether a button of the tree still stands under the same question, in the same dialog or on the same card.
import { gap } from '../geometry.ts';
import { type Clue, cluesOf } from '../layout/context.ts';
import { hasWords, isQuestion } from '../layout/pieces.ts';
import { Family, type Item, type Look, textReadIn } from '../look/look.ts';
import { lettersOf } from '../look/text-match.ts';
import { isContainer, isInteractive, oneOf } from '../vocabulary.ts';
import { tickBetween } from './timers.ts';

type Listed = Pick<Look, 'items' | 'window' | 'takenAt'>;

const isDialog = oneOf('dialog', 'alert');
const isAnswer = oneOf('button', 'checkbox', 'link');
const showsProgress = oneOf('progressbar', 'meter');

/** The texts of the button's dialog, if it is only a message with answers. A form or a progress box changes while in use. */
function messageOf(button: Item, { items, window }: Listed): string[] {
  const family = new Family(items);
  const dialog = family.ancestors(button).find(isDialog);
  const parts = dialog ? family.descendants(dialog) : window.modal ? items : [];
  if (parts.some((part) => showsProgress(part) || (isInteractive(part) && !isAnswer(part)))) return [];
  return parts.filter((part) => !isInteractive(part) && !isContainer(part)).map(textReadIn);
}

/** How the context of `was` differs at `now`, in words. Undefined if it does not. */
export function contextChange(was: Item, seen: Listed, now: Item, fresh: Listed): string | undefined {
  const { bounds } = was;
  if (was.role !== 'button' || !bounds) return undefined;
  const isUnmoved =
    was.number === now.number && seen.items.every((item, index) => item.name === fresh.items[index]?.name);
  if (isUnmoved) return undefined;
  const isLost = (text: string, texts: readonly string[]): boolean =>
    text !== '' &&
    !texts.some((other) => other === text || tickBetween(text, other, fresh.takenAt - seen.takenAt) === 'timer');
  const message = messageOf(now, fresh);
  const line = messageOf(was, seen).find((text) => message.length > 0 && isLost(text, message));
  if (line) return `its dialog no longer says ${JSON.stringify(line)}`;

  // An element that is scrolled away may have no place, and so no neighbours to compare.
  if (!now.bounds) return undefined;
  const texts = cluesOf(fresh.items, now, fresh.window.size).map(({ text }) => text);
  const clues = cluesOf(seen.items, was, seen.window.size);
  const isOneOfMany = seen.items.some((other) => other !== was && other.role === was.role && other.name === was.name);
  const own = clues.filter(({ isHeading, numbersMatter }) => isOneOfMany && numbersMatter && !isHeading);
  const [title] = own.some(({ side }) => side === 'row') ? [] : own.toSorted((a, b) => a.bounds.y - b.bounds.y);
  // A status and a percentage change by themselves, and a bare number right beside a button is the count that it changes.
  const isPrice = (clue: Clue): boolean =>
    own.includes(clue) &&
    /\d(?!.*%)/.test(clue.text) &&
    (hasWords(clue.text) || /\p{Sc}/u.test(clue.text) || gap(clue.bounds, bounds) > 2 * bounds.height) &&
    texts.some((text) => lettersOf(text) === lettersOf(clue.text));
  const lost = clues.find(
    (clue) => (isQuestion(clue.text) || clue === title || isPrice(clue)) && isLost(clue.text, texts),
  );
  return lost && `the text ${lost.side === 'row' ? 'beside' : lost.side} it is no longer ${JSON.stringify(lost.text)}`;
}
