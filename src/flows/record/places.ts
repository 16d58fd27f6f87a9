// From a target in one look to words that will find it in another.

import type { Target } from '../../core/act/target.ts';
import { isUnchanged } from '../../core/comparison.ts';
import { area, centre, contains, gap, onOneLine, type Point, type Rect } from '../../core/geometry.ts';
import { cluesOf } from '../../core/layout/context.ts';
import { isQuestion } from '../../core/layout/pieces.ts';
import { labelsAmong } from '../../core/layout/region-labels.ts';
import { type Item, isElement, isRegion, type Look } from '../../core/look/look.ts';
import type { Vision } from '../../core/operation.ts';
import { cut } from '../../core/pictures.ts';
import { inReadingOrder } from '../../core/reading-order.ts';
import { matches, plainest, type Selector } from '../../core/select/selector.ts';
import type { Picture } from '../../core/vision.ts';
import { has, isContainer, isInteractive } from '../../core/vocabulary.ts';
import { itemsAt } from '../../engine/look/templates.ts';
import type { Secrets } from '../../session/secrets.ts';
import { nameOf } from '../../trace/folder.ts';
import type { Recorded } from '../file/step.ts';
import { type Named, type Place, spelled } from '../file/vocabulary.ts';
import { captionOf, hasStrays, isCaption, isLandmark, wordsFor } from './words.ts';

/** An anchor is matched whole, and a longer one would not be pleasant to read in a flow. */
const MAX_ANCHOR = 200;
/** Each one that is tried costs a pass over the look. */
const MAX_NEIGHBOURS = 8;
const MAX_ANCHORS = 20;
/** Each costs a search of the frame. */
const MAX_SEARCHES = 6;
/** What is further from a point than this seldom moves with it when the window is resized. */
const ANCHOR_REACH = 120;
/** A point on a control up to this size means the control. On a larger one, such as a map, its place matters. */
const MAX_CONTROL_AREA = 400 * 100;
/** The detector's boxes for two copies of one icon differ by a pixel or two. */
const TWIN_SLACK = 3;
/** Where a point lands on these is what it does. */
const POSITIONAL = ['slider', 'scrollbar'];

export class Inexpressible extends Error {}

/** A selector with only a text is written as that text. */
export const shortest = (selector: Selector): Named =>
  Object.keys(selector).length === 1 && selector.text !== undefined ? selector.text : selector;

/** Commands differ in which items they favour, so the selector must mean `item` whether or not controls are. */
export function singlesOut({ items }: Look, selector: Selector, item: Item, candidates = items): boolean {
  // In a long list, a caption that every row has is no anchor, and trying it would be refused as too much work.
  const { near } = selector;
  if (near !== undefined && items.filter(({ name }) => name === near).length > MAX_ANCHORS) return false;
  const found = matches(items, selector, { candidates });
  return [() => true, isInteractive].every((suits) => {
    const best = plainest(found, selector, suits);
    return best.length === 1 && best[0] === item;
  });
}

/** Names the places of one command, and gathers the crops and doubts that go with them. */
export class Namer {
  readonly crops = new Map<string, Picture>();
  readonly caveats: string[] = [];
  /** The item that the step's distances in pixels are measured against. */
  recorded: Recorded | undefined;
  /** Where each crop shows in its frame, once it has been searched for. */
  readonly #copies = new Map<string, Item[]>();
  readonly #unsearched = new Map<string, Look>();
  readonly #vision: Vision;
  readonly #secrets: Secrets;

  constructor(vision: Vision, secrets: Secrets) {
    this.#vision = vision;
    this.#secrets = secrets;
  }

  /**
   * What `name` gives once each crop that it uses has been searched for, as a replay will search for it. The detector
   * may have missed a copy of an icon.
   */
  async checked<T>(name: () => T): Promise<T> {
    for (;;) {
      this.crops.clear();
      this.caveats.length = 0;
      this.#unsearched.clear();
      const named = name();
      if (this.#unsearched.size === 0) return named;
      for (const [image, seen] of this.#unsearched) {
        const crop = this.crops.get(image);
        if (this.#copies.size === MAX_SEARCHES)
          throw new Inexpressible('every icon that could name it shows more than once');
        const found = crop && seen.picture && (await this.#vision.locate(seen.picture, crop).catch(() => undefined));
        const copies = itemsAt(seen, found?.matches ?? []);
        this.#copies.set(
          image,
          copies.map((copy) => seen.items.find(({ number }) => number === copy.number) ?? copy),
        );
      }
    }
  }

  /** Keeps a picture with the flow, and gives its name there. */
  keep(picture: Picture): string {
    const image = `${nameOf(picture)}.png`;
    this.crops.set(image, picture);
    return image;
  }

  /** Makes distances follow the size of the step's own target or anchor. */
  measureBy({ bounds }: Item): void {
    if (bounds && bounds.x >= 0 && bounds.y >= 0) this.recorded ??= { bounds: spelled(bounds) };
  }

  /** Makes a region follow the nearest landmark that is not in it. */
  anchorRegion(seen: Look, region: Rect): void {
    const isApart = ({ bounds }: Item): boolean =>
      bounds !== undefined && bounds.x >= 0 && bounds.y >= 0 && !contains(region, centre(bounds));
    const anchor = this.#landmarks(seen, region).find(isApart);
    const { width, height } = seen.window.size;
    if (anchor?.bounds)
      this.recorded = {
        anchor: shortest(this.selector(seen, anchor)),
        bounds: spelled(anchor.bounds),
        frame: `${width}x${height}`,
      };
    else this.caveats.push('its region has no caption near it, so it does not follow another window size');
  }

  /** `now` stands in for a plain screenshot, which has no items. A swipe keeps its direction by sharing a `basis`. */
  place(target: Target, now: Look | undefined, basis?: Place): Place {
    if (target.kind !== 'point') return shortest(this.selector(target.seen, target.item));
    const seen = target.seen.items.length === 0 && now ? now : target.seen;
    const { point } = target;
    if (typeof basis === 'object' && 'at' in basis) return this.#share(seen, point);
    const [control] = seen.items
      .filter((item) => isInteractive(item) && !POSITIONAL.includes(item.role))
      .filter(({ visible }) => visible && contains(visible, point) && area(visible) <= MAX_CONTROL_AREA)
      .reverse();
    if (control && !basis) return shortest(this.selector(seen, control));
    const [anchor] = this.#landmarks(seen, { ...point, width: 1, height: 1 });
    if (!anchor?.bounds || gap(anchor.bounds, { ...point, width: 1, height: 1 }) > ANCHOR_REACH)
      return this.#share(seen, point);
    const middle = centre(anchor.bounds);
    if (!basis) this.measureBy(anchor);
    return { anchor: shortest(this.selector(seen, anchor)), offset: [point.x - middle.x, point.y - middle.y] };
  }

  selector(seen: Look, item: Item): Selector {
    const text = this.#secrets.showIn(item.name) ? '' : captionOf(item);
    const meant = isRegion(item) ? this.#byAppearance(seen, item) : undefined;
    if (meant) return meant;
    if (isRegion(item) && !isCaption(text, has(item, 'doubtful'))) return this.#icon(seen, item);
    // A doubtful reading may come out otherwise next time. A button keeps its look, where bare text has scenery behind it.
    const isUnsure = has(item, 'doubtful') && !hasStrays(item);
    if (isUnsure && isInteractive(item) && seen.picture) return this.#icon(seen, item);
    if (isUnsure) this.caveats.push(`${JSON.stringify(text)} may be misread`);
    const own: Selector = { ...(isElement(item) && { role: item.role }), ...(text && wordsFor(seen, item)) };
    const plain = isRegion(item) ? [own, { role: item.role, ...own }] : [own];
    return this.#narrowed(seen, item, plain, seen.items);
  }

  /** A label or an icon's name lasts through a change of value, theme or size, which a crop does not. */
  #byAppearance(seen: Look, item: Item): Selector | undefined {
    const { icon, label } = item.appearance ?? {};
    const anchor = [...labelsAmong(seen.items)].find(([control]) => control === item)?.[1];
    const near = label && anchor && this.#isSayable(anchor) ? label : undefined;
    const selectors: (Selector | '' | undefined)[] = [
      icon && { icon },
      near && (icon ? { icon, near } : { role: 'control', near }),
    ];
    return selectors.find((selector) => selector && singlesOut(seen, selector, item)) || undefined;
  }

  #narrowed(seen: Look, item: Item, plain: readonly Selector[], candidates: readonly Item[]): Selector {
    const [own = {}] = plain;
    const clues = cluesOf(seen.items, item, seen.window.size).map((clue) => clue.item);
    const beside = (neighbours: readonly Item[]): Selector[] =>
      neighbours.filter((other) => this.#isSayable(other)).map((other) => ({ ...own, near: captionOf(other) }));
    const neighbours = (): Item[] => this.#neighbours(seen, item);
    const fits = (selector: Selector): boolean => singlesOut(seen, selector, item, candidates);
    // The same "OK" under another question is another button, so its question is kept even where it is the only one.
    const found =
      [...beside(clues.filter(({ name }) => isQuestion(name))), ...plain].find(fits) ??
      beside([...clues, ...neighbours()]).find(fits);
    if (found) return found;
    const nth = matches(seen.items, own, { candidates }).indexOf(item) + 1;
    if (nth === 0) throw new Inexpressible('no selector finds its target');
    this.caveats.push('its target is chosen by position, since others look the same');
    return { ...own, nth };
  }

  #icon(seen: Look, item: Item): Selector {
    const { picture } = seen;
    const { bounds } = item;
    const crop = picture && bounds && !this.#secrets.showIn(item.name) && cut(picture, bounds);
    if (!crop || this.#vision.isOneColour(picture, bounds))
      throw new Inexpressible('its target has no caption, and is too plain to find by its picture');
    const image = this.keep(crop);
    const copies = this.#copies.get(image);
    if (copies) return this.#narrowed(seen, item, [{ image }], copies);
    this.#unsearched.set(image, seen);
    const isTwin = ({ bounds: other }: Item): boolean =>
      other !== undefined &&
      Math.max(Math.abs(other.width - bounds.width), Math.abs(other.height - bounds.height)) <= TWIN_SLACK &&
      isUnchanged(this.#vision.compare(picture, picture, bounds, { movedTo: other }));
    const twins = inReadingOrder(seen.items.filter(isRegion).filter((other) => other === item || isTwin(other)));
    return this.#narrowed(seen, item, [{ image }], twins);
  }

  #share(seen: Look, { x, y }: Point): Place {
    const { width, height } = seen.window.size;
    const at = [Number(((x + 0.5) / width).toFixed(4)), Number(((y + 0.5) / height).toFixed(4))] as const;
    // A control stays put when the scene behind it scrolls, and a label on a map does not.
    const landmarks = this.#landmarks(seen, { x, y, width: 1, height: 1 });
    const controls = seen.items.filter((item) => isRegion(item) && isInteractive(item)).slice(0, MAX_ANCHORS);
    for (const sign of [...landmarks.filter(isInteractive), ...landmarks, ...controls]) {
      const screen = this.unique(seen, sign);
      if (screen) return { at, screen: shortest(screen) };
    }
    throw new Inexpressible('no caption or icon identifies the screen that its point is on');
  }

  /** A selector that needs neither the item's position nor a doubtful reading. If there is none, nothing is kept. */
  unique(seen: Look, item: Item): Selector | undefined {
    const [images, caveats] = [new Set(this.crops.keys()), this.caveats.length];
    try {
      const selector = this.selector(seen, item);
      if (this.caveats.length === caveats) return selector;
    } catch (error) {
      if (!(error instanceof Inexpressible)) throw error;
    }
    this.caveats.length = caveats;
    for (const image of [...this.crops.keys()].filter((each) => !images.has(each))) {
      this.crops.delete(image);
      this.#unsearched.delete(image);
    }
    return undefined;
  }

  #isSayable(item: Item): boolean {
    return (
      item.name.trim() !== '' &&
      item.name.length <= MAX_ANCHOR &&
      !has(item, 'doubtful') &&
      !hasStrays(item) &&
      !this.#secrets.showIn(item.name)
    );
  }

  /** Those on its line first, then the nearest. With no place of its own, the items just before it. */
  #neighbours({ items }: Look, item: Item): Item[] {
    const isOther = (other: Item): boolean => other.name !== '' && other.name !== item.name && !isContainer(other);
    const { bounds } = item;
    if (!bounds) return items.slice(0, items.indexOf(item)).filter(isOther).slice(-MAX_NEIGHBOURS).reverse();
    const placed = items.flatMap((other) => (isOther(other) && other.bounds ? { other, at: other.bounds } : []));
    return placed
      .sort(
        (a, b) =>
          Number(onOneLine(b.at, bounds)) - Number(onOneLine(a.at, bounds)) || gap(a.at, bounds) - gap(b.at, bounds),
      )
      .slice(0, MAX_NEIGHBOURS)
      .map(({ other }) => other);
  }

  /** Nearest first, and each the only one of its name. */
  #landmarks(seen: Look, from: Rect): Item[] {
    const distance = ({ bounds }: Item): number => (bounds ? gap(bounds, from) : Infinity);
    return seen.items
      .filter((item) => isLandmark(item) && !isContainer(item) && this.#isSayable(item))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, MAX_NEIGHBOURS)
      .filter((item) =>
        singlesOut(seen, { ...wordsFor(seen, item), ...(isElement(item) && { role: item.role }) }, item),
      );
  }
}
