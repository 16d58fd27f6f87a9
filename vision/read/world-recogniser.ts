// The second recogniser: Japanese, Traditional Chinese, Cyrillic, accented Latin and LED digits.
// Its output: models/train/networks/world_recogniser.py.
import { readFile } from 'node:fs/promises';
import { openNetwork, REINSTALL_HINT, shippedFile } from '../onnx.ts';
import { type CtcNetwork, frameAt, LEAST_CHANCE, lettersIn, likely } from './ctc-network.ts';
import { FOREIGN } from './recogniser.ts';
import type { Choice } from './spelling.ts';

/** Two frames share one choice of Chinese character. */
const FRAMES_PER_COLUMN = 2;
/** A Chinese character with less chance is not worth naming, which is the slowest part. */
const LEAST_HAN = 0.03;

export async function openWorldNetwork(): Promise<CtcNetwork> {
  const card: { alphabet: string; han: string } = JSON.parse(await readFile(shippedFile('#models/world.json'), 'utf8'));
  const [alphabet, han] = [lettersIn(card.alphabet), [FOREIGN, ...card.han]];
  const classes = alphabet.length + 3;
  const hanAt = (names: Float32Array, frame: number, chance: number): Choice[] =>
    likely(names, Math.floor(frame / FRAMES_PER_COLUMN) * han.length, han.length)
      .map(({ index, probability }) => ({
        character: han[index] ?? FOREIGN,
        probability: chance * probability,
        capital: 0,
      }))
      .filter(({ probability }) => probability > LEAST_CHANCE);
  return {
    network: await openNetwork(shippedFile('#models/world.onnx'), REINSTALL_HINT),
    framesOf: ([logits = new Float32Array(), names = new Float32Array()]) =>
      Array.from({ length: logits.length / classes }, (_, frame) =>
        frameAt(logits, frame * classes, alphabet, (chance) => (chance < LEAST_HAN ? [] : hanAt(names, frame, chance))),
      ),
  };
}
