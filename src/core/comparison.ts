// The port for comparing two captures of one frame. Both pictures always have the same size.
import type { Point, Rect } from './geometry.ts';
import { squash } from './look/text-match.ts';
import type { Picture } from './vision.ts';

/**
 * What became of a place:
 * - `identical`: the same pixels, to the eye.
 * - `alike`: the same shapes, though highlighted, pulsing, under a pointer or over other scenery.
 * - `dimmed`: faded, darkened or turned grey.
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
  /** The mouse is on the place in both pictures or in neither, so hovering explains no change of colour. */
  readonly sameHover?: boolean | undefined;
  /** Do not look for the shapes at another size or offset, which takes most of the time. */
  readonly inPlace?: boolean | undefined;
}

/** The hints for a place in which `text` was read, in looks that had the mouse at these points. */
export const hintsFor = (text: string, ...looks: readonly { readonly pointer: Point | undefined }[]): CompareHints => ({
  worded: squash(text).length >= 2 || /[\d\p{Lo}]/u.test(text),
  pointers: looks.flatMap((look) => look.pointer ?? []),
});

/** What lies under the text of a box. */
export interface Surface {
  /** The usual colour in the box: red, green and blue in the three low bytes. */
  readonly colour: number;
  /** An edge runs along each side of the box, as around a button. */
  readonly isClosed: boolean;
  /** The share of the box that has another colour. */
  readonly inkShare: number;
}

/** Two plates of one design differ by less in each channel, even if scenery shows through them. */
const SAME_SURFACE = 20;

export const isSameSurface = (a: Surface, b: Surface): boolean =>
  [0, 8, 16].every((shift) => Math.abs(((a.colour >> shift) & 255) - ((b.colour >> shift) & 255)) <= SAME_SURFACE);

/** Where two pictures differ, on a coarse grid. */
export interface Difference {
  /** The share of a rectangle, 0 to 1, that differs. */
  share(rect: Rect): number;
  /** The differing patches, largest first. */
  patches(): Rect[];
}

export interface Sighting {
  readonly bounds: Rect;
  /** False if it only resembles the sprite: a digit or a mark differs, or a part is hidden. */
  readonly isExact: boolean;
}

/** A thing that may move, apart from the scenery behind it. */
export interface Sprite {
  readonly bounds: Rect;
  /** Best first. */
  findIn(picture: Picture, within?: Rect): Sighting[];
}

export interface Comparer {
  compare(before: Picture, after: Picture, place: Rect, hints?: CompareHints): Likeness;
  /** Where else nearby the content of `place` shows in `after`, nearest first. */
  search(before: Picture, after: Picture, place: Rect, hints?: CompareHints): Rect[];
  /** The thing in a box or at a point. Undefined if nothing there stands out from its surroundings. */
  spriteAt(picture: Picture, place: Rect | Point): Sprite | undefined;
  /** With `within`, the rest of the pictures is ignored. */
  difference(before: Picture, after: Picture, within?: Rect): Difference;
  /** Whether the plate, the caption or the icon at `place` has turned grey, whatever has become of its shapes. */
  isGreyed(before: Picture, after: Picture, place: Rect, hints?: CompareHints): boolean;
  surfaceOf(picture: Picture, place: Rect): Surface;
  /** The shapes in `zone` that `before` lacks, and that stand on the same pixels in all the pictures `now`. */
  newMarks(before: Picture, now: readonly Picture[], zone: Rect): Rect[];
  /** The plates that lie inside a panel, whether or not the detector has found them. */
  platesIn(picture: Picture, panel: Rect): Rect[];
  /** The rectangles that are drawn around `place`, smallest first. The picture's border may be a side of one. */
  outlinesAround(picture: Picture, place: Rect): Rect[];
  /**
   * The share of the shapes in `place`, apart from those of a third picture, that `other` has on the very same pixels.
   * Undefined if there are next to none.
   */
  standingShare(picture: Picture, other: Picture, place: Rect, apartFrom?: Picture): number | undefined;
  isOneColour(picture: Picture, place: Rect): boolean;
}

export const isUnchanged = (likeness: Likeness): boolean => likeness === 'identical' || likeness === 'alike';
