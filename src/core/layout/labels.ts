// Which label a value, a field or a button belongs to.
import { gap, inOneColumn, intersect, onOneLine, type Rect, shareInside } from '../geometry.ts';
import { Family, type Item, isRegion } from '../look/look.ts';
import { has, isCheckable, isContainer, isInteractive, isRow, oneOf } from '../vocabulary.ts';

type Placed = Item & { readonly bounds: Rect };
const isPlaced = (item: Item): item is Placed => item.bounds !== undefined;

/** One gap counts as wider than another from this ratio on. */
const CLEARLY = 1.5;
/** A detected control with no caption is a checkbox if it is about square. */
const MOST_BOX_RATIO = 1.4;
/** An item that lies this far inside another is a part of it. */
const INSIDE = 0.8;

const isField = oneOf('textbox', 'spinbutton', 'combobox', 'slider', 'progressbar', 'meter');
const isList = (item: Item): boolean => item.role === 'table' || has(item, 'scrollable');
const showsText = oneOf('text', 'heading', 'cell', 'rowheader', 'columnheader');

/** One that stands apart is a part of its number all the same. */
export const isCurrencySign = ({ name }: Item): boolean => /^\p{Sc}$/u.test(name);

/** Two neighbours of one kind are likely the values of two different labels. */
function kindOf(item: Item): 'field' | 'number' | 'words' | 'control' {
  if (isField(item) || isCheckable(item) || (isRegion(item) && item.name === '')) return 'field';
  if (/^[\p{Sc}+\-−x×(]*\s?\d/u.test(item.value || item.name)) return 'number';
  return showsText(item) ? 'words' : 'control';
}

/** A checkbox stands before its label. Every other control stands after it. */
function isBox(item: Placed): boolean {
  const { width, height } = item.bounds;
  return isCheckable(item) || (isRegion(item) && item.name === '' && width <= MOST_BOX_RATIO * height);
}

/** A direction in which labels and their values follow one another. */
interface Axis {
  readonly name: 'line' | 'column';
  shares(a: Rect, b: Rect): boolean;
  middle(rect: Rect): number;
}

const LINE: Axis = { name: 'line', shares: onOneLine, middle: ({ x, width }) => x + width / 2 };
const COLUMN: Axis = { name: 'column', shares: inOneColumn, middle: ({ y, height }) => y + height / 2 };

const between = (a: Placed | undefined, b: Placed | undefined): number => (a && b ? gap(a.bounds, b.bounds) : 0);

/** The facts about one pair of an anchor and an item that may belong to it. */
class Pair {
  readonly #anchor: Placed;
  readonly #item: Placed;
  /** What else is shown, less containers and the parts of these two. */
  readonly #others: readonly Placed[];

  constructor(anchor: Placed, item: Placed, items: readonly Item[]) {
    const isApart = (other: Placed, { bounds }: Placed): boolean =>
      shareInside(other.bounds, bounds) < INSIDE && shareInside(bounds, other.bounds) < INSIDE;
    this.#anchor = anchor;
    this.#item = item;
    this.#others = items
      .filter(isPlaced)
      .filter((other) => !isContainer(other) && !isRow(other) && (other.name !== '' || isInteractive(other)))
      .filter((other) => isApart(other, anchor) && isApart(other, item));
  }

  /** The other label that the item belongs to, if there is one. */
  rival(): Item | undefined {
    const [anchor, item] = [this.#anchor.bounds, this.#item.bounds];
    if (onOneLine(anchor, item)) return this.#rivalAlong(LINE);
    return this.#rivalOnOwnLine() ?? (inOneColumn(anchor, item) ? this.#rivalAlong(COLUMN) : this.#rivalAbove());
  }

  /** In a game, a row's label may be detected as a control. Its neighbours' labels are then controls too. */
  #isLabel(other: Placed): boolean {
    const kind = kindOf(other);
    const isLikeAnchor = other.role === this.#anchor.role && (kind === 'control' || kind === kindOf(this.#anchor));
    return (
      other.name !== '' &&
      !isCurrencySign(other) &&
      other.name !== this.#item.name &&
      (kind === 'words' || isLikeAnchor)
    );
  }

  /** What stands in line with `from` on one side of it, nearest first. */
  #beside(from: Placed, axis: Axis, side: number): Placed[] {
    const offset = ({ bounds }: Placed): number => side * (axis.middle(bounds) - axis.middle(from.bounds));
    return this.#others
      .filter((other) => axis.shares(other.bounds, from.bounds) && offset(other) > 0)
      .sort((a, b) => offset(a) - offset(b));
  }

  #rivalAlong(axis: Axis): Item | undefined {
    const [anchor, item] = [this.#anchor, this.#item];
    const side = Math.sign(axis.middle(item.bounds) - axis.middle(anchor.bounds));
    const isPastAnchor = (other: Placed): boolean =>
      side * (axis.middle(other.bounds) - axis.middle(anchor.bounds)) > 0;
    const inner = this.#beside(item, axis, -side).filter(isPastAnchor).reverse();
    const [outer] = this.#beside(item, axis, side);
    const beyond = outer && this.#isLabel(outer) ? outer : undefined;
    const isNearerBeyond = beyond !== undefined && between(item, beyond) < between(inner.at(-1) ?? anchor, item);
    if (isBox(item) && axis === LINE) {
      if (isNearerBeyond) return beyond;
      return inner.findLast((other) => this.#isLabel(other));
    }
    // In "Min 10 Max 120", 10 stands next to both labels. Each has a value on its other side, which settles it.
    const [opposite] = this.#beside(anchor, axis, -side);
    const hasOther = opposite !== undefined && kindOf(opposite) === kindOf(item) && kindOf(item) !== kindOf(anchor);
    const isClearlyBeyond = CLEARLY * between(item, beyond) < between(anchor, item);
    if (side > 0) {
      // A column may have its labels under their values, as the tiles of a dashboard do.
      if (beyond && axis === COLUMN && hasOther && isClearlyBeyond) return beyond;
      return this.#labelOfLaterPair(axis, inner);
    }
    // The last part of the card before, such as a button under a price, stands closer to the rest of that card.
    const head = this.#beside(item, axis, side).find((other) => this.#isLabel(other));
    if (head && CLEARLY * between(item, outer) < between(inner.at(-1) ?? anchor, item)) return head;
    const isUnderItem = axis === COLUMN && CLEARLY * between(anchor, item) < between(item, beyond);
    if (beyond && (isNearerBeyond || beyond.name.endsWith(':') || (hasOther && !isUnderItem))) return beyond;
    return hasOther || axis === COLUMN ? inner.findLast((other) => this.#isLabel(other)) : undefined;
  }

  /** `inner` stands between the anchor and the item. A table's row has many texts, so a label there needs evidence. */
  #labelOfLaterPair(axis: Axis, inner: readonly Placed[]): Item | undefined {
    const [anchor, item] = [this.#anchor, this.#item];
    const kind = kindOf(item);
    const chain = [anchor, ...inner, item];
    const gaps = chain.slice(1).map((next, index) => between(chain[index], next));
    return inner.findLast((label, index) => {
      if (!this.#isLabel(label)) return false;
      const isLast = index === inner.length - 1;
      if (isLast && kind !== 'control' && (kind === 'field' || label.name.endsWith(':'))) return true;
      const anchorHasOne = inner.slice(0, index).some((other) => kindOf(other) === kind);
      if (anchorHasOne && kind !== kindOf(label)) return true;
      const startsGroup = (gaps[index] ?? 0) > CLEARLY * Math.max(...gaps.slice(index + 1));
      if (axis === COLUMN) return startsGroup && (index > 0 || kind !== 'control');
      const endsGroup = index > 0 && (gaps[index] ?? 0) > Math.max(...gaps.slice(0, index));
      return startsGroup && endsGroup && (kind !== 'control' || anchorHasOne);
    });
  }

  /** A label on the item's own line makes it a part of another row. */
  #rivalOnOwnLine(): Item | undefined {
    const [anchor, item] = [this.#anchor, this.#item];
    const headings = [...this.#beside(anchor, LINE, -1), ...this.#beside(anchor, LINE, 1)];
    const isUnderAnchor = inOneColumn(anchor.bounds, item.bounds);
    const sides = isBox(item) || !isUnderAnchor ? [-1, 1] : [-1];
    return sides
      .flatMap((side) => this.#beside(item, LINE, side))
      .filter((other) => this.#isLabel(other) && !this.#isSubtitle(other))
      .find(({ bounds }) => {
        if (inOneColumn(bounds, anchor.bounds)) return true;
        // It is a part of the next card, or of the next column of a table.
        if (isUnderAnchor && headings.some((heading) => inOneColumn(heading.bounds, bounds))) return false;
        return isUnderAnchor || gap(bounds, item.bounds) < between(anchor, item);
      });
  }

  /** In a row with two lines of text, a button stands level with the middle of both. */
  #isSubtitle({ bounds }: Placed): boolean {
    const [anchor, item] = [this.#anchor.bounds, this.#item.bounds];
    const off = (middle: number): number => Math.abs(COLUMN.middle(item) - middle);
    const middleOfBoth = (COLUMN.middle(anchor) + COLUMN.middle(bounds)) / 2;
    return gap(anchor, bounds) < anchor.height && off(middleOfBoth) < off(COLUMN.middle(bounds));
  }

  /** The two share no line and no column, as a dialog's question and its buttons. The nearest text then decides. */
  #rivalAbove(): Item | undefined {
    const [anchor, item] = [this.#anchor, this.#item];
    const own = this.#beside(anchor, LINE, 1).find((other) => inOneColumn(other.bounds, item.bounds));
    // The anchor's row has its own value in that column, or the column is under another heading.
    if (own) return own;
    const isUnderAnchor = (other: Placed): boolean =>
      inOneColumn(other.bounds, anchor.bounds) && other.bounds.y > anchor.bounds.y;
    const labels = this.#others.filter((other) => this.#isLabel(other) && !this.#isSubtitle(other));
    return labels
      .filter(
        ({ bounds }) => bounds.y < item.bounds.y || (kindOf(item) !== 'control' && inOneColumn(bounds, item.bounds)),
      )
      .filter((label) => between(label, item) < between(anchor, item))
      .find((label) => !isUnderAnchor(label) || kindOf(item) !== 'control' || item.bounds.y < anchor.bounds.y);
  }
}

/** Whether a field stands on a label's line, or right under it. */
export const isNextTo = ({ bounds: label }: Item, { bounds: field }: Item): boolean =>
  label !== undefined &&
  field !== undefined &&
  (onOneLine(label, field) || (field.y > label.y && gap(label, field) < label.height));

export type Ownership =
  | { readonly kind: 'own' }
  /** `label` is what the item belongs to in the anchor's place, where that is known. */
  | { readonly kind: 'other'; readonly label: Item | undefined };

const OWN: Ownership = { kind: 'own' };
const ownUnless = (label: Item | undefined): Ownership => (label ? { kind: 'other', label } : OWN);

/** Says whether items belong to an anchor: by the tree's structure where it tells, and else by their places. */
export class Labels {
  readonly #items: readonly Item[];
  readonly #family: Family;
  readonly #order: ReadonlyMap<Item, number>;

  constructor(items: readonly Item[]) {
    this.#items = items;
    this.#family = new Family(items);
    this.#order = new Map(items.map((item, index) => [item, index]));
  }

  ownership(anchor: Item, item: Item): Ownership {
    const [aboveAnchor, aboveItem] = [this.#lineage(anchor), this.#lineage(item)];
    if (aboveAnchor.includes(item) || aboveItem.includes(anchor)) return OWN;
    if (isContainer(anchor) && this.#family.children(anchor).length > 0) return this.#inOtherGroup(item);
    const [anchorRow, itemRow] = [aboveAnchor.find(isRow), aboveItem.find(isRow)];
    if (anchorRow && itemRow && anchorRow !== itemRow && anchor.role !== 'columnheader') {
      return this.#inOtherGroup(item);
    }
    const isInRow = anchorRow !== undefined && anchorRow === itemRow;
    if (isInRow && aboveItem.some(({ role }) => role === 'table')) return OWN;
    const earlier = this.#items.slice(this.#indexOf(anchor) + 1, Math.max(0, this.#indexOf(item)));
    if (anchor.role === 'heading' && this.#indexOf(item) > this.#indexOf(anchor)) {
      return ownUnless(earlier.findLast(({ role }) => role === 'heading'));
    }
    if (!isInRow && this.isInOtherList(anchor, item)) return this.#inOtherGroup(item);
    if (isPlaced(anchor) && isPlaced(item)) {
      const around = isInRow ? this.#family.descendants(anchorRow) : this.#items;
      return ownUnless(new Pair(anchor, item, around).rival());
    }
    // What is scrolled away may have no place. A label comes before its control.
    if (isInRow) return OWN;
    if (this.#indexOf(item) < this.#indexOf(anchor)) return { kind: 'other', label: undefined };
    return ownUnless(earlier.findLast((other) => other.role === anchor.role && other.name !== item.name));
  }

  /** A label names no row of a list that comes before it. A row that is scrolled out of its box only seems to be near. */
  isInOtherList(anchor: Item, item: Item): boolean {
    const aboveAnchor = this.#lineage(anchor);
    const lists = this.#family.ancestors(item).filter((outer) => isList(outer) && !aboveAnchor.includes(outer));
    if (lists.length === 0 || anchor.role === 'columnheader') return false;
    const isOutOfBox = lists.some(({ bounds }) => bounds && item.bounds && !intersect(bounds, item.bounds));
    return isOutOfBox || this.#indexOf(item) < this.#indexOf(anchor);
  }

  /** How far an item is from an anchor. Its own line goes before any other, however wide that line is. */
  distance(anchor: Item, item: Item): number {
    const OTHER_LINE = 100_000;
    if (anchor.bounds && item.bounds) {
      return Math.round(gap(anchor.bounds, item.bounds)) + (onOneLine(anchor.bounds, item.bounds) ? 0 : OTHER_LINE);
    }
    const steps = this.#indexOf(item) - this.#indexOf(anchor);
    return !anchor.bounds && !item.bounds && steps >= 0 ? steps : Infinity;
  }

  /** The fields, buttons or values among `candidates` that belong to the anchor and are nearest to it. */
  nearestOwn(anchor: Item, candidates: readonly Item[]): Item[] {
    const ranked = this.nearest(anchor, candidates).filter(({ item }) => this.ownership(anchor, item).kind === 'own');
    return ranked.filter(({ distance }) => distance === ranked[0]?.distance).map(({ item }) => item);
  }

  /** The few candidates that are worth asking about, nearest first: one on each side, and as many in the next rows. */
  nearest(anchor: Item, candidates: readonly Item[]): { item: Item; distance: number }[] {
    const MOST_ASKED = 8;
    return candidates
      .map((item) => ({ item, distance: this.distance(anchor, item) }))
      .filter(({ distance }) => distance < Infinity)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_ASKED);
  }

  #indexOf(item: Item): number {
    return this.#order.get(item) ?? -1;
  }

  /** The item and its ancestors, nearest first. */
  #lineage(item: Item): Item[] {
    return [item, ...this.#family.ancestors(item)];
  }

  #inOtherGroup(item: Item): Ownership {
    const group = this.#lineage(item).find((other) => isRow(other) || isContainer(other));
    const members = group ? [group, ...this.#family.descendants(group)] : [];
    return { kind: 'other', label: members.find((other) => other !== item && other.name !== '') };
  }
}
