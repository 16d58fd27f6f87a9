// Follows the places where a template may be from a coarse level of the picture to a fine one.
import { area, type Rect, type Size } from '../../src/core/geometry.ts';
import type { Picture, TemplateMatch } from '../../src/core/vision.ts';
import { type Pattern, patternOf } from './pattern.ts';
import type { Pyramid } from './pyramid.ts';
import { scoreOf } from './score.ts';
import { type Stencil, Stencils } from './stencils.ts';

/** A scaled template is searched for only down to this many pixels, unless it is that small itself. */
export const FEWEST_SCALED_PIXELS = 14 * 14;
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

/** The steps of a climb: how much the longer side grows, and the moves along each axis that keep the middle in place. */
const STEPS = [
  { growth: 0, moves: [-1, 0, 1] },
  { growth: -1, moves: [0, 1] },
  { growth: 1, moves: [0, -1] },
  { growth: -2, moves: [1] },
  { growth: 2, moves: [-1] },
];

export interface Candidate extends TemplateMatch {
  readonly level: number;
}

/** The template at one size, and what is known of it at each place. Climbs from neighbouring scales cross the same places. */
interface Sized {
  readonly stencil: Stencil;
  /** For scores, which need the exact colours. */
  pattern: Pattern | undefined;
  readonly tried: Map<number, number>;
  readonly tops: Map<number, Candidate>;
}

const enlarged = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x * by,
  y: y * by,
  width: width * by,
  height: height * by,
});

const lengthOf = ({ width, height }: Size): number => Math.max(width, height);

export class Search {
  /** Of the candidates that were dropped, the one that fitted best. It gives a miss its score. */
  closest: Candidate | undefined;
  readonly #pyramid: Pyramid;
  readonly #template: Picture;
  readonly #stencils: Stencils;
  readonly #row: number;
  readonly #sizes = new Map<number, Sized>();

  constructor(pyramid: Pyramid, template: Picture) {
    this.#pyramid = pyramid;
    this.#template = template;
    this.#stencils = new Stencils(pyramid.space, template);
    this.#row = 2 * pyramid.picture(0).width;
  }

  #sizeFor(length: number): Size {
    const factor = length / lengthOf(this.#template);
    return {
      width: Math.max(2, Math.round(this.#template.width * factor)),
      height: Math.max(2, Math.round(this.#template.height * factor)),
    };
  }

  /** The template when its longer side is `length`. */
  #sized(length: number): Sized {
    const known = this.#sizes.get(length);
    if (known) return known;
    const stencil = this.#stencils.at(this.#sizeFor(length));
    const sized = { stencil, pattern: undefined, tried: new Map(), tops: new Map() };
    this.#sizes.set(length, sized);
    return sized;
  }

  /** One number for a place. No picture has 16 levels. */
  #key(level: number, x: number, y: number): number {
    return 16 * (y * this.#row + x) + level;
  }

  #correlation(level: number, sized: Sized, x: number, y: number): number {
    const key = this.#key(level, x, y);
    const known = sized.tried.get(key);
    if (known !== undefined) return known;
    const score = this.#pyramid.correlation(level, sized.stencil, x, y);
    sized.tried.set(key, score);
    return score;
  }

  /** Moves and resizes by a pixel at a time while the score rises. Climbs that end on one place give one object. */
  #climb(start: Rect, level: number): Candidate {
    let { x, y } = start;
    let length = lengthOf(start);
    let best = -1;
    for (let before = -Infinity; best > before; ) {
      before = best;
      const from = length;
      for (const { growth, moves } of STEPS) {
        const sized = this.#sized(from + growth);
        const left = x;
        const top = y;
        for (const dx of moves) {
          for (const dy of moves) {
            const score = this.#correlation(level, sized, left + dx, top + dy);
            if (score <= best) continue;
            best = score;
            x = left + dx;
            y = top + dy;
            length = lengthOf(sized.stencil);
          }
        }
      }
    }
    const { tops, stencil } = this.#sized(length);
    const key = this.#key(level, x, y);
    const top = tops.get(key) ?? { bounds: { x, y, width: stencil.width, height: stencil.height }, score: best, level };
    tops.set(key, top);
    return top;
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

  /** A score under `least` may be too high. */
  scored({ bounds, level }: Candidate, least: number): TemplateMatch {
    const [sized, place] = [this.#sized(lengthOf(bounds)), enlarged(bounds, 2 ** level)];
    sized.pattern ??= patternOf(this.#template, bounds, this.#stencils.isOpaque);
    const pixels = Math.min(area(this.#template), area(place));
    return { bounds: place, score: scoreOf(this.#pyramid.picture(level), sized.pattern, bounds, pixels, least) };
  }

  /** The places at one scale whose correlation reaches `least`. */
  at(scale: number, least: number): Candidate[] {
    const level = Math.max(0, Math.floor(Math.log2((area(this.#template) * scale ** 2) / COARSE_PIXELS) / 2));
    const size = this.#sizeFor((lengthOf(this.#template) * scale) / 2 ** level);
    const spots = this.#pyramid.brightSpots(level, this.#stencils.roughPattern(size), LEAST_COARSE_SCORE);
    const found: Candidate[] = [];
    let misses = 0;
    for (const { x, y, score } of spots.slice(0, CANDIDATES.most)) {
      const match = this.refined({ bounds: { x, y, width: size.width, height: size.height }, score, level }, least);
      if (match) found.push(match);
      misses = match ? 0 : misses + 1;
      if (misses === CANDIDATES.misses) break;
    }
    return found;
  }
}
