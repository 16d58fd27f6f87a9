// A second look, at twice the size, where a screen's text is tiny. The network decides for each 4 px cell, so rows that
// are 10 px apart run together, and buttons that are 12 px high break into pieces.
import {
  area,
  centre,
  contains,
  gap,
  grow,
  intersect,
  type Rect,
  type Size,
  scaleRect,
  shareInside,
  union,
  whole,
} from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { doubled } from '../pixels.ts';
import type { Box, Detector } from './box.ts';
import { Recent } from './recent.ts';

/** In pixels. Ordinary desktop text, with its descenders, is higher. */
const TINY_LINE = 11;
const SURE_LINE = 0.6;
/** Fewer are a caption or a status line, which the first look gets right. */
const LEAST_LINES = 5;
/** Lines this near to each other are in one panel, which reaches about as far beyond them. */
const PANEL_REACH = { across: 80, down: 56 };
/** A closer look costs four times its area. This much takes as long as a 1080p frame. */
const MOST_PIXELS = 520_000;
/** Edges lie on this grid, so that a line which comes or goes seldom moves them. */
const GRID = 32;
/** Boxes this near to the edge of a closer look may be cut off by it. */
const EDGE = 3;

function panelsOf(boxes: readonly Box[], part: Rect): Rect[] {
  const lines = boxes.filter(({ kind, score }) => kind === 'text' && score > SURE_LINE).map(({ bounds }) => bounds);
  let groups: Rect[] = [];
  for (const line of lines.filter(({ height }) => height <= TINY_LINE)) {
    const around = grow(line, PANEL_REACH.across, PANEL_REACH.down);
    const near = groups.filter((group) => gap(group, around) === 0);
    groups = [...groups.filter((group) => !near.includes(group)), near.reduce(union, around)];
  }
  return groups
    .filter((group) => {
      const own = lines.filter((line) => contains(group, centre(line)));
      const tiny = own.filter(({ height }) => height <= TINY_LINE).length;
      return tiny >= LEAST_LINES && tiny >= own.length / 2;
    })
    .flatMap(({ x, y, width, height }) => {
      const [left, top] = [Math.floor(x / GRID) * GRID, Math.floor(y / GRID) * GRID];
      const [right, bottom] = [Math.ceil((x + width) / GRID) * GRID, Math.ceil((y + height) / GRID) * GRID];
      return intersect({ x: left, y: top, width: right - left, height: bottom - top }, part) ?? [];
    });
}

/** `closer` is a detector of its own, since each remembers the pictures that it last saw. */
export function withCloseLook(first: Detector, closer: Detector): Detector {
  const lastPanels = new Recent<{ readonly picture: Size; readonly panels: readonly Rect[] }>();

  async function lookCloser(
    picture: Picture,
    part: Rect,
    panel: Rect,
    boxes: readonly Box[],
    key: string,
  ): Promise<Box[]> {
    const large = doubled(picture, panel);
    const found = (await closer.find(large, whole(large), `${key} ${panel.x},${panel.y}`)).map((box) => {
      const { x, y, width, height } = scaleRect(box.bounds, 1 / 2);
      return { ...box, bounds: { x: panel.x + x, y: panel.y + y, width, height } };
    });
    const isWhole = ({ bounds }: Box): boolean =>
      shareInside(intersect(grow(bounds, EDGE), part) ?? bounds, panel) === 1;
    // A line that the first look found by itself is kept: enlarged, a word's gaps may pass for its ends.
    const isSound = (box: Box): boolean =>
      box.kind === 'text' && box.score > SURE_LINE && box.bounds.height <= TINY_LINE + 2;
    const kept = boxes.filter((box) => !isWhole(box) || isSound(box));
    const isNew = ({ kind, bounds }: Box): boolean =>
      kind !== 'text' || !kept.some((old) => old.kind === 'text' && shareInside(bounds, old.bounds) > 0.3);
    return [...kept, ...found.filter(isWhole).filter(isNew)];
  }

  return {
    async find(picture, part, window) {
      let boxes = await first.find(picture, part, window);
      const key = JSON.stringify([window, part.x, part.y]);
      const last = lastPanels.take(key)?.panels ?? [];
      // The same panel keeps its edges, and with them its boxes.
      const isKept = (panel: Rect) => (old: Rect) =>
        shareInside(panel, old) > 0.8 && shareInside(old, panel) > 0.6 && shareInside(old, part) === 1;
      const panels = panelsOf(boxes, part).map((panel) => last.find(isKept(panel)) ?? panel);
      lastPanels.put(key, { picture: part, panels });
      let pixels = 0;
      for (const panel of panels) {
        pixels += area(panel);
        if (pixels <= MOST_PIXELS) boxes = await lookCloser(picture, part, panel, boxes, key);
      }
      return boxes;
    },
  };
}
