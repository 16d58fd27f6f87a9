// PP-OCR's recognisers, from v3 on: the pinned Chinese one, and those that the user adds.
import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { openNetwork, unavailable } from '../onnx.ts';
import { planes } from '../pixels.ts';
import { otherReadingsOf, PLAUSIBLE_ODDS, type Rival } from './other-readings.ts';
import { framed, highest, type Reading, type Recogniser, WORDED } from './recogniser.ts';

const HEIGHT = 48;
const MARGINS = { across: 0.3, down: 0.18 };

export interface PaddleFiles {
  readonly network: string;
  /** PaddleOCR's inference.yml, or a text file with one character a line. */
  readonly dictionary: string;
}

export interface PaddleRecogniser extends Recogniser {
  release(): Promise<void>;
}

const Settings = z.object({ PostProcess: z.object({ character_dict: z.array(z.string()) }) });

async function readDictionary(file: string): Promise<string[]> {
  const text = await readFile(file, 'utf8');
  if (!file.endsWith('.yml')) return text.replace(/\r?\n$/, '').split(/\r?\n/);
  const { parse } = await import('yaml');
  // The failsafe schema keeps entries such as `~` and `0` as the characters that they are.
  const settings = Settings.safeParse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
  if (!settings.success) throw new Error('it has no list PostProcess.character_dict');
  return settings.data.PostProcess.character_dict;
}

interface Letter {
  readonly character: string;
  readonly probability: number;
  readonly rivals: readonly Rival[];
}

function readingOf(letters: readonly Letter[]): Reading {
  const worded = letters.filter(({ character }) => WORDED.test(character));
  const probabilities = (worded.length > 0 ? worded : letters).map(({ probability }) => probability);
  const text = letters.map(({ character }) => character).join('');
  return {
    text: text.replace(/\s+/g, ' ').trim(),
    certainty: Math.min(1, ...probabilities),
    confidence: probabilities.reduce((sum, probability) => sum + probability, 0) / Math.max(1, probabilities.length),
    others: otherReadingsOf(
      letters.map(({ character, rivals }) => ({ text: character, rivals })),
      '',
    ),
  };
}

/** The other classes of one frame that are plausible. The blank is a rival with no text. */
function rivalsIn(frame: Float32Array, best: number, characters: readonly string[]): Rival[] {
  const top = frame[best] ?? 1;
  if (best === 0 || 1 - top < PLAUSIBLE_ODDS * top) return [];
  return [...frame.entries()]
    .filter(([index, probability]) => index !== best && probability >= PLAUSIBLE_ODDS * top)
    .map(([index, probability]) => ({
      text: index === 0 ? '' : (characters[index - 1] ?? ' '),
      odds: probability / top,
    }));
}

/** Greedy CTC: a run of frames with one class is one letter. */
function lettersOf(probabilities: Float32Array, classes: number, characters: readonly string[]): Letter[] {
  const letters: Letter[] = [];
  let previous = 0;
  for (let start = 0; start < probabilities.length; start += classes) {
    const best = highest(probabilities, start, classes);
    const rivals = rivalsIn(probabilities.subarray(start, start + classes), best, characters);
    // The blank comes before the dictionary, and the space after it.
    const letter = { character: characters[best - 1] ?? ' ', probability: probabilities[start + best] ?? 0, rivals };
    const same = best !== 0 && best === previous ? letters.pop() : undefined;
    if (best !== 0) letters.push(same && same.probability > letter.probability ? same : letter);
    previous = best;
  }
  return letters;
}

export async function openPaddleRecogniser(files: PaddleFiles, hint: string): Promise<PaddleRecogniser> {
  const characters = await readDictionary(files.dictionary).catch((cause) => {
    throw unavailable(files.dictionary, cause, hint);
  });
  const network = await openNetwork(files.network, hint);
  return {
    release: network.release,
    async read(picture, line) {
      const { rect, width } = framed(picture, line, MARGINS, HEIGHT);
      const colours = planes(picture, rect, { width, height: HEIGHT });
      const size = width * HEIGHT;
      const blueFirst = new Float32Array(3 * size);
      for (let plane = 0; plane < 3; plane++) {
        for (let at = 0; at < size; at++)
          blueFirst[plane * size + at] = (colours[(2 - plane) * size + at] ?? 0) / 127.5 - 1;
      }
      const [output] = await network.run(blueFirst, [1, 3, HEIGHT, width]);
      const classes = output?.dims[2] ?? 0;
      if (!output || ![1, 2].includes(classes - characters.length)) {
        throw unavailable(files.network, `it has ${classes} classes for ${characters.length} characters`, hint);
      }
      return readingOf(lettersOf(output.data, classes, characters));
    },
  };
}
