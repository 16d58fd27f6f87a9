// Reading the lines of one picture. Lines that were sure tell which script the others are likely in.
import type { Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import type { Box } from '../detect/box.ts';
import { isBelieved, type Line } from '../regions.ts';
import { cutAtGaps, gapsLikeItsBar } from './gaps.ts';
import { HAN, KANA, WORLD_LETTER } from './handing-over.ts';
import type { Language } from './languages.ts';
import { DOUBTFUL_BELOW, FOREIGN, type Recogniser } from './recogniser.ts';

/** One line may be a name, or an entry of a list of languages. */
const LEAST_WITNESSES = 2;

const isSure = (line: Line): boolean => isBelieved(line) && line.certainty >= DOUBTFUL_BELOW;

async function readBox(picture: Picture, box: Box, all: readonly Rect[], recogniser: Recogniser): Promise<Line[]> {
  const line = { ...box, ...(await recogniser.read(picture, box.bounds)) };
  const pieces: Line[] = [];
  const gaps = isBelieved(line) ? (line.gaps ?? gapsLikeItsBar(picture, box.bounds, all)) : [];
  for (const bounds of gaps.length > 0 ? cutAtGaps(box.bounds, gaps) : [])
    pieces.push({ ...box, bounds, ...(await recogniser.read(picture, bounds)) });
  // A gap may also be letters that could not be read, and the pieces are then no better.
  return pieces.length > 1 && pieces.every(isSure) ? pieces : [line];
}

export async function readLines(
  picture: Picture,
  boxes: readonly Box[],
  { main, world, chinese }: Language,
): Promise<Line[]> {
  const lines: Line[] = [];
  const places = boxes.map(({ bounds }) => bounds);
  for (const box of boxes) lines.push(...(await readBox(picture, box, places, main)));
  const count = (test: (line: Line) => boolean): number => lines.filter((line) => isSure(line) && test(line)).length;
  const isSimplified =
    count((line) => line.isSimplified === true) >= LEAST_WITNESSES && count(({ text }) => KANA.test(text)) === 0;
  const isWorld =
    count(({ text }) => WORLD_LETTER.test(text) && /^[\P{L}\p{sc=Latin}\p{sc=Cyrillic}]+$/u.test(text)) >=
    LEAST_WITNESSES;

  async function revised(line: Line): Promise<Line> {
    const { kind, bounds, score, text } = line;
    if (chinese && isSimplified && !line.isSimplified && (HAN.test(text) || text.includes(FOREIGN))) {
      const reading = await chinese.read(picture, bounds);
      if (HAN.test(reading.text) && reading.certainty >= DOUBTFUL_BELOW) return { kind, bounds, score, ...reading };
    }
    if (world && isWorld && isBelieved(line) && !isSure(line)) {
      const reading = await world.read(picture, bounds);
      const isBetter =
        WORLD_LETTER.test(reading.text) && !reading.text.includes(FOREIGN) && !/\p{sc=Hangul}/u.test(text);
      if (isBetter) return { kind, bounds, score, ...reading };
    }
    return line;
  }
  const result: Line[] = [];
  for (const line of lines) result.push(await revised(line));
  return result;
}
