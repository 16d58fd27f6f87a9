// The numbers of items. In one window, a number stays with its item and is given to no other while it is remembered.
import type { Window } from '../adapter.ts';
import type { Point } from '../geometry.ts';
import { type Item, isBlank, type Look } from '../look/look.ts';
import { clientAreaOf, shifted } from '../look/reframe.ts';
import { type Features, featuresOf, type Listing } from './features.ts';
import { match } from './match.ts';
import { isSamePlace } from './place.ts';

/** As many as a session keeps looks, so that the window of every kept look is remembered. */
export const MAX_WINDOWS = 200;
/** For each window, items that are out of sight: some dozens of screens, and numbers of at most four digits. */
export const MAX_ABSENT_ITEMS = 2000;
/**
 * An item that the caller was never told of frees its number once this many lists have lacked it. Scenery and
 * transitions would use up the small numbers otherwise.
 */
const UNTOLD_LISTS = 8;
/** A "Back" button may stand in a few places, on different screens. */
const EARLIER_PLACES = 4;

interface Entry {
  readonly number: number;
  readonly features: Features;
  readonly earlier: readonly Features[];
  isCurrent: boolean;
  /** The count of the last list that had it. */
  seenIn: number;
  isTold: boolean;
}

const sourceOf = ({ handle }: Features): string => (handle === undefined ? 'pixels' : 'tree');

/** The places that an item had before `now`. An element that has kept its handle needs none. */
function earlierPlaces(old: Entry | undefined, now: Features): readonly Features[] {
  if (!old) return [];
  if (now.handle !== undefined && now.handle === old.features.handle) return old.earlier;
  return [old.features, ...old.earlier]
    .filter(({ bounds }) => !isSamePlace(bounds, now.bounds))
    .slice(0, EARLIER_PLACES);
}

/** What is remembered of one window. */
class Roster {
  /** By number. The one that was seen longest ago comes first. */
  readonly #entries = new Map<number, Entry>();
  /** The numbers that the next change report starts from. They are never forgotten. */
  #lastTold: ReadonlySet<number> = new Set();
  #lists = 0;

  /** Places are kept from the `corner` of the client area, since a popup may move the frame's. */
  number(listing: Listing, corner: Point): Item[] {
    const back = { x: -corner.x, y: -corner.y };
    const features = featuresOf(listing).map((own) => ({ ...own, bounds: own.bounds && shifted(own.bounds, back) }));
    const pairs = match(this.#entries.values(), features);
    // A look at the tree alone says nothing about regions, and a look at the pixels nothing about elements.
    const sources = new Set(features.map(sourceOf));
    for (const entry of this.#entries.values()) entry.isCurrent &&= !sources.has(sourceOf(entry.features));
    this.#lists += 1;

    const listed = listing.items.map((item, index) => ({ item, own: features[index] as Features }));
    const numbers = new Map<number | undefined, number>();
    let unused = 1;
    // Blank cells are seldom listed, so they get the high numbers.
    for (const { item, own } of listed.sort((a, b) => Number(isBlank(a.item)) - Number(isBlank(b.item)))) {
      while (this.#entries.has(unused)) unused += 1;
      const old = pairs.get(own);
      const earlier = earlierPlaces(old, own);
      const { number, isTold } = old ?? { number: unused, isTold: false };
      this.#entries.delete(number);
      this.#entries.set(number, { number, features: own, earlier, isCurrent: true, seenIn: this.#lists, isTold });
      numbers.set(item.number, number);
    }
    this.#forget();
    return listing.items.map((item) => ({
      ...item,
      number: numbers.get(item.number) ?? item.number,
      parent: numbers.get(item.parent),
    }));
  }

  keep(items: readonly Item[]): void {
    if (items.length > 0) this.#lastTold = new Set(items.map(({ number }) => number));
    for (const { number } of items) {
      const entry = this.#entries.get(number);
      if (entry) entry.isTold = true;
    }
  }

  #forget(): void {
    const absent = [...this.#entries.values()].filter(
      ({ isCurrent, number }) => !isCurrent && !this.#lastTold.has(number),
    );
    const worthKeeping = absent.filter(({ isTold, seenIn }) => isTold || this.#lists - seenIn < UNTOLD_LISTS);
    const kept = new Set(worthKeeping.slice(-MAX_ABSENT_ITEMS));
    for (const entry of absent) if (!kept.has(entry)) this.#entries.delete(entry.number);
  }
}

/** A window's id can be given out again after it closes, so the process is part of the key. */
export const keyOfWindow = ({ device, id, pid }: Window): string => JSON.stringify([device, id, pid]);

export class Tracker {
  /** The window that was seen longest ago comes first. */
  readonly #rosters = new Map<string, Roster>();

  /** A window that has been made anew goes on with the numbers of the one that it replaces. */
  carryOver(from: Window, to: Window): void {
    this.#rosters.set(keyOfWindow(to), this.#rosterOf(from));
  }

  /** The items with their lasting numbers. Those that they come with only link them to their parents. */
  number(window: Window, listing: Listing): Item[] {
    return this.#rosterOf(window).number(listing, clientAreaOf(window));
  }

  /** Call this for items whose numbers the caller may learn. Other numbers are soon given out again. */
  keep({ window, items }: Pick<Look, 'window' | 'items'>): void {
    this.#rosterOf(window).keep(items);
  }

  #rosterOf(window: Window): Roster {
    const key = keyOfWindow(window);
    const roster = this.#rosters.get(key) ?? new Roster();
    this.#rosters.delete(key);
    this.#rosters.set(key, roster);
    const [oldest] = this.#rosters.keys();
    if (oldest && this.#rosters.size > MAX_WINDOWS) this.#rosters.delete(oldest);
    return roster;
  }
}
