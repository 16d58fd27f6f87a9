// Hit tests: where a press reaches an element, and what takes it otherwise.
import { centre, type Point, type Rect, shareInside } from '../../../src/core/geometry.ts';
import type { Reach } from '../page-api.ts';
import { boxInFrame, type Place, partIn, pointInDocument, probesOf } from '../place.ts';
import { elementAt, lineOf, renderedText, rootOf, tidy } from './dom.ts';
import { labelOf } from './names.ts';

/** An inline element has a box for each line, and its first few lines offer enough to aim at. */
const MAX_BOXES = 4;
const MAX_COVER_NAME = 60;
const MOST_FIELD_HEIGHTS = 1.5;

/** What a handle stands for. */
export interface Target {
  readonly element: Element;
  /** What is drawn in its stead: a hidden checkbox's label, or the picture in a link that has no size. */
  readonly proxy?: Element | undefined;
  /** For a run of text in `element`. */
  readonly texts?: readonly Text[] | undefined;
  /** A control is covered by whatever takes its clicks, and the rest only by what hides it. */
  readonly isControl: boolean;
}

const range = new Range();

export function rangeOf(text: Text): Range {
  range.selectNodeContents(text);
  return range;
}

/** The parts of a target that lie within `clip`. */
export function boxesOf({ element, proxy, texts }: Target, place: Place, clip = place.clip): Rect[] {
  const boxes = texts?.flatMap((text) => [...rangeOf(text).getClientRects()]) ?? (proxy ?? element).getClientRects();
  return [...boxes].flatMap((box) => partIn(boxInFrame(place, box), clip) ?? []).slice(0, MAX_BOXES);
}

function isPainted(element: Element): boolean {
  const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
  const hasBackground = backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none';
  return opacity !== '0' && (hasBackground || element.matches('img, video, iframe, dialog'));
}

const hasOverlayPart = (element: Element): boolean =>
  ['::before', '::after'].some((part) => /absolute|fixed/.test(getComputedStyle(element, part).position));

/** A drop-down may draw its choice over its input. Both are parts of one field, which is about as high as the input. */
function fieldAround(element: Element): Element | undefined {
  const field = element.matches('input[role=combobox]') ? element.parentElement?.parentElement : undefined;
  return field && field.clientHeight <= MOST_FIELD_HEIGHTS * element.clientHeight ? field : undefined;
}

/** True if a press there reaches the target, false if it passes by, and else the element that is in the way. */
function probe(target: Target, place: Place, point: Point): boolean | Element {
  const { element, proxy, isControl, texts } = target;
  const hit = elementAt(pointInDocument(place, point));
  if (!hit || hit === element) return hit === element;
  const line = lineOf(hit);
  if (line.includes(element) || line.some((node) => (node as HTMLLabelElement).control === element)) return true;
  if ([proxy, fieldAround(element)].some((part) => part && line.includes(part))) return true;
  const own = lineOf(element);
  // A hit on slotted text is reported as a hit on the shadow host, and one on a run as a hit on any of its spans.
  if (own.includes(hit) && (rootOf(hit) || texts)) return true;
  if (own.includes(hit)) return isControl && hasOverlayPart(hit) && hit;
  if (texts?.some((text) => hit.contains(text))) return true;
  return isControl || line.some((node) => !own.includes(node) && isPainted(node)) ? hit : false;
}

/** The element that lies over all of these boxes of a target. */
export function coverOver(target: Target, place: Place, boxes: readonly Rect[]): Element | undefined {
  let cover: Element | undefined;
  for (const box of boxes) {
    const first = probe(target, place, centre(box));
    if (first === true || (first === false && !target.isControl)) return undefined;
    if (first) cover ??= first;
    // A backdrop covers hundreds of elements, and one test of each is enough.
    if (first && shareInside(box, boxInFrame(place, first.getBoundingClientRect())) > 0.99) continue;
    if (probesOf(box).some((point) => probe(target, place, point) === true)) return undefined;
  }
  return cover;
}

/** The outermost floating box that an element is part of: the banner, not the word in it that was hit. */
export function layerOf(element: Element): Element {
  const line = lineOf(element);
  const isAt = (position: RegExp) => (node: Element) => position.test(getComputedStyle(node).position);
  const dialog = line.find((node) => node.matches('dialog, [role=dialog], [role=alertdialog]'));
  return dialog ?? line.find(isAt(/fixed|sticky/)) ?? line.find(isAt(/absolute/)) ?? element;
}

/** As in `div#consent "We use cookies"`. */
export function nameCover(cover: Element): string {
  const layer = layerOf(cover);
  const text = labelOf(layer) || tidy(renderedText(layer));
  const id = layer.getAttribute('id');
  const mark = id ? `#${id}` : layer.classList[0] ? `.${layer.classList[0]}` : '';
  const kind = (layer.getAttribute('role') ?? layer.localName + mark).slice(0, MAX_COVER_NAME);
  return text ? `${kind} ${JSON.stringify(text.slice(0, MAX_COVER_NAME))}` : kind;
}

/** `isControl` tells the controls inside a target, such as a card's Delete button, which a press should avoid. */
export function reach(
  target: Target,
  place: Place,
  points: readonly Point[],
  isControl: (element: Element) => boolean,
): Reach {
  const results = points.map((point) => probe(target, place, point));
  const cover = results.find((result) => result instanceof Element);
  const free = points.filter((_, index) => results[index] === true);
  const isOwn = (point: Point): boolean => {
    const hit = elementAt(pointInDocument(place, point));
    const taker = hit && lineOf(hit).find((node) => node === target.element || isControl(node));
    return !taker || taker === target.element;
  };
  const own = free.filter(isOwn);
  // What takes no pointer events and has nothing over it is pressed through, as it would be by a person.
  const best = own.length > 0 ? own : free.length > 0 || cover ? free : [...points];
  return { free: best, cover: cover && nameCover(cover) };
}
