// The document as it is rendered: through shadow roots and slots, with a handle for each element.
import type { Point } from '../../../src/core/geometry.ts';

/** `randomUUID` is missing on pages that are not served securely. */
export const DOCUMENT = crypto.getRandomValues(new Uint32Array(2)).join('');

const handles = new WeakMap<Element, string>();
const closedRoots = new WeakMap<Element, ShadowRoot>();
let count = 0;

/** A handle stays with its element for life, and is never given to another. */
export function handleOf(element: Element): string {
  let handle = handles.get(element);
  if (handle === undefined) {
    count += 1;
    handle = `${DOCUMENT}:${count}`;
    handles.set(element, handle);
  }
  return handle;
}

export const adoptRoot = (root: ShadowRoot): unknown => closedRoots.set(root.host, root);

export const rootOf = (element: Element): ShadowRoot | undefined => element.shadowRoot ?? closedRoots.get(element);

export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return (rootOf(element) ?? element).childNodes;
}

export function parentOf(node: Element | Text): Element | undefined {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  // `assignedSlot` keeps the slots of a closed root to itself.
  const slots = closedRoots.get(parent)?.querySelectorAll('slot') ?? [];
  return node.assignedSlot ?? [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element itself, then its ancestors. */
export function lineOf(element: Element): Element[] {
  const line: Element[] = [];
  for (let next: Element | undefined = element; next; next = parentOf(next)) line.push(next);
  return line;
}

/** Asks the document, then each shadow root that the answer leads into. */
function deepest(ask: (scope: DocumentOrShadowRoot) => Element | null): Element | undefined {
  let found = ask(document) ?? undefined;
  for (;;) {
    const root = found && rootOf(found);
    const inner = root && ask(root);
    if (!inner || inner.getRootNode() !== root) return found;
    found = inner;
  }
}

export const elementAt = ({ x, y }: Point): Element | undefined => deepest((scope) => scope.elementFromPoint(x, y));

export const focusedElement = (): Element | undefined => deepest((scope) => scope.activeElement);

/** With its line breaks, and without what is hidden. */
// biome-ignore lint/performance/useDomNodeTextContent: the text as it is laid out is what is wanted
export const renderedText = (element: Element): string => (element as HTMLElement).innerText ?? '';

function sizeAndLevelOf(text: Text): string {
  const parent = parentOf(text);
  const { fontSize, verticalAlign = '' } = parent ? getComputedStyle(parent) : {};
  return `${fontSize} ${/^(super|sub)$/.test(verticalAlign)}`;
}

/** Digits that are raised or in another size, such as cents or a footnote, are no part of the number before them. */
export function joined(parts: readonly (Text | string)[]): string {
  let [whole, last]: [string, Text | string] = ['', ''];
  for (const part of parts) {
    const text = typeof part === 'string' ? part : part.data;
    if (text === '') continue;
    const isInNumber = /^\d/.test(text) && last instanceof Text && /\d/.test(last.data.slice(-1));
    whole +=
      isInNumber && part instanceof Text && sizeAndLevelOf(part) !== sizeAndLevelOf(last as Text) ? ` ${text}` : text;
    last = part;
  }
  return whole;
}

export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();
