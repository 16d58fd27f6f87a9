// Where a toolkit's tree says something other than the screen does. The X server's popup windows are the
// witness. Wayland has none, so there a popup has no place.
import type { Element } from '../../../src/core/adapter.ts';
import { centre, contains, grow, intersect, type Point, type Rect, shareInside } from '../../../src/core/geometry.ts';
import { has } from '../../../src/core/vocabulary.ts';

/** A popup's X window is larger than the widget in it by at most its shadow and arrow. */
const POPUP_MARGIN = { width: 8, height: 40 };

/** GTK 4.8 calls a widget with no label by its class. */
const CLASS_NAME = /^(Gtk|Adw)[A-Z][A-Za-z]+$/;

const descendants = (element: Element): Element[] =>
  element.children.flatMap((child) => [child, ...descendants(child)]);

const moved = (element: Element, by: Point): Element => ({
  ...element,
  bounds: element.bounds && { ...element.bounds, x: element.bounds.x + by.x, y: element.bounds.y + by.y },
  children: element.children.map((child) => moved(child, by)),
});

/** GTK 4 gives a popover's place as if it lay on the widget that opened it. */
function placePopovers(element: Element, popups: readonly Rect[]): Element {
  const { bounds } = element;
  const fits = ({ width, height }: Rect): boolean =>
    bounds !== undefined &&
    Math.abs(width - bounds.width) <= POPUP_MARGIN.width &&
    height >= bounds.height &&
    height - bounds.height <= POPUP_MARGIN.height;
  const mayFloat =
    element.role === 'menu' ||
    /popover/i.test(element.name) ||
    (element.role === 'generic' && !element.name.startsWith('Gtk'));
  const popup = mayFloat ? popups.find(fits) : undefined;
  if (!popup || !bounds) return { ...element, children: element.children.map((child) => placePopovers(child, popups)) };
  const [from, to] = [centre(bounds), centre(popup)];
  return { ...moved(element, { x: to.x - from.x, y: to.y - from.y }), role: 'menu' };
}

function tidyGtk4(element: Element): Element {
  const own = (text: string | undefined): string | undefined => (text && CLASS_NAME.test(text) ? '' : text);
  const tidy = { ...element, name: own(element.name) ?? '', children: element.children.map(tidyGtk4) };
  const face = tidy.role === 'combobox' ? tidy.children.find((child) => child.role === 'button') : undefined;
  if (!face) return tidy;
  // A drop-down is a button that shows the choice.
  const value = own(tidy.value) || descendants(face).find((child) => child.role === 'text')?.name;
  return { ...tidy, value, children: tidy.children.filter((child) => child !== face) };
}

export const mendGtk4 = (root: Element, popups: readonly Rect[] = []): Element =>
  tidyGtk4({ ...root, children: root.children.map((child) => placePopovers(child, popups)) });

/** Qt keeps the docks of the tabs that are not chosen showing, above and to the left of their window. */
const isParkedDock = ({ role, bounds }: Element): boolean =>
  role === 'window' && bounds !== undefined && bounds.x + bounds.width < 0 && bounds.y + bounds.height < 0;

/** Each of Qt's cells has a toggle action, which only selects it. Qt 5 calls the chosen tab focused. */
function withQtStates(element: Element, parent: Element): Element {
  const { role, nativeRole, states } = element;
  if (nativeRole === 'table cell') return { ...element, role: 'cell' };
  if (role !== 'tab' || !has(element, 'focused') || parent.children.some((tab) => has(tab, 'selected'))) return element;
  return { ...element, states: [...states.filter((state) => state !== 'focused' || has(parent, state)), 'selected'] };
}

/**
 * Qt says that a combobox's list is showing, at its last place, also while it is closed. With no `popups` to
 * tell, its options are listed as off screen. An option may be wider than its popup.
 */
export function mendQt(element: Element, popups: readonly Rect[] | undefined): Element {
  const isOpen = (list: Element): boolean =>
    descendants(list).some(
      ({ bounds }) => bounds && popups?.some((popup) => contains(popup, centre({ ...bounds, width: bounds.height }))),
    );
  const children = element.children.flatMap((child) => {
    if (isParkedDock(child)) return [];
    if (element.role !== 'combobox' || child.role !== 'list') return mendQt(withQtStates(child, element), popups);
    if (!popups)
      return child.children.map((option) => inUnplacedPopup({ ...option, role: 'option', states: ['offscreen'] }));
    const bounds = popups.at(-1);
    const options = child.children.map((option) => ({
      ...option,
      bounds: (option.bounds && bounds && intersect(option.bounds, bounds)) ?? option.bounds,
    }));
    return isOpen(child) ? { ...child, role: 'menu' as const, bounds, states: [], children: options } : [];
  });
  return { ...element, children };
}

export const inUnplacedPopup = (element: Element): Element => ({
  ...element,
  bounds: undefined,
  inUnplacedPopup: true,
  children: element.children.map(inUnplacedPopup),
});

/** On Wayland a popup counts from its own surface, or as if it lay on the widget that opened it. */
export function withPopupsUnplaced(element: Element, isGtk4: boolean, isScrolled = false): Element {
  const { bounds } = element;
  // GTK 4 has no role for a popover, but nothing else reaches out of its parent, unless it is scrolled.
  const isPopover = (child: Element): boolean =>
    child.role === 'generic' &&
    !(isScrolled || has(element, 'scrollable')) &&
    !!bounds &&
    !!child.bounds &&
    shareInside(child.bounds, grow(bounds, POPUP_MARGIN.height / 2)) < 1;
  const floats = (child: Element): boolean =>
    child.role === 'menu' ||
    element.nativeRole === 'menu' ||
    (isGtk4 && (/popover/i.test(child.name) || isPopover(child)));
  const children = element.children.map((child) =>
    floats(child) ? inUnplacedPopup(child) : withPopupsUnplaced(child, isGtk4, has(element, 'scrollable')),
  );
  return { ...element, children };
}
