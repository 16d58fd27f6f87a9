// The shipped detector. It picks a scale, and looks again only at the part that changed since the last picture.
import { area, grow, intersect, type Rect, type Size, sameSize, scaleRect, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { lazily, type Network, openNetwork, REINSTALL_HINT, shippedFile } from '../onnx.ts';
import { changedPart, crop, halved } from '../pixels.ts';
import type { Box, Detector } from './box.ts';
import { boxesOf, CELL, type Cells, paste } from './cells.ts';
import { Recent } from './recent.ts';
import { type Sighting, steadyBoxes } from './steady.ts';

/** The network's coarsest stride. Its input's sides are multiples of this. */
const BLOCK = 64;
/** How far a change can alter the answer, and how much context an answer needs, for all but the largest controls. */
const REACH = 2 * BLOCK;
/** Up to 1920x1200, a screen may hold text that only its full resolution shows. Larger ones are tried halved first. */
const FIRST_TRY_PIXELS = 2_400_000;
/** The network runs on bands of at most this many pixels, which bounds its memory. */
const BAND_PIXELS = 2_600_000;
/** Nothing is examined at a higher resolution than 4K. */
const MOST_PIXELS = 9_000_000;
/** The typical line heights, in pixels, that the network sees best. Outside them another scale is tried. */
const LINE_HEIGHTS = { least: 8, most: 26 };
/** Fewer lines than this say nothing about a screen's scale: they may be a title. */
const LINES_TO_JUDGE = 4;

interface Memory extends Sighting {
  /** `picture` and `boxes` are at this scale: the part halved so many times. */
  readonly halvings: number;
  readonly cells: Cells;
}

const inBlocks = (length: number): number => Math.ceil(length / BLOCK) * BLOCK;
const padded = ({ width, height }: Size): Rect => whole({ width: inBlocks(width), height: inBlocks(height) });

/** Runs the network on `window` with some context, and writes its answer into `cells`. */
async function examine(network: Network, picture: Picture, window: Rect, cells: Cells): Promise<void> {
  const rows = Math.max(REACH, Math.floor(BAND_PIXELS / window.width / BLOCK) * BLOCK);
  for (let y = window.y; y < window.y + window.height; y += rows) {
    const band = { ...window, y, height: Math.min(rows, window.y + window.height - y) };
    const seen = intersect(grow(band, REACH), padded(picture)) ?? band;
    const { data } = crop(picture, intersect(seen, whole(picture)) ?? seen, seen);
    // It takes four RGBA pixels to a column.
    const [cores, edges] = await network.run(data, [1, seen.height, seen.width / 4, 16]);
    if (!cores || !edges) throw new Error('The shipped detector has two outputs.');
    const origin = scaleRect(seen, 1 / CELL);
    paste(cells, { ...origin, cores: cores.data, edges: edges.data }, origin, scaleRect(band, 1 / CELL));
  }
}

function emptyCells(picture: Size): Cells {
  const { width, height } = scaleRect(padded(picture), 1 / CELL);
  return { width, height, cores: new Float32Array(2 * width * height), edges: new Float32Array(8 * width * height) };
}

function typicalLineHeight(boxes: readonly Box[]): number | undefined {
  const heights = boxes.filter((box) => box.kind === 'text').map((box) => box.bounds.height);
  return heights.length < LINES_TO_JUDGE ? undefined : heights.sort((a, b) => a - b)[heights.length >> 2];
}

function halvingsFor(size: Size, mostPixels: number): number {
  const possible = Math.floor(Math.log2(Math.min(size.width, size.height)));
  return Math.min(possible, Math.max(0, Math.ceil(Math.log2(area(size) / mostPixels) / 2)));
}

function scaled(picture: Picture, part: Rect, halvings: number): Picture {
  let result = sameSize(part, picture) ? picture : crop(picture, part);
  for (let count = 0; count < halvings; count++) result = halved(result);
  return result;
}

async function lookAtScale(
  network: Network,
  source: Picture,
  part: Rect,
  halvings: number,
  last?: Memory,
): Promise<Memory> {
  const picture = scaled(source, part, halvings);
  const before = last?.halvings === halvings ? last : undefined;
  const changed = before ? changedPart(before.picture, picture, BLOCK) : whole(picture);
  if (before && !changed) return before;
  const cells = before?.cells ?? emptyCells(picture);
  const window = changed && intersect(grow({ ...padded(changed), x: changed.x, y: changed.y }, REACH), padded(picture));
  if (window) await examine(network, picture, window, cells);
  return { halvings, picture, cells, boxes: steadyBoxes(boxesOf(cells, picture), picture, before) };
}

async function look(network: Network, picture: Picture, part: Rect, last: Memory | undefined): Promise<Memory> {
  const usual = halvingsFor(part, FIRST_TRY_PIXELS);
  if (last && last.halvings !== usual) {
    const again = await lookAtScale(network, picture, part, last.halvings, last);
    const kept = again.boxes.filter((box) => last.boxes.includes(box)).length;
    if (again === last || kept > last.boxes.length / 2) return again;
  }
  const first = await lookAtScale(network, picture, part, usual, last);
  if (first === last) return first;
  const height = typicalLineHeight(first.boxes);
  if ((height ?? 0) < LINE_HEIGHTS.least && usual > halvingsFor(part, MOST_PIXELS)) {
    const finer = await lookAtScale(network, picture, part, usual - 1);
    return typicalLineHeight(finer.boxes) === undefined && first.boxes.length > 0 ? first : finer;
  }
  return (height ?? 0) > LINE_HEIGHTS.most ? lookAtScale(network, picture, part, usual + 1) : first;
}

/** It keeps nothing between runs, so all detectors share it. */
const network = lazily(async () => openNetwork(shippedFile('#models/detector.onnx'), REINSTALL_HINT));

export function createOwnDetector(): Detector {
  const memories = new Recent<Memory>();
  return {
    async find(picture, part, window) {
      const key = JSON.stringify([window, part.x, part.y, part.width, part.height]);
      const last = memories.take(key);
      const memory = await look(await network(), picture, part, last);
      memories.put(key, memory);
      return memory.boxes.map((box) => {
        const { x, y, width, height } = scaleRect(box.bounds, 2 ** memory.halvings);
        return { ...box, bounds: { x: x + part.x, y: y + part.y, width, height } };
      });
    },
  };
}
