// Finds a template in a picture at any scale: normalised correlation, coarse to fine.
import { setImmediate } from 'node:timers/promises';
import { TapsightError } from '../../src/core/errors.ts';
import { area, grow, intersect, type Rect, type Size, shareInside, whole } from '../../src/core/geometry.ts';
import { DEFAULT_THRESHOLD } from '../../src/core/look/template.ts';
import type { Picture, TemplateMatch, TemplateSearch } from '../../src/core/vision.ts';
import { crop, halved } from '../pixels.ts';
import {
  brightSpots,
  correlation,
  isOpaque,
  type Layer,
  layerOf,
  middleCorrelation,
  patternOf,
} from './correlation.ts';
import { scoreOf } from './score.ts';

/** From a crop of a phone at 3x shown on a desktop, to the reverse. */
const SCALES = { least: 0.25, most: 4 };
/** A coarse pattern still correlates when its scale is off by half of this step. */
const SCALE_STEP = 2 ** (1 / 5);
/** Smaller patterns match anything. */
const SHORTEST_SIDE = 8;
/** A scaled template is searched for only down to this many pixels, unless it is that small itself. */
const FEWEST_SCALED_PIXELS = 14 * 14;
/** The whole picture is searched at the coarsest level where the pattern keeps this many pixels. */
const COARSE_PIXELS = 36;
const LEAST_COARSE_SCORE = 0.6;
/**
 * For each scale, places are refined, best first, until this many in a row have had another shape. A full inventory of
 * look-alikes must not hide the one true copy. `most` is also the most copies of one size that can be found.
 */
const CANDIDATES = { misses: 100, most: 1000 };
/** What a candidate may lack of the threshold at a coarser level and still be followed. */
const COARSE_ALLOWANCE = 0.12;
/** Finer levels than this add time and no accuracy. */
const FINEST_PIXELS = 96 * 96;
/** The spread of brightness, out of 255, below which a template is one flat colour. */
const LEAST_SPREAD = 2;
/** A crop has a rim of whatever was behind the control, which may since have changed. A second search goes without it. */
const RIM_SHARE = 0.12;
/** Without its rim, a smaller template is a blob that fits any letter. */
const FEWEST_INNER_PIXELS = 14 * 14;
/** Two matches that share this much of either are one. */
const SAME_PLACE = 0.4;

interface Candidate extends TemplateMatch {
  readonly level: number;
}

const enlarged = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x * by,
  y: y * by,
  width: width * by,
  height: height * by,
});

class Search {
  /** Of the candidates that were dropped, the one that fitted best. It gives a miss its score. */
  closest: Candidate | undefined;
  readonly #template: Picture;
  readonly #isOpaque: boolean;
  /** Correlations by level and place. The climbs from neighbouring scales end on the same places. */
  readonly #tried = new Map<string, number>();
  readonly #layers: Layer[] = [];
  readonly #pictures: Picture[];
  readonly #patterns = new Map<string, ReturnType<typeof patternOf>>();

  constructor(picture: Picture, template: Picture) {
    this.#pictures = [picture];
    this.#template = template;
    this.#isOpaque = isOpaque(template);
  }

  #picture(level: number): Picture {
    const picture = this.#pictures[level] ?? halved(this.#picture(level - 1));
    this.#pictures[level] = picture;
    return picture;
  }

  #layer(level: number): Layer {
    const layer = this.#layers[level] ?? layerOf(this.#picture(level));
    this.#layers[level] = layer;
    return layer;
  }

  #pattern(size: Size): ReturnType<typeof patternOf> {
    const key = `${size.width}x${size.height}`;
    const pattern = this.#patterns.get(key) ?? patternOf(this.#template, size, this.#isOpaque);
    this.#patterns.set(key, pattern);
    return pattern;
  }

  /** The template's size when its longer side is `length`. */
  #sized(length: number): Size {
    const factor = length / Math.max(this.#template.width, this.#template.height);
    const side = (full: number): number => Math.max(2, Math.round(full * factor));
    return { width: side(this.#template.width), height: side(this.#template.height) };
  }

  #candidates(scale: number): Candidate[] {
    const level = Math.max(0, Math.floor(Math.log2((area(this.#template) * scale ** 2) / COARSE_PIXELS) / 2));
    const size = this.#sized((Math.max(this.#template.width, this.#template.height) * scale) / 2 ** level);
    return brightSpots(this.#layer(level), this.#pattern(size), LEAST_COARSE_SCORE)
      .slice(0, CANDIDATES.most)
      .map(({ x, y, score }) => ({ bounds: { x, y, ...size }, score, level }));
  }

  /** Moves and resizes by a pixel at a time while the score rises. */
  #climb(start: Rect, level: number): Candidate {
    let best = { bounds: start, score: -1, level };
    for (let from: Rect | undefined; from !== best.bounds; ) {
      from = best.bounds;
      for (const growth of [0, -1, 1, -2, 2]) {
        const size = this.#sized(Math.max(from.width, from.height) + growth);
        const moves = growth === 0 ? [-1, 0, 1] : Math.abs(growth) === 1 ? [0, -growth] : [-growth / 2];
        for (const bounds of moves.flatMap((dx) =>
          moves.map((dy) => ({ x: best.bounds.x + dx, y: best.bounds.y + dy, ...size })),
        )) {
          const key = `${level},${bounds.x},${bounds.y},${size.width},${size.height}`;
          const score = this.#tried.get(key) ?? correlation(this.#layer(level), this.#pattern(size), bounds);
          this.#tried.set(key, score);
          if (score > best.score) best = { bounds, score, level };
        }
      }
    }
    return best;
  }

  /** Follows a candidate to the finest level, unless its correlation cannot reach `least`. */
  refined({ bounds, level }: Candidate, least: number): Candidate | undefined {
    const finer = level > 0 ? this.#climb(enlarged(bounds, 2), level - 1) : this.#climb(bounds, 0);
    const isFinest = finer.level === 0 || area(finer.bounds) >= FINEST_PIXELS;
    if (finer.score >= least - (isFinest ? 0 : COARSE_ALLOWANCE)) return isFinest ? finer : this.refined(finer, least);
    const isCloser = finer.score > (this.closest?.score ?? 0) && area(finer.bounds) >= FEWEST_SCALED_PIXELS / 2;
    if (isCloser) this.closest = finer;
    return undefined;
  }

  scored({ bounds, level, score: fit }: Candidate): TemplateMatch {
    const [layer, pattern, place] = [this.#layer(level), this.#pattern(bounds), enlarged(bounds, 2 ** level)];
    const shape = Math.min(fit, middleCorrelation(layer, pattern, bounds));
    return {
      bounds: place,
      score: scoreOf(layer, pattern, bounds, shape, Math.min(area(this.#template), area(place))),
    };
  }

  /** The places at one scale whose correlation reaches `least`. */
  at(scale: number, least: number): Candidate[] {
    const found: Candidate[] = [];
    let misses = 0;
    for (const candidate of this.#candidates(scale)) {
      const match = this.refined(candidate, least);
      if (match) found.push(match);
      misses = match ? 0 : misses + 1;
      if (misses === CANDIDATES.misses) break;
    }
    return found;
  }
}

function check(template: Picture): void {
  const hint = 'Cut the template from a screenshot, around a control with some detail in it.';
  if (Math.min(template.width, template.height) < SHORTEST_SIDE) {
    const message = `The template is ${template.width}x${template.height} pixels, and needs ${SHORTEST_SIDE} a side.`;
    throw new TapsightError('INVALID_ARGS', message, { hint });
  }
  const sample = { width: Math.min(template.width, 128), height: Math.min(template.height, 128) };
  if (patternOf(template, sample).greySpread < LEAST_SPREAD) {
    throw new TapsightError('INVALID_ARGS', 'The template is one flat colour, so it would match anywhere.', { hint });
  }
}

/** The places that reach the threshold, best first, or else the one best place. */
async function matchesOf(picture: Picture, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const search = new Search(picture, template);
  const fewest = Math.min(area(template), FEWEST_SCALED_PIXELS);
  const found = new Map<string, TemplateMatch>();
  for (
    let step = Math.round(Math.log(SCALES.least) / Math.log(SCALE_STEP));
    SCALE_STEP ** step < SCALES.most * 1.01;
    step++
  ) {
    const scale = SCALE_STEP ** step;
    if (template.width * scale > picture.width * SCALE_STEP || template.height * scale > picture.height * SCALE_STEP)
      break;
    if (area(template) * scale ** 2 < fewest) continue;
    for (const place of search.at(scale, Math.min(threshold, DEFAULT_THRESHOLD))) {
      const key = JSON.stringify(place);
      if (!found.has(key)) found.set(key, search.scored(place));
    }
    await setImmediate();
  }
  const closest = search.closest && search.refined(search.closest, -1);
  const ranked = [...found.values(), ...(closest ? [search.scored(closest)] : [])]
    .filter(({ bounds }) => area(bounds) >= fewest * 0.8)
    .sort((a, b) => b.score - a.score)
    .filter(({ score }, index) => score >= threshold || index === 0);
  const matches: TemplateMatch[] = [];
  for (const match of ranked) {
    if (
      matches.every(
        ({ bounds }) =>
          shareInside(match.bounds, bounds) < SAME_PLACE && shareInside(bounds, match.bounds) < SAME_PLACE,
      )
    )
      matches.push(match);
  }
  return matches;
}

async function matchesWithoutRim(picture: Picture, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const rim = Math.ceil(RIM_SHARE * Math.min(template.width, template.height));
  const inner = grow(whole(template), -rim);
  if (Math.min(inner.width, inner.height) < SHORTEST_SIDE || area(inner) < FEWEST_INNER_PIXELS) return [];
  const middle = crop(template, inner);
  if (patternOf(middle, inner).greySpread < LEAST_SPREAD) return [];
  return (await matchesOf(picture, middle, threshold)).map(({ bounds, score }) => ({
    bounds: intersect(grow(bounds, Math.round((rim * bounds.width) / inner.width)), whole(picture)) ?? bounds,
    score,
  }));
}

export async function locate(
  picture: Picture,
  template: Picture,
  threshold = DEFAULT_THRESHOLD,
): Promise<TemplateSearch> {
  check(template);
  const isMatch = ({ score }: TemplateMatch): boolean => score >= threshold;
  const found = await matchesOf(picture, template, threshold);
  if (!found.some(isMatch)) found.push(...(await matchesWithoutRim(picture, template, threshold)));
  found.sort((a, b) => b.score - a.score);
  return { matches: found.filter(isMatch), best: found[0] };
}
