// Pixels are read line by line. This finds the lines that are one text.
import { inOneColumn, type Rect } from '../geometry.ts';
import { type Item, isRegion, type RegionItem } from '../look/look.ts';

/** Lines from top to bottom. */
export type Lines = readonly [RegionItem, ...RegionItem[]];

// A box hugs its ink, so a line with no tall letters is about half as high as its neighbour. These are in line heights.
/** Double spacing leaves this much between lines. */
const MOST_GAP = 1.5;
/** Running text leaves no more than this. Most menus leave more. */
const MOST_PROSE_GAP = 0.8;
/** How far the left edges, the middles or the right edges of two lines may differ. */
const ALIGNMENT_SLACK = 1;
const LEAST_HEIGHT_RATIO = 0.45;

/** A line this long is part of a sentence and no menu entry. Chinese and Japanese have no spaces, so letters count. */
const PROSE = { words: 4, koreanWords: 3, ideographs: 10 };

const gapBelow = (upper: Rect, lower: Rect): number =>
  (lower.y - upper.y - upper.height) / Math.max(upper.height, lower.height);

function isNextLine(upper: Rect, lower: Rect): boolean {
  const [least, most] = [Math.min(upper.height, lower.height), Math.max(upper.height, lower.height)];
  const edges = ({ x, width }: Rect): number[] => [x, x + width / 2, x + width];
  const isAligned = edges(upper).some((edge, at) => Math.abs(edge - (edges(lower)[at] ?? 0)) <= ALIGNMENT_SLACK * most);
  return isAligned && least >= LEAST_HEIGHT_RATIO * most && gapBelow(upper, lower) <= MOST_GAP;
}

/** Aligned lines that stand close under one another: a paragraph, a list or a menu. Each line is in exactly one stack. */
export function stacksOf(items: readonly Item[]): Lines[] {
  const lines = items.filter(isRegion).filter(({ name }) => name !== '');
  const stacks: [RegionItem, ...RegionItem[]][] = [];
  for (const line of lines.toSorted((a, b) => a.bounds.y - b.bounds.y)) {
    const stack = stacks.findLast((lines) => {
      const { bounds } = lines.at(-1) ?? lines[0];
      const isAbove = bounds.y + bounds.height / 2 < line.bounds.y;
      return isAbove && inOneColumn(bounds, line.bounds) && isNextLine(bounds, line.bounds);
    });
    if (stack) stack.push(line);
    else stacks.push([line]);
  }
  return stacks;
}

const wordsIn = (text: string): number => text.match(/\p{L}+/gu)?.length ?? 0;

function isProse(text: string): boolean {
  const words = wordsIn(text);
  const ideographs = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu)?.length ?? 0;
  return words >= (/\p{sc=Hangul}/u.test(text) ? PROSE.koreanWords : PROSE.words) || ideographs >= PROSE.ideographs;
}

/** Korean and Japanese sentences in a dialog often have no full stop, and show their end by the form of the verb. */
const endsSentence = (text: string): boolean =>
  /(?:[.!?…。！？]|니다|[세어아해예에]요|ます|ません|です|した)["'”’)]?$/.test(text);

export const startsInLowerCase = (text: string): boolean => /^\p{Ll}/u.test(text);

/** Whether the first word of the lower line would not have fitted into the upper one. */
function isFull(upper: RegionItem, { name, bounds }: RegionItem, stack: Lines): boolean {
  const firstWord = (bounds.width * (name.search(/ |$/) + 1)) / name.length;
  return stack.every((line) => upper.bounds.width + firstWord + bounds.height > line.bounds.width);
}

/** Whether the line at `index` goes on with the sentence in the line above, which belongs to a text that began `first`. */
function continues(stack: Lines, index: number, first: RegionItem): boolean {
  const [upper, lower] = [stack[index - 1], stack[index]];
  if (!upper || !lower || endsSentence(upper.name) || upper.name.endsWith(':')) return false;
  // A plate is a control of its own, whatever its caption says.
  if (upper.role !== 'text' || lower.role !== 'text') return false;
  const isTight = gapBelow(upper.bounds, lower.bounds) <= MOST_PROSE_GAP;
  if (isTight && /[,、]$|\p{L}-$/u.test(upper.name)) return true;
  if (startsInLowerCase(lower.name) && !startsInLowerCase(first.name)) {
    // A list of files also mixes capitals and small letters, but its lines are single words that leave room.
    const words = wordsIn(upper.name);
    return (
      isProse(upper.name) || (isFull(upper, lower, stack) && (isTight ? words > 1 || stack.length === 2 : words > 2))
    );
  }
  if (!isTight) return false;
  // Capitals say nothing here, so the lines must be long and lead to the end of a sentence, which a list does not.
  const rest = stack.slice(index - 1);
  const end = rest.findIndex(({ name }) => endsSentence(name));
  return end > 0 && rest.slice(0, end).every(({ name }) => isProse(name));
}

/** Cuts a stack into its texts. A line stands alone unless there is evidence that a sentence wraps onto it. */
export function paragraphsIn(stack: Lines): Lines[] {
  const paragraphs: [RegionItem, ...RegionItem[]][] = [];
  for (const [index, line] of stack.entries()) {
    const open = paragraphs.at(-1);
    if (open && continues(stack, index, open[0])) open.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}
