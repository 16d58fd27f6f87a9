// Which items of a new list are items that were seen before. When in doubt, an item is a new one.
import { likeness } from '../look/text-match.ts';
import { isInteractive, takesText } from '../vocabulary.ts';
import type { Features } from './features.ts';
import { indexByHeight } from './height-index.ts';
import { isExactPlace, isSamePlace, isSimilarSize, overlapOf, sharesPlace } from './place.ts';
import { SIMILAR, similarityOf } from './thumbnail.ts';

export interface Candidate {
  readonly features: Features;
  /** As it was in other places. One button may stand on several screens. */
  readonly earlier?: readonly Features[];
  /** It was in the last list, and is not only remembered from an earlier screen. */
  readonly isCurrent: boolean;
}

interface Rule {
  /** Only items with the same key are compared. The rule does not apply to one that has none. */
  key(item: Features): string | undefined;
  fits(old: Features, item: Features, isCurrent: boolean): boolean;
}

/** In letters: what OCR makes of an icon. */
const LONGEST_NOISE = 3;
/** A misreading keeps at least this share of a caption. */
const LEAST_LIKENESS = 0.5;

const isRegion = ({ handle }: Features): boolean => handle === undefined;

const similarity = ({ thumbnail: a }: Features, { thumbnail: b }: Features): number | undefined =>
  a && b && similarityOf(a, b);

/** Without pictures, the place has to do. */
export const looksTheSame = (a: Features, b: Features): boolean => (similarity(a, b) ?? 1) >= SIMILAR.inPlace;

const sharesRow = (a: Features, b: Features): boolean => a.row.some((label) => b.row.includes(label));

const isInOtherRow = (a: Features, b: Features): boolean => a.row.length > 0 && b.row.length > 0 && !sharesRow(a, b);

/** A menu's "Options" and the title "Options" of the next screen have the same text, and other neighbours. */
function sharesNeighbour({ neighbours: a }: Features, { neighbours: b }: Features): boolean {
  return a.some((label, side) => label && label === b[side]) || [...a, ...b].every((label) => !label);
}

const hasMoved = (a: Features, b: Features): boolean =>
  a.hasTwins && b.hasTwins ? sharesRow(a, b) : !a.hasTwins && !b.hasTwins && sharesNeighbour(a, b);

function haveOtherDigits(a: Features, b: Features): boolean {
  const [one, other] = [a, b].map(({ text }) => text.replace(/\D/g, ''));
  return one !== '' && other !== '' && one !== other;
}

/** Two plates of one design have nearly the same thumbnail, so their readings must be close. A numeral names an item. */
function mayBeOneCaption(a: string, b: string): boolean {
  const numeralOf = (text: string): string => (/[ivxl]*$/.exec(text)?.[0] ?? '').replaceAll('l', 'i');
  const hasOtherNumeral = numeralOf(a) !== numeralOf(b) && numeralOf(a) !== '' && numeralOf(b) !== '';
  return Math.min(a.length, b.length) <= LONGEST_NOISE || (likeness(a, b) >= LEAST_LIKENESS && !hasOtherNumeral);
}

const regionText = (item: Features): string | undefined => (isRegion(item) && item.text) || undefined;
const icon = (item: Features): string | undefined => (isRegion(item) && !item.text ? 'icon' : undefined);

/** Surest first. No rule pairs two items that stand in different rows. */
const RULES: Readonly<Record<string, Rule>> = {
  sameObject: {
    key: (item) => (isRegion(item) ? undefined : `${item.role} ${item.handle}`),
    fits: (old, item) => !item.hasWeakHandle || old.label === item.label || !isInteractive(item) || takesText(item),
  },
  // Toolkits build a screen anew when it comes back, and some make a new object for a cell at each request.
  rebuiltInPlace: {
    key: (item) => (isRegion(item) ? undefined : `${item.role} ${item.group} ${item.text}`),
    fits(old, item) {
      if (!isExactPlace(old.bounds, item.bounds)) return false;
      const needsLabel = !item.text && isInteractive(item) && item.role !== 'cell';
      return !needsLabel || old.neighbours[0] === item.neighbours[0];
    },
  },
  rebuiltElsewhere: {
    key: (item) => (isRegion(item) || !item.text ? undefined : `${item.role} ${item.group} ${item.text}`),
    fits: hasMoved,
  },
  sameCaption: { key: regionText, fits: (old, item) => sharesPlace(old.bounds, item.bounds) },
  sameIcon: { key: icon, fits: (old, item) => isSamePlace(old.bounds, item.bounds) && looksTheSame(old, item) },
  movedCaption: {
    key: (item) => (item.label ? regionText(item) : undefined),
    fits: (old, item) => isSimilarSize(old.bounds, item.bounds) && hasMoved(old, item),
  },
  misreadCaption: {
    key: (item) => (isRegion(item) ? 'region' : undefined),
    fits: (old, item) =>
      (old.isDoubtful || item.isDoubtful || !old.text !== !item.text) &&
      !haveOtherDigits(old, item) &&
      mayBeOneCaption(old.text, item.text) &&
      isSamePlace(old.bounds, item.bounds) &&
      (similarity(old, item) ?? 0) >= SIMILAR.inPlace,
  },
  movedIcon: {
    key: icon,
    fits: (old, item, isCurrent) =>
      (old.hasTwins || item.hasTwins ? sharesRow(old, item) : isCurrent) &&
      isSimilarSize(old.bounds, item.bounds) &&
      (similarity(old, item) ?? 0) >= SIMILAR.elsewhere,
  },
};

/** An icon, a bare number, or a label with a value. A region's value can change within its kind. */
const kindOf = (item: Features): string | undefined =>
  isRegion(item) ? item.text && `label ${item.label}` : undefined;

/**
 * The rule for a region that shows a new value. It holds where most items of the kind have stayed as they were: one
 * ticked box among others is the same box, but "Level 7" to "Level 12" are the next page of "Level 1" to "Level 6".
 */
function newValueRule(items: readonly Features[], isPaired: (item: Features) => boolean): Rule {
  const mostHaveStayed = (kind: readonly Features[]): boolean => 2 * kind.filter(isPaired).length >= kind.length;
  const isSameScreen = mostHaveStayed(items.filter(isRegion));
  const kinds = new Set<string | undefined>();
  for (const [kind, members] of groupBy(items, kindOf)) {
    const isAlone = members.length === 1 && (kind !== '' || isSameScreen);
    const areCounters = members.every(({ role, label, text }) => role === 'text' && text && !label);
    if (isAlone || areCounters || (isSameScreen && mostHaveStayed(members))) kinds.add(kind);
  }
  return {
    key: (item) => (kinds.has(kindOf(item)) ? kindOf(item) : undefined),
    fits: (old, item, isCurrent) =>
      item.text
        ? (isCurrent || (item.label !== '' && sharesNeighbour(old, item))) && sharesPlace(old.bounds, item.bounds)
        : isCurrent && isSamePlace(old.bounds, item.bounds),
  };
}

function groupBy<T>(members: Iterable<T>, keyOf: (member: T) => string | undefined): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const member of members) {
    const key = keyOf(member);
    if (key !== undefined) groups.get(key)?.push(member) ?? groups.set(key, [member]);
  }
  return groups;
}

/** More items with one key than this are the twins of a long list. */
const CROWD = 200;

/** The members that an old item is compared with. In a crowd, only those at its height or in its row can be it. */
function lookUpIn(members: readonly Features[]): (old: Features) => Iterable<Features> {
  if (members.length <= CROWD) return () => members;
  const atHeight = indexByHeight(members);
  const byRow = groupBy(members, ({ row }) => row[0]);
  return ({ bounds, row }) => {
    const inRow = byRow.get(row[0] ?? '') ?? [];
    return new Set([...(bounds ? atHeight(bounds) : []), ...(inRow.length <= CROWD ? inRow : [])]);
  };
}

/** Higher is better. An item that was just there goes before one that is only remembered. */
const scoreOf = (old: Features, item: Features, isCurrent: boolean): number =>
  Number(isCurrent) / 2 + overlapOf(old.bounds, item.bounds) + (similarity(old, item) ?? 0);

/** Pairs each item with the candidate that it is, if any. No candidate is used twice. */
export function match<T extends Candidate>(candidates: Iterable<T>, items: readonly Features[]): Map<Features, T> {
  const pairs = new Map<Features, T>();
  const free = new Set(candidates);

  function apply({ key, fits }: Rule): void {
    const open = groupBy(items, (item) => (pairs.has(item) ? undefined : key(item)));
    if (open.size === 0) return;
    const lookUps = new Map([...open].map(([own, members]) => [own, lookUpIn(members)]));
    const fitting: { old: T; item: Features; score: number }[] = [];
    for (const old of free) {
      for (const features of [old.features, ...(old.earlier ?? [])]) {
        const [own, isCurrent] = [key(features), old.isCurrent && features === old.features];
        for (const item of (own !== undefined && lookUps.get(own)?.(features)) || []) {
          if (!fits(features, item, isCurrent) || isInOtherRow(features, item)) continue;
          fitting.push({ old, item, score: scoreOf(features, item, isCurrent) });
        }
      }
    }
    for (const { old, item } of fitting.sort((a, b) => b.score - a.score)) {
      if (!pairs.has(item) && free.delete(old)) pairs.set(item, old);
    }
  }

  for (const rule of Object.values(RULES)) apply(rule);
  apply(newValueRule(items, (item) => pairs.has(item)));
  return pairs;
}
