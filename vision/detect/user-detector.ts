// The user's own detector of controls: an ONNX file laid out as Ultralytics exports YOLOv8 and later.
import { intersect, iou, type Rect, type Size } from '../../src/core/geometry.ts';
import { lazily, type Network, type Output, openNetwork, unavailable } from '../onnx.ts';
import { planes } from '../pixels.ts';
import type { Box, Detector } from './box.ts';

const HINT = 'Give an ONNX file that takes float32 [1, 3, height, width] and returns [1, 4 + classes, boxes].';
// Ultralytics' defaults: the input's side where the file leaves it open, the padding's grey, and the thresholds.
const USUAL_SIDE = 640;
const PADDING = 114 / 255;
const LEAST_SCORE = 0.25;
const SAME_BOX_IOU = 0.45;
const MOST_BOXES = 1000;
const MOST_SIDE = 4096;

function inputSize({ input }: Network, file: string): Size {
  const shape = input?.isTensor && input.type === 'float32' ? input.shape : [];
  const [height = 0, width = 0] = shape
    .slice(2)
    .map((side) => (typeof side === 'number' && side > 0 ? side : USUAL_SIDE));
  if (shape.length === 4 && shape[1] === 3 && Math.max(width, height) <= MOST_SIDE) return { width, height };
  throw unavailable(file, `its input is not one RGB picture of at most ${MOST_SIDE} pixels a side`, HINT);
}

/** Each column holds a box's middle, width and height in the input's pixels, then a score for each class. */
function boxesOf({ data, dims: [, rows = 0, count = 0] }: Output, part: Rect, zoom: number): Box[] {
  const candidates: Box[] = [];
  for (let column = 0; column < count; column++) {
    let score = 0;
    for (let row = 4; row < rows; row++) score = Math.max(score, data[row * count + column] ?? 0);
    if (!(score >= LEAST_SCORE)) continue;
    const [x = 0, y = 0, width = 0, height = 0] = [0, 1, 2, 3].map((row) => (data[row * count + column] ?? 0) / zoom);
    const corner = { x: part.x + Math.round(x - width / 2), y: part.y + Math.round(y - height / 2) };
    const bounds = intersect({ ...corner, width: Math.round(width), height: Math.round(height) }, part);
    if (bounds) candidates.push({ kind: 'control', bounds, score: Math.min(1, score) });
  }
  const kept: Box[] = [];
  for (const box of candidates.sort((a, b) => b.score - a.score)) {
    if (kept.length < MOST_BOXES && kept.every(({ bounds }) => iou(bounds, box.bounds) < SAME_BOX_IOU)) kept.push(box);
  }
  return kept;
}

export function createUserDetector(file: string): Detector {
  const open = lazily(() => openNetwork(file, HINT));
  return {
    async find(picture, part) {
      const network = await open();
      const size = inputSize(network, file);
      const zoom = Math.min(size.width / part.width, size.height / part.height);
      const [width, height] = [Math.max(1, Math.round(part.width * zoom)), Math.max(1, Math.round(part.height * zoom))];
      const colours = planes(picture, part, { width, height }).map((value) => value / 255);
      const input = new Float32Array(3 * size.width * size.height).fill(PADDING);
      for (let row = 0; row < 3 * height; row++) {
        const start = (Math.floor(row / height) * size.height + (row % height)) * size.width;
        input.set(colours.subarray(row * width, (row + 1) * width), start);
      }
      const [output] = await network.run(input, [1, 3, size.height, size.width]);
      if (output?.dims.length === 3 && (output.dims[1] ?? 0) > 4) return boxesOf(output, part, zoom);
      throw unavailable(file, `its output has the shape [${output?.dims.join(', ')}]`, HINT);
    },
  };
}
