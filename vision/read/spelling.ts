// From each frame's chances to the likeliest text: CTC prefix beam search, with case set aside until the end.
import type { Lexicon } from './lexicon.ts';
import { countParts, otherReadingsOf, type Piece, PLAUSIBLE_ODDS } from './other-readings.ts';
import { FOREIGN, type Reading, WORDED } from './recogniser.ts';

export interface Choice {
  /** In lower case. */
  readonly character: string;
  readonly probability: number;
  /** The share of that probability which is the capital's. */
  readonly capital: number;
}

export interface Frame {
  readonly blank: number;
  readonly choices: readonly Choice[];
}

const BEAM = 16;
/** A spelling this much less likely than the best cannot be saved by any word. */
const HOPELESS = Math.exp(-9);
/** Words are searched apart where a space is this sure, which keeps the whole beam for each. */
const SURE_SPACE = 0.9;
/** How much less likely "NewGRF" is than "newgrf", "Newgrf" or "NEWGRF", before the pixels are asked. */
const MIXED_CASE = 0.02;
/** In nats. Without it, stray marks would be a cheap way to cut an unknown word into known ones. */
const SIGN_COST = 0.7;
/** A separator after digits costs nothing, or 4.00 would be cheaper as 400. */
const IN_A_NUMBER = /^\d+[ .,:/-]$/;
/** Saying nothing costs about as much as a word, or every doubtful word would be dropped. */
const NO_WORD = 2;
/** How likely a reading that lacks a part must be, beside the likeliest one, for a word list to prefer it. */
const LEAST_ODDS_TO_DROP = 0.5;
/** Being a known word makes a reading at most this many times as certain as the pixels do. */
const MOST_HELP = 2;

/** Last first, so that spellings share their starts. */
interface Letters {
  readonly last: Choice;
  readonly before: Letters | undefined;
}

interface Spelling {
  readonly text: string;
  /** The unfinished word at the end of `text`. */
  readonly word: string;
  /** Of what stands before that word. */
  readonly cost: number;
  readonly prior: number;
  /** One for each character of `text`, from the frame that gave it the most. */
  letters: Letters | undefined;
  bestGain: number;
  /** The chance of the frames so far spelling `text` and ending in a blank, or in its last character. */
  afterBlank: number;
  afterLetter: number;
}

const chanceOf = ({ afterBlank, afterLetter }: Spelling): number => afterBlank + afterLetter;

const markCost = (mark: string, { foreignCost }: Lexicon): number =>
  mark === ' ' ? 0 : mark === FOREIGN ? foreignCost : SIGN_COST;

function extended(from: Spelling, { character }: Choice, lexicon: Lexicon): Spelling {
  const inWord = WORDED.test(character);
  const word = inWord ? from.word + character : '';
  const isFree = inWord || IN_A_NUMBER.test(from.word + character);
  const cost = isFree ? from.cost : from.cost + lexicon.cost(from.word) + markCost(character, lexicon);
  const prior = Math.exp(-cost - lexicon.leastCost(word));
  return {
    text: from.text + character,
    word,
    cost,
    prior,
    letters: undefined,
    bestGain: 0,
    afterBlank: 0,
    afterLetter: 0,
  };
}

const worthSoFar = (spelling: Spelling): number => chanceOf(spelling) * spelling.prior;

function advance(beam: readonly Spelling[], { blank, choices }: Frame, lexicon: Lexicon): Spelling[] {
  const next = new Map<string, Spelling>();
  let floor = 0;
  for (const old of beam) {
    const { text, word, cost, prior, letters, bestGain } = old;
    next.set(text, { text, word, cost, prior, letters, bestGain, afterBlank: chanceOf(old) * blank, afterLetter: 0 });
    floor = Math.max(floor, HOPELESS * chanceOf(old));
  }
  for (const old of beam) {
    for (const choice of choices) {
      const isRepeat = old.text.endsWith(choice.character);
      const same = isRepeat ? next.get(old.text) : undefined;
      if (same) same.afterLetter += old.afterLetter * choice.probability;
      const gain = (isRepeat ? old.afterBlank : chanceOf(old)) * choice.probability;
      if (gain <= floor) continue;
      const longer = next.get(old.text + choice.character) ?? extended(old, choice, lexicon);
      longer.afterLetter += gain;
      if (gain > longer.bestGain) {
        longer.bestGain = gain;
        longer.letters = { last: choice, before: old.letters };
      }
      next.set(longer.text, longer);
    }
  }
  let least = 0;
  for (const spelling of next.values()) least = Math.max(least, HOPELESS * worthSoFar(spelling));
  const hopeful = [...next.values()].filter((spelling) => worthSoFar(spelling) >= least);
  return hopeful.sort((a, b) => worthSoFar(b) - worthSoFar(a)).slice(0, BEAM);
}

function withCase(word: string, letters: readonly Choice[]): string {
  const patterns: [(index: number) => boolean, number][] = [
    [() => false, 1],
    [(index) => index === 0, 1],
    [() => true, 1],
    [(index) => (letters[index]?.capital ?? 0) > 0.5, MIXED_CASE],
  ];
  const rated = patterns.map(([isCapital, prior]) => ({
    isCapital,
    chance: letters.reduce((all, { capital }, index) => all * (isCapital(index) ? capital : 1 - capital), prior),
  }));
  const best = rated.reduce((a, b) => (b.chance > a.chance ? b : a));
  return [...word].map((letter, index) => (best.isCapital(index) ? letter.toUpperCase() : letter)).join('');
}

function written(spelling: Spelling): string {
  const letters: Choice[] = [];
  for (let link = spelling.letters; link; link = link.before) letters.unshift(link.last);
  return spelling.text.replace(/\p{Ll}+/gu, (word, at: number) => withCase(word, letters.slice(at, at + word.length)));
}

const sumOf = (spellings: readonly Spelling[], measure: (spelling: Spelling) => number): number =>
  spellings.reduce((sum, spelling) => sum + measure(spelling), 0);

const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');

/** The word lists may correct a word. They may drop a part only if the pixels give it a low score: 연결됨 is not 연결. */
const mayReplace = (drawn: Spelling, other: Spelling): boolean =>
  other.text.length >= drawn.text.length ||
  countParts(other.text) >= countParts(drawn.text) ||
  chanceOf(other) >= LEAST_ODDS_TO_DROP * chanceOf(drawn);

/** The text, and the chance that its letters and digits are right: by the pixels alone, and with the word lists. */
function search(frames: readonly Frame[], lexicon: Lexicon): Piece & { chance: number; certainty: number } {
  const empty = {
    text: '',
    word: '',
    cost: 0,
    prior: 1,
    letters: undefined,
    bestGain: 0,
    afterBlank: 1,
    afterLetter: 0,
  };
  const beam = frames.reduce<Spelling[]>((spellings, frame) => advance(spellings, frame, lexicon), [empty]);
  const costOf = ({ text, cost, word }: Spelling): number => (bare(text) ? cost + lexicon.cost(word) : cost + NO_WORD);
  const worth = (spelling: Spelling): number => chanceOf(spelling) * Math.exp(-costOf(spelling));
  const drawn = beam.reduce((a, b) => (chanceOf(b) > chanceOf(a) ? b : a));
  const best = beam.filter((other) => mayReplace(drawn, other)).reduce((a, b) => (worth(b) > worth(a) ? b : a));
  const alike = beam.filter(({ text }) => bare(text) === bare(best.text));
  const chance = sumOf(alike, chanceOf);
  return {
    text: written(best),
    rivals: beam
      .filter((other) => other !== best && chanceOf(other) >= PLAUSIBLE_ODDS * chanceOf(best))
      .map((other) => ({ text: written(other), odds: chanceOf(other) / chanceOf(best) })),
    chance,
    certainty: Math.min(sumOf(alike, worth) / sumOf(beam, worth), MOST_HELP * chance),
  };
}

/** Many fonts draw I and l alike, so "Ill" is as plausibly III. */
function withRomanNumeral(word: Piece): Piece {
  const numeral = word.text.replace(/\b[IVXl]+\b/g, (letters) => letters.replaceAll('l', 'I'));
  return numeral === word.text ? word : { ...word, rivals: [{ text: numeral, odds: 1 }, ...word.rivals] };
}

export function spell(frames: readonly Frame[], lexicon: Lexicon): Reading {
  const stretches: Frame[][] = [[]];
  for (const frame of frames) {
    const isSpace = frame.choices.some(({ character, probability }) => character === ' ' && probability > SURE_SPACE);
    const stretch = stretches.at(-1) ?? [];
    if (isSpace) stretches.push([]);
    // A second blank in a row changes nothing.
    else if (frame.choices.length > 0 || stretch.at(-1)?.choices.length) stretch.push(frame);
  }
  const words = stretches.map((stretch) => search(stretch, lexicon));
  const text = words.map((word) => word.text).join(' ');
  const surprise = words.reduce((sum, { chance }) => sum - Math.log(chance), 0);
  return {
    text: text.replace(/ +/g, ' ').trim(),
    certainty: Math.min(1, ...words.map(({ certainty }) => certainty)),
    confidence: Math.exp(-surprise / Math.max(1, bare(text).length)),
    others: otherReadingsOf(words.map(withRomanNumeral), ' '),
  };
}
