// Loose comparisons of texts, for searches and for two readings of one caption. No action or check passes on these.

const fold = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim();

/** Letters and digits alone, since OCR is careless with spaces and punctuation. */
export const squash = (text: string): string => fold(text).replace(/[^\p{L}\p{N}]/gu, '');

export const lettersOf = (text: string): string => fold(text).replace(/\P{L}/gu, '');

/** The numbers in a text, with their sign and decimals: "1.5", "15" and "-15" all differ. */
const numbersOf = (text: string): string[] => fold(text).match(/(?:(?<![\p{L}\p{N}])-)?\d+(?:[.,:]\d+)*/gu) ?? [];

export const sameNumbers = (a: string, b: string): boolean => numbersOf(a).join(' ') === numbersOf(b).join(' ');

/** Whether each number of `query` stands whole in `text`: "Row 1" is no part of "Row 12". */
function holdsNumbers(text: string, query: string): boolean {
  return ` ${numbersOf(text).join(' ')} `.includes(` ${numbersOf(query).join(' ')} `) || !/\d/.test(query);
}

/** Like `includes`, but a match may not start or end in the middle of a number. */
function holds(text: string, query: string): boolean {
  const splitsNumber = (at: number): boolean => /^\d\d$/.test(text.slice(Math.max(0, at - 1), at + 1));
  for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + 1)) {
    if (!splitsNumber(at) && !splitsNumber(at + query.length)) return true;
  }
  return false;
}

/** Levenshtein distance from `query` to `text`, or with `anywhere` to its best-fitting stretch. */
function distance(query: string, text: string, anywhere: boolean): number {
  const letters = [...text];
  let row = Array.from({ length: letters.length + 1 }, (_, index) => (anywhere ? 0 : index));
  for (const [index, wanted] of [...query].entries()) {
    const next = [index + 1];
    for (const [at, letter] of letters.entries()) {
      const swap = (row[at] ?? 0) + Number(letter !== wanted);
      next.push(Math.min(swap, (row[at + 1] ?? 0) + 1, (next[at] ?? 0) + 1));
    }
    row = next;
  }
  return anywhere ? Math.min(...row) : (row.at(-1) ?? 0);
}

/** Strokes that OCR confuses are made one, and Hangul is split into jamo so that one wrong stroke is one slip. */
const strokesOf = (text: string): string =>
  squash(text).normalize('NFD').replace(/\p{M}/gu, '').replaceAll('rn', 'm').replaceAll('l', 'i');

/** "Load" and "Lead" are both words, so a short one gets no slip beyond the look-alike strokes. */
const slipsAllowed = (strokes: string): number => Math.min(2, Math.floor(strokes.length / 6));

/** Whether two readings could be the same text. Numbers must agree exactly. */
export function isSlip(query: string, text: string): boolean {
  const [wanted, read] = [strokesOf(query), strokesOf(text)];
  if (!wanted || !sameNumbers(query, text) || Math.abs(wanted.length - read.length) > 2) return false;
  // "Unlock all" is two edits from "Lock all", and its opposite: a slip does not add a prefix.
  if (Math.abs(wanted.length - read.length) === 2 && (wanted.endsWith(read) || read.endsWith(wanted))) return false;
  return distance(wanted, read, false) <= slipsAllowed(wanted);
}

/** Looser than a slip: too far off to act on, and too close to call the text absent. */
export function isNearMiss(query: string, text: string): boolean {
  const wanted = strokesOf(query);
  return wanted.length >= 3 && distance(wanted, strokesOf(text), true) <= Math.floor(wanted.length / 3);
}

/** From 0 for nothing in common to 1 for the same letters and digits. */
export function likeness(a: string, b: string): number {
  const [first, second] = [strokesOf(a), strokesOf(b)];
  return 1 - distance(first, second, false) / Math.max(1, first.length, second.length);
}

/** Whether the query stands anywhere in the text, even inside a word. Numbers must be whole. */
export function occursIn(query: string, text: string, fromOcr: boolean): boolean {
  const [wanted, found] = [fold(query), fold(text)];
  if (!wanted || !found) return false;
  if (holds(found, wanted)) return holdsNumbers(text, query);
  const [bareWanted, bareFound] = [squash(query), squash(text)];
  if (!bareWanted) return false;
  if (fromOcr) return holds(bareFound, bareWanted) && holdsNumbers(text, query);
  // "C++" and "C#" are not "C".
  return bareWanted === bareFound && !/[+#]/.test(wanted + found) && sameNumbers(query, text);
}
