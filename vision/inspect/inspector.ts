// The network that sees whether a line of text is cut, overlapped, or has boxes for letters.
// models/train/drawing/faulty_lines.py makes the same input for training.
import { grow, type Rect } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { lazily, openNetwork, REINSTALL_HINT, shippedFile } from '../onnx.ts';
import { planes } from '../pixels.ts';
import { normalised } from '../read/ctc-network.ts';

const HEIGHT = 32;
/** In heights of the line. The edge that cuts a line is beside it. */
const MARGINS = { across: 0.9, down: 0.2 };
const WIDTH_STEP = 16;
const WIDEST = 4096;
/** Pixels of the input for each column of the output. */
const COLUMN = 4;
/** In heights of the line: how far inside its box a cut may be. Further in, something lies over it. */
const END_REACH = 1;

/** Probabilities. */
export interface Inspection {
  readonly cutLeft: number;
  readonly cutRight: number;
  readonly overlap: number;
  readonly boxes: number;
}

export type Inspector = (picture: Picture, line: Rect) => Promise<Inspection>;

export function createInspector(): Inspector {
  const open = lazily(async () => openNetwork(shippedFile('#models/inspector.onnx'), REINSTALL_HINT));
  return async (picture, line) => {
    const view = grow(line, Math.round(MARGINS.across * line.height), Math.round(MARGINS.down * line.height));
    const width = Math.max(2 * COLUMN, Math.min(WIDEST, Math.round((view.width * HEIGHT) / view.height)));
    const padded = Math.ceil(width / WIDTH_STEP) * WIDTH_STEP;
    const xOf = (column: number): number => view.x + ((column + 0.5) * view.width) / width;

    // The fourth plane marks what lies outside the window.
    const input = new Float32Array(4 * HEIGHT * padded);
    input.set(normalised(planes(picture, view, { width, height: HEIGHT }), width, padded));
    for (let x = 0; x < width; x++) {
      if (xOf(x) >= 0 && xOf(x) < picture.width) continue;
      for (let y = 0; y < HEIGHT; y++) input[(3 * HEIGHT + y) * padded + x] = 1;
    }

    const [output] = await (await open()).run(input, [1, 4, HEIGHT, padded]);
    const columns = padded / COLUMN;
    function highest(flaw: number, from: number, to: number): number {
      const logits = (output?.data ?? new Float32Array()).subarray(flaw * columns, (flaw + 1) * columns);
      const inside = logits.filter((_, at) => xOf((at + 0.5) * COLUMN) >= from && xOf((at + 0.5) * COLUMN) <= to);
      return 1 / (1 + Math.exp(-Math.max(...inside)));
    }
    const [left, right] = [line.x, line.x + line.width];
    const reach = Math.min(END_REACH * line.height, line.width / 2);
    return {
      cutLeft: highest(0, view.x, left + reach),
      cutRight: highest(0, right - reach, view.x + view.width),
      overlap: highest(1, left, right),
      boxes: highest(2, left, right),
    };
  };
}
