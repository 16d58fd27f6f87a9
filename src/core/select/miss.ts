// Why a selector matched nothing, and which captions came nearest.
import { Labels } from '../layout/labels.ts';
import { describe, type Item, isRegion, shownRole } from '../look/look.ts';
import { likeness, occursIn } from '../look/text-match.ts';
import { has } from '../vocabulary.ts';
import { counted } from '../wording.ts';
import { isSameCaption, tidy, wholeWordsTest } from './caption.ts';
import { describeText, type TextOrPattern } from './pattern.ts';
import {
  anchorsOf,
  fitsRole,
  type MatchOptions,
  matches,
  nearOf,
  parentOf,
  parentsOf,
  type Selector,
  withoutNear,
} from './selector.ts';
import { textsOf } from './texts.ts';

export interface NearCaption {
  readonly item: Item;
  readonly text: string;
  /** What to write to match it. Missing where the text cannot be quoted safely for every shell. */
  readonly option: string | undefined;
}

export interface Miss {
  /** What to add to "nothing matches …". It starts with a colon, or is empty. */
  readonly why: string;
  readonly nearest: readonly NearCaption[];
}

const MOST_NAMED = 3;
/** Captions that share less than this with the query are no help. */
const LEAST_LIKENESS = 0.5;
/** A longer text is shown cut, and is compared only by whether it holds the query. */
const LONGEST_SHOWN = 120;

/** The caller may paste this into a shell, where text from the screen must stay text. */
function optionFor(name: string, text: string): string | undefined {
  if (text.length > LONGEST_SHOWN) return undefined;
  if (/^[\p{L}\p{N}\p{M} .,:;?+=/'()#@*<>[\]_-]*$/u.test(text)) return `--${name} "${text}"`;
  return /['‚‛\p{C}]/u.test(text) ? undefined : `--${name} '${text}'`;
}

function nearestCaptions(items: readonly Item[], query: string, { role }: Selector, name: string): NearCaption[] {
  const hasWords = wholeWordsTest(query);
  const rated = textsOf(items).whole.flatMap(({ items: [item], text: raw }) => {
    const text = tidy(raw);
    const isPart = occursIn(query, text, isRegion(item));
    const isComparable = text.length <= Math.min(LONGEST_SHOWN, 3 * query.length);
    const score = Number(isPart) + (isComparable ? likeness(query, text) : 0) - Number(has(item, 'offscreen')) / 100;
    const holdsPart = text.length > 1 && occursIn(text, query, isRegion(item));
    return score >= LEAST_LIKENESS || holdsPart ? [{ item, text, score }] : [];
  });
  const best = rated.sort((a, b) => b.score - a.score).slice(0, 10 * MOST_NAMED);
  return best
    .filter((each, index) => best.findIndex(({ item, text }) => item === each.item || text === each.text) === index)
    .slice(0, MOST_NAMED)
    .map(({ item, text }) => {
      const isPart = name !== 'near' && hasWords(text) && !isSameCaption(text, query);
      const byText = isPart ? optionFor('contains', query) : optionFor(name === 'near' ? name : 'text', text);
      const byRole = name === 'near' || fitsRole(item, role) ? '' : ` --role ${shownRole(item)}`;
      const shown = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
      return { item, text: shown, option: byText && byText + byRole };
    });
}

function whyNotNear(items: readonly Item[], near: TextOrPattern, elsewhere: readonly Item[]): Miss {
  const [anchor] = anchorsOf(items, near, 'whole');
  if (!anchor) {
    const nearest = typeof near === 'string' ? nearestCaptions(items, near, {}, 'near') : [];
    return { why: `: no caption is ${describeText(near)}`, nearest };
  }
  const labels = new Labels(items);
  const [closest] = labels.nearest(anchor, elsewhere);
  const ownership = closest && labels.ownership(anchor, closest.item);
  if (!closest || ownership?.kind !== 'other') return { why: '', nearest: [] };
  const owner = ownership.label ? `goes with ${describe(ownership.label)}` : 'does not belong to it';
  return { why: `: ${describe(closest.item)} ${owner}`, nearest: [] };
}

function iconsNamed(items: readonly Item[]): string {
  const names = [...new Set(items.flatMap(({ appearance }) => appearance?.icon ?? []))];
  return names.length > 0 ? `: the icons with a name are ${names.join(', ')}` : ': no icon has a name';
}

/** Undefined if the selector would match nothing outside its parent either. */
function whyNotWithin(items: readonly Item[], selector: Selector, options: MatchOptions): Miss | undefined {
  const parent = parentOf(selector);
  if (!parent) return undefined;
  if (parentsOf(items, selector, options).length === 0) {
    return { why: `: its parent was not found${explainMiss(items, parent, options).why}`, nearest: [] };
  }
  if (selector.image !== undefined || matches(items, { ...selector, nth: undefined }, options).length > 0)
    return undefined;
  const [unsure] = matches(items, selector, { ...options, withUnsure: true });
  if (unsure) return { why: `: the layout does not show that ${describe(unsure)} belongs to that parent`, nearest: [] };
  const outside = matches(items, { ...selector, within: undefined, nth: undefined }, options).length;
  return outside > 0
    ? { why: `: it fits only ${counted(outside, 'item')} outside that parent`, nearest: [] }
    : undefined;
}

export function explainMiss(items: readonly Item[], selector: Selector, options: MatchOptions = {}): Miss {
  const { text, contains, icon, label, id, nth, image } = selector;
  const near = nearOf(selector);
  const notWithin = whyNotWithin(items, selector, options);
  if (notWithin) return notWithin;
  if (id !== undefined && items.every(isRegion)) return { why: ': pixels show no ids', nearest: [] };
  if (image !== undefined) return { why: '', nearest: [] };
  const count = nth === undefined ? 0 : matches(items, { ...selector, nth: undefined }, options).length;
  if (count > 0) return { why: `: only ${count} ${count === 1 ? 'item matches' : 'items match'}`, nearest: [] };
  const elsewhere = near === undefined ? [] : matches(items, { ...withoutNear(selector), nth: undefined }, options);
  if (near !== undefined && elsewhere.length > 0) return whyNotNear(items, near, elsewhere);
  const query = text ?? contains ?? (typeof label === 'string' ? label : undefined);
  if (icon !== undefined && query === undefined) return { why: iconsNamed(items), nearest: [] };
  return { why: '', nearest: query === undefined ? [] : nearestCaptions(items, query, selector, 'text') };
}
