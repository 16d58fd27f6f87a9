// What an item is recognised by. Features hold no reference to a look, so they can be kept long after it.
import { gap, inOneColumn, onOneLine, type Rect } from '../geometry.ts';
import { Family, type Item, isElement, isRegion, type Look, type RegionItem } from '../look/look.ts';
import { lettersOf, squash } from '../look/text-match.ts';
import { has, isInteractive, isRow, type Role } from '../vocabulary.ts';
import { isSimilarSize } from './place.ts';
import { rowKey } from './row-key.ts';
import { SIMILAR, similarityOf, type Thumbnail, thumbnailOf } from './thumbnail.ts';

/** In heights of the control. A card's title is at most this far above its button. */
const TITLE_REACH = 6;
/** Comparing each icon with every other takes some milliseconds for this many. More are a board or a texture. */
const MAX_ICONS = 200;

/** The part of a look that items are recognised from. */
export type Listing = Pick<Look, 'items'> & Partial<Pick<Look, 'picture' | 'hasPositionalHandles'>>;

export interface Features {
  readonly handle: string | undefined;
  readonly role: Role;
  readonly bounds: Rect | undefined;
  /** An element's name, or a region's letters and digits. Empty for an icon. */
  readonly text: string;
  /** The part of the text that is no value: "Score" of "Score 12", and "Sound" of "Sound: On". */
  readonly label: string;
  /** Other items in the list have the same text, or the same picture. */
  readonly hasTwins: boolean;
  /** For an item with twins or a value: the labels of its row or card. */
  readonly row: readonly string[];
  /** The labels before and after it in the list. */
  readonly neighbours: readonly [string, string];
  /** The name of an element's nearest named ancestor. */
  readonly group: string;
  /** Its handle is made from its position in the tree, so a control on another screen may have it too. */
  readonly hasWeakHandle: boolean;
  readonly isDoubtful: boolean;
  readonly thumbnail: Thumbnail | undefined;
}

/** Many icons are read as one Latin letter in one frame and as nothing in the next. One Hangul syllable is a word. */
function textOf(item: Item): string {
  if (isElement(item)) return item.name;
  const text = squash(item.name);
  return text.length > 1 || /[\p{N}\p{Lo}]/u.test(text) ? text : '';
}

function labelOf(item: Item, text: string): string {
  if (isElement(item)) return text.replace(/\d+/g, '');
  return text && lettersOf(/^(.*\p{L}.*?)[:：]/u.exec(item.name)?.[1] ?? item.name);
}

function countsOf(keys: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** For each position, the last label before it that is not empty. */
function labelsBefore(labels: readonly string[]): string[] {
  let last = '';
  return labels.map((label) => {
    const before = last;
    last = label || last;
    return before;
  });
}

interface Label {
  readonly bounds: Rect;
  /** Unique in its list. */
  readonly key: string;
}

/** The labels on a region's line, or else the nearest one above it. */
function labelsAround({ bounds }: RegionItem, labels: readonly Label[]): string[] {
  const onLine = labels.filter((label) => onOneLine(label.bounds, bounds));
  if (onLine.length > 0) return onLine.map(({ key }) => key);
  const isAbove = ({ bounds: other }: Label): boolean =>
    inOneColumn(other, bounds) && other.y < bounds.y && bounds.y - other.y <= TITLE_REACH * bounds.height;
  const title = labels.findLast(isAbove);
  return title ? [title.key] : [];
}

/** The one chosen radio button has no twin, and stays with its label when the dot moves to another. */
const isBeside = (label: Rect, icon: Rect): boolean => onOneLine(label, icon) && gap(label, icon) <= icon.height;

/** The "Volume:" right before a control that shows a value. The same value after another name is another control. */
function nameBefore(
  { bounds }: RegionItem,
  names: readonly RegionItem[],
  regions: readonly RegionItem[],
): string | undefined {
  const isBefore = (item: RegionItem): boolean => onOneLine(item.bounds, bounds) && item.bounds.x < bounds.x;
  const [name] = names.filter(isBefore).sort((a, b) => b.bounds.x - a.bounds.x);
  return name && !regions.some((item) => item.bounds.x > name.bounds.x && isBefore(item))
    ? lettersOf(name.name)
    : undefined;
}

/** The features of each item, in the order of the list. */
export function featuresOf({ items, picture, hasPositionalHandles = false }: Listing): Features[] {
  const family = new Family(items);
  const read = items.map((item) => {
    const text = textOf(item);
    const kind = isElement(item) ? item.role : 'region';
    const label = labelOf(item, text);
    return { item, text, label, textKey: `${kind} ${text}`, labelKey: `${kind} ${label}` };
  });
  const [texts, labels] = [countsOf(read.map((each) => each.textKey)), countsOf(read.map((each) => each.labelKey))];
  // The digits of "Slot 2" tell it from "Slot 3". Those of the only "Score 12" are a value.
  const keys = read.map(({ item, text, label, textKey, labelKey }) => {
    if (!label || has(item, 'doubtful') || texts.get(textKey) !== 1) return '';
    return labels.get(labelKey) === 1 ? label : text;
  });
  const [before, after] = [labelsBefore(keys), labelsBefore(keys.toReversed()).reverse()];
  const placed = items.flatMap((item, index) => {
    const key = keys[index];
    return key && isRegion(item) ? { bounds: item.bounds, key } : [];
  });
  const thumbnails = items.map((item) => (picture && isRegion(item) ? thumbnailOf(picture, item.bounds) : undefined));
  const icons = read.flatMap(({ item, text }, index) =>
    isRegion(item) && !text ? { item, thumbnail: thumbnails[index] } : [],
  );

  const regions = items.filter(isRegion);
  const names = regions.filter((item) => item.name.endsWith(':') && !has(item, 'doubtful'));

  /** The other icons that look like this one. */
  function twinsOf(item: Item, own: Thumbnail | undefined): Rect[] {
    const isTwin = ({ item: other, thumbnail }: (typeof icons)[number]): boolean =>
      other !== item &&
      isSimilarSize(other.bounds, item.bounds) &&
      (!own || !thumbnail || similarityOf(own, thumbnail) >= SIMILAR.inPlace);
    return icons.length > MAX_ICONS ? [] : icons.filter(isTwin).map((icon) => icon.item.bounds);
  }

  function twinsAndRow(item: Item, index: number, textKey: string): Pick<Features, 'hasTwins' | 'row'> {
    if (isRegion(item) && !read[index]?.text) {
      const twins = twinsOf(item, thumbnails[index]);
      // A list has one such icon in each row. In a grid, a label on the same line belongs to something else.
      const isInList = twins.length > 0 && !twins.some((twin) => onOneLine(twin, item.bounds));
      return {
        hasTwins: twins.length > 0 || icons.length > MAX_ICONS,
        row: labelsAround(item, isInList ? placed : placed.filter((label) => isBeside(label.bounds, item.bounds))),
      };
    }
    const name = isRegion(item) && item.role === 'control' ? nameBefore(item, names, regions) : undefined;
    if (name) return { hasTwins: texts.get(textKey) !== 1, row: [name] };
    if (texts.get(textKey) === 1) return { hasTwins: false, row: [] };
    if (isRegion(item)) return { hasTwins: true, row: read[index]?.label ? labelsAround(item, placed) : [] };
    const key = isInteractive(item) && item.role !== 'cell' && !isRow(item) ? rowKey(item, family) : '';
    return { hasTwins: true, row: lettersOf(key) ? [key] : [] };
  }

  return read.map(({ item, text, label, textKey, labelKey }, index) => {
    return {
      handle: item.handle,
      role: item.role,
      bounds: item.bounds,
      text,
      label: isElement(item) && labels.get(labelKey) !== 1 ? text : label,
      ...twinsAndRow(item, index, textKey),
      neighbours: [before[index] ?? '', after[index] ?? ''],
      group: family.ancestors(item).find(({ name }) => name)?.name ?? '',
      hasWeakHandle: hasPositionalHandles,
      isDoubtful: has(item, 'doubtful'),
      thumbnail: thumbnails[index],
    };
  });
}
