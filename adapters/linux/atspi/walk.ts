// Reading a window's elements. Every node's calls go out at once, and hidden branches are never entered.
import type { Element } from '../../../src/core/adapter.ts';
import { numbersIn } from '../../../src/core/check/number.ts';
import { intersect, type Rect } from '../../../src/core/geometry.ts';
import { inReadingOrder } from '../../../src/core/reading-order.ts';
import { has, isInteractive, isRow, oneOf, type Role, type State } from '../../../src/core/vocabulary.ts';
import { BusSilence, ifRefused } from '../dbus/bus.ts';
import type { Accessible } from './accessible.ts';
import { childrenInView, MANY_CHILDREN, tableInView, type Visible } from './long-lists.ts';
import { type NativeState, roleOf, statesOf } from './vocabulary.ts';

const MAX_NODES = 20_000;
const MAX_DEPTH = 100;
/** The whole read, for an app that answers each call but slowly. */
const DEADLINE_MS = 5000;
/** Stands in a text for each child object. */
const EMBEDDED_OBJECT = /\uFFFC/g;

/** Invisible, and put by GTK into times and file names, where they would keep a selector from matching. */
const DIRECTION_MARKS = /[\u200e\u200f]/g;

const hasNumber = oneOf('slider', 'spinbutton', 'progressbar', 'meter', 'scrollbar');
/** Whatever these hold is their own decoration. */
const isLeaf = oneOf(
  'img',
  'separator',
  'scrollbar',
  'slider',
  'progressbar',
  'meter',
  'menuitemcheckbox',
  'menuitemradio',
);
const isField = oneOf('textbox', 'spinbutton', 'slider', 'combobox');

/** How one window's toolkit speaks. */
export interface Dialect {
  readonly coordinates: number;
  readonly toFrame: (extents: Rect) => Rect;
  /** GTK 4.8 marks only the window as showing. */
  readonly marksShowing: boolean;
  /** A page's order is its author's; a toolkit's is only that in which the widgets were added. */
  readonly keepsOrder: boolean;
}

interface Position {
  readonly depth: number;
  readonly parentRole: Role;
  /** What the nearest scrolling ancestor shows, in the toolkit's coordinates. */
  readonly view: Rect | undefined;
  readonly inTable: boolean;
}

export class Walk {
  /** Why the read is incomplete, if it is. */
  cut: string | undefined;
  readonly #dialect: Dialect;
  readonly #end = performance.now() + DEADLINE_MS;
  #nodes = 0;

  constructor(dialect: Dialect) {
    this.#dialect = dialect;
  }

  /** Undefined for a node that is hidden, or is destroyed while it is read. */
  read(
    node: Accessible,
    position: Position = { depth: 0, parentRole: 'window', view: undefined, inTable: false },
  ): Promise<Element | undefined> {
    if (performance.now() > this.#end) throw new BusSilence('it answers too slowly');
    this.#nodes += 1;
    if (this.#nodes <= MAX_NODES && position.depth <= MAX_DEPTH) return this.#read(node, position).catch(ifRefused);
    this.cut = `the tree was cut at ${MAX_NODES} nodes or ${MAX_DEPTH} levels`;
    return Promise.resolve(undefined);
  }

  async #read(node: Accessible, position: Position): Promise<Element | undefined> {
    const dialect = this.#dialect;
    const is = await node.state();
    const isShowing = position.depth === 0 || is('showing') || (!dialect.marksShowing && is('visible'));
    const mayBeScrolledAway = position.view !== undefined && (is('visible') || position.inTable);
    if (is('defunct') || !(isShowing || mayBeScrolledAway)) return undefined;

    const [nativeRole, ownName, extents, id] = await Promise.all([
      node.role(),
      node.name(),
      node.extents(dialect.coordinates),
      node.id(),
    ]);
    const isInView = extents && (!position.view || intersect(extents, position.view));
    // What has a place in view and still does not show is hidden. GTK 3 gives no place for what is scrolled away, nor
    // for the page under a tab that is not selected.
    if (!isShowing && (extents ? isInView : position.parentRole === 'tab')) return undefined;
    if (!extents && /menu|scroll bar/.test(nativeRole)) return undefined;
    if (!extents && !dialect.marksShowing && position.depth > 0) return undefined;

    let role = refine(roleOf(nativeRole), nativeRole, ownName, is, position.parentRole);
    let states = statesOf(is, role, nativeRole, isInteractive({ role }));
    const view = states.includes('scrollable') ? extents : role === 'menu' ? undefined : position.view;
    const inner = { depth: position.depth + 1, parentRole: role, view, inTable: position.inTable };
    const [{ children, unread }, facts] = await Promise.all([
      isLeaf({ role }) ? { children: [], unread: 0 } : this.#childrenOf(node, role, is, extents, inner),
      factsOf(node, role, nativeRole, ownName, states),
    ]);
    if (facts.role) [role, states] = [facts.role, statesOf(is, facts.role, nativeRole, isInteractive({ role }))];
    if (!isShowing) states.push('offscreen');
    if (nativeRole === 'menu' && role === 'menuitem') states.push(children.length > 0 ? 'expanded' : 'collapsed');
    const bounds = extents && dialect.toFrame(extents);
    // A notebook that hides its tabs still lists them.
    if (role === 'tab' && !extents && isShowing) role = 'generic';
    return joinParts({
      handle: node.path,
      id,
      role,
      nativeRole,
      name: facts.name.replace(DIRECTION_MARKS, '').trim(),
      value: facts.value,
      states,
      bounds,
      children,
      unread: unread || undefined,
    });
  }

  /** A sheet shows a thousand cells, and all are alike, so each is asked as little as can be. */
  async #readSheetCell(node: Accessible): Promise<Element> {
    const { coordinates, toFrame } = this.#dialect;
    const [is, name, extents, value] = await Promise.all([
      node.state(),
      node.name(),
      node.extents(coordinates),
      node.text(),
    ]);
    const [role, nativeRole] = ['cell', 'table cell'] as const;
    const states = statesOf(is, role, nativeRole, true);
    return {
      handle: node.path,
      role,
      nativeRole,
      name,
      value,
      states,
      bounds: extents && toFrame(extents),
      children: [],
    };
  }

  async #childrenOf(
    node: Accessible,
    role: Role,
    is: NativeState,
    extents: Rect | undefined,
    position: Position,
  ): Promise<{ children: Element[]; unread: number }> {
    const { coordinates, keepsOrder } = this.#dialect;
    const readAll = async (nodes: readonly Accessible[], inTable = position.inTable): Promise<Element[]> =>
      (await Promise.all(nodes.map((child) => this.read(child, { ...position, inTable })))).filter(
        (child) => child !== undefined,
      );
    const view = extents && (position.view ? intersect(extents, position.view) : extents);

    const isGrid = role === 'table' || role === 'tree';
    const table = isGrid && !keepsOrder ? await tableInView(node, view, coordinates) : undefined;
    if (table) {
      // Rows that were not read are counted on the table, which says as much.
      if (table.unreadColumns > 0 && table.unread === 0)
        this.cut = `${table.unreadColumns} columns of a table were not read`;
      const readRow = async (cells: readonly Accessible[]): Promise<Element[]> =>
        table.isSheet ? Promise.all(cells.map((cell) => this.#readSheetCell(cell))) : readAll(cells, true);
      const [headers, ...rows] = await Promise.all([readAll(table.headers, true), ...table.rows.map(readRow)]);
      return { children: [...(headers ?? []), ...rows.flatMap(rowOf)], unread: table.unread };
    }
    // Asking a sheet for its 2^31 children would hang the app, so any node that could be a long list is counted first.
    const mayBeLong =
      is('managesDescendants') || isGrid || role === 'list' || role === 'listbox' || position.view !== undefined;
    const count = mayBeLong ? await node.childCount() : undefined;
    let visible: Visible = { nodes: [], unread: 0 };
    if (count !== undefined && count > MANY_CHILDREN && !keepsOrder)
      visible = await childrenInView(node, count, view, coordinates);
    else if (count !== 0) visible = { nodes: await node.children(), unread: 0 };
    const children = await readAll(visible.nodes);
    return { children: keepsOrder ? children : inReadingOrder(children), unread: visible.unread };
  }
}

function refine(role: Role, nativeRole: string, name: string, is: NativeState, parentRole: Role): Role {
  // GTK makes one object of a menu's title and its list.
  if (nativeRole === 'menu' && name && ['menubar', 'menu', 'menuitem'].includes(parentRole)) return 'menuitem';
  if (role === 'listitem' && parentRole === 'listbox') return 'option';
  if (nativeRole === 'paragraph' && is('editable')) return 'textbox';
  return role;
}

/** GTK makes a cell of each icon and text in a column, also of those that it does not draw. */
function joinParts(element: Element): Element {
  const parts = element.role === 'cell' ? element.children.filter(({ role }) => role === 'cell') : [];
  if (parts.length === 0) return element;
  const names = parts.filter((part) => has(element, 'offscreen') || !has(part, 'offscreen')).map((part) => part.name);
  const name = element.name || [...new Set(names)].filter(Boolean).join(' ');
  return { ...element, name, children: element.children.filter((child) => !parts.includes(child)) };
}

/** A table lists its cells flat; the row that they share is what identifies each of them. */
function rowOf(cells: Element[]): Element[] {
  const [first] = cells;
  if (!first) return [];
  const places = cells.flatMap((cell) => cell.bounds ?? []);
  const right = Math.max(...places.map((place) => place.x + place.width));
  const states = first.states.filter((state) => state === 'offscreen');
  const bounds = places[0] && { ...places[0], width: right - places[0].x };
  return cells.length === 1
    ? cells
    : [
        {
          handle: `${first.handle}#row`,
          role: 'row',
          nativeRole: 'table row',
          name: '',
          states,
          bounds,
          children: cells,
        },
      ];
}

/** What an element holds, and a name from elsewhere if it has none of its own. */
async function factsOf(
  node: Accessible,
  role: Role,
  nativeRole: string,
  ownName: string,
  states: readonly State[],
): Promise<{ name: string; value?: string | undefined; role?: Role }> {
  const element = { role };
  const plain = (text = ''): string => text.replace(EMBEDDED_OBJECT, '').trim();
  if (role === 'cell') {
    const interfaces = await node.interfaces();
    const text = interfaces.includes('Text') ? await node.text() : undefined;
    const isToggle = text === undefined && interfaces.includes('Action') && (await node.actions()).includes('toggle');
    if (isToggle) return { name: ownName, role: 'checkbox' };
    return text === undefined || text === ownName || !ownName
      ? { name: ownName || plain(text) }
      : { name: ownName, value: text };
  }
  if (!ownName && (role === 'text' || nativeRole === 'paragraph') && role !== 'textbox') {
    const name = plain(await node.text());
    return name && role === 'generic' && (await node.childCount()) === 0
      ? { name, role: 'text' }
      : { name: role === 'text' ? name : '' };
  }
  if (!isInteractive(element) && !hasNumber(element)) return { name: ownName };

  const readsText = (role === 'textbox' || role === 'spinbutton') && !states.includes('password');
  const needsLabel = (!ownName || role === 'combobox') && role !== 'scrollbar' && !isRow(element);
  const [text, number, label, description] = await Promise.all([
    readsText ? node.text() : undefined,
    hasNumber(element) ? node.get<number>('Value.CurrentValue') : undefined,
    needsLabel && isField(element) ? node.label().then((label) => label?.name()) : undefined,
    needsLabel ? node.get<string>('Accessible.Description') : undefined,
  ]);
  // A combobox goes by the name of its current choice.
  if (role === 'combobox') return comboFacts(node, ownName, label, description);
  // A GTK 3 slider describes itself by its number, and a switch is a toggle button with no caption and no click.
  const name = ownName || label || (number === undefined && description) || '';
  if (nativeRole === 'toggle button' && !ownName && (await node.actions())[0] === 'toggle')
    return { name, role: 'switch' };
  return { name, value: number === undefined ? text : shownNumber(number, text) };
}

/** A spin button's number lags behind what is typed, and is not rounded as its text is. The text is what the app takes. */
function shownNumber(number: number, text: string | undefined): string {
  // Qt's field for a date or a time is a spin button whose number is always 0.
  if (text !== undefined && numbersIn(text).some(({ value }, index) => index > 0 || !value)) return text;
  const exact = Number(number.toPrecision(12));
  const isPlain = text !== undefined && /^-?\d*(?:\.\d*)?$/.test(text);
  return isPlain && (text === '' || Number(text) !== exact) ? text : String(exact);
}

async function comboFacts(
  node: Accessible,
  ownName: string,
  label = '',
  description = '',
): Promise<{ name: string; value: string | undefined }> {
  const interfaces = await node.interfaces();
  const list = interfaces.includes('Selection') ? node : await node.child(0);
  const selects = list === node || (await list?.interfaces())?.includes('Selection');
  const chosen = await (await (selects ? list : undefined)?.follow('Selection.GetSelectedChild', 'i', 0))?.name();
  const value =
    chosen || (interfaces.includes('Text') ? await node.text() : undefined) || (label === ownName ? '' : ownName);
  return { name: (ownName !== value && ownName) || label || description, value };
}
