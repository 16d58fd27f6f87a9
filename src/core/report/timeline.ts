// What appeared, changed and went over a run of looks at one window.
import { type Comparer, isUnchanged } from '../comparison.ts';
import { gap, sameSize } from '../geometry.ts';
import { sharesPlace } from '../identity/place.ts';
import { hasDigits, isWordless } from '../layout/pieces.ts';
import { type Item, isElement, isRegion, type Look } from '../look/look.ts';
import { isSlip, lettersOf, likeness } from '../look/text-match.ts';
import type { Picture } from '../vision.ts';
import { has, isContainer } from '../vocabulary.ts';
import { differs } from './list-changes.ts';

/** A text that fades or is half covered still reads about this much as it did. */
const FADING_LIKENESS = 0.6;

export type Moment = Pick<Look, 'items' | 'picture' | 'takenAt' | 'unknown'>;

/** A time for which one item said one thing. Times are on the `performance.now` clock. */
export interface Spell {
  /** As it was first seen, with the items that were around it then. */
  readonly item: Item;
  readonly around: readonly Item[];
  readonly from: number;
  /** The moment before `from`. Undefined if it was there from the start. */
  readonly notBefore: number | undefined;
  /** The spell of the same item that it took over from. */
  readonly follows: Spell | undefined;
  /** The first moment that lacked it. */
  until?: number | undefined;
  sightings: number;
}

interface Track {
  spell: Spell;
  item: Item;
  picture: Picture | undefined;
  /** The detector may miss a line once, so it has gone only if the next moment lacks it too. */
  missedAt: number | undefined;
}

const saysSomething = (item: Item): boolean =>
  item.visible !== undefined &&
  (isElement(item) ? Boolean(item.name || item.value) && !isContainer(item) : !isWordless(item));

const isSure = (item: Item): boolean => isElement(item) || !has(item, 'doubtful');

const distance = ({ bounds: a }: Item, { bounds: b }: Item): number =>
  a && b ? gap(a, b) + Math.hypot(a.x - b.x, a.y - b.y) / 1000 : Infinity;

const readsTheSame = (a: Item, b: Item): boolean => a.name === b.name || isSlip(a.name, b.name);

export class Timeline {
  /** In the order of their beginnings. */
  readonly spells: Spell[] = [];
  readonly #vision: Comparer;
  #tracks: Track[];
  #last: Moment;

  constructor(vision: Comparer, first: Moment) {
    this.#vision = vision;
    this.#last = first;
    this.#tracks = first.items.filter(saysSomething).map((item) => this.#begin(item, first, undefined));
  }

  get last(): Moment {
    return this.#last;
  }

  add(moment: Moment): void {
    const free = new Set(moment.items.filter(saysSomething));
    const elements = new Map([...free].filter(isElement).map((item) => [item.number, item]));
    const pairs = new Map<Track, Item>();
    const pairBy = (find: (old: Item) => Item | undefined): void => {
      for (const track of this.#tracks) {
        const item = pairs.has(track) ? undefined : find(track.item);
        if (item && free.delete(item)) pairs.set(track, item);
      }
    };
    const region = (fits: (old: Item, item: Item) => boolean) => (old: Item) =>
      isRegion(old)
        ? [...free]
            .filter((item) => isRegion(item) && fits(old, item))
            .sort((a, b) => distance(a, old) - distance(b, old))[0]
        : undefined;
    pairBy((old) => (isElement(old) ? elements.get(old.number) : undefined));
    pairBy(region((old, item) => readsTheSame(old, item) && sharesPlace(old.bounds, item.bounds)));
    pairBy(region(readsTheSame));
    pairBy(region((old, item) => !isSure(item) && likeness(old.name, item.name) >= FADING_LIKENESS));
    // Other words in an old place are another item. Another number is a change.
    const keepsLabel = (a: string, b: string): boolean => hasDigits(a) && hasDigits(b) && lettersOf(a) === lettersOf(b);
    pairBy(
      region((old, item) => sharesPlace(old.bounds, item.bounds) && (keepsLabel(old.name, item.name) || !isSure(old))),
    );

    this.#tracks = this.#tracks.filter((track) => this.#goesOn(track, pairs.get(track), moment));
    for (const item of [...free].filter(isSure)) {
      const isShownElsewhere = this.#tracks.some(
        (track) => sharesPlace(track.item.bounds, item.bounds) && track.missedAt === undefined && !pairs.has(track),
      );
      if (isRegion(item) && isShownElsewhere) continue;
      const wasThere = this.#last.unknown !== undefined || this.#looksTheSame(item, moment.picture, this.#last.picture);
      this.#tracks.push(this.#begin(item, moment, wasThere && isRegion(item) ? undefined : this.#last.takenAt));
    }
    this.#last = moment;
  }

  /** Whatever the last moment lacked has gone. */
  finish(): void {
    for (const { spell, missedAt } of this.#tracks) spell.until = missedAt;
  }

  #begin(item: Item, { items, picture, takenAt }: Moment, notBefore: number | undefined, follows?: Spell): Track {
    const spell = { item, around: items, from: takenAt, notBefore, follows, sightings: 1 };
    this.spells.push(spell);
    return { spell, item, picture, missedAt: undefined };
  }

  /** Readings vary from frame to frame, so a region is the same for as long as its pixels are. */
  #looksTheSame(item: Item, own: Picture | undefined, other: Picture | undefined): boolean {
    if (!isRegion(item) || !own || !other || !sameSize(own, other)) return false;
    return isUnchanged(this.#vision.compare(own, other, item.bounds, { worded: true, inPlace: true }));
  }

  #goesOn(track: Track, item: Item | undefined, moment: Moment): boolean {
    const { spell } = track;
    if (!item) {
      if (moment.unknown !== undefined) return true;
      if (this.#looksTheSame(track.item, track.picture, moment.picture)) track.missedAt = undefined;
      else if (isRegion(track.item) && track.missedAt === undefined) track.missedAt = moment.takenAt;
      else spell.until = track.missedAt ?? moment.takenAt;
      return spell.until === undefined;
    }
    const hasChanged = isElement(item)
      ? differs(item, track.item)
      : isSure(item) &&
        !readsTheSame(item, track.item) &&
        !this.#looksTheSame(track.item, track.picture, moment.picture);
    if (hasChanged) {
      spell.until = moment.takenAt;
      Object.assign(track, this.#begin(item, moment, this.#last.takenAt, spell));
    } else {
      spell.sightings += 1;
      const name = isSure(item) ? item.name : track.item.name;
      Object.assign(track, { item: { ...item, name }, picture: moment.picture, missedAt: undefined });
    }
    return true;
  }
}
