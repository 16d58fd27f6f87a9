// The Cyrillic letters that are drawn as Latin ones. Pixels cannot tell "СТАРТ" from "CTAPT".

const CYRILLIC = 'АВЕКМНОРСТХУІЈаеорсухіј';
const LATIN = 'ABEKMHOPCTXYIJaeopcyxij';

const swapped = (text: string, from: string, to: string): string =>
  [...text].map((letter) => to[from.indexOf(letter)] ?? letter).join('');

export const inLatinTwins = (text: string): string => swapped(text, CYRILLIC, LATIN);

/** The text with each word in Cyrillic that could be so. */
export const inCyrillicTwins = (text: string): string =>
  text.replace(/\p{L}+/gu, (word) => {
    const twin = swapped(word, LATIN, CYRILLIC);
    return /\p{sc=Latin}/u.test(twin) ? word : twin;
  });
