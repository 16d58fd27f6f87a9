// The last check before a report says "no change": have pixels changed that were still before the action?
import type { Difference } from '../comparison.ts';
import { area, contains, grow, intersect, type Point, type Rect, sharedArea, whole } from '../geometry.ts';
import { type Item, isElement, type Look } from '../look/look.ts';
import type { Vision } from '../operation.ts';
import type { Picture } from '../vision.ts';
import { has, isContainer, takesText } from '../vocabulary.ts';
import { movedShapes } from './moved-shapes.ts';
import { MIN_REPAINT_AREA } from './region-changes.ts';
import { type Pictures, TRAVEL } from './scenery.ts';

/** In pixels. A game draws its own pointer within this distance of the real one. */
const POINTER_REACH = 48;
/** In pixels: one cell of a difference, and enough for a focus ring. */
const MARGIN = 8;

export interface Watched extends Pick<Pictures, 'lastSeen' | 'earlier' | 'before' | 'after'> {
  /** The first capture after the action. */
  readonly first: Picture;
  /** Captures of the last few tenths of a second, apart from `after`. */
  readonly recent: readonly Picture[];
  /** From `first` to `after`, a caret has had the time to blink. */
  readonly outlastsBlink: boolean;
}

const spotAt = (point: Point): Rect => ({ ...point, width: 1, height: 1 });

/** Where hovering explains a change: around each place that the pointer had, if it has moved. */
function hoveredPlaces(before: Look, after: Look, visited: Point | undefined): Rect[] {
  const points = [before.pointer, visited, after.pointer].filter((point) => point !== undefined);
  if (points.every(({ x, y }) => x === points[0]?.x && y === points[0].y)) return [];
  const controls = [...before.items, ...after.items].flatMap((item) =>
    item.visible && item.role !== 'canvas' && !isContainer(item) ? item.visible : [],
  );
  return points.flatMap((point) => [
    grow(spotAt(point), POINTER_REACH),
    ...controls.filter((place) => contains(place, point)),
  ]);
}

/** Where the focus explains a change. In a text field that keeps it, a selection or a new style is a reaction. */
function focusPlaces(before: Look, after: Look): Rect[] {
  const focused = ({ items }: Look): Item[] =>
    items.filter((item) => isElement(item) && has(item, 'focused') && item.role !== 'canvas');
  const [was, is] = [focused(before), focused(after)];
  const keepsFocus = (item: Item): boolean =>
    [was, is].every((list) => list.some(({ number }) => number === item.number));
  return [...was, ...is].flatMap((item) => (takesText(item) && keepsFocus(item) ? [] : (item.visible ?? [])));
}

const touches = (place: Rect, reach: number, ...differences: (Difference | undefined)[]): boolean =>
  differences.some((difference) => difference && difference.share(grow(place, reach)) > 0);

/**
 * The places that were redrawn, largest first. `explained` are the items whose change is known, and `visited` is
 * where the action took the pointer.
 */
export function findRedrawn(
  vision: Vision,
  [before, after]: readonly [Look, Look],
  watched: Watched,
  { explained, visited }: { readonly explained: readonly Item[]; readonly visited: Point | undefined },
): Rect[] {
  // A toolkit paints a whole window anew when it gains or loses the focus.
  if (after.mode === 'tree' && before.window.focused !== after.window.focused) return [];
  const patches = vision.difference(watched.before, watched.after).patches();
  if (patches.length === 0) return [];

  const { lastSeen, earlier, first, recent } = watched;
  const motion = earlier && vision.difference(earlier, watched.before);
  const drift = lastSeen && vision.difference(lastSeen, watched.before);
  const atOnce = vision.difference(watched.before, first);
  const sinceFirst = vision.difference(first, watched.after);
  const laterMotion = recent.map((picture) => vision.difference(picture, watched.after));
  const wasStill = !motion?.patches().length && !drift?.patches().length;
  const carets = after.items.flatMap((item) => (has(item, 'focused') && takesText(item) && item.visible) || []);

  function isReaction(patch: Rect): boolean {
    if (touches(patch, 2 * MARGIN, motion) || touches(patch, MARGIN, drift)) return false;
    if (touches(patch, 2 * MARGIN, ...laterMotion)) {
      // It is moving now. Scenery that has come from elsewhere was not here yet just after the action.
      const hasStarted = wasStill || (!touches(patch, TRAVEL, motion, drift) && touches(patch, 0, atOnce));
      return hasStarted && area(patch) >= MIN_REPAINT_AREA.still;
    }
    if (area(patch) >= MIN_REPAINT_AREA.still) return true;
    // A toolkit's caret stops blinking for a while after a key.
    return watched.outlastsBlink && !touches(patch, 0, sinceFirst) && !carets.some((field) => sharedArea(field, patch));
  }

  const ignored = [
    ...hoveredPlaces(before, after, visited),
    ...focusPlaces(before, after),
    ...explained.flatMap(({ visible }) => visible ?? []),
  ].map((place) => grow(place, MARGIN));
  const isUnexplained = (patch: Rect): boolean => !ignored.some((place) => sharedArea(place, patch));
  const plain = patches.filter(isUnexplained).filter(isReaction);
  if (plain.length > 0 || recent.length === 0) return plain;

  // A patch that merges with moving scenery may still hold a shape that the action moved.
  const places = patches.flatMap((patch) => intersect(grow(patch, 1), whole(watched.after)) ?? []);
  const stoodBefore = [watched.before, earlier, lastSeen].filter((picture) => picture !== undefined);
  return movedShapes(places, stoodBefore, [watched.after, ...recent]).filter(isUnexplained);
}
