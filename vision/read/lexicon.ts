// How plausible a word is. It only tips the balance between readings that the pixels leave open.

/** Costs are in nats: a cost of 3 more needs the pixels to be 20 times as much in favour. */
const COMMONEST_WORD = 0.5;
const RAREST_WORD = 4;
/** An unknown word costs by its length, or running words together would be a saving. */
const UNKNOWN = { word: 4.5, letter: 0.4, syllable: 0.7 };
/** The same for every number, so that no digit is ever preferred to another. */
const NUMBER = 1.5;
/** What letters and digits in one word cost beyond an unknown word. */
const MIXTURE = 1;
const HIGHEST_RANK = 9;

/** Digits with a unit or a short prefix, as in 1280x720, 3rd, v2 or 5개. */
const NUMERIC = /^(?:v|x|f|lv)?\d+(?:x\d*|st|nd|rd|th|[dhkmps]|[gkm]b|ms|px|[가-힣]{1,2})?$/;

export interface Lexicon {
  /** Of a whole word in lower case. */
  cost(word: string): number;
  /** The least that a word which starts like this can cost. */
  leastCost(start: string): number;
}

/** Each line of the list is a word in lower case and one digit for how common it is, in code point order. */
export function lexiconOf(list: string): Lexicon {
  const lines = list.split('\n').filter(Boolean);

  /** The first line that is not before `word`. Digits sort before letters, so a word's own line is the first. */
  function lineFrom(word: string): string {
    let [low, high] = [0, lines.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((lines[middle] ?? '') < word) low = middle + 1;
      else high = middle;
    }
    return lines[low] ?? '';
  }

  const unknown = (word: string): number =>
    UNKNOWN.word + word.length * (/[가-힣]/.test(word) ? UNKNOWN.syllable : UNKNOWN.letter);
  return {
    cost(word) {
      if (word === '') return 0;
      if (/\d/.test(word)) return NUMERIC.test(word) ? NUMBER : MIXTURE + unknown(word);
      const line = lineFrom(word);
      if (line.slice(0, -1) !== word) return unknown(word);
      return RAREST_WORD - ((RAREST_WORD - COMMONEST_WORD) * Number(line.at(-1))) / HIGHEST_RANK;
    },
    leastCost(start) {
      if (/\d/.test(start)) return /^\d/.test(start) || NUMERIC.test(start) ? NUMBER : MIXTURE + unknown(start);
      return lineFrom(start).startsWith(start) ? 0 : unknown(start);
    },
  };
}
