// One reading of a document: its controls and its visible text, in the order in which they stand.
import { type Rect, scaleRect, union } from '../../../src/core/geometry.ts';
import { isContainer, isInteractive, type Role } from '../../../src/core/vocabulary.ts';
import type { PageElement } from '../page-api.ts';
import { boxInFrame, type Place, within } from '../place.ts';
import { markCovers, type Spot, spreadCovers } from './covers.ts';
import { childrenOf, focusedElement, handleOf, parentOf, tidy } from './dom.ts';
import { rangeOf, type Target } from './hits.ts';
import { isListening, suspect } from './knowledge.ts';
import { contentOf, controlName, labelOf, labelsOf } from './names.ts';
import { nativeRoleOf, roleOf } from './roles.ts';
import { findRows, type Stretch } from './rows.ts';
import { boxOf, clipped, clipsContent, placeInside, positioned, type Scope, scrolls, topScope } from './scope.ts';
import { isTextField, statesOf, valueIn } from './states.ts';

const MAX_ELEMENTS = 30_000;
const MAX_TEXT = 20_000;
/** A box that only listens for clicks and holds more than this is handling them for its children. */
const MAX_CLICKABLE_ITEMS = 6;
/** A box with more items than this is listed as a list, so that a look can cut it short and `--root` can name it. */
const MAX_LOOSE_ITEMS = 120;
/** Text for screen readers alone is kept in a box of one CSS pixel. */
const SPECK = 1.5;

const BETWEEN_LINKS = /^[.,;:|·•()[\] ]*$/;
const DELEGATES = new Set(['ul', 'ol', 'table', 'tbody', 'tr']);

/** The elements of one block so far, and the run of text that is still open. */
interface Flow {
  readonly nodes: PageElement[];
  run: Text[];
  scope: Scope;
}

/** A checkbox or a file input is often hidden behind a label that is styled in its stead. */
const proxyFor = (element: Element): Element | undefined =>
  element.matches('input:is([type=checkbox], [type=radio], [type=file])')
    ? labelsOf(element).find((label) => label.checkVisibility({ visibilityProperty: true }))
    : undefined;

/** A label's text is its control's name, and need not be said twice. */
function namesControl(element: Element): boolean {
  const control = element instanceof HTMLLabelElement && element.control;
  if (!control || control.hasAttribute('aria-label') || control.hasAttribute('aria-labelledby')) return false;
  return control.checkVisibility() || proxyFor(control) !== undefined;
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
    this.elements = document.documentElement ? this.#inside(document.documentElement, topScope(place)) : [];
    // Dialogs are stacked in the order in which they were opened, and the topmost one holds the focus.
    const modal = this.#modals.findLast((dialog) => dialog.matches(':focus-within')) ?? this.#modals.at(-1);
    markCovers(this.#spots, place, modal);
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
        if (this.targets.size >= MAX_ELEMENTS) {
          this.cut = `only the page's first ${MAX_ELEMENTS} elements were read`;
          break;
        }
        const added = this.#visit(child, scope, flow);
        if (added > 1) stretches.push({ element: child, start: flow.nodes.length - added, end: flow.nodes.length });
      }
    }
    for (const { element: row, start, end } of findRows(stretches, flow.nodes).reverse()) {
      flow.nodes.splice(start, end - start, this.#container(row, 'row', flow.nodes.slice(start, end), scope));
    }
  }

  #endRun(flow: Flow): void {
    const { run: texts, scope } = flow;
    const element = texts[0] && parentOf(texts[0]);
    if (!element) return;
    flow.run = [];
    const boxes = texts.map((text) => rangeOf(text).getBoundingClientRect()).filter((box) => box.width > 0);
    const name = tidy(texts.map((text) => text.data).join('')).slice(0, MAX_TEXT);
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
    const { display } = style;
    const scope = this.#enter(element, style, outer);
    const role = scope && style.visibility === 'visible' ? roleOf(element) : undefined;
    const proxy = role && !this.#isSpeck(boxOf(element, this.#place)) ? undefined : proxyFor(element);
    if (!scope && !proxy) return 0;
    const isClickable = !role && scope !== undefined && this.#isClickable(element, style, outer, scope);
    const isInline = (display === 'inline' || display === 'contents') && !/^(br|svg)$/.test(element.localName);
    if (scope && isInline && !role && !isClickable && !proxy) {
      suspect(element);
      this.#pour(element, scope, flow);
      return 0;
    }
    this.#endRun(flow);
    const nodes =
      proxy || !scope
        ? this.#control(element, roleOf(element) ?? 'button', outer, proxy)
        : this.#block(
            element,
            style,
            role,
            scope,
            isClickable ? { isSure: scope.hasHand && !outer.hasHand } : undefined,
          );
    for (const node of nodes) flow.nodes.push(node);
    return nodes.length;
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
      if (scope.clip && !this.#isSpeck(box) && !within(box, scope.clip)) return undefined;
    }
    // A faded control appears when it is hovered, and faded text below the fold when it is scrolled to.
    const isUnseen = isFaded && within(boxOf(element, this.#place), scope.clip) !== undefined;
    const isMute = scope.isMute || isUnseen || namesControl(element);
    const isInert = scope.isInert || element.hasAttribute('inert');
    const hasHand = style.cursor === 'pointer';
    const isSame = isMute === scope.isMute && isInert === scope.isInert && hasHand === scope.hasHand;
    return isSame ? scope : { ...scope, isMute, isInert, hasHand };
  }

  #isClickable(element: Element, style: CSSStyleDeclaration, outer: Scope, scope: Scope): boolean {
    if (scope.isInControl || element === document.body || (element as HTMLLabelElement).control) return false;
    const isItem = outer.isDelegated && /^(li|td)$/.test(element.localName);
    return (isItem || (scope.hasHand && !outer.hasHand) || isListening(element)) && style.visibility === 'visible';
  }

  #block(
    element: Element,
    style: CSSStyleDeclaration,
    role: Role | undefined,
    scope: Scope,
    clickable: { isSure: boolean } | undefined,
  ): PageElement[] {
    const clips = clipsContent(element, style);
    const box = clips ? boxOf(element, this.#place) : undefined;
    if (box && this.#isSpeck(box) && (style.position !== 'static' || !element.querySelector('dialog[open]'))) return [];
    if (role && isInteractive({ role })) return this.#control(element, role, scope);
    if (role === 'document' || (role && !isContainer({ role }))) return this.#content(element, role, scope);

    suspect(element);
    const delegates = DELEGATES.has(element.localName);
    const isDelegated = delegates && (scope.isDelegated || scope.hasHand || isListening(element));
    const inner = box ? clipped(scope, box, style) : scope;
    const children =
      element instanceof HTMLSelectElement
        ? this.#optionsOf(element, inner)
        : this.#inside(element, isDelegated === inner.isDelegated ? inner : { ...inner, isDelegated });
    if (box && scrolls(element, style)) return this.#scroller(element, role ?? 'group', children, scope);
    const isSimple =
      children.length <= MAX_CLICKABLE_ITEMS &&
      children.every((child) => !isInteractive(child) && child.role !== 'canvas' && !isContainer(child));
    if (clickable && !delegates && (isSimple || clickable.isSure)) return this.#clickable(element, children, scope);
    if (element.localName === 'svg' && children.length === 0) return this.#content(element, 'img', scope);
    const kind = role ?? (children.length > MAX_LOOSE_ITEMS && element !== document.body ? 'list' : undefined);
    // A row of one item is layout, and so is a section with no name.
    const isLayout = (kind === 'row' && children.length < 2) || (kind === 'group' && !labelOf(element));
    return kind && !isLayout ? [this.#container(element, kind, children, scope)] : children;
  }

  #node(element: Element, role: Role, name: string, box: Rect | undefined): PageElement {
    const states = statesOf(element, role);
    if (element === this.#focused && isInteractive({ role })) states.push('focused');
    return {
      handle: handleOf(element),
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
    const shows = node.bounds !== undefined && within(node.bounds, clip) !== undefined;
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
    if (!node.bounds || !within(node.bounds, scope.clip)) node.states.push('offscreen');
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
        if (node.bounds && !node.states.includes('offscreen') && !within(node.bounds, box)) return !floats.push(node);
        node.children = keepInside(node.children);
        return true;
      });
    const node = this.#container(element, role, keepInside(children), scope);
    node.states.push('scrollable');
    return [node, ...floats];
  }

  #control(element: Element, role: Role, scope: Scope, proxy?: Element): PageElement[] {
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
    const boxes = [proxy ?? element, ...element.children].values();
    let box = boxOf(boxes.next().value as Element, this.#place);
    // A link around a float or an absolute picture has no size of its own.
    for (const child of boxes) if (this.#isSpeck(box)) box = boxOf(child, this.#place);
    if (this.#isSpeck(box)) return children;
    const node = { ...this.#node(element, role, name, box), children };
    return [this.#list(node, { element, proxy, isControl: true }, scope)];
  }

  /** A box that a script or a hand cursor has made into a control. */
  #clickable(element: Element, children: PageElement[], scope: Scope): PageElement[] {
    const box = boxOf(element, this.#place);
    if (this.#isSpeck(box)) return children;
    const role = element.localName === 'td' ? 'cell' : 'button';
    const name = controlName(element, role);
    const isSaid = children.length === 1 && children[0]?.name === name && !isInteractive(children[0]);
    const node = { ...this.#node(element, role, name, box), children: isSaid ? [] : children };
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
    if (role === 'document') node.inner = placeInside(element as HTMLElement, { ...this.#place, clip: scope.clip });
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
