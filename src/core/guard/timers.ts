// Telling a timer from a price: a timer's number moves by the seconds that have passed.
import { isNearMiss, isSlip, lettersOf } from '../look/text-match.ts';
import { inCyrillicTwins } from '../twins.ts';

/** A timer rounds its seconds, and a game's clock may run a little fast. */
const SLACK = { seconds: 2, share: 1.25 };
/** The languages whose unit for seconds is taken from the system's locale data. In any other, a timer is seen to tick. */
const LOCALES = 'en ko ja zh de fr es pt it nl pl ru tr id vi th'.split(' ');
const NUMBER = /\d+(?::\d\d)+|\d+(?:[.,]\d+)?/g;

let secondUnits: ReadonlySet<string> | undefined;

function unitsOfSeconds(): string[] {
  return LOCALES.flatMap((locale) =>
    (['narrow', 'short', 'long'] as const).flatMap((unitDisplay) => {
      const format = new Intl.NumberFormat(locale, { style: 'unit', unit: 'second', unitDisplay });
      return [1, 2, 5].map((count) => lettersOf(format.format(count)));
    }),
  );
}

/** Whether the text after a number begins with a unit for seconds. Korean and Japanese go on with no space. */
function startsWithSeconds(rest: string): boolean {
  secondUnits ??= new Set(unitsOfSeconds());
  const word = /^\s*(\p{Lo}|\p{L}+)/u.exec(rest)?.[1];
  return word !== undefined && [word, inCyrillicTwins(word)].some((unit) => secondUnits?.has(unit.toLowerCase()));
}

interface Count {
  readonly written: string;
  readonly seconds: number;
  readonly form: 'clock' | 'seconds' | 'plain';
}

const countsIn = (text: string): Count[] =>
  [...text.matchAll(NUMBER)].map(({ 0: written, index }) => ({
    written,
    seconds: written.split(':').reduce((sum, part) => 60 * sum + Number(part.replace(',', '.')), 0),
    form: written.includes(':') ? 'clock' : startsWithSeconds(text.slice(index + written.length)) ? 'seconds' : 'plain',
  }));

/** Whether a text's only number is written as a time, so that it may change at any moment. */
export function isOnlyTime(text: string): boolean {
  const [first, second] = countsIn(text);
  return first !== undefined && first.form !== 'plain' && !second;
}

/**
 * How one text became another, if a timer could have done it:
 * - `timer`: the number that changed is written as a time, such as "0:42", "18s" or "18초".
 * - `maybe`: it has no such form, but has gone down about as fast as seconds pass. Or OCR is not sure of the words around it.
 */
export function tickBetween(was: string, is: string, elapsedMs: number, isSure = true): 'timer' | 'maybe' | undefined {
  const [before, after] = [countsIn(was), countsIn(is)];
  const [words, wordsNow] = [lettersOf(was), lettersOf(is)];
  const hasSameWords = words === wordsNow || isSlip(words, wordsNow);
  const mayHaveSameWords =
    !isSure &&
    (isNearMiss(words, wordsNow) || isNearMiss(wordsNow, words) || Math.max(words.length, wordsNow.length) <= 3);
  if (before.length !== after.length || !(hasSameWords || mayHaveSameWords)) return undefined;
  const [change, another] = before.flatMap((from, index) => {
    const to = after[index];
    return to && to.written !== from.written ? { from, to } : [];
  });
  if (!change || another) return undefined;
  const { from, to } = change;
  const fallen = from.seconds - to.seconds;
  if (Math.abs(fallen) > (SLACK.share * elapsedMs) / 1000 + SLACK.seconds) return undefined;
  if (from.form === 'clock' && to.form === 'clock') return hasSameWords ? 'timer' : 'maybe';
  if (fallen <= 0) return undefined;
  return hasSameWords && from.form === 'seconds' && to.form === 'seconds' ? 'timer' : 'maybe';
}
