// The text that an item shows, for a caller who will use it elsewhere. A misreading would be passed on, so none is given.
import { gap, inOneColumn, onOneLine } from '../geometry.ts';
import { isCurrencySign, Labels } from '../layout/labels.ts';
import { describe, type Item, isRegion, shownRole } from '../look/look.ts';
import { keyOf } from '../select/caption.ts';
import { compile, withPatternDeadline } from '../select/pattern.ts';
import { anchorsOf } from '../select/selector.ts';
import { textsOf } from '../select/texts.ts';
import { has, isContainer, isRow, takesText } from '../vocabulary.ts';
import { STRAY_LETTER } from './number.ts';
import { canBeOn, holdsState } from './state.ts';

/** In heights of a label: how far above, below or before it its number may stand, as on a dashboard's tile. */
const TILE_REACH = 2;

export type Shown = { readonly text: string } | { readonly doubt: string };

/** Takes the part of a text that is wanted. */
export type Part = (text: string) => string | undefined;

/** What the pattern's first group has matched, or the whole text if it has no group. */
export const groupOf =
  (regex: string | undefined): Part =>
  (text) => {
    if (regex === undefined) return text;
    const found = withPatternDeadline(regex, () => compile(regex).exec(text));
    return found?.length === 1 ? text : found?.[1];
  };

/** In "Total: 15" or "Gold 15", what follows the label. Without a colon it must be a number, or it could be more of the label. */
const after =
  (label: string): Part =>
  (text) => {
    const starts = [...text.matchAll(/[:：]\s*(?=\S)|\s(?=[\p{Sc}+\-−(]*\s?\d)/gu)];
    const start = starts.find(({ index }) => keyOf(text.slice(0, index)) === keyOf(label));
    return start && text.slice(start.index + start[0].length);
  };

const isNumber = ({ name, value }: Item): boolean => /^[\p{Sc}+\-−(]*\s?\d/u.test(value ?? name);

const isField = (item: Item): boolean =>
  shownRole(item) !== 'cell' && (takesText({ role: shownRole(item) }) || canBeOn(item));

/** What stands close above (-1) or below (1) an item, nearest first. */
function stackedOn({ bounds: own }: Item, others: readonly Item[], side: 1 | -1): Item[] {
  const placed = others.flatMap((item) => {
    const { bounds } = item;
    const isStacked =
      own && bounds && inOneColumn(own, bounds) && !onOneLine(own, bounds) && side * (bounds.y - own.y) > 0;
    return isStacked && gap(own, bounds) <= TILE_REACH * own.height ? { item, distance: gap(own, bounds) } : [];
  });
  return placed.sort((a, b) => a.distance - b.distance).map(({ item }) => item);
}

/**
 * The nearest text may be the next label: where the value is empty, or where labels stand in a row over their values.
 * So words count only after the label on its line, and only if the layout cannot be read the other way.
 */
function valuesFor(label: Item, nearest: readonly Item[], others: readonly Item[]): Item[] {
  if (label.role === 'columnheader')
    return others.filter(
      ({ role, bounds }) => role === 'cell' && bounds && label.bounds && inOneColumn(bounds, label.bounds),
    );
  const isMarked = /[:：]$/.test(label.name) || ['rowheader', 'cell'].includes(label.role);
  return nearest.flatMap((item): Item[] => {
    if (isField(item) || /^(dd|definition|description value)$/.test(item.nativeRole)) return [item];
    if (!label.bounds || !item.bounds || /[:：]$/.test(item.name)) return [];
    const isAfter = onOneLine(label.bounds, item.bounds) && item.bounds.x > label.bounds.x;
    if (isNumber(item))
      return isAfter || gap(label.bounds, item.bounds) <= TILE_REACH * label.bounds.height ? [item] : [];
    if (isAfter && isMarked) return [item];
    const [[under], [over]] = [stackedOn(label, others, 1), stackedOn(label, others, -1)];
    const numbers = [under, over].filter((each) => each !== undefined).filter(isNumber);
    if (numbers.length > 0) return numbers;
    return isAfter && !(under && stackedOn(item, others, 1).length > 0) ? [item] : [];
  });
}

/** The items that show a label's value: the field of that name, the rest of its line, or the nearest one that is its own. */
export function valuesOf(items: readonly Item[], label: string): { items: Item[]; part: Part } {
  const anchors = anchorsOf(items, label, 'whole');
  const fields = anchors.filter((item) => !isRegion(item) && item.role !== 'cell' && item.value !== undefined);
  if (fields.length > 0) return { items: fields, part: groupOf(undefined) };
  const inOne = items.filter((item) => !isContainer(item) && after(label)(item.value ?? item.name) !== undefined);
  if (inOne.length > 0) return { items: inOne, part: after(label) };
  const mayHold = (item: Item): boolean =>
    isRegion(item) || takesText(item) || (item.name !== '' && !isContainer(item) && !isRow(item));
  const labels = new Labels(items);
  const holders = items.filter((item) => mayHold(item) && !anchors.includes(item) && !isCurrencySign(item));
  const owned = anchors.flatMap((anchor) => {
    const others = holders.filter((item) => !labels.isInOtherList(anchor, item));
    return valuesFor(anchor, labels.nearestOwn(anchor, others), others);
  });
  return { items: [...new Set(owned)], part: groupOf(undefined) };
}

const digitsOf = (text: string): string => text.replace(/[^\p{N}.,\-−]|[.,\-−](?!\p{N})/gu, '');

export function textShownBy(items: readonly Item[], item: Item, part: Part): Shown {
  const unknown = (why: string): Shown => ({ doubt: `${describe(item)} ${why}` });
  if (has(item, 'password')) return unknown('is a password, which is never read');
  if (canBeOn(item)) {
    const isChecked = holdsState(item, 'checked');
    return isChecked === undefined ? unknown('has no clear state') : { text: isChecked ? 'checked' : 'unchecked' };
  }
  const paragraph = isRegion(item) ? textsOf(items).whole.find((text) => text.items.includes(item)) : undefined;
  const whole = paragraph?.text ?? item.value ?? (item.role === 'textbox' ? '' : item.name);
  const text = part(whole) ?? (isRegion(item) ? undefined : part(item.name));
  if (text === undefined) return unknown('does not show the part that is asked for');
  if (!isRegion(item)) return { text };
  if (text === '') return unknown('shows no text that can be read');
  const lines = paragraph?.items ?? [item];
  const rivals = lines.flatMap(({ name, otherReadings = [] }) =>
    otherReadings.map((other) => whole.replace(name, () => other)),
  );
  const isContradicted = rivals.some((rival) => digitsOf(part(rival) ?? text) !== digitsOf(text));
  if (lines.some((line) => has(line, 'doubtful')) || isContradicted || STRAY_LETTER.test(text))
    return unknown('may be misread');
  return /(\.{3}|…)$/.test(text) ? unknown('is cut off') : { text };
}
