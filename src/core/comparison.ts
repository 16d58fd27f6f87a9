// The port for comparing two captures of one frame. Both pictures always have the same size.
import type { Point, Rect } from './geometry.ts';
import type { Picture } from './vision.ts';

/**
 * What became of a place:
 * - `identical`: the same pixels, to the eye.
 * - `alike`: the same shapes, though highlighted, pulsing, under a pointer or over other scenery.
 * - `dimmed`: faded or darkened.
 * - `altered`: mostly the same shapes, but a part is not, such as one digit or a tick.
 * - `different`: other shapes.
 */
export type Likeness = 'identical' | 'alike' | 'dimmed' | 'altered' | 'different';

export interface CompareHints {
  /** The place holds words, which keep their meaning in any colour. */
  readonly worded?: boolean;
  /** Where the mouse was in either picture. Games draw their own pointer. */
  readonly pointers?: readonly Point[];
  /** Where in the place a press would go. */
  readonly point?: Point | undefined;
  /** Where the place is in the second picture, if it has moved. */
  readonly movedTo?: Point | undefined;
}

/** Where two pictures differ, on a coarse grid. */
export interface Difference {
  /** The share of a rectangle, 0 to 1, that differs. */
  share(rect: Rect): number;
  /** The differing patches, largest first. */
  patches(): Rect[];
}

export interface Comparer {
  compare(before: Picture, after: Picture, place: Rect, hints?: CompareHints): Likeness;
  /** Where else nearby the content of `place` shows in `after`, nearest first. */
  search(before: Picture, after: Picture, place: Rect, hints?: CompareHints): Rect[];
  difference(before: Picture, after: Picture): Difference;
  /**
   * The share of the shapes in `place`, apart from those of a third picture, that `other` has on the very same pixels.
   * Undefined if there are next to none.
   */
  standingShare(picture: Picture, other: Picture, place: Rect, apartFrom?: Picture): number | undefined;
  isOneColour(picture: Picture, place: Rect): boolean;
}

export const isUnchanged = (likeness: Likeness): boolean => likeness === 'identical' || likeness === 'alike';
