// When two boxes count as one place. Every overlap threshold for "is this the same item?" is here.
import { iou, type Rect, shareInside } from '../geometry.ts';

/** The detector's edges move by a few pixels between frames. A neighbour in a list overlaps far less. */
const SAME_PLACE_IOU = 0.5;
/** A toolkit reports exact bounds, apart from a focus ring or rounding. */
const EXACT_PLACE_IOU = 0.9;
/** A caption is detected with its plate in one frame and without it in the next. It then lies this far inside. */
const NESTED_SHARE = 0.8;
/** The detector's edges, and a hover effect, change a side by less than this share. */
const SIZE_TOLERANCE = 0.25;

type Place = Rect | undefined;

/** From 0 to 1, for choosing the best of several candidates. */
export const overlapOf = (a: Place, b: Place): number => (a && b ? iou(a, b) : 0);

export const isSamePlace = (a: Place, b: Place): boolean => overlapOf(a, b) >= SAME_PLACE_IOU;

export const isExactPlace = (a: Place, b: Place): boolean => overlapOf(a, b) >= EXACT_PLACE_IOU;

/** The same place, or one box inside the other. */
export const sharesPlace = (a: Place, b: Place): boolean =>
  isSamePlace(a, b) || Boolean(a && b && Math.max(shareInside(a, b), shareInside(b, a)) >= NESTED_SHARE);

const isClose = (a: number, b: number): boolean => Math.abs(a - b) <= SIZE_TOLERANCE * Math.max(a, b);

export const isSimilarSize = (a: Place, b: Place): boolean =>
  Boolean(a && b && isClose(a.width, b.width) && isClose(a.height, b.height));
