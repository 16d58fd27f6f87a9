// The rectangles that are drawn around a place: its plate, its row, its card, its dialog.
import { area, grow, intersect, type Rect, shareInside, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { coloursOf, contrast } from './patch.ts';

/** A white card on a light grey page differs from it by about this much. */
const LEAST_CONTRAST = 9;
/** The share of a side that must show. The rest may lie on scenery of the same colour, or under a badge. */
const SIDE_SHARE = 0.75;
/** An outline with this share of every side is certain. */
const SOLID_SHARE = 0.96;
/** A rounded corner takes up to this many pixels of a side, and at most `share` of it. */
const CORNER = { pixels: 16, share: 0.3 };
/** A side must also show near both of its ends, within this share of its length. */
const END_SHARE = 0.06;
/** In pixels: a detected box may reach this far over the outline that it lies in. */
const BOX_ERROR = 4;
/** Lines that are tried on each side. It allows for the borders of a few neighbours between a place and its panel. */
const MAX_LINES = 14;
/** Samples that decide whether a row or column of pixels is worth a full test. */
const PROBES = 24;

/** A straight edge across the picture. */
interface Line {
  readonly at: number;
  /** The picture's own border, which closes a bar or a sheet. */
  readonly isBorder: boolean;
  /** The share of it that shows between two positions, or 0 if that is too little for a side. */
  shows(from: number, to: number): number;
}

/** One direction of the picture. `across` and `along` are steps in the array of pixels. */
interface Axis {
  readonly across: number;
  readonly along: number;
  readonly lines: number;
  readonly length: number;
}

/** The lines beyond `start`, in the direction `way`, that pass the whole of `from` to `to`. Nearest first. */
function linesBeyond(colours: Int32Array, axis: Axis, start: number, way: 1 | -1, from: number, to: number): Line[] {
  const { across, along, lines, length } = axis;
  // A texture has contrast in every direction. An outline has it only across itself.
  function isEdge(line: number, position: number): boolean {
    const inner = (line - way) * across + position * along;
    const colour = colours[inner] ?? 0;
    const step = contrast(colour, colours[inner + 2 * way * across] ?? 0);
    return step >= LEAST_CONTRAST && 2 * contrast(colour, colours[inner + along] ?? colour) < step;
  }
  function lineAt(at: number): Line {
    const counts = new Uint16Array(length + 1);
    for (let position = 0; position < length; position++)
      counts[position + 1] = (counts[position] ?? 0) + Number(isEdge(at, position));
    const shareOf = (first: number, last: number): number =>
      ((counts[last] ?? 0) - (counts[first] ?? 0)) / (last - first);
    function shows(first: number, last: number): number {
      const corner = Math.floor(Math.min(CORNER.pixels, CORNER.share * (last - first)));
      const [start, end] = [first + corner, last - corner];
      const tip = Math.ceil(END_SHARE * (end - start));
      const hasEnds = Math.min(shareOf(start, start + tip), shareOf(end - tip, end)) > 0.3;
      return hasEnds && shareOf(start, end) >= SIDE_SHARE ? shareOf(start, end) : 0;
    }
    return { at, isBorder: false, shows };
  }

  const found: Line[] = [];
  for (let at = start; at > 0 && at < lines - 1 && found.length < MAX_LINES; at += way) {
    let misses = 0;
    for (let probe = 0; probe < PROBES && misses <= PROBES / 2; probe++)
      misses += Number(!isEdge(at, from + Math.floor(((probe + 0.5) * (to - from)) / PROBES)));
    if (misses > PROBES / 2) continue;
    found.push(lineAt(at));
    // An edge shows in two lines of pixels.
    at += way;
  }
  return [...found, { at: way > 0 ? lines : 0, isBorder: true, shows: () => 1 }];
}

export function outlinesAround(picture: Picture, wanted: Rect): Rect[] {
  const place = intersect(
    grow(wanted, -Math.min(BOX_ERROR, Math.floor(Math.min(wanted.width, wanted.height) / 6))),
    whole(picture),
  );
  if (!place) return [];
  const { width, height } = picture;
  const colours = coloursOf(picture);
  const rows = { across: width, along: 1, lines: height, length: width };
  const columns = { across: 1, along: width, lines: width, length: height };
  const [right, bottom] = [place.x + place.width, place.y + place.height];
  const tops = linesBeyond(colours, rows, place.y, -1, place.x, right);
  const bottoms = linesBeyond(colours, rows, bottom - 1, 1, place.x, right);
  const lefts = linesBeyond(colours, columns, place.x, -1, place.y, bottom);
  const rights = linesBeyond(colours, columns, right - 1, 1, place.y, bottom);

  const found: { bounds: Rect; share: number }[] = [];
  for (const west of lefts) {
    for (const east of rights) {
      const spans = (line: Line): boolean => line.shows(west.at, east.at) > 0;
      const souths = bottoms.filter(spans);
      for (const north of tops.filter(spans)) {
        for (const south of souths) {
          const isFrame = west.isBorder && east.isBorder && north.isBorder && south.isBorder;
          const share = Math.min(...[west, east].map((side) => side.shows(north.at, south.at)));
          const bounds = { x: west.at, y: north.at, width: east.at - west.at, height: south.at - north.at };
          if (!isFrame && share > 0)
            found.push({
              bounds,
              share: Math.min(share, ...[north, south].map((side) => side.shows(west.at, east.at))),
            });
        }
      }
    }
  }
  // The sides of two cards in a column nearly join. What that closes crosses the outline of each card.
  const crosses = (a: Rect, b: Rect): boolean =>
    shareInside(a, grow(b, 2 * BOX_ERROR)) < 1 && shareInside(b, grow(a, 2 * BOX_ERROR)) < 1;
  const solid = found.filter(({ share }) => share >= SOLID_SHARE);
  return found
    .filter(({ bounds, share }) => share >= SOLID_SHARE || !solid.some((other) => crosses(other.bounds, bounds)))
    .map(({ bounds }) => bounds)
    .sort((a, b) => area(a) - area(b));
}
