// Handles that last from one read to the next. xa11y gives no identity for an element: UI Automation's ids are shared
// by every row of a list, and macOS has next to none. So each read is matched with the one before, sibling by sibling.
import type { Node } from './node.ts';

/** A row's first texts tell it from its neighbours. */
const LABELS = 2;

export interface Named {
  readonly handle: string;
  readonly node: Node;
  readonly children: readonly Named[];
}

function labelsIn(node: Node, found: string[] = []): string[] {
  for (const child of node.children) {
    if (found.length >= LABELS) break;
    const text = child.name ?? child.value;
    if (text) found.push(text);
    labelsIn(child, found);
  }
  return found;
}

const kindOf = (node: Node): unknown[] => [node.role, node.stableId];
const selfOf = (node: Node): unknown[] => [...kindOf(node), node.name, labelsIn(node)];

/** Surest first: the same, one of several doubles beside the same label, and one renamed. */
const LIKENESSES: readonly ((node: Node, before: Node | undefined) => unknown[])[] = [
  selfOf,
  (node, before) => [...selfOf(node), before?.name],
  kindOf,
];

function groupsOf(nodes: readonly Node[], isFree: (node: Node) => boolean, likeness: (typeof LIKENESSES)[number]) {
  const groups = new Map<string, Node[]>();
  for (const [at, node] of nodes.entries()) {
    if (!isFree(node)) continue;
    const key = JSON.stringify(likeness(node, nodes[at - 1]));
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(node);
  }
  return groups;
}

/** Look-alikes are paired in order only while their number holds. Once one has gone, nothing says which it was. */
function pair(earlier: readonly Node[], nodes: readonly Node[]): Map<Node, Node> {
  const pairs = new Map<Node, Node>();
  const taken = new Set<Node>();
  for (const likeness of LIKENESSES) {
    const old = groupsOf(earlier, (node) => !taken.has(node), likeness);
    for (const [key, group] of groupsOf(nodes, (node) => !pairs.has(node), likeness)) {
      const olds = old.get(key) ?? [];
      if (olds.length !== group.length) continue;
      for (const [at, was] of olds.entries()) {
        pairs.set(group[at] as Node, was);
        taken.add(was);
      }
    }
  }
  return pairs;
}

/** Gives each node the handle that it had in `earlier`, or else a new one. */
export function carryHandles(earlier: readonly Named[], nodes: readonly Node[], newHandle: () => string): Named[] {
  const named = new Map(earlier.map((each) => [each.node, each]));
  const pairs = pair([...named.keys()], nodes);
  return nodes.map((node) => {
    const was = named.get(pairs.get(node) as Node);
    const handle = was?.handle ?? newHandle();
    return { handle, node, children: carryHandles(was?.children ?? [], node.children, newHandle) };
  });
}
