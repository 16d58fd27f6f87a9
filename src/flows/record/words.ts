// The words of an item that will be read the same way next time.

import { hasWords } from '../../core/layout/pieces.ts';
import { type Item, isRegion, type Look } from '../../core/look/look.ts';
import { lettersOf } from '../../core/look/text-match.ts';
import { escapePattern } from '../../core/select/pattern.ts';
import { matches, type Selector } from '../../core/select/selector.ts';
import { has } from '../../core/vocabulary.ts';

/** A longer name is content, and its first words are enough to find it. */
export const MAX_CAPTION = 80;
/** Marks that OCR makes of an icon or a border, and that captions seldom start or end with. */
const STRAY = /[|/\\_~`^<>*=;{}¦¬·•«»]/.source;
const STRAY_START = new RegExp(String.raw`^(?:${STRAY}|[.,:'"’”)\]])`, 'u');
const STRAY_END = new RegExp(`${STRAY}$`, 'u');
const STRAY_EDGES = new RegExp(`^${STRAY}+|${STRAY}+$`, 'gu');

export const captionOf = ({ name }: Item): string => name.trim().replace(/\s+/g, ' ');

/** A region's caption, less what OCR has made of an icon beside it: "/36 OPTIONS" is "OPTIONS". */
export function withoutStrays(item: Item): string {
  const caption = captionOf(item);
  if (!isRegion(item) || !hasWords(caption.replace(/\d/g, ''))) return caption;
  const words = caption.split(' ');
  const isWord = (word: string): boolean => hasWords(word.replace(/\d/g, ''));
  const isUnsure = (word: string): boolean =>
    has(item, 'doubtful') || (item.otherReadings ?? []).some((other) => !other.split(' ').includes(word));
  const first = words.findIndex(
    (word) => isWord(word) || !(STRAY_START.test(word) || STRAY_END.test(word) || isUnsure(word)),
  );
  const last = words.findLastIndex((word) => isWord(word) || !(STRAY_START.test(word) || STRAY_END.test(word)));
  return (
    words
      .slice(first, last + 1)
      .join(' ')
      .replace(STRAY_EDGES, '') || caption
  );
}

export const hasStrays = (item: Item): boolean => withoutStrays(item) !== captionOf(item);

/** The whole caption, or some of its words where it is long, partly misread or one line of a paragraph. */
export function wordsFor({ items }: Pick<Look, 'items'>, item: Item): Selector {
  const text = withoutStrays(item);
  if (text.length > MAX_CAPTION) return { contains: text.slice(0, MAX_CAPTION + 1).replace(/ \S*$/, '') };
  return !hasStrays(item) && matches(items, { text }).includes(item) ? { text } : { contains: text };
}

/** OCR makes a letter or two out of many an icon, and a few more where it is in doubt, but never a whole word. */
export const isCaption = (text: string, isDoubtful: boolean): boolean =>
  isDoubtful
    ? lettersOf(text).normalize('NFD').length >= 5
    : lettersOf(text).normalize('NFD').length >= 2 || /\d/.test(text);

/** Words that will be there next time: no counter or date, and enough letters that OCR has not made them up. */
export const isLandmark = (item: Item): boolean =>
  !/\d/.test(item.name) &&
  item.name.length <= MAX_CAPTION &&
  lettersOf(item.name).normalize('NFD').length >= (isRegion(item) ? 4 : 2) &&
  item.visible !== undefined &&
  !has(item, 'doubtful');

const NUMBER = /(\d+(?:[.,:/-]\d+)*)/;

const ANY_NUMBER = '[\\d.,:/-]+';

/** A count may change from round to round, but not to zero or from it: "0 saved, 1 failed" is no "1 saved, 0 failed". */
const patternFor = (number: string): string =>
  number === '0' ? '0' : /^[1-9]\d*$/.test(number) ? '[0.,]*[1-9][\\d.,]*' : ANY_NUMBER;

interface Varying {
  /** Gives the pattern for what stands between the numbers. */
  readonly words?: (part: string) => string;
  /** A number that was typed is no count, and may be any. */
  readonly typed?: readonly string[];
}

/** The pattern for a text whose numbers may differ. */
export const withOtherNumbers = (text: string, { words = escapePattern, typed = [] }: Varying): string =>
  text
    .split(NUMBER)
    .map((part, at) => (at % 2 === 0 ? words(part) : typed.includes(part) ? ANY_NUMBER : patternFor(part)))
    .join('');
