// Which text names a bare checkbox, slider, field or icon among detected regions.
import { isToggle, showsValue } from '../appearance.ts';
import { centre, gap, onOneLine, type Rect, shareInside } from '../geometry.ts';
import { type Item, isRegion, type RegionItem } from '../look/look.ts';
import { regionItem } from '../look/merge.ts';
import type { Region } from '../vision.ts';
import { has } from '../vocabulary.ts';
import { Labels } from './labels.ts';

/** In heights of the text: how far a label may be. A row of settings has its name and its control at opposite ends. */
const REACH = { row: 30, beside: 2, above: 1.2, caption: 1 };
/** A wordless control this much wider than high is a field or a slider, even if its role is not known. */
const BAR_RATIO = 3;
/** A longer text is a sentence. */
const LONGEST_LABEL = 60;
/** A longer reading that is in doubt may be a whole row of labels, with the boxes between them read as letters. */
const LONGEST_DOUBTFUL = 16;
/** The detected boxes of one design differ by up to this share. */
const SAME_SIZE = 0.35;
/** Two arrows and a value. */
const STEPPER_PARTS = 3;
/** A text that lies this far inside a control is its content, and a control this far inside a text is a part of it. */
const INSIDE = 0.3;

/** The recogniser makes one letter out of many a symbol or tick. It writes U+FFFD for a letter that it cannot read. */
export const hasNoWord = (text: string): boolean =>
  /^[^\p{L}\p{N}]*[A-Za-z0-9]?[^\p{L}\p{N}]*$/u.test(text) && !text.includes('\ufffd\ufffd');

/** A slider's "70%" is its value. */
const canName = ({ name }: Item): boolean =>
  name.length <= LONGEST_LABEL &&
  /[\p{L}\ufffd].*[\p{L}\ufffd]|[\p{Script=Han}\p{Script=Hangul}]/u.test(name) &&
  !/^\d+\s?\p{L}{1,3}$/u.test(name);

const overlaps = (a: Rect, b: Rect): boolean => Math.max(shareInside(a, b), shareInside(b, a)) >= INSIDE;

/** A label above its control starts where that starts, or is centred on it. */
const isAligned = (label: Rect, control: Rect): boolean =>
  Math.min(Math.abs(label.x - control.x), Math.abs(centre(label).x - centre(control).x)) <= 1.5 * label.height;

type Reaches = (label: RegionItem) => boolean;

const isWithin = (control: Rect, label: Rect, reach: number): boolean => gap(control, label) <= reach * label.height;

/** A wordless control of a checkbox's size may be another one, whose role was not known. */
const isBoxLike = ({ role, name, bounds, appearance }: RegionItem, box: Rect): boolean =>
  role === 'control' &&
  hasNoWord(name) &&
  appearance?.icon === undefined &&
  Math.max(Math.abs(bounds.width / box.width - 1), Math.abs(bounds.height / box.height - 1)) <= SAME_SIZE;

/**
 * In a row of several checkboxes, each stands between two texts and may be nearer to the wrong one. The ends of the row
 * tell: -1 if labels come first, 1 if they follow, and 0 if it is open.
 */
function sideOfLabels({ bounds }: RegionItem, regions: readonly RegionItem[]): number {
  const row = regions
    .filter((item) => onOneLine(item.bounds, bounds) && (isToggle(item.appearance?.role) || canName(item)))
    .sort((a, b) => a.bounds.x - b.bounds.x);
  return Number(isToggle(row[0]?.appearance?.role)) - Number(isToggle(row.at(-1)?.appearance?.role));
}

/** Far from a bar of unknown role, a text that follows another control is that one's value, or its caption. */
const isFirstInRow = ({ bounds }: RegionItem, regions: readonly RegionItem[]): boolean =>
  !regions.some((item) => item.role === 'control' && onOneLine(item.bounds, bounds) && item.bounds.x < bounds.x);

/** Where the label of this control may stand, likeliest first. */
function placesFor(control: RegionItem, regions: readonly RegionItem[]): Reaches[] {
  const { role: kind, name, bounds, appearance } = control;
  const role = appearance?.role;
  const isBare = hasNoWord(name);
  if (kind !== 'control' || role === 'scrollbar' || !(isBare || showsValue(role) || role === 'switch')) return [];
  const inRow: Reaches = ({ bounds: label }) => onOneLine(bounds, label) && isWithin(bounds, label, REACH.row);
  if (isToggle(role)) {
    const side = sideOfLabels(control, regions);
    // A box that was read as a part of its caption has that caption, and no other.
    if (regions.some((item) => canName(item) && item.role === 'text' && overlaps(item.bounds, bounds))) return [];
    const hasOwnBox = ({ bounds: label }: RegionItem): boolean =>
      regions.some(
        (item) =>
          item.appearance?.role === undefined &&
          isBoxLike(item, bounds) &&
          onOneLine(item.bounds, label) &&
          gap(item.bounds, label) < gap(bounds, label),
      );
    const mayBeSeveral = (label: RegionItem): boolean => has(label, 'doubtful') && label.name.length > LONGEST_DOUBTFUL;
    return [
      (label) => inRow(label) && side * (label.bounds.x - bounds.x) >= 0 && !hasOwnBox(label) && !mayBeSeveral(label),
    ];
  }
  if (role === 'slider' || showsValue(role) || bounds.width >= BAR_RATIO * bounds.height) {
    // A game may draw a slider's label on a plate. A button before a text field is another matter.
    const isPlain: Reaches = (label) => label.role === 'text' || role === 'slider';
    const isAbove = (label: Rect): boolean =>
      label.y < bounds.y && isAligned(label, bounds) && isWithin(bounds, label, REACH.above);
    const isBetween = (item: RegionItem, label: RegionItem): boolean =>
      (canName(item) || (!hasNoWord(item.name) && role !== 'slider')) &&
      onOneLine(item.bounds, bounds) &&
      item.bounds.x > label.bounds.x &&
      item.bounds.x < bounds.x;
    const before: Reaches = (label) =>
      isPlain(label) && inRow(label) && label.bounds.x < bounds.x && !regions.some((item) => isBetween(item, label));
    const above: Reaches = (label) =>
      label.role === 'text' && !onOneLine(bounds, label.bounds) && isAbove(label.bounds);
    // A far text in its row may be another column's, and one above may be a heading. A colon tells.
    const withColon =
      (reaches: Reaches): Reaches =>
      (label) =>
        label.name.endsWith(':') && reaches(label);
    return [
      (label) => before(label) && isWithin(bounds, label.bounds, REACH.beside),
      withColon(before),
      withColon(above),
      (label) => before(label) && (role !== undefined || isFirstInRow(label, regions)),
      above,
    ];
  }
  const isClose: Reaches = (label) => label.role === 'text' && isWithin(bounds, label.bounds, REACH.caption);
  const isCentred = (label: Rect): boolean => Math.abs(centre(label).x - centre(bounds).x) < bounds.width / 4;
  return [
    (label) => isClose(label) && label.bounds.y > centre(bounds).y && isCentred(label.bounds),
    (label) => isClose(label) && label.bounds.x > centre(bounds).x && onOneLine(bounds, label.bounds),
  ];
}

const isArrow = (item: Item | undefined): boolean =>
  ['left', 'right', 'up', 'down', 'play'].includes(item?.appearance?.icon ?? '');

/** What a text with a colon names on its line: the control after it, or a stepper's two arrows and its value. */
function namedByColon(label: RegionItem, regions: readonly RegionItem[]): RegionItem[] {
  const row = regions
    .filter(
      ({ bounds }) =>
        onOneLine(bounds, label.bounds) && bounds.x > label.bounds.x && isWithin(bounds, label.bounds, REACH.row),
    )
    .sort((a, b) => a.bounds.x - b.bounds.x);
  const next = row.findIndex(({ name }) => name.endsWith(':'));
  const own = row.slice(0, next < 0 ? STEPPER_PARTS : Math.min(next, STEPPER_PARTS));
  return own.filter((item, index) => item.role === 'control' && (index === 0 || isArrow(item) || isArrow(own[0])));
}

/** The region that names each control that has a label. Only a stepper's parts share one. */
export function labelsAmong(items: readonly Item[]): Map<RegionItem, RegionItem> {
  const regions = items.filter(isRegion);
  const texts = regions.filter((item) => canName(item) && [undefined, 'button'].includes(item.appearance?.role));
  const claims = regions.flatMap((control) => {
    const distance = ({ bounds }: RegionItem): number => gap(bounds, control.bounds);
    for (const reaches of placesFor(control, regions)) {
      const near = texts.filter((text) => reaches(text) && !overlaps(text.bounds, control.bounds));
      const [label] = near.sort((a, b) => distance(a) - distance(b));
      if (label) return { control, label, distance: distance(label), hasRole: hasValue(control) };
    }
    return [];
  });
  // The arrows of a stepper, or an icon, may stand nearer to a row's name than the control that it names.
  claims.sort((a, b) => Number(b.hasRole) - Number(a.hasRole) || a.distance - b.distance);
  const labels = new Labels(regions);
  const [named, taken] = [new Map<RegionItem, RegionItem>(), new Set<RegionItem>()];
  for (const { control, label, hasRole } of claims) {
    if (taken.has(label) || (hasRole && labels.ownership(label, control).kind !== 'own')) continue;
    named.set(control, label);
    taken.add(label);
  }
  for (const label of texts.filter(({ role, name }) => role === 'text' && name.endsWith(':'))) {
    const controls = namedByColon(label, regions).filter((control) => !named.has(control));
    for (const control of controls) if (!taken.has(label) || isArrow(control)) named.set(control, label);
  }
  return named;
}

const hasValue = ({ appearance }: Item): boolean => appearance?.role !== undefined && appearance.role !== 'button';

export function withLabels(regions: readonly Region[]): Region[] {
  const items = regions.map((region, index) => regionItem(region, index));
  const labels = labelsAmong(items);
  return regions.map((region, index) => {
    const item = items[index];
    const text = item && labels.get(item);
    if (!text) return region;
    const labelled = { ...region, label: text.name.replace(/\s*:$/, '') };
    const isInDoubt = has(text, 'doubtful') && !region.doubtful;
    return isInDoubt ? { ...labelled, states: [...(region.states ?? []), 'doubtful'] } : labelled;
  });
}

/** The control that a text names, if it `suits`. Any other item stands for itself. */
export function controlNamedBy(items: readonly Item[], item: Item, suits: (control: Item) => boolean): Item {
  if (!isRegion(item) || suits(item)) return item;
  const named = [...labelsAmong(items)].filter(([control, label]) => label.number === item.number && !isArrow(control));
  return named.map(([control]) => control).find(suits) ?? item;
}
