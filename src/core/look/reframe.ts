// A window's frame grows while a popup reaches past its client area, and shrinks when the popup closes. What was seen in
// one frame is moved into the other before the two are compared, so that the change of frame is no change of content.
import type { Window } from '../adapter.ts';
import { area, intersect, type Point, type Rect, type Size, sameSize, toScreen, whole } from '../geometry.ts';
import type { Picture } from '../vision.ts';
import type { Item, Look } from './look.ts';

const OPAQUE_BLACK = 0xff000000;

export const clientAreaOf = ({ client, size }: Window): Rect => client ?? whole(size);

/** The window with its client area as its frame. */
export function withoutPopups(window: Window): Window {
  const { client, ...rest } = window;
  if (!client) return window;
  return { ...rest, origin: toScreen(window, client), size: { width: client.width, height: client.height } };
}

/** The window with a frame of `size`, in which its client area lies `at`. */
export function withFrame(window: Window, at: Point, { width, height }: Size): Window {
  const bare = withoutPopups(window);
  if (sameSize(bare.size, { width, height })) return bare;
  const origin = toScreen(bare, { x: -at.x, y: -at.y });
  return { ...bare, origin, size: { width, height }, client: { x: at.x, y: at.y, ...bare.size } };
}

/** What to add to a point in one frame to get it in the other. Undefined if the frames are alike, or after a resize. */
export function shiftBetween(from: Window, to: Window): Point | undefined {
  const [was, is] = [clientAreaOf(from), clientAreaOf(to)];
  const shift = { x: is.x - was.x, y: is.y - was.y };
  const isAlike = shift.x === 0 && shift.y === 0 && sameSize(from.size, to.size);
  return isAlike || !sameSize(was, is) ? undefined : shift;
}

/** `window` with the frame that `like` has, so that points of the one are points of the other. */
export const framedLike = (window: Window, like: Window): Window =>
  shiftBetween(like, window) ? withFrame(window, clientAreaOf(like), like.size) : window;

export const shifted = <Place extends Point>(place: Place, by: Point): Place => ({
  ...place,
  x: place.x + by.x,
  y: place.y + by.y,
});

export const shiftedItem = <Kind extends Item>(item: Kind, by: Point): Kind => ({
  ...item,
  bounds: item.bounds && shifted(item.bounds, by),
  visible: item.visible && shifted(item.visible, by),
});

/** Copies as much of `part` as fits, with its top left corner `at`. */
export function paste(onto: Picture, part: Picture, at: Point): void {
  const shared = intersect(shifted(whole(part), at), whole(onto));
  for (let row = 0; shared && row < shared.height; row += 1) {
    const start = 4 * ((shared.y - at.y + row) * part.width + shared.x - at.x);
    onto.data.set(part.data.subarray(start, start + 4 * shared.width), 4 * ((shared.y + row) * onto.width + shared.x));
  }
}

/** The picture moved into a frame of `size`. What it did not show is black. */
export function shiftedPicture<Kind extends Picture>(picture: Kind, by: Point, size: Size): Kind {
  const data = new Uint8Array(new Uint32Array(area(size)).fill(OPAQUE_BLACK).buffer);
  const moved = { ...picture, width: size.width, height: size.height, data };
  paste(moved, picture, by);
  return moved;
}

export const liesIn = ({ x, y, width, height }: Rect, frame: Size): boolean =>
  x >= 0 && y >= 0 && x + width <= frame.width && y + height <= frame.height;

/** A look in the frame that its window has now. The regions that do not fit, a closed popup's, are left out. */
export function reframed<Seen extends Look>(seen: Seen, now: Window): Seen {
  const by = shiftBetween(seen.window, now);
  if (!by) return seen;
  return {
    ...seen,
    window: framedLike(seen.window, now),
    picture: seen.picture && shiftedPicture(seen.picture, by, now.size),
    pointer: seen.pointer && shifted(seen.pointer, by),
    silent: seen.silent.flatMap((place) => intersect(shifted(place, by), whole(now.size)) ?? []),
    items: reframedItems(seen, now),
  };
}

export function reframedItems({ window, items }: Pick<Look, 'window' | 'items'>, now: Window): readonly Item[] {
  const by = shiftBetween(window, now);
  if (!by) return items;
  const fits = ({ handle, bounds }: Item): boolean => handle !== undefined || !bounds || liesIn(bounds, now.size);
  return items.map((item) => shiftedItem(item, by)).filter(fits);
}
