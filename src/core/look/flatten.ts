// From a toolkit's tree to the items that are worth a line.
import type { Element } from '../adapter.ts';
import { intersect, type Rect } from '../geometry.ts';
import { withId } from '../select/ids.ts';
import { has, isContainer, isInteractive, isRow, oneOf } from '../vocabulary.ts';
import { everyElement } from './fallback.ts';
import type { Item, LookOptions } from './look.ts';

/** These float above their parents, so no scrolling ancestor or frame edge cuts them off. */
const floats = oneOf('menu', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'tooltip', 'window', 'dialog');
const isDecoration = oneOf('text', 'img', 'separator');

/** An icon or a text inside these is their content, not their name. */
const isField = oneOf('textbox', 'combobox', 'spinbutton');

type Ids = NonNullable<LookOptions['ids']>;

const EVERYWHERE: Rect = { x: -1e6, y: -1e6, width: 2e6, height: 2e6 };

/** The text that an element with no name of its own shows, where that is a single label or icon. */
function borrowedName(element: Element): string {
  const labels = (node: Element): Element[] =>
    node.children.flatMap((child) => (isInteractive(child) ? [] : [child, ...labels(child)]));
  const named = labels(element).filter((label) => label.name);
  const texts = named.filter((label) => label.role === 'text');
  const [only, second] = texts.length > 0 ? texts : named;
  return only && !second ? only.name : '';
}

function saysNothing(element: Element, name: string, parent: Item | undefined): boolean {
  if (isDecoration(element)) return !name || name === parent?.name;
  if (element.role !== 'generic' && element.role !== 'group' && element.role !== 'tabpanel') {
    return isContainer(element) && !isRow(element) && !name && element.children.length === 0 && !element.unread;
  }
  return !name && !element.unread && !has(element, 'scrollable');
}

/** The elements that `flatten` leaves out for being covered. */
export function coversIn(elements: readonly Element[], covers = new Map<string, string>()): Map<string, string> {
  for (const { handle, cover, children } of elements) {
    if (cover !== undefined) covers.set(handle, cover);
    coversIn(children, covers);
  }
  return covers;
}

/** The items that a dialog or a toast hides for now. Their numbers belong to no look. */
export function hiddenItemsOf(roots: readonly Element[], frame: Rect, ids: Ids = []): Item[] {
  const hidden = new Set<string | undefined>();
  const uncover = (element: Element): Element => {
    const children = element.children.map(uncover);
    const holdsHidden = element.cover !== undefined && children.some(({ handle }) => hidden.has(handle));
    if (element.isCoverTemporary || holdsHidden) hidden.add(element.handle);
    return { ...element, cover: undefined, children };
  };
  const uncovered = roots.map(uncover);
  return flatten(uncovered, frame, new Set(), ids).filter(({ handle }) => hidden.has(handle));
}

/**
 * Lists elements depth first, numbered from 1, without layout boxes and without labels that repeat their control.
 * The window itself gets no line. Elements in `canvases` are always listed, since regions will stand under them,
 * and so are those with one of `ids`.
 */
export function flatten(roots: readonly Element[], frame: Rect, canvases: ReadonlySet<Element>, ids: Ids = []): Item[] {
  const items: Item[] = [];
  const wanted = new Set(ids.flatMap((id) => withId(roots.flatMap(everyElement), id)));

  function visit(element: Element, parent: Item | undefined, inheritedClip: Rect | undefined): void {
    const clip = floats(element) ? EVERYWHERE : inheritedClip;
    const shown = !has(element, 'offscreen') && element.bounds && clip ? intersect(element.bounds, clip) : undefined;
    const name = element.name || (isInteractive(element) && !isField(element) ? borrowedName(element) : '');
    const isCanvas = canvases.has(element);
    let item = parent;
    if (element.cover === undefined && (isCanvas || wanted.has(element) || !saysNothing(element, name, parent))) {
      item = {
        number: items.length + 1,
        parent: parent?.number,
        handle: element.handle,
        ...(element.id !== undefined && { id: element.id }),
        role: isCanvas ? 'canvas' : element.role === 'generic' ? 'group' : element.role,
        nativeRole: element.nativeRole,
        name,
        value: element.value,
        states:
          shown || element.inUnplacedPopup || has(element, 'offscreen')
            ? element.states
            : [...element.states, 'offscreen'],
        bounds: element.bounds,
        visible: shown,
        unread: element.unread,
        ...(element.inUnplacedPopup && { inUnplacedPopup: true }),
        ...(element.isValuePartial && { isValuePartial: true }),
      };
      items.push(item);
    }
    for (const child of element.children) visit(child, item, has(element, 'scrollable') ? shown : clip);
  }

  const [window, ...popups] = roots;
  for (const child of window?.children ?? []) visit(child, undefined, frame);
  for (const popup of popups) for (const child of popup.children) visit(child, undefined, EVERYWHERE);
  return items;
}
