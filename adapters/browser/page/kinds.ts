// What kind of thing an element with no role is: part of a sentence, a control, a list, or the label of one.
import { isContainer, isInteractive } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';
import { isListening } from './knowledge.ts';
import { labelsOf } from './names.ts';
import type { Scope } from './scope.ts';

/** A box that only listens for clicks and holds more than this is handling them for its children. */
const MAX_CLICKABLE_ITEMS = 6;
/** A box with more like items than this is listed as a list, so that a look can cut it short and `--root` can name it. */
const MAX_LOOSE_ITEMS = 120;
/** The rest of such a list may be its headings. */
const ALIKE_SHARE = 0.9;

/** Style sheets often give these a box of their own, and they are no less part of their sentence for that. */
const PHRASES = /^(abbr|b|code|em|i|kbd|mark|strong|sub|sup)$/;
const HOLDERS_OF_ITEMS = /^(ul|ol|table|tbody|tr)$/;

export function isInSentence({ localName }: Element, { display }: CSSStyleDeclaration): boolean {
  if (display === 'inline-block') return PHRASES.test(localName);
  return (display === 'inline' || display === 'contents') && localName !== 'br' && localName !== 'svg';
}

/** A hand cursor is shown to people and so is sure. A listener may only be there to close a menu. */
export type ClickSign = 'hand' | 'listener';

/** `outer` is the scope of the element's parent, and `scope` its own. */
export function clickSignOf(element: Element, outer: Scope, scope: Scope): ClickSign | undefined {
  const { localName } = element;
  if (scope.isInControl || localName === 'body' || HOLDERS_OF_ITEMS.test(localName)) return undefined;
  if (element instanceof HTMLLabelElement && element.control) return undefined;
  if (scope.hasHand && !outer.hasHand) return 'hand';
  const isItem = outer.isDelegated && (localName === 'li' || localName === 'td');
  return isItem || isListening(element) ? 'listener' : undefined;
}

/** Whether a list or a table takes clicks for its items, which are then the controls. */
export const delegates = (element: Element, scope: Scope): boolean =>
  HOLDERS_OF_ITEMS.test(element.localName) && (scope.isDelegated || scope.hasHand || isListening(element));

export const couldBeCaption = (children: readonly PageElement[]): boolean =>
  children.length <= MAX_CLICKABLE_ITEMS &&
  children.every((child) => !isInteractive(child) && !isContainer(child) && child.role !== 'canvas');

export function isLooseList(children: readonly PageElement[]): boolean {
  if (children.length <= MAX_LOOSE_ITEMS) return false;
  const typical = children[children.length >> 1]?.role;
  return children.filter(({ role }) => role === typical).length >= ALIKE_SHARE * children.length;
}

/** The usual way to keep a control for screen readers and the keyboard alone. */
export const isClippedAway = ({ clip }: CSSStyleDeclaration): boolean => clip === 'rect(0px, 0px, 0px, 0px)';

/** A checkbox or a file input is often hidden behind a label that is styled in its stead, and a slider inside its thumb. */
export function proxyFor(element: Element): Element | undefined {
  if (!(element instanceof HTMLInputElement)) return undefined;
  const isShown = (other: Element): boolean => other.checkVisibility({ visibilityProperty: true });
  const drawn = element.role === 'switch' && isShown(element) ? (element.parentElement ?? undefined) : undefined;
  if (/^(checkbox|radio|file)$/.test(element.type)) return labelsOf(element).find(isShown) ?? drawn;
  const isInThumb = element.type === 'range' && isShown(element) && isClippedAway(getComputedStyle(element));
  return isInThumb ? (element.parentElement ?? undefined) : undefined;
}

/** A label's text is its control's name, and need not be said twice. */
export function namesControl(element: Element): boolean {
  const control = element instanceof HTMLLabelElement && element.control;
  if (!control || control.hasAttribute('aria-label') || control.hasAttribute('aria-labelledby')) return false;
  // A library may shrink a drop-down to a pixel or make it see-through, and draw its own.
  return (control.checkVisibility() && control.offsetWidth > 1 && !control.hidden) || proxyFor(control) !== undefined;
}
