// From the inspector's probabilities to flaws that are sure enough to report.
import { intersect, type Rect, shareInside, whole } from '../../src/core/geometry.ts';
import type { FlawedLine, Picture } from '../../src/core/vision.ts';
import type { Lexicon } from '../read/lexicon.ts';
import { type Recogniser, WORDED } from '../read/recogniser.ts';
import { isBelieved, type Line } from '../regions.ts';
import { isCovered } from './cover.ts';
import type { Inspector } from './inspector.ts';

const SURE = { cut: 0.75, overlap: 0.88, boxes: 0.95 };
/** With a broken word at that end, this much is enough. */
const LIKELY_CUT = 0.1;
/** A line that can be read with more certainty has nothing over it, whatever its font looks like. */
const GARBLED = 0.1;
/** In pixels. In smaller text, a cut letter cannot be told from a whole one. */
const LEAST_HEIGHT = 8;
/** A shorter line may be an icon or a piece of scenery. */
const LEAST_LETTERS = 3;
/** The detector's score for a line that is something, even if it cannot be read. */
const SURE_LINE = 0.6;
/** In heights of the line: the room that a cut between two letters leaves, to a window's edge and to a control's. */
const TIGHT = { window: 0.3, control: 0.75 };
/** With more, the rest are not inspected. A page of small print has about 200. */
const MOST_LINES = 600;
/** In heights of a line in capitals: how far below it an underscore lies. */
const UNDERSCORE_DEPTH = 0.3;

export interface Evidence {
  readonly picture: Picture;
  readonly lines: readonly Line[];
  readonly controls: readonly Rect[];
}

export interface Means {
  readonly inspect: Inspector;
  readonly recogniser: Recogniser;
  readonly lexicon: Lexicon;
}

type Side = -1 | 1;

const lettersIn = (text: string): number => [...text].filter((character) => WORDED.test(character)).length;

/** Whether the word at one end of an English line is only a part of one. */
function isBroken(text: string, side: Side, { knows, starts }: Lexicon): boolean {
  const words = text.split(' ');
  const [word = '', ...others] = side < 0 ? words : words.toReversed();
  const isEnglish = others.filter((other) => knows(other.toLowerCase())).length >= 2;
  if (!isEnglish || !/^[a-z]{2,}$/.test(word) || knows(word)) return false;
  return side < 0 || starts(word);
}

/** Whether one end of a line is right at the edge of the window, or of its control. */
function isTight({ picture, controls }: Evidence, line: Rect, side: Side): boolean {
  const room = ({ x, width }: Rect): number => (side < 0 ? line.x - x : x + width - line.x - line.width) / line.height;
  const isPlate = (control: Rect): boolean => shareInside(line, control) > 0.8 && control.height > 1.5 * line.height;
  return room(whole(picture)) <= TIGHT.window || controls.some((each) => isPlate(each) && room(each) <= TIGHT.control);
}

/** A caption that fills its control, and starts in the middle of a sentence where all the others have a capital. */
function lacksItsStart(evidence: Evidence, line: Line): boolean {
  const starts = evidence.lines.filter((other) => other !== line && isBelieved(other) && /^\p{L}{3}/u.test(other.text));
  const isOdd =
    /^\p{Ll}.* .* /u.test(line.text) && starts.length > 1 && starts.every(({ text }) => !/^\p{Ll}/u.test(text));
  return isOdd && isTight(evidence, line.bounds, -1) && isTight(evidence, line.bounds, 1);
}

async function flawOf(
  { inspect, lexicon }: Means,
  evidence: Evidence,
  line: Line,
): Promise<FlawedLine['flaw'] | undefined> {
  const { bounds, text, certainty } = line;
  const { cutLeft, cutRight, overlap, boxes } = await inspect(evidence.picture, bounds);
  if (boxes >= SURE.boxes) return 'boxes';
  if (lettersIn(text) < LEAST_LETTERS) return undefined;
  if (overlap >= SURE.overlap && certainty < GARBLED) return 'overlap';
  if (!isBelieved(line) || /(\.\.|…)$/.test(text)) return undefined;
  function isCutAt(side: Side, chance: number): boolean {
    // A path that starts right at the window's edge is whole.
    if (side < 0 && /^[/.\\]/.test(text)) return false;
    const isLikely = chance >= LIKELY_CUT || isTight(evidence, bounds, side);
    const isCut = chance >= SURE.cut || (isLikely && isBroken(text, side, lexicon));
    return (isCut || (side < 0 && lacksItsStart(evidence, line))) && !isCovered(evidence.picture, bounds, side);
  }
  return isCutAt(-1, cutLeft) || isCutAt(1, cutRight) ? 'cut' : undefined;
}

/** A line's box hugs its letters, and so may leave out the underscores of a key such as MENU_TITLE. */
async function withUnderscores(
  { recogniser }: Means,
  picture: Picture,
  { bounds, text }: Line,
): Promise<FlawedLine | undefined> {
  if (!/^(?:[A-Z\d_]+(?: [A-Z\d_]+){1,4}|[a-z\d_]+(?: [a-z\d_]+){1,4})$/.test(text)) return undefined;
  const deeper = intersect({ ...bounds, height: Math.ceil((1 + UNDERSCORE_DEPTH) * bounds.height) }, whole(picture));
  const again = deeper && (await recogniser.read(picture, deeper)).text;
  return again && again.split('_').length > text.split('_').length
    ? { flaw: 'underscores', bounds, text: again }
    : undefined;
}

export async function flawsOf(means: Means, evidence: Evidence): Promise<FlawedLine[]> {
  const isLine = (line: Line): boolean =>
    line.bounds.height >= LEAST_HEIGHT && (isBelieved(line) || line.score >= SURE_LINE);
  const flaws: FlawedLine[] = [];
  for (const line of evidence.lines.filter(isLine).slice(0, MOST_LINES)) {
    const { bounds, text } = line;
    const flaw = await flawOf(means, evidence, line);
    const found = flaw ? { flaw, bounds, text } : await withUnderscores(means, evidence.picture, line);
    // Two lines that overlap are one flaw.
    const isKnown = flaw === 'overlap' && flaws.some((other) => other.flaw === flaw && intersect(other.bounds, bounds));
    if (found && !isKnown) flaws.push(found);
  }
  return flaws;
}
