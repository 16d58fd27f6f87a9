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
import { anchorsOf, matches, type Selector } from '../select/selector.ts';
import { has, isContainer, isRow } from '../vocabulary.ts';

/** One frame without a text may be a blink or a misreading. */
const FRAMES_TO_AGREE = 3;

export type Absence =
  /** It counts once this many looks in a row say so. */
  | { readonly kind: 'absent'; readonly looks: number; readonly caveat?: string | undefined }
  | { readonly kind: 'present' | 'unknown'; readonly why: string };

const couldBeInRow = ({ role }: Selector): boolean => !role || isRow({ role }) || !isContainer({ role });

/** Nothing in `now` matches the selector. `earlier` is the last look at the window in which something did. */
export function judgeAbsence(vision: Vision, selector: Selector, now: Look, earlier: Look | undefined): Absence {
  if (now.unknown) return { kind: 'unknown', why: now.unknown };
  if (now.templateMiss && isCloseMiss(now.templateMiss)) {
    return { kind: 'unknown', why: describeMiss(now.templateMiss, scaleOf(now)) };
  }
  const loosely = { strictness: 'loose', scale: scaleOf(now) } as const;
  const [hidden] = selector.image === undefined ? matches(now.hiddenItems ?? [], selector, loosely) : [];
  if (hidden) return { kind: 'present', why: `it is only covered by ${now.covers?.get(hidden.handle ?? '')}` };
  const sighted = earlier ? matches(earlier.items, selector, loosely) : [];
  const unread = now.items.reduce((sum, item) => sum + (item.unread ?? 0), 0);
  const wasOutsideLists =
    sighted.length > 0 && !sighted.some((item) => item.role === 'cell' || isRow(item) || isInLongList(item, earlier));
  if (unread > 0 && couldBeInRow(selector) && !wasOutsideLists) {
    return { kind: 'unknown', why: `${unread} rows are out of view and were not read` };
  }
  const unnamed = selector.icon !== undefined && unnamedIcon(now, sighted);
  if (unnamed) return { kind: 'unknown', why: `the symbol of ${describe(unnamed)} has no name` };
  if (now.silent.length === 0 && selector.image === undefined) return { kind: 'absent', looks: 1 };

  const text = selector.text ?? selector.contains;
  const script =
    now.silent.length > 0 && now.options.lang === undefined && unreadScriptIn(text ?? selector.regex ?? '');
  if (script) return { kind: 'unknown', why: adviceOn(script) };
  const inScope = selector.region !== undefined && now.area ? itemsIn(now.items, now.area) : now.items;
  const doubts = inScope.filter((item) => text !== undefined && has(item, 'doubtful') && isNearMiss(text, item.name));
  const [before, after] = [earlier?.picture, now.picture];
  if (!earlier || !before || !after || !sameSize(before, after) || sighted.length === 0) {
    return doubted(doubts, text && 'the text was never seen, so its absence rests on OCR');
  }
  const isAsBefore = ({ bounds, name }: RegionItem): boolean =>
    isUnchanged(vision.compare(before, after, bounds, hintsFor(name, earlier, now)));
  // When a row goes, the next row's button takes its place and looks the same.
  const anchors = selector.near === undefined ? [] : anchorsOf(earlier.items, selector.near, 'loose').filter(isRegion);
  const places = sighted.filter(isRegion);
  if (places.some(isAsBefore) && (anchors.length === 0 || anchors.some(isAsBefore))) {
    return { kind: 'present', why: 'it was not read this time, but its pixels have not changed' };
  }
  return doubted(doubts.filter(({ bounds }) => bounds && places.some((place) => intersect(place.bounds, bounds))));
}

/** A control whose symbol may be the one that was asked for. If that was `sighted`, only its place is in question. */
function unnamedIcon({ items }: Look, sighted: readonly Item[]): Item | undefined {
  const isInPlace = ({ bounds }: Item): boolean =>
    sighted.length === 0 || sighted.some((was) => bounds && was.bounds && intersect(was.bounds, bounds));
  const mayBeIcon = (item: Item): boolean => ['button', 'control'].includes(shownRole(item)) && !item.appearance?.icon;
  return items.find((item) => mayBeIcon(item) && (!isRegion(item) || hasNoWord(item.name)) && isInPlace(item));
}

const doubted = ([doubt]: readonly Item[], caveat?: string): Absence =>
  doubt
    ? { kind: 'unknown', why: `the doubtful reading ${JSON.stringify(doubt.name)} may be it` }
    : { kind: 'absent', looks: FRAMES_TO_AGREE, caveat };

function isInLongList(item: Item, seen: Look | undefined): boolean {
  return new Family(seen?.items ?? []).ancestors(item).some((ancestor) => ancestor.unread);
}
