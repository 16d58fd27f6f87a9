// The script that reads a document. It runs in an isolated world, which the page's own scripts cannot see or alter.
import type { Measures, NodeApi, PageApi } from '../page-api.ts';
import { type Place, probesOf } from '../place.ts';
import { perform } from './actions.ts';
import { DOCUMENT, focusedElement, handleOf } from './dom.ts';
import { pasteInto } from './editors.ts';
import { boxesOf, coverOver, nameCover, reach, type Target } from './hits.ts';
import { hasSuspects, learn, takeSuspects } from './knowledge.ts';
import { forgetLabels } from './names.ts';
import { placeInside } from './scope.ts';
import { isTextField } from './states.ts';
import { takeBlockedSubmit, watchSubmits } from './validation.ts';
import { Walk } from './walk.ts';

let targets = new Map<string, Target>();
/** Many apps leave the document still, and scroll a pane that fills most of it. */
let paneScroll = '';

addEventListener(
  'scroll',
  ({ target }) => {
    if (!(target instanceof Element) || 2 * target.clientWidth * target.clientHeight < innerWidth * innerHeight) return;
    paneScroll = `${target.scrollLeft},${target.scrollTop}`;
  },
  { capture: true, passive: true },
);

watchSubmits();

function targetOf(handle: string): Target | undefined {
  const target = targets.get(handle);
  return target?.element.isConnected ? target : undefined;
}

/** A pinch magnifies the visual viewport, and a phone shrinks a page that is wider than its screen. */
function topPlace(): Place {
  const { scale: pinch = 1, offsetLeft = 0, offsetTop = 0 } = visualViewport ?? {};
  const scale = devicePixelRatio * pinch;
  const pixels = (length: number): number => Math.max(1, Math.round(length * devicePixelRatio * Math.min(1, pinch)));
  return {
    origin: { x: -offsetLeft * scale, y: -offsetTop * scale },
    scale: { x: scale, y: scale },
    clip: { x: 0, y: 0, width: pixels(innerWidth), height: pixels(innerHeight) },
  };
}

function measure(): Measures {
  const { origin, scale, clip } = topPlace();
  return {
    title: document.title,
    url: location.href,
    size: { width: clip?.width ?? 1, height: clip?.height ?? 1 },
    pixelRatio: scale.x,
    viewport: [DOCUMENT, scrollX, scrollY, paneScroll, origin.x, origin.y, scale.x].join(' '),
    isVisible: document.visibilityState === 'visible',
  };
}

export const api: PageApi & NodeApi<Node> = {
  measure,
  read(place = topPlace()) {
    forgetLabels();
    const walk = new Walk(place);
    targets = walk.targets;
    const cut = walk.cut ?? (document.readyState === 'loading' ? 'the page is still loading' : undefined);
    return { document: DOCUMENT, elements: walk.elements, cut, hasSuspects: hasSuspects() };
  },
  placeOf(handle, place = topPlace()) {
    const frame = targetOf(handle)?.element;
    return frame instanceof HTMLElement ? placeInside(frame, place) : undefined;
  },
  reach(handle, place = topPlace(), points = undefined) {
    const target = targetOf(handle);
    if (!target) return undefined;
    const isControl = (element: Element): boolean => targets.get(handleOf(element))?.isControl ?? false;
    // An iframe is covered for its content by anything that takes the press, painted or not.
    if (points) return reach({ ...target, isControl: true }, place, points, isControl);
    const tried = boxesOf(target, place).map((box) => reach(target, place, probesOf(box), isControl));
    return tried.find(({ free }) => free.length > 0) ?? tried[0];
  },
  coversOver(handle, place = topPlace(), boxes) {
    const frame = targetOf(handle);
    return boxes.map((box) => {
      const cover = frame && coverOver(frame, place, [box]);
      return cover ? nameCover(cover) : null;
    });
  },
  perform(handle, action) {
    const target = targetOf(handle);
    return target !== undefined && perform(target, action);
  },
  paste(handle, text) {
    const target = targetOf(handle);
    return target !== undefined && pasteInto(target.element, text);
  },
  takeBlockedSubmit,
  isEditing() {
    const focused = focusedElement();
    return focused !== undefined && isTextField(focused) && document.hasFocus();
  },
  hasPointerLock: () => document.pointerLockElement !== null,
  endPointerLock: () => document.exitPointerLock(),
  nodeOf: (handle) => targetOf(handle)?.element,
  takeSuspects,
  learn,
};
