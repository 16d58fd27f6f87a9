// The number that an item shows, for `--number`.
import { describe, type Item, isRegion } from '../look/look.ts';
import { keyOf, tidy } from '../select/caption.ts';
import { queryOf } from '../select/hits.ts';
import { compile, isFoundIn, withPatternDeadline } from '../select/pattern.ts';
import { type MatchOptions, matches, nearOf, type Selector } from '../select/selector.ts';
import { has } from '../vocabulary.ts';
import { type Comparison, compare, numbersIn, STRAY_LETTER, type Written } from './number.ts';
import { valuesOf } from './shown-text.ts';

const shownBy = (item: Item): string => item.value || item.name;
export const hasNumber = (item: Item): boolean => /\d/.test(tidy(shownBy(item)));

/** The matches that show a number. A label stands for its value, which is beside it or follows it in one line. */
export function numberHolders(
  items: readonly Item[],
  found: readonly Item[],
  selector: Selector,
  options: MatchOptions,
): Item[] {
  const { text, contains } = selector;
  const near = nearOf(selector) ?? text ?? contains;
  const own = found.filter(hasNumber);
  const isOnlyNear = [text, contains, selector.regex, selector.role, selector.image, selector.id, selector.label].every(
    (part) => part === undefined,
  );
  if (near === undefined || (own.length > 0 && !isOnlyNear) || (nearOf(selector) !== undefined && !isOnlyNear))
    return own;
  if (selector.id !== undefined || selector.label !== undefined) return own;
  const rest = { region: selector.region, within: selector.within, nth: selector.nth };
  const isLabel = (words: string): boolean =>
    typeof near === 'string' ? keyOf(words) === keyOf(near) : isFoundIn(near.regex, words);
  const isLabelled = (item: Item): boolean => {
    const shown = tidy(shownBy(item));
    return numbersIn(shown).some(({ start }) => start > 0 && isLabel(shown.slice(0, start)));
  };
  const inOne = matches(items, { ...rest, ...(typeof near === 'string' ? { contains: near } : near) }, options).filter(
    isLabelled,
  );
  // A text that starts with a word is the next label, even if it has a digit in it.
  const isValue = (item: Item): boolean => hasNumber(item) && !/^\p{L}{3}/u.test(shownBy(item));
  const labels = matches(items, queryOf(near));
  const others = { ...options, candidates: items.filter((item) => !labels.includes(item)) };
  const beside = typeof near === 'string' ? { near } : { nearRegex: near.regex };
  if (inOne.length > 0) return inOne;
  const nearest = matches(items, { ...rest, ...beside, regex: '[\\p{L}\\p{N}]' }, others).filter(isValue);
  if (nearest.length > 0 || typeof near !== 'string') return nearest;
  // The nearest text of a heading is the next heading, and its number stands under it.
  return matches(items, rest, { ...options, candidates: valuesOf(items, near).items.filter(isValue) });
}

/** Those that the pattern, or its first group, touches. */
function numbersAt(text: string, regex: string | undefined): Written[] {
  const all = numbersIn(text);
  if (regex === undefined) return all;
  const pattern = new RegExp(compile(regex), `${compile(regex).flags}d`);
  const { indices } = withPatternDeadline(regex, () => pattern.exec(tidy(text))) ?? {};
  const [from = 0, to = 0] = indices?.[1] ?? indices?.[0] ?? [];
  const touched = all.filter(({ start, text: written }) => start < to && start + written.length > from);
  return touched.length > 0 ? touched : all;
}

export function judgeNumber(
  item: Item,
  wanted: Comparison,
  regex?: string,
): { verdict: 'met' | 'unmet' | 'unknown'; says: string } {
  const name = describe(item);
  const unknown = (why: string) => ({ verdict: 'unknown', says: `${name} ${why}` }) as const;
  if (has(item, 'password')) return unknown('is a password, which is never read');
  const text = shownBy(item);
  const [number, ...more] = numbersAt(text, regex);
  if (!number) return { verdict: 'unmet', says: `${name} shows no number` };
  if (more.length > 0) return unknown(`shows ${more.length + 1} numbers; pick one with a group in --regex`);
  if (/^ ?\p{L}{0,2}\.{3}/u.test(tidy(text).slice(number.start + number.text.length))) return unknown('is cut off');
  if (!number.value) return unknown(`shows ${number.text}, which is not one number`);
  const holds = compare(number.value, wanted);
  if (holds === undefined)
    return unknown(`shows ${number.text}, which may be ${number.value.join(' or ')}; write --number in the same style`);
  const isContradicted = (item.otherReadings ?? []).some((other) => {
    const [rival, ...others] = numbersAt(other, regex);
    return rival?.value !== undefined && others.length === 0 && compare(rival.value, wanted) !== holds;
  });
  if (isRegion(item) && (has(item, 'doubtful') || isContradicted || STRAY_LETTER.test(text)))
    return unknown('may be misread');
  return {
    verdict: holds ? 'met' : 'unmet',
    says: `${name} shows ${number.text}, which is ${holds ? '' : 'not '}${wanted.text}`,
  };
}
