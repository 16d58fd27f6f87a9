// Whether a caption says what the caller asked for. A wrong match presses the wrong control, so these rules are strict.

/** Typeset marks, and the plain ones that a caller types for them. */
const PLAIN_MARKS: readonly (readonly [RegExp, string])[] = [
  [/[‘’ʼ]/g, "'"],
  [/[“”]/g, '"'],
  [/[‐‑‒–—−]/g, '-'],
  [/\p{Cf}|\uFE0F/gu, ''],
];

/** One form for each character, and one space between words. */
export const tidy = (text: string): string =>
  PLAIN_MARKS.reduce((plain, [marks, mark]) => plain.replace(marks, mark), text.normalize('NFKC'))
    .replace(/\s+/g, ' ')
    .trim();

/** Going through capitals makes "Straße" and "STRASSE" equal. */
export const withoutCase = (text: string): string => tidy(text).toUpperCase().toLowerCase();

/** A space between two digits stays, since "1 20" and "12 0" are different numbers. */
const withoutSpaces = (text: string): string => text.replace(/(?<!\d) | (?!\d)/g, '');

/** The form in which captions are compared: no case, no spacing, and no closing colon or ellipsis. */
export function keyOf(text: string): string {
  const bare = withoutSpaces(withoutCase(text));
  return bare.replace(/(?::|\.{3})$/, '') || bare;
}

export const isSameCaption = (a: string, b: string): boolean => keyOf(a) === keyOf(b);

const segmenter = new Intl.Segmenter('en', { granularity: 'word' });
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

/** Words and marks, by Unicode's rules. A hyphen stays with its word and a sign with its number. */
function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const { segment, index } of segmenter.segment(text)) {
    const [before, twoBefore] = [text[index - 1] ?? '', text[index - 2] ?? ''];
    const isHyphen = segment === '-' && /\p{L}/u.test(before) && WORD_CHARACTER.test(text[index + 1] ?? '');
    const followsHyphen = before === '-' && /\p{L}/u.test(twoBefore) && WORD_CHARACTER.test(segment);
    const followsSign = /^[-.]$/.test(before) && !WORD_CHARACTER.test(twoBefore) && /^[\d\p{Sc}]/u.test(segment);
    const followsSignedCurrency = twoBefore === '-' && /\p{Sc}/u.test(before) && /^\d/.test(segment);
    const continues = isHyphen || followsHyphen || followsSign || followsSignedCurrency;
    words.push(continues ? `${words.pop() ?? ''}${segment}` : segment);
  }
  return words;
}

/** How much text on each side of a match decides where its words end. Splitting a whole document would be slow. */
const WORD_CONTEXT = 24;

/** Whether the characters from `start` up to `end` begin and end at the edges of words. */
function isWholeWords(text: string, start: number, end: number): boolean {
  const from = Math.max(0, start - WORD_CONTEXT);
  const edges = new Set([from]);
  let edge = from;
  for (const word of wordsOf(text.slice(from, end + WORD_CONTEXT))) {
    edge += word.length;
    edges.add(edge);
  }
  return edges.has(start) && edges.has(end);
}

/** Makes a test for whether the query's words stand in a text, each one whole: "saved" is not in "Unsaved". */
export function wholeWordsTest(query: string): (text: string) => boolean {
  const key = keyOf(query);
  const characters = [...key].map((character) => character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'));
  const anySpacing = new RegExp(`(?=(${characters.join(' ?')}))`, 'gu');
  return (text) => {
    const plain = withoutCase(text);
    for (const { 1: found = '', index } of plain.matchAll(anySpacing)) {
      if (found && withoutSpaces(found) === key && isWholeWords(plain, index, index + found.length)) return true;
    }
    return false;
  };
}

/** Glyphs that many fonts draw alike. */
const withoutLookAlikes = (key: string): string => key.replace(/[il|]/g, '1').replace(/o/g, '0');

/** In letters, with Hangul counted in jamo. A shorter word is often what tells two captions apart: slot A, stage II. */
const LEAST_FORGIVEN_WORD = 4;

const exactParts = (text: string): string =>
  [
    // Numbers with their signs, currencies and decimal points, and marks that change a meaning by themselves.
    ...(keyOf(text).match(/\P{L}*[\d\p{Sc}]\P{L}*|[+?<>#_@]|^-|-$/gu) ?? []),
    ...(withoutCase(text).match(/\p{L}+/gu) ?? []).filter(
      (word) => word.normalize('NFD').length < LEAST_FORGIVEN_WORD || /^[ivx]+$/.test(word),
    ),
  ].join(' ');

/**
 * Whether another reading that the recogniser found plausible may stand for the one that it chose. It may differ in the
 * letters of a word, in punctuation, or in glyphs that look alike. It may not differ in a number, a sign or a very short word.
 */
export const isForgivable = (read: string, other: string): boolean =>
  withoutLookAlikes(keyOf(read)) === withoutLookAlikes(keyOf(other)) || exactParts(read) === exactParts(other);
