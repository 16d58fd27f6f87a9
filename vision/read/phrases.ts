// Choosing among an app's own strings for a line that was read with doubt. The pixels judge each one as a whole.
import { likeness, squash } from '../../src/core/look/text-match.ts';
import { DOUBTFUL_BELOW, type Reading, WORDED } from './recogniser.ts';
import type { Frame } from './spelling.ts';

/** In letters. A shorter string is too like many others, and a longer one wraps. */
const LENGTH = { least: 3, most: 80 };
/** Only the strings that are most like the reading are worth scoring. */
const CANDIDATES = { most: 8, leastLikeness: 0.4 };
/** The chance of a letter that the recogniser did not consider: about 6 nats. */
const UNSEEN = 0.0025;
/** In nats for each letter. So one letter in five may be against the pixels. */
const MOST_COST = 1.2;
/** In nats. With less of a lead over the next string, either may be the one. */
const LEAST_LEAD = 3;
/** A slanted or plain I, l or 1 is a bare stroke. */
const STROKE = /[il1/|!]/;
const STROKE_SHARE = 0.5;

export interface Phrase {
  readonly text: string;
  readonly letters: string;
}

export const phrasesIn = (strings: string): Phrase[] =>
  [...new Map(strings.split(/[\r\n]+/).map((line) => [squash(line), line.trim()]))]
    .map(([letters, text]) => ({ text, letters }))
    .filter(
      ({ text, letters }) => letters.length >= LENGTH.least && letters.length <= LENGTH.most && !/[%{}]/.test(text),
    );

function chanceOf({ choices }: Frame, letter: string): number {
  const share = (character: string): number =>
    character === letter ? 1 : STROKE.test(letter) && STROKE.test(character) ? STROKE_SHARE : 0;
  return choices.reduce((sum, { character, probability }) => sum + share(character) * probability, UNSEEN);
}

/** The CTC cost, in nats, of the frames spelling these letters. Spaces and marks count as blanks. */
function costOf(frames: readonly Frame[], text: string): number {
  const letters = [...text];
  // The even states lie between letters.
  let states = Array.from({ length: 2 * letters.length + 1 }, (_, state) => Number(state === 0));
  let cost = 0;
  for (const frame of frames) {
    const blank = frame.choices.reduce(
      (sum, each) => sum + (WORDED.test(each.character) ? 0 : each.probability),
      frame.blank + UNSEEN,
    );
    const before = states;
    const next = before.map((chance, state) => {
      const letter = state % 2 === 1 ? letters[state >> 1] : undefined;
      const skips = letter !== undefined && letter !== letters[(state >> 1) - 1] ? (before[state - 2] ?? 0) : 0;
      return (chance + (before[state - 1] ?? 0) + skips) * (letter === undefined ? blank : chanceOf(frame, letter));
    });
    const sum = next.reduce((all, chance) => all + chance, 0);
    states = next.map((chance) => chance / sum);
    cost -= Math.log(sum);
  }
  return cost - Math.log((states.at(-1) ?? 0) + (states.at(-2) ?? 0));
}

/** The numbers that stand by themselves. A digit among letters is more likely a misread letter. */
const numbersIn = (text: string): string =>
  (text.match(/(?<=^|[\s:(])[-+\p{Sc}]?\d[\d.,]*(?=$|[\s%)/])/gu) ?? []).join(' ');

export function asPhrase(reading: Reading, frames: readonly Frame[], phrases: readonly Phrase[]): Reading {
  const read = squash(reading.text);
  if (phrases.length === 0 || reading.certainty >= DOUBTFUL_BELOW || read.length < LENGTH.least) return reading;
  const [best, next] = phrases
    .filter(({ letters }) => Math.abs(letters.length - read.length) <= 1 + read.length / 3)
    .map((phrase) => ({ ...phrase, likeness: likeness(phrase.letters, read) }))
    .filter((phrase) => phrase.likeness >= CANDIDATES.leastLikeness)
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, CANDIDATES.most)
    .map((phrase) => ({ ...phrase, cost: costOf(frames, phrase.letters) }))
    .sort((a, b) => a.cost - b.cost);
  if (!best || best.cost > MOST_COST * best.letters.length + costOf(frames, read)) return reading;
  const isOpen = next !== undefined && next.cost - best.cost < LEAST_LEAD;
  if (isOpen || numbersIn(best.text) !== numbersIn(reading.text)) return reading;
  const { gaps: _none, ...whole } = reading;
  return { ...whole, text: best.text, others: [] };
}
