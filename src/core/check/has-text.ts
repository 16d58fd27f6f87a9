// The text that an item shows, for `--has-text`, `--has-words` and `--has-regex`.
import { describe, Family, type Item, isRegion, type Look } from '../look/look.ts';
import { isSameCaption, tidy, wholeWordsTest } from '../select/caption.ts';
import { isFoundIn } from '../select/pattern.ts';
import { textsOf } from '../select/texts.ts';
import { has, isContainer } from '../vocabulary.ts';

export interface TextConditions {
  readonly hasText?: string | undefined;
  readonly hasWords?: string | undefined;
  readonly hasRegex?: string | undefined;
}

export const asksOfText = ({ hasText, hasWords, hasRegex }: TextConditions): boolean =>
  (hasText ?? hasWords ?? hasRegex) !== undefined;

/** A field's value. Otherwise the item's caption, and what its descendants add to that. */
export function textIn(item: Item, family: Family): string {
  if (item.value !== undefined) return item.value;
  if (has(item, 'password') || item.role === 'textbox') return '';
  const inner = family.children(item).map((child) => tidy(textIn(child, family)));
  // A container's name is a label for screen readers, and is not shown.
  const own = isContainer(item) && inner.some(Boolean) ? '' : tidy(item.name);
  return [own, ...inner.filter((text) => !own.includes(text))].filter(Boolean).join(' ');
}

/** In a tree, case counts. In pixels, the text is the region's paragraph, and is forgiven what a selector is. */
export function judgeText(
  { items, unknown }: Pick<Look, 'items' | 'unknown'>,
  item: Item,
  { hasText, hasWords, hasRegex }: TextConditions,
): { verdict: 'met' | 'unmet' | 'unknown'; says: string } {
  const name = describe(item);
  if (has(item, 'password')) return { verdict: 'unknown', says: `${name} is a password, which is never read` };
  const family = new Family(items);
  const paragraph = isRegion(item) ? textsOf(items).whole.find((each) => each.items.includes(item)) : undefined;
  const text = paragraph?.text ?? textIn(item, family);
  const readings = [text, ...(paragraph?.forgiven ?? [])];
  const says = `${name} shows ${JSON.stringify(text.slice(0, 200))}`;

  const isWhole = (wanted: string): boolean =>
    isRegion(item) ? readings.some((each) => isSameCaption(each, wanted)) : tidy(text) === tidy(wanted);
  const holdsWords = (wanted: string): boolean =>
    readings.some(wholeWordsTest(wanted)) && (isRegion(item) || tidy(text).includes(tidy(wanted)));
  const holds =
    (hasText === undefined || isWhole(hasText)) &&
    (hasWords === undefined || holdsWords(hasWords)) &&
    (hasRegex === undefined || isFoundIn(hasRegex, tidy(text)) || isFoundIn(hasRegex, text));
  // Words that were found are there, whatever else is. A whole text or a pattern also says what is not.
  if (holds && (hasText ?? hasRegex) === undefined) return { verdict: 'met', says };
  const parts = [item, ...family.descendants(item)];
  const mayHoldMore = isContainer(item) || item.role === 'canvas' || parts.length > 1;
  const why =
    (mayHoldMore && unknown) ||
    (parts.some(({ unread }) => unread) && 'some of its rows were not read') ||
    ((isRegion(item) || item.role === 'canvas') && text === '' && 'it may have text that cannot be read');
  return why ? { verdict: 'unknown', says: `${says}, but ${why}` } : { verdict: holds ? 'met' : 'unmet', says };
}
