// Which items show the text that a selector asks for.
import { type Item, isRegion } from '../look/look.ts';
import { isSlip, occursIn } from '../look/text-match.ts';
import { keyOf, tidy, wholeWordsTest } from './caption.ts';
import { compile, type TextOrPattern, withPatternDeadline } from './pattern.ts';
import { type Text, textsOf } from './texts.ts';

/**
 * - `whole`: for actions and checks that something is there.
 * - `loose`: for checks that something is gone. A part of a word counts, and so does every plausible reading.
 * - `search`: for `find`. As `loose`, and a caption that is a letter or two off counts where nothing else does.
 */
export type Strictness = 'whole' | 'loose' | 'search';

/** `forgiven`: the item matches only if it was misread. */
export type Hits = ReadonlyMap<Item, 'sure' | 'forgiven'>;

export interface TextQuery {
  readonly text?: string | undefined;
  readonly contains?: string | undefined;
  readonly regex?: string | undefined;
}

export const queryOf = (text: TextOrPattern): TextQuery => (typeof text === 'string' ? { text } : text);

type Test = (text: string) => boolean;

/** The line of a paragraph on which the match begins. */
function lineOf({ items }: Text, test: Test): Item {
  const from = (index: number): string =>
    items
      .slice(index)
      .map(({ name }) => name)
      .join(' ');
  return items.findLast((_, index) => index > 0 && test(from(index))) ?? items[0];
}

function passing(texts: readonly Text[], test: Test): Map<Item, 'sure' | 'forgiven'> {
  const hits = new Map<Item, 'sure' | 'forgiven'>();
  for (const text of texts) {
    const isSure = test(text.text);
    if (!isSure && !text.forgiven.some(test)) continue;
    const item = lineOf(text, test);
    if (isSure || !hits.has(item)) hits.set(item, isSure ? 'sure' : 'forgiven');
  }
  return hits;
}

/** Lines with no sign of wrapping still count as one text for a caller who asks for them together. */
function textsAndRuns(items: readonly Item[], query: string): Text[] {
  const texts = textsOf(items);
  const runs = texts.runs(query.length).filter((run) => run.items.every(({ role }) => role === 'text'));
  return [...texts.whole, ...runs];
}

function captionHits(items: readonly Item[], query: string): Hits {
  const key = keyOf(query);
  return passing(textsAndRuns(items, query), (text) => key !== '' && keyOf(text) === key);
}

const wordHits = (items: readonly Item[], query: string): Hits =>
  passing(textsAndRuns(items, query), wholeWordsTest(query));

function looseHits(items: readonly Item[], query: string, strictness: Strictness): Hits {
  const texts = textsOf(items);
  const spanning = [...texts.whole, ...texts.runs(query.length), ...texts.elementRuns(query.length)];
  const hits = passing(spanning, wholeWordsTest(query));
  for (const item of items) {
    const occurs = (text: string): boolean => occursIn(query, text, isRegion(item));
    if ([item.name, item.value ?? ''].some(occurs)) hits.set(item, 'sure');
    else if (hits.has(item) || !isRegion(item)) continue;
    else if (item.otherReadings?.some(occurs) || (strictness === 'search' && isSlip(query, item.name))) {
      hits.set(item, 'forgiven');
    }
  }
  return hits;
}

/** A pattern is never forgiven a letter: it could pass on a reading that nobody asked for. */
function patternHits(items: readonly Item[], source: string, strictness: Strictness): Hits {
  const pattern = compile(source);
  const lines = strictness === 'whole' ? [] : items.filter(isRegion);
  const texts: Text[] = [
    ...textsOf(items).whole.map((text) => ({ ...text, forgiven: [] })),
    ...lines.map((line): Text => ({ items: [line], text: line.name, forgiven: line.otherReadings ?? [] })),
  ];
  // The tidy form has plain spaces and marks. The text as it stands has line breaks and characters such as "…".
  return withPatternDeadline(source, () => passing(texts, (text) => pattern.test(tidy(text)) || pattern.test(text)));
}

/** The items that pass every text option. Undefined if the query has none. */
export function hitsOf(
  items: readonly Item[],
  { text, contains, regex }: TextQuery,
  strictness: Strictness,
): Hits | undefined {
  const isLoose = strictness !== 'whole';
  const [first, ...others] = [
    text !== undefined && (isLoose ? looseHits(items, text, strictness) : captionHits(items, text)),
    contains !== undefined &&
      (strictness === 'loose' ? looseHits(items, contains, strictness) : wordHits(items, contains)),
    regex !== undefined && patternHits(items, regex, strictness),
  ].filter((hits) => hits !== false);
  return first && new Map([...first].filter(([item]) => others.every((hits) => hits.has(item))));
}

/** Whether a region's caption, or the paragraph that it begins, is this text. */
export const readsAs = (items: readonly Item[], region: Item, text: string): boolean =>
  text === '' ? region.name === '' : captionHits(items, text).has(region);
