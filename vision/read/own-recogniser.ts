// The first recogniser: Western Latin letters, digits and Hangul. Its output: models/train/networks/recogniser.py.
import { readFile } from 'node:fs/promises';
import { openNetwork, REINSTALL_HINT, shippedFile } from '../onnx.ts';
import { type CtcNetwork, frameAt, LEAST_CHANCE, lettersIn, likely } from './ctc-network.ts';
import type { Choice } from './spelling.ts';

/** How many initials, vowels and finals a Hangul syllable is chosen from, in Unicode's order. */
const JAMO = [19, 21, 28];
const FIRST_SYLLABLE = 0xac00;

function syllablesAt(logits: Float32Array, first: number, chance: number): Choice[] {
  let codes = [{ code: 0, probability: chance }];
  let start = first;
  for (const count of JAMO) {
    const parts = likely(logits, start, count);
    codes = codes
      .flatMap(({ code, probability }) =>
        parts.map((part) => ({ code: code * count + part.index, probability: probability * part.probability })),
      )
      .filter(({ probability }) => probability > LEAST_CHANCE);
    start += count;
  }
  return codes.map(({ code, probability }) => ({
    character: String.fromCodePoint(FIRST_SYLLABLE + code),
    probability,
    capital: 0,
  }));
}

export async function openOwnNetwork(): Promise<CtcNetwork> {
  const card: { alphabet: string } = JSON.parse(await readFile(shippedFile('#models/recogniser.json'), 'utf8'));
  const alphabet = lettersIn(card.alphabet);
  const classes = alphabet.length + 3;
  // The three choices of jamo follow each frame's classes.
  const stride = JAMO.reduce((sum, count) => sum + count, classes);
  return {
    network: await openNetwork(shippedFile('#models/recogniser.onnx'), REINSTALL_HINT),
    framesOf: ([logits = new Float32Array()]) =>
      Array.from({ length: logits.length / stride }, (_, frame) =>
        frameAt(logits, frame * stride, alphabet, (chance) => syllablesAt(logits, frame * stride + classes, chance)),
      ),
  };
}
