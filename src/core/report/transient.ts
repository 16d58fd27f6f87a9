// Text that came and went while an action was watched, such as a toast.
import type { Comparer } from '../comparison.ts';
import { onOneLine } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import { hasDigits } from '../layout/pieces.ts';
import { type Item, isElement, isRegion, type Look } from '../look/look.ts';
import { isNearMiss, lettersOf, squash } from '../look/text-match.ts';
import { isInteractive } from '../vocabulary.ts';
import type { Changes } from './changes.ts';
import type { InitialState } from './initial-state.ts';
import { BRIEF_MS } from './reel.ts';
import type { Spell, Timeline } from './timeline.ts';

/** With more, a whole screen has come and gone. */
const MAX_TRANSIENT = 12;
/** Moving scenery reads as a shorter word now and then. */
const SCENERY_LETTERS = 4;
/** If more has gone, it is another screen, and a text that moves on it is its own. */
const MOST_GONE = 2;
/** Two texts that share fewer letters do so by chance. */
const SLIDING_LETTERS = 6;

export interface Transient {
  readonly item: Item;
  /** The items of the look that it was seen in. */
  readonly around: readonly Item[];
  /** About how long it showed. */
  readonly ms: number;
  /** It cannot be a misreading of scenery. */
  readonly isCertain: boolean;
  /** New words stand in its place now, as "Disk full" after "Saved". Or it was a control's caption, which has gone back. */
  readonly isSuperseded: boolean;
}

const isLongEnough = ({ name }: Item): boolean => squash(name).length >= SCENERY_LETTERS || /^[-+]\d/.test(name);

/** A text that slides, fades or is typed out passes through its own parts, and a counter through other numbers. */
function isPhaseOf(item: Item, other: Item): boolean {
  const [text, whole] = [squash(item.name), squash(other.name)];
  const isThere = sharesPlace(item.bounds, other.bounds) || (isElement(item) && item.number === other.number);
  if (item.name === other.name) return isThere || !isElement(item);
  if (isThere && hasDigits(other.name) && lettersOf(item.name) === lettersOf(other.name)) return true;
  // A line that slides in or out is cut by an edge.
  const isInLane = !isElement(item) && !!item.bounds && !!other.bounds && onOneLine(item.bounds, other.bounds);
  if (
    isInLane &&
    Math.min(text.length, whole.length) >= SLIDING_LETTERS &&
    (whole.includes(text.slice(1, -1)) || text.includes(whole.slice(1, -1)))
  )
    return true;
  const isEnd = whole.startsWith(text) || (!isElement(item) && whole.endsWith(text));
  return (isThere && isEnd) || (!isElement(item) && isThere && isNearMiss(item.name, other.name));
}

/**
 * Whether a new text still shows that the report does not list. A toast that rises or fades is taken for scenery while it
 * lasts, and can be reported only once it has gone.
 */
export function hasPassingText(
  timeline: Timeline,
  { now: before }: InitialState,
  after: Look,
  changes: Changes,
): boolean {
  if (changes.disappeared.length > MOST_GONE) return false;
  const known = [...before.items, ...changes.appeared, ...changes.changed.map(({ item }) => item)].filter(
    ({ name }) => name,
  );
  const isNew = ({ item, notBefore }: Spell): boolean =>
    notBefore !== undefined && isRegion(item) && isLongEnough(item) && !known.some((other) => isPhaseOf(item, other));
  const shows = ({ item }: Spell): boolean => after.items.some((other) => other.name !== '' && isPhaseOf(item, other));
  return timeline.spells.some((spell) => spell.until === undefined && isNew(spell) && shows(spell));
}

export function transientIn(
  vision: Comparer,
  timeline: Timeline,
  { now: before, earlier }: InitialState,
  after: Look,
): Transient[] {
  const motion = earlier && before.picture && vision.difference(earlier, before.picture);
  const isAnimated = (motion?.patches().length ?? 0) > 0;
  const lasting = [...before.items, ...after.items].filter(({ name, visible }) => name && visible);
  const isTicker = ({ bounds }: Item): boolean =>
    [before, after].every(({ items }) => items.some((old) => old.name && sharesPlace(old.bounds, bounds))) &&
    Boolean(bounds && motion?.share(bounds));
  const hasComeAndGone = ({ item, notBefore, until }: Spell): boolean =>
    item.name !== '' && notBefore !== undefined && until !== undefined && until - notBefore >= BRIEF_MS;
  const isNews = (other: Item): boolean => other.name !== '' && !before.items.some(({ name }) => name === other.name);

  const spells = timeline.spells.filter(hasComeAndGone);
  const found = spells.flatMap((spell): Transient[] => {
    const { item, around, from, notBefore = from, until = from, sightings } = spell;
    const isCertain = isElement(item) || !isAnimated || sightings > 1;
    const isPart = spells.some((other) => other.item.name.length > item.name.length && isPhaseOf(item, other.item));
    if (isPart || isTicker(item) || lasting.some((other) => isPhaseOf(item, other))) return [];
    if (!isCertain && !isLongEnough(item)) return [];
    const isSuperseded = after.items.some(
      (other) =>
        (isInteractive(item) ? isInteractive(other) : isNews(other) && !isInteractive(other)) &&
        sharesPlace(other.bounds, item.bounds),
    );
    return [{ item, around, ms: Math.round(until - (notBefore + from) / 2), isCertain, isSuperseded }];
  });
  const isFirst = ({ item }: Transient, at: number): boolean =>
    found.findIndex((other) => other.item.name === item.name) === at;
  return found.filter(isFirst).slice(0, MAX_TRANSIENT);
}
