// What an element inherits from its ancestors on the walk: above all, the box that cuts it off.
import type { Rect } from '../../../src/core/geometry.ts';
import { boxInFrame, nested, type Place, partIn } from '../place.ts';
import { lineOf } from './dom.ts';

export interface Scope {
  readonly clip: Rect | undefined;
  /** The clip of the nearest positioned ancestor: an absolute element escapes those in between. */
  readonly absoluteClip: Rect | undefined;
  readonly isFixed: boolean;
  /** It is inside a box that scrolls, other than the page itself. */
  readonly isInScroller: boolean;
  readonly isInert: boolean;
  /** Its text is not listed, because it is invisible or is said by a control's name. */
  readonly isMute: boolean;
  readonly isInControl: boolean;
  /** A hand cursor is inherited, so only the element that brings it in is taken for a control. */
  readonly hasHand: boolean;
  /** The list or table takes clicks for its items. */
  readonly isDelegated: boolean;
}

export const topScope = ({ clip }: Place): Scope => ({
  clip,
  absoluteClip: clip,
  isFixed: false,
  isInScroller: false,
  isInert: false,
  isMute: false,
  isInControl: false,
  hasHand: false,
  isDelegated: false,
});

/** The scope that an element itself is in, once its positioning has taken it out of its parent's. */
export function positioned(scope: Scope, position: string, place: Place): Scope {
  if (position === 'static') return scope;
  if (position === 'fixed') return { ...scope, clip: place.clip, absoluteClip: place.clip, isFixed: true };
  return position === 'absolute' ? { ...scope, clip: scope.absoluteClip } : { ...scope, absoluteClip: scope.clip };
}

/** The overflow of <html>, or else of <body>, applies to the viewport and not to the element. */
export function clipsContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.overflow === 'visible' || element === document.documentElement) return false;
  if (element === document.body) return getComputedStyle(document.documentElement).overflow !== 'visible';
  return style.display !== 'inline' && style.display !== 'contents';
}

/** Whether a box holds something that its overflow does not cut off: a portal's dialog or menu. */
export const hasEscapee = (element: Element): boolean =>
  element.querySelector('dialog[open], :popover-open') !== null ||
  [...element.children].some((child) => getComputedStyle(child).position === 'fixed');

export function clipped(scope: Scope, box: Rect, { overflowX, overflowY, position }: CSSStyleDeclaration): Scope {
  const outer = scope.clip ?? box;
  const { x, width } = overflowX === 'visible' ? outer : box;
  const { y, height } = overflowY === 'visible' ? outer : box;
  const clip = partIn({ x, y, width, height }, scope.clip);
  return { ...scope, clip, absoluteClip: position === 'static' ? scope.absoluteClip : clip };
}

export const scrolls = (element: Element, { overflowX, overflowY }: CSSStyleDeclaration): boolean =>
  (/auto|scroll/.test(overflowY) && element.scrollHeight > element.clientHeight + 1) ||
  (/auto|scroll/.test(overflowX) && element.scrollWidth > element.clientWidth + 1);

export const boxOf = (element: Element, place: Place): Rect => boxInFrame(place, element.getBoundingClientRect());

/** Rounding leaves less than this in a matrix that only moves and scales. */
const NO_TURN = 1e-3;

function isTurned(element: Element): boolean {
  const { transform, rotate, scale } = getComputedStyle(element);
  const { m11, m12, m13, m21, m22, m23 } = new DOMMatrix(transform);
  const isSlanted = [m12, m13, m21, m23].some((part) => Math.abs(part) > NO_TURN);
  return isSlanted || m11 < 0 || m22 < 0 || scale.includes('-') || !/^(none|0deg)$/.test(rotate);
}

/** An iframe's document starts inside its border and padding. */
export function placeInside(frame: HTMLElement, place: Place): Place {
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  const padding = (side: string): number => Number.parseFloat(style.getPropertyValue(`padding-${side}`)) || 0;
  const zoom = { x: box.width / frame.offsetWidth || 1, y: box.height / frame.offsetHeight || 1 };
  const content = {
    x: box.x + (frame.clientLeft + padding('left')) * zoom.x,
    y: box.y + (frame.clientTop + padding('top')) * zoom.y,
    width: (frame.clientWidth - padding('left') - padding('right')) * zoom.x,
    height: (frame.clientHeight - padding('top') - padding('bottom')) * zoom.y,
  };
  return { ...nested(place, content, zoom), isTurned: lineOf(frame).some(isTurned) };
}
