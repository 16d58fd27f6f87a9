// The shipped recogniser: Latin letters, digits and Hangul. Its input and output: models/train/networks/recogniser.py.
import { readFile } from 'node:fs/promises';
import type { Rect } from '../../src/core/geometry.ts';
import { isSameCaption } from '../../src/core/select/caption.ts';
import type { Picture } from '../../src/core/vision.ts';
import { lazily, openNetwork, REINSTALL_HINT, shippedFile } from '../onnx.ts';
import { planes } from '../pixels.ts';
import { gapsIn } from './gaps.ts';
import { expecting, shippedLexicon } from './lexicon.ts';
import { countParts } from './other-readings.ts';
import { FOREIGN, framed, highest, type Reading, type Recogniser } from './recogniser.ts';
import { type Choice, type Frame, spell } from './spelling.ts';

const HEIGHT = 24;
const MARGINS = { across: 0.25, down: 0.1 };
/** The network is surer than it should be on fonts that it has not seen. */
const TEMPERATURE = 1.3;
const SPREAD_FLOOR = 8;
const WIDTH_STEP = 16;
/** How many initials, vowels and finals a Hangul syllable is chosen from, in Unicode's order. */
const JAMO = [19, 21, 28];
const FIRST_SYLLABLE = 0xac00;
// What is this unlikely could not win even as part of a common word, and would only slow the search.
const LEAST_LOGIT = -6;
const LEAST_SYLLABLE = 0.002;
const MOST_CHOICES = 8;
/** Where it is open whether a character is there at all, the line is read again this much wider, which mostly settles it. */
const SECOND_STRETCH = 1.25;
/** A line with less confidence is likely scenery, and not worth the time. */
const LEAST_TO_READ_AGAIN = 0.6;
/** No letter's case is taken as certain. */
const CASE_DOUBT = 0.001;

/** Less its mean colour, over its spread, and padded with zeros. */
function normalised(colours: Float32Array, width: number, paddedWidth: number): Float32Array {
  const size = HEIGHT * width;
  let squares = 0;
  for (let start = 0; start < colours.length; start += size) {
    let sum = 0;
    for (let at = start; at < start + size; at++) sum += colours[at] ?? 0;
    for (let at = start; at < start + size; at++) {
      const centred = (colours[at] ?? 0) - sum / size;
      colours[at] = centred;
      squares += centred * centred;
    }
  }
  const gain = 1 / (Math.sqrt(squares / colours.length) + SPREAD_FLOOR);
  const input = new Float32Array(3 * HEIGHT * paddedWidth);
  for (let row = 0; row < 3 * HEIGHT; row++) {
    for (let x = 0; x < width; x++) input[row * paddedWidth + x] = (colours[row * width + x] ?? 0) * gain;
  }
  return input;
}

/** The softmax of `count` logits from `start`, without the classes that have next to no chance. */
function likely(logits: Float32Array, start: number, count: number): { index: number; probability: number }[] {
  const top = logits[start + highest(logits, start, count)] ?? 0;
  const kept: { index: number; probability: number }[] = [];
  let sum = 0;
  for (let index = 0; index < count; index++) {
    const below = ((logits[start + index] ?? 0) - top) / TEMPERATURE;
    if (below < LEAST_LOGIT) continue;
    kept.push({ index, probability: Math.exp(below) });
    sum += Math.exp(below);
  }
  for (const entry of kept) entry.probability /= sum;
  return kept;
}

const BLANK: Frame = { blank: 1, choices: [] };

/** Most frames lie between letters, and are not worth a softmax. */
function isBlank(logits: Float32Array, start: number, count: number): boolean {
  const least = (logits[start] ?? 0) + LEAST_LOGIT * TEMPERATURE;
  for (let at = start + 1; at < start + count; at++) if ((logits[at] ?? 0) >= least) return false;
  return true;
}

function syllablesAt(logits: Float32Array, first: number, chance: number): Choice[] {
  let codes = [{ code: 0, probability: chance }];
  let start = first;
  for (const count of JAMO) {
    const parts = likely(logits, start, count);
    codes = codes
      .flatMap(({ code, probability }) =>
        parts.map((part) => ({ code: code * count + part.index, probability: probability * part.probability })),
      )
      .filter(({ probability }) => probability > LEAST_SYLLABLE);
    start += count;
  }
  return codes.map(({ code, probability }) => ({
    character: String.fromCodePoint(FIRST_SYLLABLE + code),
    probability,
    capital: 0,
  }));
}

/** A frame's classes are the blank, the alphabet, "Hangul" and "foreign". The three choices of jamo follow them. */
function framesOf(logits: Float32Array, alphabet: readonly string[]): Frame[] {
  const hangul = alphabet.length + 1;
  const classes = hangul + 2;
  const stride = JAMO.reduce((sum, count) => sum + count, classes);
  return Array.from({ length: logits.length / stride }, (_, frame) => {
    if (isBlank(logits, frame * stride, classes)) return BLANK;
    const choices = new Map<string, Choice>();
    let blank = 0;
    for (const { index, probability } of likely(logits, frame * stride, classes)) {
      if (index === 0) blank = probability;
      else if (index === hangul) {
        for (const choice of syllablesAt(logits, frame * stride + classes, probability))
          choices.set(choice.character, choice);
      } else {
        const written = alphabet[index - 1] ?? FOREIGN;
        const character = written.toLowerCase();
        const twin = choices.get(character) ?? { probability: 0, capital: 0 };
        const both = probability + twin.probability;
        const share = (twin.capital * twin.probability + (written === character ? 0 : probability)) / both;
        choices.set(character, {
          character,
          probability: both,
          capital: Math.max(CASE_DOUBT, Math.min(1 - CASE_DOUBT, share)),
        });
      }
    }
    return {
      blank,
      choices: [...choices.values()].sort((a, b) => b.probability - a.probability).slice(0, MOST_CHOICES),
    };
  });
}

export function createOwnRecogniser(): Recogniser {
  const load = lazily(async () => {
    const { alphabet }: { alphabet: string } = JSON.parse(
      await readFile(shippedFile('#models/recogniser.json'), 'utf8'),
    );
    return {
      // The two look alike, and a selector is typed with the letter.
      alphabet: [...alphabet.replace('×', 'x')],
      lexicon: await shippedLexicon(),
      network: await openNetwork(shippedFile('#models/recogniser.onnx'), REINSTALL_HINT),
    };
  });
  async function readAt(picture: Picture, line: Rect, earlier: string, stretch: number): Promise<Reading> {
    const { alphabet, lexicon, network } = await load();
    const frame = framed(picture, line, MARGINS, HEIGHT);
    const width = Math.round(frame.width * stretch);
    const paddedWidth = Math.ceil(width / WIDTH_STEP) * WIDTH_STEP;
    const input = normalised(planes(picture, frame.rect, { width, height: HEIGHT }), width, paddedWidth);
    const [logits] = await network.run(input, [1, 3, HEIGHT, paddedWidth]);
    const frames = logits ? framesOf(logits.data, alphabet) : [];
    const step = ((paddedWidth / width) * frame.rect.width) / frames.length;
    const gaps = gapsIn(frames, line.height, (at) => frame.rect.x - line.x + (at + 0.5) * step);
    return { ...spell(frames, expecting(lexicon, earlier)), ...(gaps.length > 0 && { gaps }) };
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
