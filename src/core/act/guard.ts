// Whether a region or point still means what it meant in the look that it came from.
import { type CompareHints, isUnchanged, type Likeness } from '../comparison.ts';
import {
  area,
  centre,
  contains,
  gap,
  grow,
  intersect,
  iou,
  onOneLine,
  type Point,
  type Rect,
  shareInside,
  union,
  whole,
} from '../geometry.ts';
import type { Item } from '../look/look.ts';
import { isSlip, lettersOf, sameNumbers, squash } from '../look/text-match.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has, isContainer } from '../vocabulary.ts';
import { type Clue, cluesOf } from './context.ts';

/** Half the side of the patch that stands for a point on nothing, as a share of the frame's shorter side. */
const POINT_REACH = 1 / 30;
/** A row's label and its value are at most this many line heights from its middle. */
const ROW_REACH = 10;
/** An item that takes more of the frame is a backdrop, not what a point on it aims at. */
const MAX_TARGET_SHARE = 0.2;
/** One new line may be a tooltip or a score; this many new items make a panel. */
const MIN_PANEL_ITEMS = 2;

/** A frame, with what was found in it. */
export interface Sight {
  readonly picture: Picture;
  readonly items: readonly Item[];
  readonly pointer: Point | undefined;
}

export interface Aim {
  /** Where the press goes. */
  readonly point: Point;
  /** What must still be there. */
  readonly place: Rect;
  readonly caption: string;
}

export interface Objection {
  readonly check: 'target' | 'context' | 'panel';
  readonly why: string;
  /** It is much as it was, so it may only be in another frame of its own animation. */
  readonly mayCycle?: boolean;
}

export const aimAtRegion = (bounds: Rect, caption: string): Aim => ({ point: centre(bounds), place: bounds, caption });

/**
 * A point aims at the item under it, or at the row whose label and value it lies between. On nothing, it aims at the
 * smallest patch around it that shows something.
 */
export function aimAtPoint(vision: Vision, { picture, items }: Sight, point: Point): Aim {
  const frame = whole(picture);
  const placed = items.flatMap((item) =>
    item.visible && !isContainer(item) && item.role !== 'canvas' ? { ...item, place: item.visible } : [],
  );
  const [under] = placed
    .filter(({ place }) => contains(place, point) && area(place) <= MAX_TARGET_SHARE * area(frame))
    .sort((a, b) => area(a.place) - area(b.place));
  if (under) return { point, place: under.place, caption: under.name };

  const spot = { ...point, width: 1, height: 1 };
  const beside = placed
    .filter(({ name, place }) => name && onOneLine(place, spot) && gap(place, spot) <= ROW_REACH * place.height)
    .sort((a, b) => gap(a.place, spot) - gap(b.place, spot));
  const [left, right] = [beside.find(({ place }) => place.x < point.x), beside.find(({ place }) => place.x > point.x)];
  if (left && right) return { point, place: union(left.place, right.place), caption: `${left.name} ${right.name}` };

  const patch = (reach: number): Rect => intersect(grow(spot, reach), frame) ?? frame;
  const reach = Math.max(12, Math.round(POINT_REACH * Math.min(frame.width, frame.height)));
  const sizes = [1, 2, 4].map((times) => patch(times * reach));
  return { point, place: sizes.find((place) => !vision.isOneColour(picture, place)) ?? patch(reach), caption: '' };
}

export const hintsFor = (caption: string, ...sights: readonly Pick<Sight, 'pointer'>[]): CompareHints => ({
  worded: squash(caption).length >= 2 || /[\d\p{Lo}]/u.test(caption),
  pointers: sights.flatMap((sight) => sight.pointer ?? []),
});

const shifted = (place: Rect, by: Point): Rect => ({ ...place, x: place.x + by.x, y: place.y + by.y });

/** What is written at a place: the items that lie in it, or else the one that it lies in. */
function readingAt(items: readonly Item[], place: Rect): { text: string; sure: boolean } {
  const worded = items.filter((item) => item.name && !isContainer(item));
  const there = worded.filter(({ bounds }) => bounds && (shareInside(bounds, place) > 0.5 || iou(bounds, place) > 0.3));
  return { text: there.map((item) => item.name).join(' '), sure: !there.some((item) => has(item, 'doubtful')) };
}

const WHY: Record<Exclude<Likeness, 'identical' | 'alike'>, string> = {
  dimmed: 'it is dimmed',
  altered: 'a part of it has changed',
  different: 'something else is there now',
};

/** The same words with another number, or as many letters with one that is no slip. Pieces that were cut otherwise are neither. */
function isOtherReading(a: string, b: string): boolean {
  if (/\d/.test(a + b)) return /\d/.test(a) && /\d/.test(b) && lettersOf(a) === lettersOf(b) && squash(a) !== squash(b);
  return squash(a).length >= 2 && squash(a).length === squash(b).length && !isSlip(a, b);
}

/** "Buy 1" may grow into "Buy 10" with every old pixel in place, so a new reading gets a look at its own pixels. */
function hasGrown(vision: Vision, before: Sight, after: Sight, aim: Aim, shift: Point): boolean {
  const place = shifted(aim.place, shift);
  return after.items.some(({ name, bounds }) => {
    if (!bounds || !/\d/.test(name) || sameNumbers(name, aim.caption) || iou(bounds, place) < 0.5) return false;
    const movedTo = { x: bounds.x - shift.x, y: bounds.y - shift.y };
    return !isUnchanged(
      vision.compare(after.picture, before.picture, bounds, { ...hintsFor(name, before, after), movedTo }),
    );
  });
}

function checkTarget(
  vision: Vision,
  before: Sight,
  after: Sight,
  aim: Aim,
  shift: Point,
): Omit<Objection, 'check'> | undefined {
  const place = shifted(aim.place, shift);
  const hints = { ...hintsFor(aim.caption, before, after), point: aim.point, movedTo: place };
  const likeness = vision.compare(before.picture, after.picture, aim.place, hints);
  const now = readingAt(after.items, place);
  if (isUnchanged(likeness)) {
    // Busy scenery can hide one changed stroke from the comparison, so two sure readings are a second witness.
    const was = readingAt(before.items, aim.place);
    const isReadOtherwise = likeness === 'alike' && was.sure && now.sure && isOtherReading(was.text, now.text);
    const isOther = isReadOtherwise || hasGrown(vision, before, after, aim, shift);
    return isOther ? { why: `it now reads ${JSON.stringify(now.text)}` } : undefined;
  }
  const readsTheSame = hints.worded && squash(now.text) === squash(aim.caption) && sameNumbers(now.text, aim.caption);
  // Redrawn in bold or in another size, a caption has other shapes and still is the same caption in the same place.
  const isCentred = ({ bounds }: Item): boolean =>
    bounds !== undefined &&
    gap({ ...centre(bounds), width: 0, height: 0 }, { ...centre(place), width: 0, height: 0 }) <= place.height / 4;
  if (likeness === 'different' && readsTheSame && now.sure && after.items.some(isCentred)) return undefined;
  const hasNewText = likeness !== 'dimmed' && now.text && !readsTheSame;
  const why = hasNewText ? `it now reads ${JSON.stringify(now.text)}` : WHY[likeness as keyof typeof WHY];
  // A pointer that the game draws spoils the reading.
  const isUnderPointer = after.pointer !== undefined && contains(place, after.pointer);
  return {
    why,
    mayCycle: readsTheSame || isUnderPointer || (likeness === 'altered' && sameNumbers(now.text, aim.caption)),
  };
}

/** Whether a clue from one sight is contradicted by the other. */
function isBroken(vision: Vision, clue: Clue, own: Sight, other: Sight, shift: Point): boolean {
  const { bounds, name } = clue.item;
  const there = shifted(bounds, shift);
  if (shareInside(there, whole(other.picture)) < 1 || shareInside(bounds, whole(own.picture)) < 1) return false;
  const likeness = vision.compare(own.picture, other.picture, bounds, {
    ...hintsFor(name, own, other),
    movedTo: there,
  });
  if (isUnchanged(likeness) || likeness === 'dimmed') return false;
  const { text } = readingAt(other.items, there);
  // Scenery now and then passes for a short word, in one frame and not in the next.
  if (text === '' && has(clue.item, 'doubtful') && !clue.numbersMatter) return false;
  const sameWords = lettersOf(text) === lettersOf(name);
  if (!clue.numbersMatter) return !sameWords && !isSlip(lettersOf(name), lettersOf(text));
  // Where one glyph has changed and the reading has not, the pixels are the better witness.
  return likeness === 'altered' || !sameWords || !sameNumbers(text, name);
}

function checkContext(vision: Vision, before: Sight, after: Sight, aim: Aim, shift: Point): string | undefined {
  const back = { x: -shift.x, y: -shift.y };
  const place = shifted(aim.place, shift);
  const lost = cluesOf(before.items, aim.place, aim.caption).find((clue) =>
    isBroken(vision, clue, before, after, shift),
  );
  const gained = cluesOf(after.items, place, aim.caption).find((clue) => isBroken(vision, clue, after, before, back));
  const clue = gained ?? lost;
  if (!clue) return undefined;
  const what = clue.role === 'row' ? 'the row beside it' : 'the text above it';
  return `${what} ${clue === gained ? 'now reads' : 'no longer reads'} ${JSON.stringify(clue.item.name)}`;
}

/** A modal that dims nothing looks just like a harmless window, so this is a warning unless the caller is strict. */
function checkPanel(vision: Vision, before: Sight, after: Sight): string | undefined {
  const wasThere = (bounds: Rect): boolean => before.items.some((old) => old.bounds && iou(old.bounds, bounds) > 0.5);
  const fresh = after.items
    .flatMap((item) =>
      item.visible && !isContainer(item) && !wasThere(item.visible) ? { ...item, place: item.visible } : [],
    )
    .filter(({ place }) => vision.compare(after.picture, before.picture, place) === 'different');
  const title = fresh.find(
    (item) =>
      lettersOf(item.name).length >= 2 &&
      fresh.filter((other) => gap(other.place, item.place) < 6 * item.place.height).length >= MIN_PANEL_ITEMS,
  );
  return title && `a new panel has appeared, with ${JSON.stringify(title.name)}; if it is modal, it takes the press`;
}

/** The first check that fails. With `shift`, the target and its context are looked for that far from where they were. */
export function judge(
  vision: Vision,
  before: Sight,
  after: Sight,
  aim: Aim,
  shift: Point = { x: 0, y: 0 },
): Objection | undefined {
  const target = checkTarget(vision, before, after, aim, shift);
  if (target) return { check: 'target', ...target };
  const context = checkContext(vision, before, after, aim, shift);
  if (context) return { check: 'context', why: context };
  const panel = checkPanel(vision, before, after);
  return panel === undefined ? undefined : { check: 'panel', why: panel };
}

/** How far the target has moved, if it shows in exactly one other place with its context intact. */
export function findMoved(vision: Vision, before: Sight, after: Sight, aim: Aim): Point | undefined {
  const shifts = vision
    .search(before.picture, after.picture, aim.place, hintsFor(aim.caption, before, after))
    .map((place) => ({ x: place.x - aim.place.x, y: place.y - aim.place.y }))
    .filter((shift) => (judge(vision, before, after, aim, shift)?.check ?? 'panel') === 'panel');
  return shifts.length === 1 ? shifts[0] : undefined;
}

/** The item of `after` that is the target, for the caller to use instead. */
export function findAgain(vision: Vision, before: Sight, after: Sight, aim: Aim): Item | undefined {
  const shift = findMoved(vision, before, after, aim);
  if (shift) return after.items.find(({ bounds }) => bounds && iou(bounds, shifted(aim.place, shift)) > 0.4);
  const contextOf = (items: readonly Item[], place: Rect): string =>
    cluesOf(items, place, aim.caption)
      .map((clue) => squash(clue.item.name))
      .join(' ');
  const context = contextOf(before.items, aim.place);
  const [only, second] = after.items.filter(
    ({ name, bounds }) =>
      squash(name) !== '' &&
      squash(name) === squash(aim.caption) &&
      bounds !== undefined &&
      iou(bounds, aim.place) < 0.5 &&
      contextOf(after.items, bounds) === context,
  );
  return second ? undefined : only;
}

export const moveAim = (aim: Aim, by: Point): Aim => ({
  ...aim,
  point: { x: aim.point.x + by.x, y: aim.point.y + by.y },
  place: shifted(aim.place, by),
});
