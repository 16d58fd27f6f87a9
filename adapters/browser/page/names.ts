// Accessible names, after the W3C's computation. A field's value is never part of a name, so no password can be.
import { oneOf, type Role } from '../../../src/core/vocabulary.ts';
import { childrenOf, joined, rootOf, tidy } from './dom.ts';

/** These are named by a label alone: what they hold is their value or their children. */
const isNamedByLabel = oneOf('textbox', 'combobox', 'spinbutton', 'slider', 'scrollbar', 'img', 'meter', 'progressbar');

const WITHOUT_TEXT = 'input, textarea, select, script, style, [role=group], [role=menu], [role=listbox]';
const DEFAULT_CAPTIONS: Readonly<Record<string, string>> = { submit: 'Submit', reset: 'Reset', image: 'Submit' };

function partsOf(node: Node, withHidden: boolean): (Text | string)[] {
  if (node instanceof Text) return [node];
  if (!(node instanceof Element) || node.matches(WITHOUT_TEXT)) return [];
  if (node.localName === 'br') return [' '];
  const { display, visibility } = getComputedStyle(node);
  if (!withHidden && (display === 'none' || visibility !== 'visible' || node.ariaHidden === 'true')) return [];
  const label = node.ariaLabel || ownLabel(node);
  if (label) return [` ${label} `];
  const parts = partsIn(node, withHidden);
  return display === 'inline' || display === 'contents' ? parts : [' ', ...parts, ' '];
}

const partsIn = (element: Element, withHidden: boolean): (Text | string)[] =>
  [...childrenOf(element)].flatMap((child) => partsOf(child, withHidden));

function rawContent(element: Element, withHidden: boolean): string {
  const isPlain = element.childElementCount === 0 && element.localName !== 'slot' && !rootOf(element);
  return isPlain ? (element.textContent ?? '') : joined(partsIn(element, withHidden));
}

export const contentOf = (element: Element): string => tidy(rawContent(element, false));

/** What HTML and SVG provide for naming one kind of element. */
function ownLabel(element: Element): string | null | undefined {
  switch (element.localName) {
    case 'img':
      return element.getAttribute('alt');
    case 'svg':
      return element.querySelector('title')?.textContent;
    case 'fieldset':
    case 'table':
      return element.querySelector(':scope > legend, :scope > caption')?.textContent;
    default:
      return undefined;
  }
}

function captionOf(input: HTMLInputElement): string | undefined {
  const isButton = input.type === 'button' || Object.hasOwn(DEFAULT_CAPTIONS, input.type);
  return isButton ? input.alt || input.value || DEFAULT_CAPTIONS[input.type] : undefined;
}

/** By document or shadow root. The DOM's own `labels` searches the whole document for each element. */
const labelIndexes = new Map<Node, Map<Element, HTMLLabelElement[]>>();

/** The page may have changed since the last reading. */
export const forgetLabels = (): void => labelIndexes.clear();

function indexLabels(root: Document | ShadowRoot): Map<Element, HTMLLabelElement[]> {
  const index = new Map<Element, HTMLLabelElement[]>();
  for (const label of root.querySelectorAll('label')) {
    const { control } = label;
    if (control) index.set(control, [...(index.get(control) ?? []), label]);
  }
  labelIndexes.set(root, index);
  return index;
}

export function labelsOf(element: Element): readonly HTMLLabelElement[] {
  const root = Node.prototype.getRootNode.call(element) as Document | ShadowRoot;
  return (labelIndexes.get(root) ?? indexLabels(root)).get(element) ?? [];
}

function labelledBy(element: Element): string | undefined {
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/);
  return ids
    ?.flatMap((id) => (element.getRootNode() as Document | ShadowRoot).getElementById(id) ?? [])
    .map((label) => (label.matches(WITHOUT_TEXT) ? label.ariaLabel : rawContent(label, !label.checkVisibility())))
    .join(' ');
}

/** The name that the page states, as opposed to one read off the element's content. */
export const labelOf = (element: Element): string =>
  tidy(labelledBy(element) ?? '') ||
  tidy(element.ariaLabel ?? '') ||
  tidy(labelsOf(element).map(contentOf).join(' ') || ownLabel(element) || '');

/** A caption such as "×" may come from the style sheet. An icon font's private characters say nothing. */
function generatedText(element: Element): string {
  const quoted = ['::before', '::after'].map((part) => /^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1]);
  return quoted.join('').replace(/\p{Co}/gu, '');
}

export function controlName(element: Element, role: Role): string {
  const shown = (): string | undefined => {
    if (element instanceof HTMLInputElement) return captionOf(element);
    return isNamedByLabel({ role }) ? undefined : contentOf(element);
  };
  const attribute = (name: string): string | null => element.getAttribute(name);
  const lastResort = (): string =>
    attribute('title') ||
    attribute('placeholder') ||
    attribute('aria-placeholder') ||
    attribute('data-placeholder') ||
    (isNamedByLabel({ role }) ? '' : tidy(rawContent(element, true)) || generatedText(element));
  return labelOf(element) || tidy(shown() || lastResort());
}
