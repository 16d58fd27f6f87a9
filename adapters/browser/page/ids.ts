// Test ids. A plain box or a span has no element in a reading, so one that has an id is added once the rest is settled.
import { union } from '../../../src/core/geometry.ts';
import type { PageElement } from '../page-api.ts';
import { handleOf, parentOf, tidy } from './dom.ts';
import type { Target } from './hits.ts';

export const idOf = (element: Element): string | undefined =>
  element.getAttribute('data-testid') || element.getAttribute('id') || undefined;

/** The elements with an id from `start` up to, and without, `end`. The outermost comes first. */
function boxesBetween(start: Element | undefined, end: Element | undefined): Element[] {
  const boxes: Element[] = [];
  for (let next = start; next && next !== end; next = parentOf(next)) if (idOf(next)) boxes.unshift(next);
  return boxes;
}

/** A node, with the boxes that hold all of it. */
interface Boxed {
  readonly node: PageElement;
  readonly boxes: readonly Element[];
}

type Targets = Map<string, Target>;

function boxNode(element: Element, targets: Targets, parts: readonly PageElement[]): PageElement {
  const places = parts.flatMap(({ bounds }) => bounds ?? []);
  const handle = handleOf(element);
  if (!targets.has(handle)) targets.set(handle, { element, isControl: false });
  return {
    handle,
    id: idOf(element),
    role: 'generic',
    nativeRole: element.localName,
    name: '',
    states: parts.every(({ states }) => states.includes('offscreen')) ? ['offscreen'] : [],
    bounds: places[0] && places.reduce(union),
    children: [],
  };
}

/** A span that is only a part of a sentence becomes a child of the sentence, with its own words as its value. */
function boxesOfText(node: PageElement, texts: readonly Text[], holder: Element | undefined, targets: Targets) {
  const worded = texts.filter(({ data }) => /\S/.test(data));
  const lines = worded.map((text) => boxesBetween(parentOf(text), holder));
  const shared = (lines[0] ?? []).filter((box) => lines.every((line) => line.includes(box)));
  for (const element of new Set(lines.flat())) {
    if (shared.includes(element)) continue;
    const own = texts.filter((text) => boxesBetween(parentOf(text), holder).includes(element));
    const { cover, isCoverTemporary } = node;
    const value = tidy(own.map(({ data }) => data).join(''));
    node.children.push({ ...boxNode(element, targets, [node]), value, cover, isCoverTemporary });
  }
  return shared;
}

function nest(members: readonly Boxed[], depth: number, targets: Targets): PageElement[] {
  const runs: { box: Element | undefined; members: Boxed[] }[] = [];
  for (const member of members) {
    const [box, last] = [member.boxes[depth], runs.at(-1)];
    if (last && last.box === box) last.members.push(member);
    else runs.push({ box, members: [member] });
  }
  return runs.flatMap(({ box, members: inner }) => {
    if (!box) return inner.map(({ node }) => node);
    const children = nest(inner, depth + 1, targets);
    const [only, second] = children;
    if (only?.role === 'text' && !second && only.id === undefined) return { ...only, id: idOf(box) };
    return { ...boxNode(box, targets, children), children };
  });
}

/** `nodes` are the children of `holder`. */
export function withIdBoxes(nodes: readonly PageElement[], targets: Targets, holder?: Element): PageElement[] {
  const members = nodes.map((node): Boxed => {
    const target = targets.get(node.handle);
    if (!target) return { node, boxes: [] };
    if (target.texts) return { node, boxes: boxesOfText(node, target.texts, holder, targets) };
    node.children = withIdBoxes(node.children, targets, target.element);
    // A row of plain boxes may be the very element of the one control or list that it holds.
    return { node, boxes: target.element === holder ? [] : boxesBetween(parentOf(target.element), holder) };
  });
  return nest(members, 0, targets);
}
