// What a script in the page cannot find out, and is told through the protocol: listeners and closed shadow roots.
import { adoptRoot, rootOf } from './dom.ts';

/** Each costs one call over the protocol, once. The rest have their turn at the next look. */
const MAX_SUSPECTS = 200;

const listening = new WeakSet<Node>();
const examined = new WeakSet<Element>();
let suspects: Element[] = [];

export const isListening = (element: Element): boolean => listening.has(element);

export function learn(...nodes: Node[]): void {
  for (const node of nodes) {
    if (node instanceof ShadowRoot) adoptRoot(node);
    else listening.add(node);
  }
}

/** A custom element may have a closed root, and so may an empty box that takes up room. */
export function suspect(element: Element): void {
  if (suspects.length >= MAX_SUSPECTS || examined.has(element) || rootOf(element)) return;
  const isCustom = element.localName.includes('-') && element.matches(':defined');
  const isHollow = !element.hasChildNodes() && (element as HTMLElement).offsetHeight > 0;
  if (!isCustom && !isHollow) return;
  examined.add(element);
  suspects.push(element);
}

export const hasSuspects = (): boolean => suspects.length > 0;

export function takeSuspects(): Element[] {
  const taken = suspects;
  suspects = [];
  return taken;
}
