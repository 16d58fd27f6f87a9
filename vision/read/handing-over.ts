// Which recogniser's reading of a line to believe. The first is the quickest, so the others get only what it leaves in doubt.
import type { Rect } from '../../src/core/geometry.ts';
import { squash } from '../../src/core/look/text-match.ts';
import { inLatinTwins } from '../../src/core/twins.ts';
import { type Lexicon, wordsOf } from './lexicon.ts';
import { DOUBTFUL_BELOW, FOREIGN, type Reading, type Recogniser } from './recogniser.ts';

export interface Recognisers {
  readonly first: Recogniser;
  readonly world: Recogniser;
  /** PP-OCRv4, which is some twenty times as slow. */
  readonly chinese: Recogniser;
  readonly lexicon: () => Promise<Lexicon>;
}

const HANGUL = /\p{Script=Hangul}/gu;
export const HAN = /\p{Script=Han}/u;
export const KANA = /[ぁ-ヺ]/;
/** A letter that the first recogniser cannot read. */
export const WORLD_LETTER = /(?![a-zàáâãäåçèéêëìíîïñòóôõöøùúûüß])\p{L}/iu;
/** A reading this certain needs no second opinion. */
const SURE = 0.9;
/** The same for Chinese characters, where a simplified one may pass for its Japanese form. */
const SURE_HAN = 0.97;
/** With less confidence, the second recogniser has only made accents of a display font. */
const LEAST_TO_OVERRULE = 0.8;
/** A shorter word of letters that both alphabets share is more often HP, MAX or OK than Russian. */
const LEAST_TWINS = 4;
/** Below this, both recognisers are looking at scenery. */
const LEAST_CONFIDENCE = 0.5;

/** The confidence of a line that is plainly Korean, and how much of an English one is in known words. */
const PLAINLY = { korean: 0.85, knownLetters: 6, knownShare: 0.7 };

const countOf = (text: string, pattern: RegExp | string): number => text.split(pattern).length - 1;

/** An accent that the first recogniser drops, or a Cyrillic letter that it takes for a Latin one, makes an unknown word. */
const hasUnknownWord = ({ text }: Reading, lexicon: Lexicon): boolean =>
  wordsOf(text).some((word) => word.length > 1 && /[a-z]/.test(word) && !lexicon.knows(word));

/** It may be misread, but the next recogniser would do no better: it is plainly Korean or English. */
function isOwnScript({ text, confidence }: Reading, lexicon: Lexicon): boolean {
  const words = wordsOf(text);
  const length = words.join('').length;
  if (2 * countOf(text, HANGUL) > length) return confidence >= PLAINLY.korean;
  const known = words.filter((word) => word.length > 2 && lexicon.knows(word)).join('').length;
  return confidence >= LEAST_CONFIDENCE && known >= Math.max(PLAINLY.knownLetters, PLAINLY.knownShare * length);
}

const isSpeck = ({ text, confidence }: Reading, { width, height }: Rect): boolean =>
  text === '' ? width < 2 * height || confidence < LEAST_CONFIDENCE : text.length <= 2 && confidence < LEAST_CONFIDENCE;

function isWorldScript({ text }: Reading): boolean {
  const latin = inLatinTwins(text);
  return WORLD_LETTER.test(latin) || (latin !== text && wordsOf(text).some((word) => word.length >= LEAST_TWINS));
}

const baseOf = ({ text }: Reading): string =>
  squash(inLatinTwins(text).normalize('NFD').replace(/\p{M}/gu, '')).replaceAll('ı', 'i');

const inDoubt = (chosen: Reading, other: Reading): Reading => ({
  ...chosen,
  certainty: 0,
  others: [...(chosen.others ?? []), ...(other.others ?? [])],
});

/** The first reading has no foreign mark, and may still lack an accent or be Cyrillic. */
function withAccents(own: Reading, second: Reading): Reading {
  if (second.text.includes(FOREIGN) || second.confidence < LEAST_TO_OVERRULE || !isWorldScript(second)) return own;
  const isBetter =
    second.certainty >= DOUBTFUL_BELOW || second.confidence > own.confidence || baseOf(second) === baseOf(own);
  return isBetter ? second : inDoubt(own, second);
}

/** PP-OCR knows Simplified Chinese. It drops the characters that it lacks, or writes their simplified forms. */
function withChinese(second: Reading, third: Reading): Reading {
  const hasGaps = second.text.includes(FOREIGN);
  if (!HAN.test(third.text)) return hasGaps ? inDoubt(second, third) : second;
  if (squash(third.text) === squash(second.text)) return third.certainty > second.certainty ? third : second;
  const isShorter = squash(third.text).length < squash(second.text).length + countOf(second.text, FOREIGN);
  if (hasGaps) return isShorter ? inDoubt(third, second) : { ...third, isSimplified: true };
  if (isShorter || third.certainty <= second.certainty) return second;
  return second.certainty < DOUBTFUL_BELOW ? { ...third, isSimplified: true } : inDoubt(third, second);
}

/** For a line in any script. */
export function handingOver({ first, world, chinese, lexicon }: Recognisers): Recogniser {
  return {
    async read(picture, line, earlier) {
      const own = await first.read(picture, line, earlier);
      const foreign = countOf(own.text, FOREIGN);
      const isSure = own.certainty >= SURE && !hasUnknownWord(own, await lexicon());
      if (foreign === 0 && (isSure || isOwnScript(own, await lexicon()) || isSpeck(own, line))) return own;

      const second = await world.read(picture, line, earlier);
      if (second.script && !isSure) return second;
      const hasGaps = second.text.includes(FOREIGN);
      const isKorean = countOf(own.text, HANGUL) > foreign && (hasGaps || second.confidence < own.confidence);
      if (isKorean) return foreign > 0 ? { ...own, certainty: 0 } : own;
      if (foreign === 0) return withAccents(own, second);

      const mayBeChinese = hasGaps || (HAN.test(second.text) && second.certainty < SURE_HAN);
      const isJapanese = KANA.test(second.text) && second.certainty >= DOUBTFUL_BELOW && !hasGaps;
      if (mayBeChinese && !isJapanese) return withChinese(second, await chinese.read(picture, line));
      return second.confidence < Math.min(LEAST_CONFIDENCE, own.confidence) ? inDoubt(own, second) : second;
    },
  };
}

/** For a caller who has named one of the second recogniser's languages. */
export function worldFirst({ first, world }: Recognisers): Recogniser {
  return {
    async read(picture, line, earlier) {
      const second = await world.read(picture, line, earlier);
      if (second.text.includes(FOREIGN)) return { ...second, certainty: 0 };
      if (WORLD_LETTER.test(second.text)) return second;
      const own = await first.read(picture, line, earlier);
      return own.text.includes(FOREIGN) || countOf(own.text, HANGUL) > 0 ? second : own;
    },
  };
}
