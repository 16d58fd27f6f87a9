// Copying a window's elements, level by level, so that a read that runs out of time still has the window's outline.
import { messageOf } from '../../src/core/errors.ts';
import { intersect, type Rect } from '../../src/core/geometry.ts';
import { type Facts, factsOf, handleOf, type Node, nativeRoleOf } from './node.ts';

export const MAX_NODES = 10_000;
/** Of a longer list, only the rows in view are kept. */
const MANY_CHILDREN = 100;
/** As many calls as Node has threads for. */
const IN_PARALLEL = 4;

/** Whatever these hold is their own decoration. */
const LEAVES = new Set(['image', 'separator', 'scroll_bar', 'slider', 'progress_bar', 'check_box', 'radio_button']);
const SCROLLERS = new Set(['AXScrollArea', 'scroll pane', 'List', 'Tree', 'DataGrid', 'Document']);

export interface Source<Self> extends Facts {
  children(): Promise<Self[]>;
}

export const scrolls = (node: Facts, children: readonly Facts[]): boolean =>
  node.bounds !== null && (SCROLLERS.has(nativeRoleOf(node)) || children.some(({ role }) => role === 'scroll_bar'));

/** xa11y's name for an element that has been destroyed, or an app that is not there. */
export const isGone = (thrown: unknown): boolean =>
  thrown instanceof Error && thrown.name === 'SelectorNotMatchedError';

interface Visit<Live> {
  readonly live: Live;
  readonly node: Node;
  /** What the nearest scrolling ancestor shows. */
  readonly view: Rect | undefined;
}

const isInView = ({ bounds }: Facts, view: Rect): boolean => Boolean(bounds && intersect(bounds, view));

/** "Not visible" means hidden, unless it lies outside a scrolling ancestor's view. */
function isThere(facts: Facts, view: Rect | undefined): boolean {
  // macOS keeps a closed menu in the tree, with no size. A title bar lies outside the frame.
  if ((facts.role === 'menu' && !facts.bounds) || nativeRoleOf(facts) === 'TitleBar') return false;
  return facts.visible || (view !== undefined && !isInView(facts, view));
}

export class Walk<Live extends Source<Live>> {
  /** By `Node.index`. */
  readonly elements: Live[] = [];
  /** Why the read is incomplete, if it is. */
  cut: string | undefined;
  readonly #waiting: Visit<Live>[] = [];
  readonly #leftOut: ReadonlySet<number | undefined>;

  /** Windows with the handles in `leftOut` are not entered, unless they are roots. */
  constructor(leftOut: readonly number[]) {
    this.#leftOut = new Set(leftOut);
  }

  async read(roots: readonly Live[], ms: number): Promise<Node[]> {
    const end = performance.now() + ms;
    const nodes = roots.map((root) => this.#add(root, undefined));
    while (this.#waiting.length > 0) {
      if (performance.now() > end || this.elements.length >= MAX_NODES) {
        this.cut = `the tree was cut at ${MAX_NODES} nodes or ${ms} ms`;
        break;
      }
      await Promise.all(this.#waiting.splice(0, IN_PARALLEL).map((visit) => this.#enter(visit)));
    }
    return nodes;
  }

  #add(live: Live, view: Rect | undefined): Node {
    const node = { ...factsOf(live), index: this.elements.push(live) - 1, children: [], unread: 0 };
    if (!LEAVES.has(node.role)) this.#waiting.push({ live, node, view: node.role === 'menu' ? undefined : view });
    return node;
  }

  async #enter({ live, node, view: outer }: Visit<Live>): Promise<void> {
    const all = await live.children().catch((error: unknown) => {
      if (!isGone(error)) this.cut ??= `a part of the tree could not be read: ${messageOf(error)}`;
      return [];
    });
    const view = scrolls(node, all) ? (node.bounds ?? undefined) : outer;
    const there = all.filter((child) => isThere(child, view) && !this.#leftOut.has(handleOf(child)));
    const kept = view && there.length > MANY_CHILDREN ? there.filter((child) => isInView(child, view)) : there;
    node.unread = there.length - kept.length;
    for (const child of kept) node.children.push(this.#add(child, view));
  }
}
