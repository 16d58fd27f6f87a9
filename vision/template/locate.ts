// Finds a template in a picture at any scale: normalised correlation, coarse to fine.
import { setImmediate } from 'node:timers/promises';
import { TapsightError } from '../../src/core/errors.ts';
import { area, grow, intersect, type Rect, type Size, shareInside, whole } from '../../src/core/geometry.ts';
import { DEFAULT_THRESHOLD } from '../../src/core/look/template.ts';
import type { Picture, TemplateMatch, TemplateSearch } from '../../src/core/vision.ts';
import { crop, halved } from '../pixels.ts';
import { brightSpots, correlation, type Layer, layerOf, middleCorrelation, patternOf } from './correlation.ts';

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
/** Places that are refined for each scale. It is also the most copies of one size that can be found. */
const MOST_CANDIDATES = 120;
/** What a candidate may lack of that at a coarser level and still be followed. */
const COARSE_ALLOWANCE = 0.12;
/** Finer levels than this add time and no accuracy. */
const FINEST_PIXELS = 96 * 96;
/** The spread of brightness, out of 255, below which a template is one flat colour. */
const LEAST_SPREAD = 2;
/** A crop has a rim of whatever was behind the control, which may since have changed. A second search goes without it. */
const RIM_SHARE = 0.12;
/** Two matches that share this much of either are one. */
const SAME_PLACE = 0.4;

interface Candidate extends TemplateMatch {
  readonly level: number;
}

class Search {
  readonly #template: Picture;
  readonly #layers: Layer[] = [];
  readonly #pictures: Picture[];
  readonly #patterns = new Map<string, ReturnType<typeof patternOf>>();

  constructor(picture: Picture, template: Picture) {
    this.#pictures = [picture];
    this.#template = template;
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
    const pattern = this.#patterns.get(key) ?? patternOf(this.#template, size);
    this.#patterns.set(key, pattern);
    return pattern;
  }

  /** The template's size when its longer side is `length`. */
  #sized(length: number): Size {
    const factor = length / Math.max(this.#template.width, this.#template.height);
    const side = (full: number): number => Math.max(2, Math.round(full * factor));
    return { width: side(this.#template.width), height: side(this.#template.height) };
  }

  candidates(scale: number): Candidate[] {
    const level = Math.max(0, Math.floor(Math.log2((area(this.#template) * scale ** 2) / COARSE_PIXELS) / 2));
    const size = this.#sized((Math.max(this.#template.width, this.#template.height) * scale) / 2 ** level);
    return brightSpots(this.#layer(level), this.#pattern(size), LEAST_COARSE_SCORE)
      .slice(0, MOST_CANDIDATES)
      .map(({ x, y, score }) => ({ bounds: { x, y, ...size }, score, level }));
  }

  /** Moves and resizes by a pixel at a time while the score rises. */
  #climb(start: Rect, level: number): Candidate {
    const tried = new Set<string>();
    let best = { bounds: start, score: -1, level };
    for (let from: Rect | undefined; from !== best.bounds; ) {
      from = best.bounds;
      for (const growth of [0, -1, 1, -2, 2]) {
        const size = this.#sized(Math.max(from.width, from.height) + growth);
        const moves = growth === 0 ? [-1, 0, 1] : Math.abs(growth) === 1 ? [0, -growth] : [-growth / 2];
        for (const bounds of moves.flatMap((dx) =>
          moves.map((dy) => ({ x: best.bounds.x + dx, y: best.bounds.y + dy, ...size })),
        )) {
          const key = `${bounds.x},${bounds.y},${size.width},${size.height}`;
          const score = tried.has(key) ? -1 : correlation(this.#layer(level), this.#pattern(size), bounds);
          tried.add(key);
          if (score > best.score) best = { bounds, score, level };
        }
      }
    }
    return best;
  }

  refined({ bounds, level }: Candidate, threshold: number): TemplateMatch | undefined {
    const enlarged = (rect: Rect, by: number): Rect => ({
      x: rect.x * by,
      y: rect.y * by,
      width: rect.width * by,
      height: rect.height * by,
    });
    const finer = level > 0 ? this.#climb(enlarged(bounds, 2), level - 1) : this.#climb(bounds, 0);
    if (finer.score < Math.min(threshold, DEFAULT_THRESHOLD) - COARSE_ALLOWANCE) return undefined;
    if (finer.level > 0 && area(finer.bounds) < FINEST_PIXELS) return this.refined(finer, threshold);
    const middle = middleCorrelation(this.#layer(finer.level), this.#pattern(finer.bounds), finer.bounds);
    const score = Math.min(1, finer.score, middle);
    return { bounds: enlarged(finer.bounds, 2 ** finer.level), score };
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

async function matchesOf(picture: Picture, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const search = new Search(picture, template);
  const fewest = Math.min(area(template), FEWEST_SCALED_PIXELS);
  const found: TemplateMatch[] = [];
  for (
    let step = Math.round(Math.log(SCALES.least) / Math.log(SCALE_STEP));
    SCALE_STEP ** step < SCALES.most * 1.01;
    step++
  ) {
    const scale = SCALE_STEP ** step;
    if (template.width * scale > picture.width * SCALE_STEP || template.height * scale > picture.height * SCALE_STEP)
      break;
    if (area(template) * scale ** 2 < fewest) continue;
    found.push(...search.candidates(scale).flatMap((candidate) => search.refined(candidate, threshold) ?? []));
    await setImmediate();
  }
  const matches: TemplateMatch[] = [];
  for (const match of found.filter(({ bounds }) => area(bounds) >= fewest * 0.8).sort((a, b) => b.score - a.score)) {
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

export async function locate(
  picture: Picture,
  template: Picture,
  threshold = DEFAULT_THRESHOLD,
): Promise<TemplateSearch> {
  const found = await candidatesOf(picture, template, threshold);
  return { matches: found.filter(({ score }) => score >= threshold), best: found[0] };
}

async function candidatesOf(picture: Picture, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  check(template);
  const matches = await matchesOf(picture, template, threshold);
  const rim = Math.ceil(RIM_SHARE * Math.min(template.width, template.height));
  const inner = grow(whole(template), -rim);
  if ((matches[0]?.score ?? 0) >= threshold || Math.min(inner.width, inner.height) < SHORTEST_SIDE) return matches;
  const middle = crop(template, inner);
  if (patternOf(middle, inner).greySpread < LEAST_SPREAD) return matches;
  const inside = (await matchesOf(picture, middle, threshold)).map(({ bounds, score }) => ({
    bounds: intersect(grow(bounds, Math.round((rim * bounds.width) / inner.width)), whole(picture)) ?? bounds,
    score,
  }));
  return [...matches, ...inside].sort((a, b) => b.score - a.score);
}
