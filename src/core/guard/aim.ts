// What a region or a point of a look aims at.
import type { Comparer } from '../comparison.ts';
import {
  area,
  centre,
  contains,
  gap,
  grow,
  intersect,
  onOneLine,
  type Point,
  type Rect,
  union,
  whole,
} from '../geometry.ts';
import { contextOf, type TargetContext } from '../layout/context.ts';
import { byGapTo, type Piece, piecesOf, type Shape, withSurface } from '../layout/pieces.ts';
import { type Item, type RegionItem, textReadIn } from '../look/look.ts';
import { shifted } from '../look/reframe.ts';
import type { Picture } from '../vision.ts';
import { isInteractive } from '../vocabulary.ts';

/** Half the side of the patch that stands for a point on nothing, as a share of the frame's shorter side. */
const POINT_REACH = 1 / 30;
/** A row's label and its value are at most this many line heights from its middle. */
const ROW_REACH = 10;
/** An item that takes more of the frame is a backdrop, not what a point on it aims at. */
const MAX_TARGET_SHARE = 0.2;

/** The part of a look that the guard works with. */
export interface PixelLook {
  readonly picture: Picture;
  readonly items: readonly Item[];
  /** Where the mouse was. A touch screen has none. */
  readonly pointer: Point | undefined;
  /** In milliseconds, on any one clock. */
  readonly takenAt: number;
}

/** The shape that must still be there, and the point on it where the press goes. */
export interface Aim extends Shape {
  readonly point: Point;
}

export const aimAtItem = (item: Item, bounds: RegionItem['bounds']): Aim => ({
  point: centre(bounds),
  bounds,
  text: textReadIn(item),
  isControl: isInteractive(item),
});

/**
 * A point aims at the item under it, or at the row whose label and value it lies between. On nothing, it aims at the
 * smallest patch around it that shows something.
 */
export function aimAtPoint(vision: Comparer, { picture, items }: PixelLook, point: Point): Aim {
  const frame = whole(picture);
  const pieces = piecesOf(items).flatMap((piece) =>
    piece.item.visible ? { ...piece, bounds: piece.item.visible } : [],
  );
  const [under] = pieces
    .filter(({ bounds }) => contains(bounds, point) && area(bounds) <= MAX_TARGET_SHARE * area(frame))
    .sort((a, b) => area(a.bounds) - area(b.bounds));
  if (under) return { ...aimAtItem(under.item, under.bounds), point };

  const spot = { ...point, width: 1, height: 1 };
  const beside = pieces
    .filter(({ text, bounds }) => text && onOneLine(bounds, spot) && gap(bounds, spot) <= ROW_REACH * bounds.height)
    .sort(byGapTo(spot));
  const left = beside.find(({ bounds }) => bounds.x < point.x);
  const right = beside.find(({ bounds }) => bounds.x > point.x);
  if (left && right) {
    return { point, bounds: union(left.bounds, right.bounds), text: `${left.text} ${right.text}`, isControl: false };
  }

  const patch = (reach: number): Rect => intersect(grow(spot, reach), frame) ?? frame;
  const reach = Math.max(12, Math.round(POINT_REACH * Math.min(frame.width, frame.height)));
  const sizes = [1, 2, 4].map((times) => patch(times * reach));
  const bounds = sizes.find((place) => !vision.isOneColour(picture, place)) ?? patch(reach);
  return { point, bounds, text: '', isControl: true };
}

export const moveAim = (aim: Aim, by: Point): Aim => ({
  ...aim,
  point: shifted(aim.point, by),
  bounds: shifted(aim.bounds, by),
});

export const piecesIn = (vision: Comparer, { picture, items }: PixelLook): Piece[] =>
  piecesOf(items).map((piece) =>
    piece.isControl ? withSurface(piece, vision.surfaceOf(picture, piece.bounds)) : piece,
  );

export function contextIn(vision: Comparer, look: PixelLook, aim: Shape): TargetContext {
  const { picture } = look;
  const screen = {
    pieces: piecesIn(vision, look),
    size: whole(picture),
    outlines: vision.outlinesAround(picture, aim.bounds),
    surfaceOf: (place: Rect) => vision.surfaceOf(picture, place),
  };
  return contextOf({ ...aim, surface: vision.surfaceOf(picture, aim.bounds) }, screen);
}
