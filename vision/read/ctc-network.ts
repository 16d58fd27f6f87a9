// What both shipped recognisers share: their input, and the way from logits to a reading.
// models/train/drawing/lines.py makes the same input for training.
import type { Rect } from '../../src/core/geometry.ts';
import { isSameCaption } from '../../src/core/select/caption.ts';
import type { Picture } from '../../src/core/vision.ts';
import type { Network } from '../onnx.ts';
import { planes } from '../pixels.ts';
import { gapsIn } from './gaps.ts';
import { expecting, type Lexicon } from './lexicon.ts';
import { countParts } from './other-readings.ts';
import { asPhrase, type Phrase } from './phrases.ts';
import { FOREIGN, framed, highest, type Reading, type Recogniser } from './recogniser.ts';
import { type Choice, type Frame, spell } from './spelling.ts';

const HEIGHT = 24;
const MARGINS = { across: 0.25, down: 0.1 };
/** The network is surer than it should be on fonts that it has not seen. */
const TEMPERATURE = 1.3;
const SPREAD_FLOOR = 8;
const WIDTH_STEP = 16;
// What is this unlikely could not win even as part of a common word, and would only slow the search.
const LEAST_LOGIT = -6;
export const LEAST_CHANCE = 0.002;
const MOST_CHOICES = 8;
/** A choice may be two classes, which are its two cases. */
const MOST_CLASSES = 2 * MOST_CHOICES;
/** Where it is open whether a character is there at all, the line is read again this much wider, which mostly settles it. */
const SECOND_STRETCH = 1.25;
/** A line with less confidence is likely scenery, and not worth the time. */
const LEAST_TO_READ_AGAIN = 0.6;
/** No letter's case is taken as certain. */
const CASE_DOUBT = 0.001;

/** Less its mean colour, over its spread, and padded with zeros. */
export function normalised(colours: Float32Array, width: number, paddedWidth: number): Float32Array {
  const size = colours.length / 3;
  let squares = 0;
  for (let start = 0; start < colours.length; start += size) {
    let sum = 0;
    for (let at = start; at < start + size; at++) sum += colours[at] ?? 0;
    const mean = sum / size;
    for (let at = start; at < start + size; at++) {
      const centred = (colours[at] ?? 0) - mean;
      colours[at] = centred;
      squares += centred * centred;
    }
  }
  const gain = 1 / (Math.sqrt(squares / colours.length) + SPREAD_FLOOR);
  const rows = colours.length / width;
  const input = new Float32Array(rows * paddedWidth);
  for (let row = 0; row < rows; row++) {
    for (let x = 0; x < width; x++) input[row * paddedWidth + x] = (colours[row * width + x] ?? 0) * gain;
  }
  return input;
}

/** The softmax of `count` logits from `start`, for the few likeliest classes. In scenery, hundreds have a small chance. */
export function likely(logits: Float32Array, start: number, count: number): { index: number; probability: number }[] {
  const top = logits[start + highest(logits, start, count)] ?? 0;
  const least = top + LEAST_LOGIT * TEMPERATURE;
  const kept: { index: number; probability: number }[] = [];
  let sum = 0;
  for (let index = 0; index < count; index++) {
    const logit = logits[start + index] ?? 0;
    if (logit < least) continue;
    const probability = Math.exp((logit - top) / TEMPERATURE);
    kept.push({ index, probability });
    sum += probability;
  }
  const best =
    kept.length > MOST_CLASSES ? kept.sort((a, b) => b.probability - a.probability).slice(0, MOST_CLASSES) : kept;
  for (const entry of best) entry.probability /= sum;
  return best;
}

const BLANK: Frame = { blank: 1, choices: [] };

/** Most frames lie between letters, and are not worth a softmax. */
function isBlank(logits: Float32Array, start: number, count: number): boolean {
  const least = (logits[start] ?? 0) + LEAST_LOGIT * TEMPERATURE;
  for (let at = start + 1; at < start + count; at++) if ((logits[at] ?? 0) >= least) return false;
  return true;
}

/**
 * One frame, whose classes from `start` are the blank, the alphabet, "a character with an output of its own" and "foreign".
 * `expand` names such a character, given the chance that there is one.
 */
export function frameAt(
  logits: Float32Array,
  start: number,
  alphabet: readonly string[],
  expand: (chance: number) => Choice[],
): Frame {
  const classes = alphabet.length + 3;
  if (isBlank(logits, start, classes)) return BLANK;
  const choices = new Map<string, Choice>();
  function add({ character, probability, capital }: Choice): void {
    const twin = choices.get(character) ?? { probability: 0, capital: 0 };
    const both = probability + twin.probability;
    const share = (twin.capital * twin.probability + capital * probability) / both;
    choices.set(character, {
      character,
      probability: both,
      capital: Math.max(CASE_DOUBT, Math.min(1 - CASE_DOUBT, share)),
    });
  }
  let blank = 0;
  for (const { index, probability } of likely(logits, start, classes)) {
    const written = alphabet[index - 1] ?? FOREIGN;
    // The small form of İ is two characters.
    const character = written === 'İ' ? written : written.toLowerCase();
    if (index === 0) blank = probability;
    else if (index === alphabet.length + 1) expand(probability).forEach(add);
    else add({ character, probability, capital: Number(written !== character) });
  }
  return { blank, choices: [...choices.values()].sort((a, b) => b.probability - a.probability).slice(0, MOST_CHOICES) };
}

/** The two look alike, and a selector is typed with the letter. */
export const lettersIn = (alphabet: string): string[] => [...alphabet.replace('×', 'x')];

export interface CtcNetwork {
  readonly network: Network;
  framesOf(outputs: readonly Float32Array[]): Frame[];
}

export function ctcRecogniser(
  load: () => Promise<CtcNetwork>,
  loadLexicon: () => Promise<Lexicon>,
  phrases: readonly Phrase[],
): Recogniser {
  async function readAt(picture: Picture, line: Rect, earlier: string, stretch: number): Promise<Reading> {
    const [{ network, framesOf }, lexicon] = [await load(), await loadLexicon()];
    const frame = framed(picture, line, MARGINS, HEIGHT);
    const width = Math.round(frame.width * stretch);
    const paddedWidth = Math.ceil(width / WIDTH_STEP) * WIDTH_STEP;
    const input = normalised(planes(picture, frame.rect, { width, height: HEIGHT }), width, paddedWidth);
    const frames = framesOf((await network.run(input, [1, 3, HEIGHT, paddedWidth])).map(({ data }) => data));
    const step = ((paddedWidth / width) * frame.rect.width) / frames.length;
    const gaps = gapsIn(frames, line.height, (at) => frame.rect.x - line.x + (at + 0.5) * step);
    return asPhrase(
      { ...spell(frames, expecting(lexicon, earlier)), ...(gaps.length > 0 && { gaps }) },
      frames,
      phrases,
    );
  }
  return {
    async read(picture, line, earlier = '') {
      const first = await readAt(picture, line, earlier, 1);
      const { text, others = [], confidence } = first;
      if (confidence < LEAST_TO_READ_AGAIN || others.every((other) => countParts(other) === countParts(text)))
        return first;
      const second = await readAt(picture, line, earlier, SECOND_STRETCH);
      const settles =
        countParts(second.text) !== countParts(text) && others.some((other) => isSameCaption(other, second.text));
      return settles ? { ...second, others: [...new Set([...(second.others ?? []), text])] } : first;
    },
  };
}
