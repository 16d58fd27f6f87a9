// Which edges of a place are in both pictures, and which are strays: lost from the first, or gained in the second.
import { contains, grow, type Point, type Rect } from '../../src/core/geometry.ts';
import { beyond, brightness, contrast, type Patch, quantile, SAME_COLOUR } from './patch.ts';

/** Less contrast is texture or a gradient. The faintest text that people can read has about twice this. */
export const MIN_EDGE = 24;
/** An edge belongs to the place's shapes if it has this share of their usual contrast. */
const STRONG = 0.5;
/** An edge survives with this share of the contrast that it should have. Anti-aliasing on a new ground costs the rest. */
const SURVIVES = 0.3;
/** A colour is ink if this share of the kept edges show it, unchanged. */
const INK_SHARE = 0.04;
/** A colour that takes this share of the margin is the ground's. */
const GROUND_SHARE = 0.1;
/** Ink that comes or goes changes a pixel by at least this share of the ink's contrast. Scenery seen through a plate does not. */
const INK_CHANGE = 0.55;
/** The share of a place's shorter side that a border and its rounded corners may take. */
const BORDER_SHARE = 0.15;
/** Colours are counted in bins of 32 levels a channel. */
const binOf = (colour: number): number => ((colour >> 5) & 7) | ((colour >> 10) & 56) | ((colour >> 15) & 448);

/** The same part of two pictures, with a margin around the place itself. */
export interface Pair {
  readonly before: Patch;
  readonly after: Patch;
  /** In the patches' own pixels, as are the pointers. */
  readonly place: Rect;
  readonly pointers: readonly Point[];
  readonly point: Point | undefined;
  readonly worded: boolean;
  /** How far an edge may be from where it was. A rescaled shape needs a pixel. */
  readonly slack: 0 | 1;
  /** As `Picture.isVideo`, of `after`. */
  readonly isVideo?: boolean | undefined;
}

export const [LOST, GAINED, INKED] = [1, 2, 4];

export interface Shapes {
  /** How many edges the place's shapes had. */
  readonly count: number;
  /** The share of them that is still there. */
  readonly kept: number;
  /** The share of those that face the way they did, or are all reversed: a half is chance. */
  readonly agreement: number;
  /** Their contrast now, over what it was. */
  readonly gain: number;
  /** The share of the kept edges that have their old colour on one side at least. */
  readonly inkKept: number;
  /** For each pixel of the patch: LOST or GAINED, and INKED if the shapes' own colour has come or gone there. */
  readonly strays: Uint8Array;
  readonly hasStrays: boolean;
}

function edgesIn({ width, edges }: Patch, place: Rect, least: number): number[] {
  const found: number[] = [];
  for (let y = place.y; y < place.y + place.height - 1; y++) {
    const start = 2 * (y * width + place.x);
    for (let edge = start; edge < start + 2 * (place.width - 1); edge++)
      if ((edges[edge] ?? 0) >= least) found.push(edge);
  }
  return found;
}

/** Enough of them for a share or a median. The stride is odd, since edges come in pairs, one for each side of a stroke. */
function sampleOf(edges: readonly number[]): number[] {
  const stride = Math.ceil(edges.length / 500) | 1;
  return edges.filter((_, index) => index % stride === 0);
}

/** The strongest like edge within `slack` across it. */
function near({ edges, width }: Patch, edge: number, slack: number): number {
  const own = edges[edge] ?? 0;
  if (slack === 0) return own;
  const row = 2 * width;
  return Math.max(own, edges[edge - 2] ?? 0, edges[edge + 2] ?? 0, edges[edge - row] ?? 0, edges[edge + row] ?? 0);
}

/** A border runs straight on, where a glyph turns. A bold border must not make a faint caption look like noise. */
function isOnLine({ edges, width }: Patch, edge: number, length: number): boolean {
  const along = edge & 1 ? 2 : 2 * width;
  const own = edges[edge] ?? 0;
  const goesOn = (steps: number): boolean => Math.abs((edges[edge + steps * along] ?? 0) - own) <= SAME_COLOUR;
  return [1, -1].some((way) => [0.25, 0.5, 0.75, 1].every((share) => goesOn(way * Math.ceil(share * length))));
}

/** The usual contrast of the shapes that `before` has in a place, or undefined if they have under `least` edges. */
function usualContrast({ before, after, place, slack }: Pair, least: number): number | undefined {
  const edges = edgesIn(before, place, MIN_EDGE);
  if (edges.length < least) return undefined;
  const all = sampleOf(edges);
  // Scenery behind the shapes has edges too, but not in both pictures.
  const lasting = all.filter((edge) => near(after, edge, slack) >= SURVIVES * (before.edges[edge] ?? 0));
  const length = Math.max(6, 0.4 * Math.min(place.width, place.height));
  const turning = lasting.filter((edge) => !isOnLine(before, edge, edge & 1 ? 2 * length : length));
  const telling = [turning, lasting].find((some) => some.length >= Math.max(8, 0.1 * all.length)) ?? all;
  return quantile(
    telling.map((edge) => before.edges[edge] ?? 0),
    0.7,
  );
}

/** A plate's border may be far bolder than the symbol that gives it its meaning, and outlasts it. */
function tellingContrast(pair: Pair): number {
  const { before, after, place } = pair;
  const side = Math.min(place.width, place.height);
  const face = { ...pair, place: grow(place, -Math.ceil(BORDER_SHARE * side)) };
  const onFace = usualContrast(face, side) ?? usualContrast({ ...face, before: after, after: before }, side);
  return Math.min(usualContrast(pair, 1) ?? 0, onFace ?? Infinity);
}

/** How much of the margin has each colour. */
function marginColours({ before: { colours, width }, place }: Pair): Float32Array {
  const shares = new Float32Array(512);
  const margin = colours.length - place.width * place.height;
  for (let at = 0; at < colours.length; at++) {
    const x = at % width;
    const y = (at - x) / width;
    if (x === place.x && y >= place.y && y < place.y + place.height) at += place.width - 1;
    else shares[binOf(colours[at] ?? 0)] = (shares[binOf(colours[at] ?? 0)] ?? 0) + 1 / margin;
  }
  return shares;
}

/** Ink is a colour that the kept edges show unchanged, unless it is the ground's, which goes on around the place. */
function inkOf(pair: Pair, kept: readonly number[]): { isInk: (colour: number) => boolean; inkKept: number } {
  const { before, after } = pair;
  const counts = new Map<number, number>();
  let keeping = 0;
  for (const edge of kept) {
    const unchanged = [edge >> 1, beyond(before, edge)].filter(
      (at) => contrast(before.colours[at] ?? 0, after.colours[at] ?? 0) <= 2 * SAME_COLOUR,
    );
    for (const bin of unchanged.map((at) => binOf(before.colours[at] ?? 0)))
      counts.set(bin, (counts.get(bin) ?? 0) + 1);
    keeping += Number(unchanged.length > 0);
  }
  const around = marginColours(pair);
  const common = [...counts]
    .filter(([, count]) => count > INK_SHARE * kept.length)
    .sort((a, b) => (around[a[0]] ?? 0) - (around[b[0]] ?? 0));
  // The rarest around it stays ink in any case: white text may well stand among white clouds.
  const figures = common.filter(([bin], rank) => rank === 0 || (around[bin] ?? 0) < GROUND_SHARE);
  // Anti-aliasing adds a little of every shade between the ink and the ground.
  const most = Math.max(...figures.map(([, count]) => count));
  const inks = new Set(figures.filter(([, count]) => count >= most / 3).map(([bin]) => bin));
  return { isInk: (colour) => inks.has(binOf(colour)), inkKept: keeping / (kept.length || 1) };
}

/** The usual contrast between ink and ground, measured past the anti-aliasing. */
function depthOf(patch: Patch, edges: readonly number[]): number {
  const depths = edges.map((edge) => {
    const [at, next] = [edge >> 1, beyond(patch, edge)];
    const [a = 0, b = 0, c = 0, d = 0] = [2 * at - next, at, next, 2 * next - at].map((each) => patch.colours[each]);
    return Math.max(contrast(b, c), contrast(a, c), contrast(b, d), contrast(a, d));
  });
  return quantile(depths, 0.7);
}

/** Busy scenery has an edge wherever a caption had one, but half of them face the other way. */
function agreementOf({ before, after }: Pair, kept: readonly number[]): number {
  const riseAt = (patch: Patch, edge: number): number =>
    brightness(patch.colours[beyond(patch, edge)] ?? 0) - brightness(patch.colours[edge >> 1] ?? 0);
  const products = kept.map((edge) => riseAt(before, edge) * riseAt(after, edge));
  const [same, opposite] = [products.filter((each) => each > 0).length, products.filter((each) => each < 0).length];
  return same + opposite > 0 ? Math.max(same, opposite) / (same + opposite) : 1;
}

export function compareShapes(pair: Pair): Shapes {
  const { before, after, place, slack } = pair;
  const strong = Math.max(MIN_EDGE, STRONG * tellingContrast(pair));
  const own = edgesIn(before, place, strong);
  const ratioAt = (edge: number): number => near(after, edge, slack) / near(before, edge, slack);
  const lasting = sampleOf(own)
    .map(ratioAt)
    .filter((ratio) => ratio > 0.06);
  const gain = lasting.length > 0 ? quantile(lasting, 0.5) : 1;
  const survives = (edge: number): boolean =>
    near(after, edge, slack) >= SURVIVES * Math.min(1, gain) * (before.edges[edge] ?? 0);
  const kept = own.filter(survives);
  const { isInk, inkKept } = inkOf(pair, sampleOf(kept));

  const strays = new Uint8Array(before.colours.length);
  let hasStrays = false;
  const strongNow = Math.max(MIN_EDGE, strong * gain);
  const inkChange = INK_CHANGE * Math.min(1, gain) * depthOf(before, sampleOf(kept));
  const inks = (patch: Patch, at: number): boolean =>
    isInk(patch.colours[at] ?? 0) && contrast(before.colours[at] ?? 0, after.colours[at] ?? 0) >= inkChange;
  for (let edge = 0; edge < before.edges.length; edge++) {
    const was = before.edges[edge] ?? 0;
    const is = after.edges[edge] ?? 0;
    if (was < strong && is < strongNow) continue;
    const isLost = was >= strong && !survives(edge);
    const isGained = is >= strongNow && near(before, edge, slack) * Math.max(1, gain) < SURVIVES * is;
    if (!isLost && !isGained) continue;
    const [patch, at] = [isLost ? before : after, edge >> 1];
    hasStrays ||= contains(place, { x: at % before.width, y: Math.floor(at / before.width) });
    const isInked = inks(patch, at) || inks(patch, beyond(patch, edge));
    strays[at] = (strays[at] ?? 0) | (isLost ? LOST : GAINED) | (isInked ? INKED : 0);
  }
  return {
    count: own.length,
    kept: own.length > 0 ? kept.length / own.length : 1,
    agreement: agreementOf(pair, sampleOf(kept)),
    gain,
    inkKept,
    strays,
    hasStrays,
  };
}
