// From Android's views to elements. A view has no identity, so its handle is made from where it stands and what it is.
import { createHash } from 'node:crypto';
import type { Element } from '../../../src/core/adapter.ts';
import { clearOf, iou, shareInside, whole } from '../../../src/core/geometry.ts';
import { isInteractive, type Role } from '../../../src/core/vocabulary.ts';
import type { Layout } from '../screen/layout.ts';
import type { View } from './hierarchy.ts';
import { classRoleOf, hasWords, roleOf, statesOf, takesTaps, wordsOf } from './vocabulary.ts';

const KEYBOARD = 'the on-screen keyboard, which `press Back` closes';

type Surroundings = Pick<Layout, 'size' | 'keyboard'>;

const everyView = (view: View): View[] => [view, ...view.children.flatMap(everyView)];
const labelOf = (view: View): string =>
  classRoleOf(view) === 'textbox' ? view.description || view.hint : wordsOf(view);

/** Compose tells a control's role through an empty child that has its class. */
function roleMarkerOf(view: View): View | undefined {
  if (classRoleOf(view) || !(takesTaps(view) || view.is('checkable'))) return undefined;
  return view.children.find((child) => {
    const role = classRoleOf(child);
    const isEmpty = child.children.length === 0 && !wordsOf(child) && !takesTaps(child) && !child.is('checkable');
    const fills = child.bounds && view.bounds && iou(child.bounds, view.bounds) > 0.1;
    return role && isInteractive({ role }) && isEmpty && !child.id && fills;
  });
}

function nameOf(view: View, role: Role): string {
  // A switch's text is its state.
  const label = role === 'switch' && /^(on|off)$/i.test(view.text) ? view.description : labelOf(view);
  if (label || !isInteractive({ role }) || view.children.some(hasWords)) return label;
  // An icon with no description still has the name that its programmer gave it.
  return view.id;
}

/** What tells a view from its siblings, in a way that outlasts a change of its text, its place or the others. */
function likenessOf(view: View, parent: View | undefined): string {
  const kind = `${view.kind}#${view.id}`;
  // Rows are recycled, and renumbered as they scroll.
  const isRow = parent && (classRoleOf(parent) === 'list' || (parent.is('scrollable') && parent.children.length > 1));
  if (isRow) return `${kind} ${everyView(view).map(labelOf).find(Boolean) ?? ''}`;
  if (view.id && !parent?.children.some((other) => other !== view && other.id === view.id)) return kind;
  if (view.children.length > 0) return `${kind} ${view.index}`;
  return takesTaps(view) ? `${kind} ${labelOf(view)}` : kind;
}

/** The tree of one window. */
export function elementsOf(views: readonly View[], { size, keyboard }: Surroundings): Element {
  const emptyPages = views
    .flatMap(everyView)
    .filter((view) => classRoleOf(view) === 'document' && view.children.length === 0);

  function convertAll(siblings: readonly View[], parent: View | undefined, path: string): Element[] {
    const counts = new Map<string, number>();
    return siblings.map((view) => {
      const likeness = likenessOf(view, parent);
      counts.set(likeness, (counts.get(likeness) ?? 0) + 1);
      const handle = createHash('sha1')
        .update(`${path}/${likeness}/${counts.get(likeness)}`)
        .digest('base64url');
      return convert(view, parent, handle);
    });
  }

  function convert(view: View, parent: View | undefined, handle: string): Element {
    const marker = roleMarkerOf(view);
    const role = (marker && classRoleOf(marker)) ?? roleOf(view, parent, size);
    const free = view.bounds && clearOf(view.bounds, keyboard);
    // A dump does not say which of two views is on top, and lists those that a web page hides.
    const mayBeHidden =
      (takesTaps(view) || wordsOf(view) !== '') &&
      emptyPages.some(
        (page) => page !== view && page.bounds && view.bounds && shareInside(view.bounds, page.bounds) === 1,
      );
    return {
      handle,
      id: view.id || undefined,
      role,
      nativeRole: view.id ? `${view.kind}#${view.id}` : view.kind,
      name: nameOf(view, role),
      value: role === 'textbox' && !view.is('password') ? view.text : undefined,
      states: [...statesOf(view, role), ...(mayBeHidden ? (['doubtful'] as const) : [])],
      bounds: free ?? view.bounds,
      cover: view.bounds && !free ? KEYBOARD : undefined,
      children: convertAll(
        view.children.filter((child) => child !== marker),
        view,
        handle,
      ),
    };
  }

  const children = convertAll(views, undefined, '');
  return {
    handle: 'window',
    role: 'window',
    nativeRole: 'hierarchy',
    name: '',
    states: [],
    bounds: whole(size),
    children,
  };
}
