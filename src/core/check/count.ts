// Whether a selector has exactly so many matches.
import { describe, type Item, isRegion, type Look } from '../look/look.ts';
import { isNearMiss } from '../look/text-match.ts';
import { unreadRows } from '../select/doubts.ts';
import { describeSelector, type MatchOptions, matches, type Selector, withoutNear } from '../select/selector.ts';
import { has } from '../vocabulary.ts';
import { counted } from '../wording.ts';
import { coveredMatch, unnamedIcon } from './absence.ts';

/** A region that was not counted, and that would match if it had been read or classified better. */
function possibleMatch(
  seen: Look,
  selector: Selector,
  found: readonly Item[],
  options: MatchOptions,
): Item | undefined {
  const { text, contains, regex, role, icon, ...rest } = selector;
  const isNew = (item: Item): boolean => !found.includes(item);
  const unsure = matches(seen.items, selector, { ...options, withUnsure: true }).find(isNew);
  if (unsure || selector.image !== undefined) return unsure;
  const others = matches(seen.items, { ...withoutNear(rest), nth: undefined }, { ...options, withUnsure: true })
    .filter(isRegion)
    .filter(isNew);
  const words = text ?? contains;
  if (words !== undefined) return others.find((item) => has(item, 'doubtful') && isNearMiss(words, item.name));
  if (regex !== undefined) return others.find((item) => has(item, 'doubtful'));
  if (icon !== undefined) return unnamedIcon({ items: others }, []);
  const isEstimate = role !== undefined && !['control', 'button', 'text'].includes(role) && seen.silent.length > 0;
  return isEstimate ? others.find((item) => item.role === 'control' && !item.appearance?.role) : undefined;
}

function whyIncomplete(seen: Look, selector: Selector, found: readonly Item[], options: MatchOptions) {
  if (seen.unknown) return seen.unknown;
  const unread = unreadRows(seen.items, selector, options);
  if (unread > 0) return `${unread} rows are out of view and were not read`;
  const covered = coveredMatch(seen, selector, 'whole');
  if (covered) return `one more may be covered by ${covered}`;
  const possible = possibleMatch(seen, selector, found, options);
  return possible && `${describe(possible)} may be one more`;
}

/** `found` is what the selector matches in `seen`. Too many is a sure failure. The right number needs a complete look. */
export function judgeCount(
  seen: Look,
  selector: Selector,
  found: readonly Item[],
  wanted: number,
  options: MatchOptions = {},
): { verdict: 'met' | 'unmet' | 'unknown'; says: string } {
  const says = `${describeSelector(selector)} fits ${counted(found.length, 'item')}`;
  const why = found.length > wanted ? undefined : whyIncomplete(seen, selector, found, options);
  if (why) return { verdict: 'unknown', says: `${says}, but ${why}` };
  return found.length === wanted ? { verdict: 'met', says } : { verdict: 'unmet', says: `${says}, not ${wanted}` };
}
