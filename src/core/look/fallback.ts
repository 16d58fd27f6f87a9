// Where the tree is silent, and why.
import type { Element, TreeRead } from '../adapter.ts';
import { area, intersect, type Rect, sharedArea } from '../geometry.ts';
import { has, isInteractive, oneOf } from '../vocabulary.ts';
import type { Cause } from './look.ts';

/** A canvas smaller than this is a swatch or a gauge, with no room for controls of its own. */
const MIN_CANVAS = { side: 32, area: 100 * 100 };
/** An empty box is only suspected of being drawn on when it takes this much of the frame. */
const MIN_BOX_SHARE = 0.08;
/** A picture is content, unless it all but fills the window: some games draw into one. */
const MIN_PICTURE_SHARE = 0.5;
/** Title bars and menu bars end within this many pixels of the frame's top, at scale 1. */
const CHROME_HEIGHT = 64;

const mayBeDrawnOn = oneOf('generic', 'group', 'document', 'tabpanel');

export type Silence =
  | { readonly kind: 'none' }
  | { readonly kind: 'leaves'; readonly leaves: readonly Element[] }
  | { readonly kind: 'window'; readonly cause: Cause; readonly reason: string };

export const everyElement = (element: Element): Element[] => [element, ...element.children.flatMap(everyElement)];

const speaks = (element: Element): boolean =>
  isInteractive(element) || Boolean(element.value) || (element.name !== '' && !mayBeDrawnOn(element));

function isLargeLeaf(element: Element, frame: Rect): boolean {
  const shown = element.bounds && !has(element, 'offscreen') && intersect(element.bounds, frame);
  if (!shown || element.cover !== undefined || element.children.length > 0) return false;
  if (element.role === 'canvas') {
    return Math.min(shown.width, shown.height) >= MIN_CANVAS.side && area(shown) >= MIN_CANVAS.area;
  }
  const share = area(shown) / area(frame);
  return element.role === 'img' ? share >= MIN_PICTURE_SHARE : mayBeDrawnOn(element) && share >= MIN_BOX_SHARE;
}

/** `isBlank` says whether a part of the frame is one colour: empty space is not silence. */
export function findSilence(tree: TreeRead, frame: Rect, isBlank: (place: Rect) => boolean): Silence {
  if (tree.kind === 'unknown') return { kind: 'window', cause: 'tree-failed', reason: `the tree failed: ${tree.why}` };
  if (tree.kind === 'absent') {
    return tree.switchOn
      ? { kind: 'window', cause: 'tree-off', reason: `the tree is switched off: ${tree.switchOn}` }
      : { kind: 'window', cause: 'no-tree', reason: 'no accessibility tree' };
  }

  const elements = tree.roots.flatMap((root) => root.children.flatMap(everyElement));
  const speaking = elements.filter(speaks);
  const leaves = elements.filter((element) => {
    const place = isLargeLeaf(element, frame) && element.bounds && intersect(element.bounds, frame);
    if (!place) return false;
    if (element.role === 'canvas') return true;
    // A box that lies behind other elements is their backdrop.
    const isBackdrop = speaking.some((other) => other !== element && other.bounds && sharedArea(other.bounds, place));
    return !isBackdrop && !isBlank(place);
  });
  if (leaves.length > 0) return { kind: 'leaves', leaves };

  // A document has no title bar or menu bar, so the little that it says is all that it has to say.
  if (tree.roots[0]?.role === 'document') return { kind: 'none' };
  const body = { ...frame, y: CHROME_HEIGHT, height: frame.height - CHROME_HEIGHT };
  const chromeOnly = !speaking.some(({ bounds }) => !bounds || sharedArea(bounds, body));
  if (speaking.length === 0 || (chromeOnly && body.height > CHROME_HEIGHT && !isBlank(body))) {
    return { kind: 'window', cause: 'chrome-only', reason: 'the tree holds only window chrome' };
  }
  return { kind: 'none' };
}
