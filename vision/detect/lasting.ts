// Scenery that moves behind a control makes the detector cut, miss or misread it. A region of the last frame is kept
// for as long as its own shapes are still there and the new frame does not say something else.
import { isUnchanged } from '../../src/core/comparison.ts';
import { grow, intersect, iou, type Rect, shareInside, whole } from '../../src/core/geometry.ts';
import { sameNumbers, squash } from '../../src/core/look/text-match.ts';
import { inReadingOrder } from '../../src/core/reading-order.ts';
import type { Picture, Region } from '../../src/core/vision.ts';
import { comparer } from '../compare/comparer.ts';
import { crop, samePixels } from '../pixels.ts';

/** Boxes that overlap this much were cut in the same way. */
const SAME_CUT_IOU = 0.9;
/** A box with this share inside another is a piece of it, or its caption. */
const PIECE_SHARE = 0.5;
/** The share of a region's edges that must be on the same pixels. The others belong to the scenery in its box. */
const MIN_STANDING = 0.45;
/** An icon with this score is listed at once. */
const SURE_SCORE = 0.9;
/** In line heights. A box that ends this far short of a line has lost a part of a letter. */
const CUT_SHARE = 0.25;
/** In pixels: the surroundings that a comparison looks at. */
const MARGIN = 16;

/** The pixels of a region when it was last detected. A comparison with each next frame would miss a slow fade. */
interface Original {
  readonly place: Rect;
  readonly pixels: Picture;
}

export interface Kept {
  readonly picture: Picture;
  /** As the detector gave them. */
  readonly found: readonly Region[];
  readonly regions: readonly Region[];
  /** For the regions that the detector did not find in `picture` as they are. */
  readonly originals: ReadonlyMap<Region, Original>;
}

function originalOf(picture: Picture, { bounds }: Region): Original {
  const place = intersect(grow(bounds, MARGIN), whole(picture)) ?? bounds;
  return { place, pixels: crop(picture, place) };
}

function showsStill({ bounds, text }: Region, { place, pixels }: Original, picture: Picture): boolean {
  const now = crop(picture, place);
  const inner = { ...bounds, x: bounds.x - place.x, y: bounds.y - place.y };
  if (samePixels(pixels, now, inner)) return true;
  if ((comparer.standingShare(pixels, now, inner) ?? 0) < MIN_STANDING) return false;
  return isUnchanged(comparer.compare(pixels, now, inner, { worded: squash(text).length > 1 || /\d/.test(text) }));
}

const isPieceOf = (piece: Region, other: Region): boolean => shareInside(piece.bounds, other.bounds) > PIECE_SHARE;

/** The new regions that stand for the same thing as an old one: its pieces, or a plate around its caption. */
const rivalsOf = (old: Region, found: readonly Region[]): Region[] =>
  found.filter((region) => isPieceOf(region, old) || (isPieceOf(old, region) && (region.text !== '' || !old.text)));

/** A box that ends inside a line may cut a letter in two, and the recogniser then doubts its reading. */
function wholeLettersOf({ text, bounds, doubtful }: Region, line: Rect): string {
  const isCut = (distance: number): boolean => doubtful === true && distance > CUT_SHARE * line.height;
  const [start, end] = [isCut(bounds.x - line.x), isCut(line.x + line.width - bounds.x - bounds.width)];
  return squash(text).slice(start ? 1 : 0, end ? -1 : undefined);
}

/** Whether new readings say something that the old one does not. One changed stroke can be lost among scenery. */
function contradicts(old: Region, rivals: readonly Region[]): boolean {
  const readings = rivals.filter(({ text }) => text);
  const joined = readings.map(({ text }) => text).join(' ');
  if (!joined) return false;
  const signs = joined.match(/[\p{Sc}%+]/gu) ?? [];
  if (!old.text || !sameNumbers(joined, old.text) || signs.some((sign) => !old.text.includes(sign))) return true;
  const [was, is] = [squash(old.text), squash(joined)];
  const isSure = readings.every(({ doubtful }) => !doubtful);
  const coversAll = readings.some(({ bounds }) => shareInside(old.bounds, bounds) >= SAME_CUT_IOU);
  if (isSure && was !== is && (coversAll || is.length >= was.length)) return true;
  return !old.doubtful && readings.some((piece) => !was.includes(wholeLettersOf(piece, old.bounds)));
}

const isSame = (a: Region, b: Region): boolean =>
  a.text === b.text && a.kind === b.kind && iou(a.bounds, b.bounds) >= SAME_CUT_IOU;

/** `found` are the regions of `picture`, and `last` is what this returned for the frame before it. */
export function keepLasting(last: Kept | undefined, picture: Picture, found: readonly Region[]): Kept {
  if (!last) return { picture, found, regions: found, originals: new Map() };
  const wasThere = (region: Region): boolean => showsStill(region, originalOf(picture, region), last.picture);
  const fresh = found.filter((region) => !last.regions.some((old) => isSame(old, region)));
  const regions = new Set(found);
  const originals = new Map<Region, Original>();

  for (const old of last.regions.filter((each) => !found.some((region) => isSame(each, region)))) {
    const rivals = rivalsOf(old, fresh);
    if (contradicts(old, rivals)) continue;
    const original = last.originals.get(old) ?? originalOf(last.picture, old);
    if (!showsStill(old, original, picture)) continue;
    regions.add(old);
    originals.set(old, original);
    // An icon that has come onto the old region, such as a badge, is no piece of it.
    for (const rival of rivals) {
      if (rival.text || iou(rival.bounds, old.bounds) > PIECE_SHARE || wasThere(rival)) regions.delete(rival);
    }
  }

  // Two earlier frames may each have cut one caption in their own way.
  for (const kept of originals.keys()) {
    const isCopy = (other: Region): boolean =>
      other !== kept && other.text === kept.text && iou(other.bounds, kept.bounds) > PIECE_SHARE;
    if (kept.text && [...regions].some(isCopy)) regions.delete(kept);
  }

  // Old shapes that are taken for an icon for the first time must be found once more before they are listed.
  for (const region of fresh.filter(({ text }) => !text)) {
    const isFirstTime = ![...last.found, ...last.regions].some((old) => iou(old.bounds, region.bounds) > PIECE_SHARE);
    if (isFirstTime && region.score < SURE_SCORE && wasThere(region)) regions.delete(region);
  }
  return { picture, found, regions: inReadingOrder([...regions]), originals };
}
