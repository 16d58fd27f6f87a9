// Lists of words in many languages, as tests of a caption. A star stands for any ending.

/** Without case and accents. Hangul and kana stay whole. */
export const plain = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/(?<=[\p{sc=Latin}\p{sc=Cyrillic}])\p{M}+/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[’']/g, '')
    .replace(/ł/g, 'l')
    .replace(/ı/g, 'i');

export type WordTest = (text: string) => boolean;

/** Scripts that put no space between words, or join particles to them. */
const UNSPACED = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;

/** A space may be missing or a hyphen, and OCR may put one between any two syllables. */
const sourceOf = (entry: string): string =>
  UNSPACED.test(entry)
    ? [...entry.replaceAll(' ', '')].join(' ?')
    : entry.replaceAll(' ', '[ -]?').replaceAll('*', '\\p{L}*');

const entriesOf = (list: string): string[] =>
  plain(list)
    .trim()
    .split(/\s*,\s*/);

/** Whether any entry of the list stands in the text. */
export function mentions(list: string): WordTest {
  const bounded = (entry: string): string =>
    UNSPACED.test(entry) ? sourceOf(entry) : `(?<!\\p{L})${sourceOf(entry)}(?!\\p{L})`;
  const pattern = new RegExp(entriesOf(list).map(bounded).join('|'), 'u');
  return (text) => pattern.test(plain(text));
}

/** Whether the text is one entry of the list, apart from marks around it. */
export function isOneOf(list: string): WordTest {
  const pattern = new RegExp(`^[^\\p{L}\\p{N}]*(?:${entriesOf(list).map(sourceOf).join('|')})[^\\p{L}\\p{N}]*$`, 'u');
  // A toolkit marks the key of a Japanese or Korean caption as in "취소(C)".
  return (text) => pattern.test(plain(text).replace(/\(\w\)/, ''));
}
