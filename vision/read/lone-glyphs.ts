// The one character on a key or a level's button, which the detector often takes for an icon.
import { grow, intersect, type Rect, shareInside, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import type { Box } from '../detect/box.ts';
import type { Line } from '../regions.ts';
import type { Recogniser } from './recogniser.ts';

/** Keys are near square, and no larger than this, in pixels. */
const KEY = { mostAspect: 2, mostSide: 200 };
/** The share of a key's shorter side that its rim may take. */
const RIM = 0.16;
/** Out of 255: how far ink differs from the plate. */
const INK_CONTRAST = 60;
const LEAST_INK_HEIGHT = 7;
const SURE_GLYPH = 0.8;
/** Without the letters that a cross, a ring, a bar, a chevron or an arrow looks like. */
const GLYPH = /^(?![civxol]$)[\da-z]$/i;

/** The box around what differs from the corner's colour, if that stays clear of the edges and is no wider than a letter. */
function inkIn({ data, width }: Picture, rect: Rect): Rect | undefined {
  const corner = 4 * (rect.y * width + rect.x);
  const differs = (at: number, part: number): boolean =>
    Math.abs((data[at + part] ?? 0) - (data[corner + part] ?? 0)) > INK_CONTRAST;
  let [left, top, right, bottom] = [rect.width, rect.height, -1, -1];
  for (let y = 0; y < rect.height; y++) {
    for (let x = 0; x < rect.width; x++) {
      const at = corner + 4 * (y * width + x);
      if (!differs(at, 0) && !differs(at, 1) && !differs(at, 2)) continue;
      if (x === 0 || y === 0 || x === rect.width - 1 || y === rect.height - 1) return undefined;
      [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
    }
  }
  const ink = { x: rect.x + left, y: rect.y + top, width: right - left + 1, height: bottom - top + 1 };
  return ink.height >= LEAST_INK_HEIGHT && ink.width <= ink.height ? ink : undefined;
}

/** A line for each control that holds none of `lines` and shows one clear character. */
export async function loneGlyphs(
  picture: Picture,
  controls: readonly Box[],
  lines: readonly Line[],
  recogniser: Recogniser,
): Promise<Line[]> {
  const found: Line[] = [];
  for (const { bounds, score } of controls) {
    const [short, long] = [Math.min(bounds.width, bounds.height), Math.max(bounds.width, bounds.height)];
    if (long > Math.min(KEY.mostSide, KEY.mostAspect * short)) continue;
    if ([...lines, ...found].some((line) => shareInside(line.bounds, bounds) > 0.5)) continue;
    const bare = intersect(grow(bounds, 1), whole(picture)) ?? bounds;
    const ink = inkIn(picture, grow(bounds, -Math.round(RIM * short))) ?? inkIn(picture, bare);
    const reading = ink && (await recogniser.read(picture, ink));
    if (!reading || reading.confidence < SURE_GLYPH || !GLYPH.test(reading.text)) continue;
    found.push({ kind: 'text', bounds: ink, score: Math.max(score, SURE_GLYPH), ...reading });
  }
  return found;
}
