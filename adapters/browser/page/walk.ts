// One reading of a document: its controls and its visible text, in the order in which they stand.
import { type Rect, scaleRect, union } from '../../../src/core/geometry.ts';
import { isContainer, isInteractive, type Role } from '../../../src/core/vocabulary.ts';
import { MAX_VALUE, type PageElement } from '../page-api.ts';
import { boxInFrame, type Place, partIn } from '../place.ts';
import { markCovers, type Spot, spreadCovers } from './covers.ts';
import { childrenOf, focusedElement, handleOf, joined, parentOf, tidy } from './dom.ts';
import { type Editor, editorName, editorOf, isEditorInput } from './editors.ts';
import { rangeOf, type Target } from './hits.ts';
import { idOf, withIdBoxes } from './ids.ts';
import {
  type ClickSign,
  clickSignOf,
  couldBeCaption,
  delegates,
  isClippedAway,
  isInSentence,
  isLooseList,
  namesControl,
  proxyFor,
} from './kinds.ts';
import { isListening, suspect } from './knowledge.ts';
import { contentOf, controlName, labelOf } from './names.ts';
import { nativeRoleOf, roleOf } from './roles.ts';
import { findRows, type Stretch } from './rows.ts';
import {
  boxOf,
  clipped,
  clipsContent,
  hasEscapee,
  placeInside,
  positioned,
  type Scope,
  scrolls,
  topScope,
} from './scope.ts';
import { isTextField, lacksCaret, statesOf, valueIn } from './states.ts';
import { missingColumns, noteMissingRows, rowsMissingFromPage, scrollsByScript } from './virtual-lists.ts';

const MAX_ELEMENTS = 30_000;
/** More than a screen can show. */
const MAX_IN_VIEW = 10_000;
const MAX_TEXT = 20_000;
/** Text for screen readers alone is kept in a box of one CSS pixel. */
const SPECK = 1.5;

/** Punctuation that stands alone says nothing that is worth a line. */
const BETWEEN_LINKS = /^[.,;:|·•()[\] ]*$/;

/** The elements of one block so far, and the run of text that is still open. */
interface Flow {
  readonly nodes: PageElement[];
  run: Text[];
  scope: Scope;
}

export class Walk {
  readonly elements: PageElement[];
  readonly targets = new Map<string, Target>();
  cut: string | undefined;
  readonly #place: Place;
  readonly #focused = focusedElement();
  readonly #spots: Spot[] = [];
  readonly #runCounts = new Map<Element, number>();
  readonly #modals: Element[] = [];

  constructor(place: Place) {
    this.#place = place;
    const nodes = document.documentElement ? this.#inside(document.documentElement, topScope(place)) : [];
    // Dialogs are stacked in the order in which they were opened, and the topmost one holds the focus.
    const modal = this.#modals.findLast((dialog) => dialog.matches(':focus-within')) ?? this.#modals.at(-1);
    markCovers(this.#spots, place, modal);
    this.elements = withIdBoxes(nodes, this.targets);
    spreadCovers(this.elements, isContainer);
  }

  #inside(element: Element, scope: Scope): PageElement[] {
    const flow: Flow = { nodes: [], run: [], scope };
    this.#pour(element, scope, flow);
    this.#endRun(flow);
    return flow.nodes;
  }

  /** Adds an element's children to a flow. */
  #pour(element: Element, scope: Scope, flow: Flow): void {
    const stretches: Stretch[] = [];
    let showsText: boolean | undefined;
    for (const child of childrenOf(element)) {
      if (child instanceof Text) {
        if (scope.isMute || (flow.run.length === 0 && !/\S/.test(child.data))) continue;
        showsText ??= getComputedStyle(element).visibility === 'visible';
        if (showsText) flow.run.push(child);
      } else if (child instanceof Element) {
        if (this.#isSkipped(child, scope)) continue;
        const added = this.#visit(child, scope, flow);
        if (added > 1) stretches.push({ element: child, start: flow.nodes.length - added, end: flow.nodes.length });
      }
    }
    this.#groupRows(findRows(stretches, flow.nodes), flow.nodes, scope);
  }

  /** Past the limit, only what is in view is read: the rows that were scrolled to, or a dialog at the end of the page. */
  #isSkipped(element: Element, { clip }: Scope): boolean {
    if (this.targets.size < MAX_ELEMENTS) return false;
    const box = boxOf(element, this.#place);
    const mayShow = partIn(box, clip) || this.#isSpeck(box) || element.matches(':focus-within');
    if (mayShow && this.targets.size < MAX_ELEMENTS + MAX_IN_VIEW) return false;
    this.cut = `only the page's first ${MAX_ELEMENTS} elements and those in view were read: scroll to read others`;
    return true;
  }

  /** Replaces each row's stretch of `nodes` with one container. */
  #groupRows(rows: readonly Stretch[], nodes: PageElement[], scope: Scope): void {
    const first = rows[0]?.start ?? nodes.length;
    const rest = nodes.splice(first);
    let next = 0;
    for (const { element, start, end } of rows) {
      for (const node of rest.slice(next, start - first)) nodes.push(node);
      next = end - first;
      nodes.push(this.#container(element, 'row', rest.slice(start - first, next), scope));
    }
    for (const node of rest.slice(next)) nodes.push(node);
  }

  #endRun(flow: Flow): void {
    const { run: texts, scope } = flow;
    const element = texts[0] && parentOf(texts[0]);
    if (!element) return;
    flow.run = [];
    const boxes = texts.map((text) => rangeOf(text).getBoundingClientRect()).filter((box) => box.width > 0);
    const name = tidy(joined(texts)).slice(0, MAX_TEXT);
    if (boxes.length === 0 || BETWEEN_LINKS.test(name)) return;
    // Setting `textContent` replaces the text node, so a run is known by its element.
    const index = this.#runCounts.get(element) ?? 0;
    this.#runCounts.set(element, index + 1);
    const node: PageElement = {
      handle: `${handleOf(element)}.${index}`,
      role: 'text',
      nativeRole: element.localName,
      name,
      states: [],
      bounds: scaleRect(boxInFrame(this.#place, boxes.reduce<Rect>(union, boxes[0] as Rect)), 1),
      children: [],
    };
    flow.nodes.push(this.#list(node, { element, texts, isControl: false }, scope));
  }

  /** Returns how many elements it has added to the flow as a block of its own. */
  #visit(element: Element, outer: Scope, flow: Flow): number {
    const style = getComputedStyle(element);
    const scope = this.#enter(element, style, outer);
    const shows = scope !== undefined && style.visibility === 'visible';
    const proxy = proxyFor(element);
    const add = (read: () => PageElement[]): number => {
      this.#endRun(flow);
      const nodes = read();
      for (const node of nodes) flow.nodes.push(node);
      return nodes.length;
    };
    if (proxy && (!shows || isClippedAway(style) || this.#isSpeck(boxOf(element, this.#place)))) {
      return add(() => this.#control(element, roleOf(element) ?? 'button', outer, proxy));
    }
    if (!scope) return 0;
    const editor = shows ? editorOf(element) : undefined;
    if (editor) return add(() => this.#editor(element, editor, scope));
    const role = shows ? roleOf(element) : undefined;
    const sign = shows && !role ? clickSignOf(element, outer, scope) : undefined;
    if (role || sign || !isInSentence(element, style)) return add(() => this.#block(element, style, scope, role, sign));
    suspect(element);
    this.#pour(element, scope, flow);
    return 0;
  }

  #isSpeck({ width, height }: Rect): boolean {
    return width <= SPECK * this.#place.scale.x || height <= SPECK * this.#place.scale.y;
  }

  /** The scope of an element, or undefined if nothing of it can show. */
  #enter(element: Element, style: CSSStyleDeclaration, outer: Scope): Scope | undefined {
    if (style.display !== 'contents' && !element.checkVisibility()) return undefined;
    const { position } = style;
    const scope = positioned(outer, position, this.#place);
    const isFaded = style.opacity === '0';
    if (isFaded && style.pointerEvents === 'none') return undefined;
    if (position === 'fixed') {
      // No scrolling brings a closed drawer into view.
      const box = boxOf(element, this.#place);
      if (scope.clip && !this.#isSpeck(box) && !partIn(box, scope.clip)) return undefined;
    }
    // A faded control appears when it is hovered, and faded text below the fold when it is scrolled to.
    const isUnseen = isFaded && partIn(boxOf(element, this.#place), scope.clip) !== undefined;
    const isMute = scope.isMute || isUnseen || namesControl(element);
    const isInert = scope.isInert || element.hasAttribute('inert');
    const hasHand = style.cursor === 'pointer';
    const isSame = isMute === scope.isMute && isInert === scope.isInert && hasHand === scope.hasHand;
    return isSame ? scope : { ...scope, isMute, isInert, hasHand };
  }

  #block(element: Element, style: CSSStyleDeclaration, scope: Scope, role?: Role, sign?: ClickSign): PageElement[] {
    const edge = clipsContent(element, style) ? boxOf(element, this.#place) : undefined;
    // A folded box hides all that is in it, unless it is only the anchor of something that floats.
    if (edge && this.#isSpeck(edge) && !hasEscapee(element)) return [];
    if (role && isInteractive({ role })) return this.#control(element, role, scope);
    if (role === 'document' || (role && !isContainer({ role }))) return this.#content(element, role, scope);

    suspect(element);
    const isScroller = edge !== undefined && (scrolls(element, style) || scrollsByScript(element));
    const inner = {
      ...(edge ? clipped(scope, edge, style) : scope),
      isDelegated: delegates(element, scope),
      isInScroller: scope.isInScroller || isScroller,
    };
    const isSelect = element instanceof HTMLSelectElement;
    const children = isSelect ? this.#optionsOf(element, inner) : this.#inside(element, inner);
    const columns = missingColumns(element, children);
    if (columns > 0) this.cut ??= `${columns} columns of a table were not read: scroll to read them`;
    if (isScroller) return this.#scroller(element, role ?? 'group', children, scope);
    const unread = scope.isInScroller ? 0 : rowsMissingFromPage(element, children, this.#place);
    if (unread > 0) return [Object.assign(this.#container(element, role ?? 'list', children, scope), { unread })];
    if (sign === 'hand' || (sign && couldBeCaption(children))) return this.#clickable(element, children, scope);
    if (element.localName === 'svg' && children.length === 0) return this.#content(element, 'img', scope);
    const kind = role ?? (element !== document.body && isLooseList(children) ? 'list' : undefined);
    // A row of one item is layout, and so is a section with no name.
    const isLayout = (kind === 'row' && children.length < 2) || (kind === 'group' && !labelOf(element));
    return kind && !isLayout ? [this.#container(element, kind, children, scope)] : children;
  }

  #node(element: Element, role: Role, name: string, box: Rect | undefined): PageElement {
    const states = statesOf(element, role);
    if (element === this.#focused && isInteractive({ role }) && !lacksCaret(element)) states.push('focused');
    return {
      handle: handleOf(element),
      id: idOf(element),
      role,
      nativeRole: nativeRoleOf(element),
      name: name.slice(0, MAX_TEXT),
      value: valueIn(element, role),
      states,
      bounds: box && box.width > 0 && box.height > 0 ? scaleRect(box, 1) : undefined,
      children: [],
    };
  }

  /** Enters a node for hit tests, now and later. */
  #list(node: PageElement, target: Target, { clip, isFixed, isInert }: Scope): PageElement {
    const shows = node.bounds !== undefined && partIn(node.bounds, clip) !== undefined;
    const isUntouchable =
      shows && (isInert || getComputedStyle(target.proxy ?? target.element).pointerEvents === 'none');
    if (!shows) node.states.push('offscreen');
    if (isInert && target.isControl && !node.states.includes('disabled')) node.states.push('disabled');
    const spot = { ...target, node, clip, isFixed, isUntouchable };
    this.#spots.push(spot);
    this.targets.set(node.handle, spot);
    return node;
  }

  #container(element: Element, role: Role, children: PageElement[], scope: Scope): PageElement {
    // A box of floats, or one with `display: contents`, has no size of its own.
    const own = boxOf(element, this.#place);
    const parts = this.#isSpeck(own) ? children.flatMap((child) => child.bounds ?? []) : [];
    const node = { ...this.#node(element, role, labelOf(element), parts.reduce(union, parts[0] ?? own)), children };
    if (!node.bounds || !partIn(node.bounds, scope.clip)) node.states.push('offscreen');
    if (role === 'dialog' && element.matches(':modal')) this.#modals.push(element);
    this.targets.set(node.handle, { element, isControl: false });
    return node;
  }

  /** A look cuts a scroller's children off at its edge, so a popup that floats out of it is listed after it. */
  #scroller(element: Element, role: Role, children: PageElement[], scope: Scope): PageElement[] {
    const box = boxOf(element, this.#place);
    const floats: PageElement[] = [];
    const keepInside = (nodes: PageElement[]): PageElement[] =>
      nodes.filter((node) => {
        const isOutside = node.bounds && !node.states.includes('offscreen') && !partIn(node.bounds, box);
        if (isOutside) floats.push(node);
        else node.children = keepInside(node.children);
        return !isOutside;
      });
    const node = this.#container(element, role, keepInside(children), scope);
    node.states.push('scrollable');
    noteMissingRows(element, node, this.#place);
    return [node, ...floats];
  }

  #control(element: Element, role: Role, scope: Scope, proxy?: Element): PageElement[] {
    if (isEditorInput(element)) return [];
    const name = controlName(element, role);
    const isOpaque = isTextField(element) || element instanceof HTMLInputElement || !element.hasChildNodes();
    let children: PageElement[] = [];
    if (element instanceof HTMLSelectElement) children = this.#optionsOf(element, scope);
    else if (!isOpaque && (element.childElementCount > 0 || element.hasAttribute('aria-label'))) {
      // A cart that is called "Basket" still shows its count.
      const content = role === 'combobox' || labelOf(element) === '' ? '' : contentOf(element);
      const saysMore = /[\p{L}\p{N}]/u.test(content) && !name.includes(content);
      children = this.#inside(element, { ...scope, isInControl: true, isMute: !saysMore });
    }
    let box = boxOf(proxy ?? element, this.#place);
    // A link around a float or an absolute picture has no size of its own.
    const inner = this.#isSpeck(box) && !proxy ? element.firstElementChild : null;
    if (inner) box = boxOf(inner, this.#place);
    if (this.#isSpeck(box)) return children;
    const node = { ...this.#node(element, role, name, box), children };
    return [this.#list(node, { element, proxy: proxy ?? inner ?? undefined, isControl: true }, scope)];
  }

  /** One textbox, with the controls that show inside it, such as those of its search panel. */
  #editor(element: Element, editor: Editor, scope: Scope): PageElement[] {
    const box = boxOf(element, this.#place);
    if (this.#isSpeck(box)) return [];
    const inner = clipped({ ...scope, isInControl: true, isMute: true }, box, getComputedStyle(element));
    const node: PageElement = {
      ...this.#node(editor.input, 'textbox', editorName(element, editor), box),
      handle: handleOf(element),
      value: editor.drawnText().slice(0, MAX_VALUE),
      isValuePartial: true,
      // Monaco's minimap and rulers are canvases, with nothing to read.
      children: editor.input === element ? [] : this.#inside(element, inner).filter(({ role }) => role !== 'canvas'),
    };
    return [this.#list(node, { element, isControl: true }, scope)];
  }

  /** A box that a script or a hand cursor has made into a control. */
  #clickable(element: Element, children: PageElement[], scope: Scope): PageElement[] {
    const box = boxOf(element, this.#place);
    if (this.#isSpeck(box)) return children;
    const role = element.localName === 'td' ? 'cell' : 'button';
    const name = controlName(element, role);
    const isSaid = children.length === 1 && children[0]?.name === name;
    // It is only the frame around a real control, whose clicks reach it too.
    if (isSaid && role === 'button' && children.every(isInteractive)) return children;
    const node = {
      ...this.#node(element, role, name, box),
      children: isSaid && !children.some(isInteractive) ? [] : children,
    };
    return [this.#list(node, { element, isControl: true }, scope)];
  }

  #content(element: Element, role: Role, scope: Scope): PageElement[] {
    const box = boxOf(element, this.#place);
    const isWorded = role === 'heading' || role === 'tooltip';
    if (role === 'img' && !scope.isInControl && (scope.hasHand || isListening(element))) {
      return this.#clickable(element, [], scope);
    }
    const children = isWorded ? this.#inside(element, { ...scope, isMute: true }) : [];
    const isSaid = scope.isMute && role !== 'canvas' && role !== 'document';
    if (isSaid || this.#isSpeck(box)) return children;
    const name = isWorded ? controlName(element, role) : labelOf(element) || tidy(element.getAttribute('title') ?? '');
    const node = { ...this.#node(element, role, name, box), children };
    if (element.localName === 'webview') this.cut ??= 'a <webview> is a separate window: see `list-windows`';
    else if (role === 'document')
      node.inner = placeInside(element as HTMLElement, { ...this.#place, clip: scope.clip });
    return [this.#list(node, { element, isControl: false }, scope)];
  }

  /** A drop-down's options have no boxes: its popup is a window of the browser's, and not part of the page. */
  #optionsOf(select: HTMLSelectElement, scope: Scope): PageElement[] {
    return [...select.options]
      .filter((option) => getComputedStyle(option).display !== 'none')
      .map((option) => {
        const node = this.#node(option, 'option', tidy(option.label), boxOf(option, this.#place));
        if (node.bounds) return this.#list(node, { element: option, isControl: true }, scope);
        this.targets.set(node.handle, { element: option, isControl: true });
        return node;
      });
  }
}
