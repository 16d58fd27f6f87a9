// Where in a line of text the words are that a selector asked for.
import { centre, type Point } from '../geometry.ts';
import type { RegionItem } from '../look/look.ts';
import { tidy, withoutCase } from './caption.ts';
import type { TextQuery } from './hits.ts';
import { compile, withPatternDeadline } from './pattern.ts';

/** Widths in a usual font, beside an average small letter. */
function widthOf(text: string): number {
  const ofOne = (character: string): number =>
    /[ijlftrI.,:;'!|() ]/.test(character)
      ? 0.55
      : /\p{Lo}/u.test(character)
        ? 1.75
        : /[mw\p{Lu}]/u.test(character)
          ? 1.25
          : 1;
  return [...text].reduce((sum, character) => sum + ofOne(character), 0);
}

function spanOf(line: string, { contains, regex }: TextQuery): [number, number] | undefined {
  if (regex !== undefined) {
    const found = withPatternDeadline(regex, () => compile(regex).exec(line));
    return found ? [found.index, found[0].length] : undefined;
  }
  if (contains === undefined) return undefined;
  // The first word is enough, and the rest may be on the next line.
  const [plain, whole] = [withoutCase(line), withoutCase(contains)];
  const words = plain.includes(whole) ? whole : (whole.split(' ')[0] ?? '');
  const isApart = (at: number): boolean => !/\w/.test(plain.charAt(at - 1) + plain.charAt(at + words.length));
  const starts = [...plain].map((_, at) => at).filter((at) => plain.startsWith(words, at));
  const start = starts.find(isApart) ?? starts[0];
  return start === undefined ? undefined : [start, words.length];
}

/**
 * The middle of the matching words, judged from the widths of the letters. A line may hold a link, or two captions that
 * were read as one. Undefined for a control, all of which takes the press.
 */
export function wordsIn({ role, name, bounds }: RegionItem, query: TextQuery): Point | undefined {
  const line = tidy(name);
  const [start = 0, length] = (role === 'text' && spanOf(line, query)) || [];
  if (!length) return undefined;
  const share = (widthOf(line.slice(0, start)) + widthOf(line.slice(start, start + length)) / 2) / widthOf(line);
  return { x: Math.round(bounds.x + share * (bounds.width - 1)), y: centre(bounds).y };
}
