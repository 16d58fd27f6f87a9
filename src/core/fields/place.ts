// Where the drawn field is that a target stands for.
import type { PixelTarget } from '../act/target.ts';
import { centre, contains, gap, grow, intersect, onOneLine, type Rect, whole } from '../geometry.ts';
import { Labels } from '../layout/labels.ts';
import { type Item, isRegion, type Look, type RegionItem } from '../look/look.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';

/** In its own heights. A check box or an icon is narrower. */
const LEAST_WIDTH = 2;
/** A caption whose two margins differ by less than this share of the wider one is centred, as a button's is. */
const CENTRED = 0.25;
/** In pixels: the line that is assumed around a point where nothing was detected. */
const PLAIN_LINE = 20;

/** Whether a region is shaped like a text field: a wide box that is blank, or has its text at one end. */
export function looksLikeField(vision: Vision, picture: Picture, { role, bounds }: RegionItem): boolean {
  if (role !== 'control' || bounds.width < LEAST_WIDTH * bounds.height) return false;
  const { text } = vision.inkIn(picture, bounds);
  if (!text) return true;
  const margins = [text.x - bounds.x, bounds.x + bounds.width - text.x - text.width];
  return Math.min(...margins) < (1 - CENTRED) * Math.max(...margins) - 2 || bounds.width > 8 * bounds.height;
}

/** A line with room for a caret at both ends, and for tall letters and tails. */
export const roomFor = (picture: Picture, line: Rect): Rect =>
  intersect(grow(line, line.height, Math.ceil(line.height / 2)), whole(picture)) ?? line;

/** The detector takes a label in a toolbar for a button. */
export const isLabel = ({ role, name }: Item): boolean => role === 'text' || (role === 'control' && name.endsWith(':'));

/** The field that a label names: the next region on its line, or else the one right under it. */
export function fieldLabelled(vision: Vision, target: PixelTarget): RegionItem | undefined {
  const { picture, items } = target.seen;
  if (target.kind !== 'region' || !isLabel(target.item) || !picture) return undefined;
  const label = target.item.bounds;
  const others = items.filter(isRegion).filter((item) => item !== target.item);
  if (others.some(({ role, bounds }) => role === 'control' && contains(bounds, centre(label)))) return undefined;
  const nearest = (fits: (place: Rect) => boolean): RegionItem | undefined =>
    others.filter(({ bounds }) => fits(bounds)).sort((a, b) => gap(a.bounds, label) - gap(b.bounds, label))[0];
  const beside = nearest((place) => onOneLine(place, label) && place.x >= label.x + label.width - 2);
  const under = nearest(
    (place) =>
      place.y > label.y && Math.abs(place.x - label.x) < 2 * label.height && gap(place, label) < 2 * label.height,
  );
  // A border between the two means that the text is itself the value of a field whose box was not detected.
  const open = vision.spanOf(picture, roomFor(picture, label));
  const reaches = (x: number): boolean => target.item.role === 'control' || open.x + open.width >= x - label.height / 2;
  const isOwnField = (item: RegionItem): boolean =>
    looksLikeField(vision, picture, item) && new Labels(items).ownership(target.item, item).kind === 'own';
  if (beside && isOwnField(beside) && reaches(beside.bounds.x)) return beside;
  const isOpenAbove = under && reaches(Math.min(picture.width, under.bounds.x + under.bounds.width + label.height));
  return isOpenAbove && isOwnField(under) ? under : undefined;
}

/** The box of the field at `place`. Where none was detected, it is the free stretch of that line. */
export function boxAt(vision: Vision, { items }: Look, picture: Picture, place: Rect): Rect {
  const regions = items.filter(isRegion);
  const middle = centre(place);
  const [box] = regions
    .filter(({ role, bounds }) => role === 'control' && contains(bounds, middle))
    .sort((a, b) => a.bounds.height - b.bounds.height);
  if (box) return box.bounds;
  const around = place.height > 1 ? place : grow(place, PLAIN_LINE / 2);
  const open = vision.spanOf(picture, roomFor(picture, around));
  const inLine = regions
    .map(({ bounds }) => bounds)
    .filter((bounds) => onOneLine(bounds, around) && intersect(bounds, open));
  // A point may lie in the blank part of a field, after its text.
  const line = inLine.filter((bounds) => bounds.x <= middle.x).sort((a, b) => b.x - a.x)[0] ?? around;
  const span = vision.spanOf(picture, roomFor(picture, line));
  const others = inLine.filter((bounds) => bounds !== line);
  const left = Math.max(
    span.x,
    ...others.filter(({ x }) => x < line.x).map(({ x, width }) => Math.min(line.x, x + width + 2)),
  );
  const right = Math.min(span.x + span.width, ...others.filter(({ x }) => x > line.x).map(({ x }) => x - 2));
  return { ...span, x: left, width: Math.max(right - left, 1) };
}

/** The lines that stand in one block with the line in `box`, as those of a text area do. */
export function linesAround({ items }: Look, box: Rect): Rect[] {
  const lines = items
    .filter(isRegion)
    .filter(({ role }) => role === 'text')
    .map(({ bounds }) => bounds);
  const block = lines.filter((line) => contains(box, centre(line)));
  for (const known of block) {
    const follows = (line: Rect): boolean =>
      Math.abs(line.x - known.x) < known.height && gap(line, known) < 2 * known.height;
    block.push(...lines.filter((line) => !block.includes(line) && follows(line)));
  }
  return block.filter((line) => !contains(box, centre(line)));
}
