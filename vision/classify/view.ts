// What the classifier sees of a box. models/train/crops/crop.py makes the same view for training.
import type { Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { planes } from '../pixels.ts';

export const SIDE = 48;
const HALF = SIDE / 2;
const LONG_RATIO = 3;
/** What the fourth channel holds: where a compact box lies, or which way a long one runs. */
const MARK = { inside: 255, across: 128, upright: 64 };

const isLong = ({ width, height }: Rect): boolean => Math.max(width, height) >= LONG_RATIO * Math.min(width, height);

export const isUpright = (box: Rect): boolean => isLong(box) && box.height > box.width;

const transposed = ({ x, y, width, height }: Rect): Rect => ({ x: y, y: x, width: height, height: width });

/** A part of the picture, and its place in the view. */
interface Pane {
  readonly from: Rect;
  readonly to: Rect;
}

/** A compact box is shown whole. A long one is laid on its side, and shown as its two ends over the whole. */
export function panesOf(box: Rect): Pane[] {
  if (!isLong(box)) {
    const side = 1.25 * Math.max(box.width, box.height) + 2;
    const from = { x: box.x + (box.width - side) / 2, y: box.y + (box.height - side) / 2, width: side, height: side };
    return [{ from, to: { x: 0, y: 0, width: SIDE, height: SIDE } }];
  }
  const turned = isUpright(box) ? transposed : (rect: Rect): Rect => rect;
  const { x, y, width, height } = turned(box);
  const [band, spare] = [1.5 * height + 2, 0.04 * width];
  const strip = (left: number, length: number): Rect =>
    turned({ x: left, y: y + (height - band) / 2, width: length, height: band });
  return [
    { from: strip(x - 0.25 * band, 1.5 * band), to: { x: 0, y: 0, width: HALF, height: HALF } },
    { from: strip(x + width - 1.25 * band, 1.5 * band), to: { x: HALF, y: 0, width: HALF, height: HALF } },
    { from: strip(x - spare, width + 2 * spare), to: { x: 0, y: HALF, width: SIDE, height: HALF } },
  ];
}

function mark(view: Uint8Array, box: Rect, side: number): void {
  const margin = (length: number): number => (isLong(box) ? 0 : Math.round((SIDE * (1 - length / side)) / 2));
  const [across, down] = [margin(box.width), margin(box.height)];
  const value = isLong(box) ? MARK[isUpright(box) ? 'upright' : 'across'] : MARK.inside;
  for (let y = down; y < SIDE - down; y++) {
    for (let x = across; x < SIDE - across; x++) view[4 * (y * SIDE + x) + 3] = value;
  }
}

/** `SIDE` by `SIDE` pixels of four bytes. */
export function viewOf(picture: Picture, box: Rect): Uint8Array {
  const view = new Uint8Array(4 * SIDE * SIDE);
  const [panes, isTurned] = [panesOf(box), isUpright(box)];
  for (const { from, to } of panes) {
    const colours = planes(picture, from, isTurned ? transposed(to) : to);
    const length = to.width * to.height;
    for (let y = 0; y < to.height; y++) {
      for (let x = 0; x < to.width; x++) {
        const source = isTurned ? x * to.height + y : y * to.width + x;
        const target = 4 * ((to.y + y) * SIDE + to.x + x);
        for (let plane = 0; plane < 3; plane++) view[target + plane] = (colours[plane * length + source] ?? 0) + 0.5;
      }
    }
  }
  mark(view, box, panes[0]?.from.width ?? 0);
  return view;
}
