// Marking the elements of a reading that something lies over.
import { area, type Rect, sharedArea } from '../../../src/core/geometry.ts';
import type { PageElement } from '../page-api.ts';
import { boxInFrame, type Place, partIn } from '../place.ts';
import { lineOf } from './dom.ts';
import { boxesOf, coverOver, layerOf, nameCover, type Target } from './hits.ts';

/** A backdrop leaves at most the scrollbars free. */
const VEIL_SHARE = 0.9;

/** A listed element, with what the walk has learned about its surroundings. */
export interface Spot extends Target {
  readonly node: PageElement;
  readonly clip: Rect | undefined;
  /** It is in a layer that does not scroll with the page. */
  readonly isFixed: boolean;
  /** Hit tests pass through it, so they cannot say whether it lies over or under what they find. */
  readonly isUntouchable: boolean;
}

function isVeil(cover: Element, place: Place): boolean {
  const layer = layerOf(cover);
  const spansFrame = (clip: Rect): boolean =>
    sharedArea(boxInFrame(place, layer.getBoundingClientRect()), clip) >= VEIL_SHARE * area(clip);
  const isBackdrop = getComputedStyle(layer).position === 'fixed' && cover.localName !== 'canvas';
  return isBackdrop && place.clip !== undefined && spansFrame(place.clip);
}

/** A dialog, a toast or a backdrop goes again. A solid picture or screen over something has replaced it. */
function isTemporary(cover: Element, place: Place): boolean {
  const layer = layerOf(cover);
  const { backgroundColor, opacity, position } = getComputedStyle(layer);
  const isSeeThrough = /^rgba\(|\//.test(backgroundColor) && !layer.matches('img, video, canvas, iframe');
  const isPopup = layer.matches('dialog, [popover], [aria-modal], [role$=dialog], [role=menu], [role=tooltip]');
  return isPopup || isSeeThrough || opacity !== '1' || (position === 'fixed' && !isVeil(cover, place));
}

/** Whether the cover is a bar along the top or bottom edge, from under which the page can be scrolled. */
function scrollsFree({ element, isFixed }: Spot, cover: Element): boolean {
  const layer = layerOf(cover);
  if (isFixed || !/fixed|sticky/.test(getComputedStyle(layer).position)) return false;
  const [bar, box] = [layer.getBoundingClientRect(), element.getBoundingClientRect()];
  const roomBelow = (document.scrollingElement?.scrollHeight ?? 0) - innerHeight - scrollY;
  if (bar.bottom < innerHeight / 2) return scrollY >= bar.bottom - box.top;
  return bar.top > innerHeight / 2 && roomBelow >= box.bottom - bar.top;
}

/** Two thumbs of a slider may stand at one value, and keys still reach the lower one. */
const isThumb = (cover: Element): boolean =>
  cover.closest('[role=slider]') !== null || cover.querySelector(':scope > input[type=range]') !== null;

/** `modal` is the topmost modal dialog, which makes all else inert. */
export function markCovers(spots: readonly Spot[], place: Place, modal: Element | undefined): void {
  const known = new Map<Element, Pick<PageElement, 'cover' | 'isCoverTemporary'>>();
  const mark = ({ node }: Spot, cover: Element): void => {
    const facts = known.get(cover) ?? { cover: nameCover(cover), isCoverTemporary: isTemporary(cover, place) };
    known.set(cover, facts);
    Object.assign(node, facts);
  };
  const untested: Spot[] = [];
  let veil: Element | undefined;
  for (const spot of spots) {
    const { node, clip, isControl, isFixed, isUntouchable } = spot;
    if (modal && !lineOf(spot.element).includes(modal)) {
      mark(spot, modal);
      continue;
    }
    const shows = node.bounds && partIn(node.bounds, clip);
    if ((!shows || isUntouchable) && !isFixed) untested.push(spot);
    const cover = shows && coverOver(spot, place, boxesOf(spot, place, clip));
    if (!cover || (node.role === 'slider' && isThumb(cover))) continue;
    if (!veil && !isFixed && (isControl || !isUntouchable) && isVeil(cover, place)) veil = cover;
    if (isUntouchable) continue;
    if (scrollsFree(spot, cover)) node.states.push('offscreen');
    else mark(spot, cover);
  }
  // What is scrolled into view under a backdrop is still under it.
  if (veil) for (const spot of untested) mark(spot, veil);
}

/** A list or a table with nothing left to show is covered too. */
export function spreadCovers(nodes: readonly PageElement[], isContainer: (node: PageElement) => boolean): void {
  for (const node of nodes) {
    spreadCovers(node.children, isContainer);
    if (isContainer(node) && node.children.every(({ cover }) => cover)) node.cover ??= node.children[0]?.cover;
  }
}
