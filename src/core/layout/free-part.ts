// Where to press an element on a device that cannot say what a press would hit.
import { area, centre, clearOf, contains, type Point, type Rect } from '../geometry.ts';
import { Family, type Item, isElement } from '../look/look.ts';
import { has, isInteractive, oneOf } from '../vocabulary.ts';

/** Its middle, unless that is taken: by a row's own button, or by the dialog that stands on a scrim. */
export function freePartOf(item: Item, visible: Rect, items: readonly Item[]): Point {
  const own = new Set(new Family(items).descendants(item));
  const taken = items
    .filter((other) => isElement(other) && other !== item && (isInteractive(other) || !own.has(other)))
    .flatMap((other) => (other.visible && area(other.visible) < area(visible) ? other.visible : []));
  const middle = centre(visible);
  const free = taken.some((place) => contains(place, middle)) && clearOf(visible, taken);
  return free ? centre(free) : middle;
}

const isOfMenu = oneOf('menu', 'menuitem', 'menuitemcheckbox', 'menuitemradio');

/** Whether an open menu may take a press that is meant for an element outside it. */
export function isUnderMenu(item: Item, point: Point, items: readonly Item[]): boolean {
  const family = new Family(items);
  if ([item, ...family.ancestors(item)].some(isOfMenu)) return false;
  const own = new Set(family.descendants(item));
  const isOver = ({ role, visible }: Item): boolean => isOfMenu({ role }) && !!visible && contains(visible, point);
  return items.some(
    (other) => (other.inUnplacedPopup && !has(other, 'offscreen')) || (!own.has(other) && isOver(other)),
  );
}
