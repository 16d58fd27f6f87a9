// A close look at a drawn text field: where its text and its caret are, and what has changed in it.
import type { FieldPixels, Ink } from '../src/core/fields/pixels.ts';
import { grow, intersect, type Rect, union, whole } from '../src/core/geometry.ts';
import type { Picture } from '../src/core/vision.ts';

/** In levels of one channel. Less is a gradient, a texture or the soft edge of a letter. */
const INK_CONTRAST = 48;
/** A border is often fainter than text. */
const EDGE_CONTRAST = 24;
/** A border's upright sides lie this near the ends of a detected box, and fill this share of its height. */
const BORDER = { reach: 6, share: 0.7, widest: 2 };
const CARET = { widest: 4, shortest: 9 };
/** A caret spans the whole line, so it ends this far below the baseline at least. A final "l" does not. */
const CARET_DROP = 2;

const offsetOf = ({ width }: Picture, x: number, y: number): number => 4 * (y * width + x);

function distance(a: ArrayLike<number>, at: number, b: ArrayLike<number>, other: number): number {
  let most = 0;
  for (let channel = 0; channel < 3; channel++) {
    most = Math.max(most, Math.abs((a[at + channel] ?? 0) - (b[other + channel] ?? 0)));
  }
  return most;
}

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** Each row has its own background, so a gradient and the level sides of a border count as no ink. */
function backgroundOf(picture: Picture, { x, width }: Rect, y: number): number[] {
  const start = offsetOf(picture, x, y);
  return [0, 1, 2, 3].map((channel) =>
    median(Array.from({ length: width }, (_, column) => picture.data[start + 4 * column + channel] ?? 0)),
  );
}

/** A connected patch of ink. Its pixels are indexes into the box, row by row. */
interface Blot {
  readonly pixels: number[];
  readonly bounds: Rect;
}

function blotsOf(contrasts: Uint8Array, width: number): Blot[] {
  const left = contrasts.map((contrast) => Number(contrast > INK_CONTRAST));
  const blots: Blot[] = [];
  for (let first = left.indexOf(1); first >= 0; first = left.indexOf(1, first)) {
    const pixels = [first];
    left[first] = 0;
    let bounds = { x: first % width, y: Math.floor(first / width), width: 1, height: 1 };
    for (const pixel of pixels) {
      const x = pixel % width;
      bounds = union(bounds, { x, y: Math.floor(pixel / width), width: 1, height: 1 });
      for (const row of [pixel - width, pixel, pixel + width]) {
        for (let next = row - Number(x > 0); next <= row + Number(x < width - 1); next++) {
          if (left[next]) pixels.push(next);
          left[next] = 0;
        }
      }
    }
    blots.push({ pixels, bounds });
  }
  return blots;
}

function isBorder({ x, y, width, height }: Rect, box: Rect): boolean {
  const fromEnd = Math.min(x, box.width - x - width);
  const isStraight = fromEnd < BORDER.reach && width <= BORDER.widest && height >= BORDER.share * box.height;
  const isRounded = fromEnd <= BORDER.widest && width <= box.height / 2 && height >= box.height - 2 * BORDER.widest;
  const isCorner = fromEnd < box.height / 2 && (y + height <= CARET.widest || y >= box.height - CARET.widest);
  const crossesBox = height === box.height && width <= CARET.widest;
  return fromEnd === 0 || isStraight || isRounded || isCorner || crossesBox;
}

/** The inked rows of one column. */
interface Column {
  top: number;
  bottom: number;
  count: number;
}

function boundsOf(columns: readonly (readonly [number, Column])[], box: Rect): Rect | undefined {
  const strips = columns.map(([x, { top, bottom }]) => ({
    x: box.x + x,
    y: box.y + top,
    width: 1,
    height: bottom - top + 1,
  }));
  return strips.length > 0 ? strips.reduce(union) : undefined;
}

/** How many of the last columns are a caret. */
function caretWidth(columns: readonly Column[]): number {
  const last = columns.at(-1);
  if (!last || last.count < CARET.shortest) return 0;
  const isBar = ({ top, bottom, count }: Column): boolean =>
    top === last.top && bottom === last.bottom && count === bottom - top + 1;
  const width = columns.length - 1 - columns.findLastIndex((column) => !isBar(column));
  const letters = columns.slice(0, columns.length - width);
  if (width > CARET.widest) return 0;
  if (letters.length === 0) return width;
  const isTall = letters.every(({ top }) => top >= last.top - 1);
  return isTall && last.bottom - median(letters.map(({ bottom }) => bottom)) >= CARET_DROP ? width : 0;
}

function inkIn(picture: Picture, box: Rect): Ink {
  const contrasts = new Uint8Array(box.width * box.height);
  for (let y = 0; y < box.height; y++) {
    const background = backgroundOf(picture, box, box.y + y);
    for (let x = 0; x < box.width; x++) {
      contrasts[y * box.width + x] = distance(picture.data, offsetOf(picture, box.x + x, box.y + y), background, 0);
    }
  }
  const pixels = blotsOf(contrasts, box.width).flatMap((blot) => (isBorder(blot.bounds, box) ? [] : blot.pixels));
  const byX = new Map<number, Column>();
  for (const pixel of pixels) {
    const [x, y] = [pixel % box.width, Math.floor(pixel / box.width)];
    const { top = y, bottom = y, count = 0 } = byX.get(x) ?? {};
    byX.set(x, { top: Math.min(top, y), bottom: Math.max(bottom, y), count: count + 1 });
  }
  const columns = [...byX].sort(([a], [b]) => a - b);
  const caret = columns.splice(columns.length - caretWidth(columns.map(([, column]) => column)));
  const end = caret[0]?.[0] ?? box.width;
  const strongest = pixels.reduce((most, at) => (at % box.width < end ? Math.max(most, contrasts[at] ?? 0) : most), 0);
  return { text: boundsOf(columns, box), caret: boundsOf(caret, box), contrast: strongest / 255 };
}

function changeIn(before: Picture, after: Picture, box: Rect): Rect | undefined {
  let changed: Rect | undefined;
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let x = box.x; x < box.x + box.width; x++) {
      const at = offsetOf(after, x, y);
      if (distance(before.data, at, after.data, at) <= EDGE_CONTRAST) continue;
      const pixel = { x, y, width: 1, height: 1 };
      changed = changed ? union(changed, pixel) : pixel;
    }
  }
  return changed;
}

function spanOf(picture: Picture, line: Rect): Rect {
  const { data } = picture;
  const isEdge = (x: number): boolean => {
    for (let y = line.y; y < line.y + line.height; y++) {
      if (distance(data, offsetOf(picture, x - 1, y), data, offsetOf(picture, x, y)) <= EDGE_CONTRAST) return false;
    }
    return true;
  };
  let [left, right] = [line.x, line.x + line.width];
  while (left > 0 && !isEdge(left)) left--;
  while (right < picture.width && !isEdge(right)) right++;
  return { ...line, x: left, width: right - left };
}

function isolate(picture: Picture, line: Rect, box: Rect): { picture: Picture; line: Rect } {
  const margin = 2 * line.height;
  const size = { width: line.width + 2 * margin, height: line.height + 2 * margin };
  const data = new Uint8Array(4 * size.width * size.height);
  // One more pixel above, below and before keeps the letters' soft edges. A caret may come right after them.
  const kept = intersect({ ...grow(line, 1), width: line.width + 1 }, whole(picture)) ?? line;
  const [background = 0] = new Uint32Array(new Uint8Array(backgroundOf(picture, box, line.y)).buffer);
  new Uint32Array(data.buffer).fill(background);
  for (let y = kept.y; y < kept.y + kept.height; y++) {
    const start = offsetOf(picture, kept.x, y);
    const to = 4 * ((y - line.y + margin) * size.width + kept.x - line.x + margin);
    data.set(picture.data.subarray(start, start + 4 * kept.width), to);
  }
  return { picture: { ...size, data }, line: { ...line, x: margin, y: margin } };
}

export const fieldPixels: FieldPixels = { inkIn, changeIn, spanOf, isolate };
