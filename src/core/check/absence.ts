// Whether a selector's failure to match shows that nothing matches.
import { hintsFor, isUnchanged } from '../comparison.ts';
import { intersect, sameSize } from '../geometry.ts';
import { hasNoWord } from '../layout/region-labels.ts';
import { itemsIn } from '../look/area.ts';
import { describe, Family, type Item, isRegion, type Look, type RegionItem, scaleOf, shownRole } from '../look/look.ts';
import { describeMiss, isCloseMiss } from '../look/template.ts';
import { isNearMiss } from '../look/text-match.ts';
import { adviceOn, unreadScriptIn } from '../look/unread-scripts.ts';
import type { Vision } from '../operation.ts';
import { unreadRows } from '../select/doubts.ts';
import type { Strictness } from '../select/hits.ts';
import { optionsFor } from '../select/options.ts';
import {
  anchorsOf,
  type MatchOptions,
  matches,
  nearOf,
  parentOf,
  parentsOf,
  type Selector,
} from '../select/selector.ts';
import { has, isRow } from '../vocabulary.ts';

/** One frame without a text may be a blink or a misreading. */
export const FRAMES_TO_AGREE = 3;

export type Absence =
  /** It counts once this many looks in a row say so. */
  | { readonly kind: 'absent'; readonly looks: number; readonly caveat?: string | undefined }
  | { readonly kind: 'present' | 'unknown'; readonly why: string };

/** Names what covers a match for now. What is covered is not listed with its parent, so any parent may be its own. */
export function coveredMatch(now: Look, selector: Selector, strictness: Strictness): string | undefined {
  if (selector.image !== undefined) return undefined;
  const [hidden] = matches(
    now.hiddenItems ?? [],
    { ...selector, within: undefined },
    { strictness, scale: scaleOf(now) },
  );
  return hidden && (now.covers?.get(hidden.handle ?? '') ?? 'something');
}

/** Nothing in `now` matches the selector. `earlier` is the last look at the window in which something did. */
export function judgeAbsence(vision: Vision, selector: Selector, now: Look, earlier: Look | undefined): Absence {
  if (now.unknown) return { kind: 'unknown', why: now.unknown };
  if (now.templateMiss && isCloseMiss(now.templateMiss)) {
    return { kind: 'unknown', why: describeMiss(now.templateMiss, scaleOf(now)) };
  }
  const loosely = (look: Look): MatchOptions => ({
    ...optionsFor(vision, look),
    strictness: 'loose',
    scale: scaleOf(now),
  });
  const parent = parentOf(selector);
  if (parent && parentsOf(now.items, selector, loosely(now)).length === 0)
    return judgeAbsence(vision, parent, now, earlier);
  if (selector.id !== undefined && now.mode === 'vision') return { kind: 'unknown', why: 'pixels show no ids' };
  const cover = coveredMatch(now, selector, 'loose');
  if (cover) return { kind: 'present', why: `it is only covered by ${cover}` };
  const sighted = earlier ? matches(earlier.items, selector, loosely(earlier)) : [];
  const unread = unreadRows(now.items, selector, loosely(now));
  const wasOutsideLists =
    sighted.length > 0 && !sighted.some((item) => item.role === 'cell' || isRow(item) || isInLongList(item, earlier));
  if (unread > 0 && !wasOutsideLists) {
    return { kind: 'unknown', why: `${unread} rows are out of view and were not read` };
  }
  const unnamed = selector.icon !== undefined && unnamedIcon(now, sighted);
  if (unnamed) return { kind: 'unknown', why: `the symbol of ${describe(unnamed)} has no name` };
  if (now.silent.length === 0 && selector.image === undefined) return { kind: 'absent', looks: 1 };

  const text = selector.text ?? selector.contains ?? (typeof selector.label === 'string' ? selector.label : undefined);
  const script =
    now.silent.length > 0 && now.options.lang === undefined && unreadScriptIn(text ?? selector.regex ?? '');
  if (script) return { kind: 'unknown', why: adviceOn(script) };
  const inScope = selector.region !== undefined && now.area ? itemsIn(now.items, now.area) : now.items;
  const glyph = /^[\da-z]$/i.test(text ?? '') && unnamedIcon({ items: inScope.filter(isGlyphShaped) }, sighted);
  if (glyph) return { kind: 'unknown', why: `${describe(glyph)} may be that character, and was not read` };
  const doubts = inScope.filter((item) => text !== undefined && has(item, 'doubtful') && isNearMiss(text, item.name));
  const [before, after] = [earlier?.picture, now.picture];
  if (!earlier || !before || !after || !sameSize(before, after) || sighted.length === 0) {
    return doubted(doubts, text && 'the text was never seen before, and OCR could have missed it');
  }
  const isAsBefore = ({ bounds, name }: RegionItem): boolean =>
    isUnchanged(vision.compare(before, after, bounds, hintsFor(name, earlier, now)));
  // When a row goes, the next row's button takes its place and looks the same.
  const near = nearOf(selector);
  const anchors = near === undefined ? [] : anchorsOf(earlier.items, near, 'loose').filter(isRegion);
  const places = sighted.filter(isRegion);
  if (places.some(isAsBefore) && (anchors.length === 0 || anchors.some(isAsBefore))) {
    return { kind: 'present', why: 'it was not read this time, but its pixels have not changed' };
  }
  return doubted(doubts.filter(({ bounds }) => bounds && places.some((place) => intersect(place.bounds, bounds))));
}

/** A control whose symbol may be the one that was asked for. If that was `sighted`, only its place is in question. */
export function unnamedIcon({ items }: Pick<Look, 'items'>, sighted: readonly Item[]): Item | undefined {
  const isInPlace = ({ bounds }: Item): boolean =>
    sighted.length === 0 || sighted.some((was) => bounds && was.bounds && intersect(was.bounds, bounds));
  const mayBeIcon = (item: Item): boolean => ['button', 'control'].includes(shownRole(item)) && !item.appearance?.icon;
  return items.find((item) => mayBeIcon(item) && (!isRegion(item) || hasNoWord(item.name)) && isInPlace(item));
}

/** The detector often takes a lone digit for a wordless control. */
const isGlyphShaped = ({ name, bounds }: Item): boolean => name === '' && !!bounds && bounds.width < bounds.height;

const doubted = ([doubt]: readonly Item[], caveat?: string): Absence =>
  doubt
    ? { kind: 'unknown', why: `the doubtful reading ${JSON.stringify(doubt.name)} may be it` }
    : { kind: 'absent', looks: FRAMES_TO_AGREE, caveat };

function isInLongList(item: Item, seen: Look | undefined): boolean {
  return new Family(seen?.items ?? []).ancestors(item).some((ancestor) => ancestor.unread);
}
