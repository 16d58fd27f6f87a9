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
/** The most copies of one size that can be found. */
const MOST_CANDIDATES = 1000;
/** What a candidate may lack of the threshold at a coarser level and still be followed. */
const COARSE_ALLOWANCE = 0.12;
/** Finer levels than this add time and no accuracy. */
const FINEST_PIXELS = 96 * 96;
/** From 131,072 pixels of pure black or white, a kernel's sums overflow. This leaves a climb room to grow. */
const MOST_PIXELS = 120_000;

/** The steps of a climb: how much the longer side grows, and the moves along each axis that keep the middle in place. */
const STEPS = [
  { growth: 0, moves: [-1, 0, 1] },
  { growth: -1, moves: [0, 1] },
  { growth: 1, moves: [0, -1] },
  { growth: -2, moves: [1] },
  { growth: 2, moves: [-1] },
];

/** Climbs cross the same places again. 16,384 correlations fit in a processor's cache, and a Map costs as much as they do. */
const TRIED_BITS = 14;
/** 2^32 over the golden ratio, which spreads neighbouring numbers apart. */
const HASH_FACTOR = 0x9e3779b1;
/** No template is this long. */
const LENGTHS = 2 ** 17;

export interface Candidate extends TemplateMatch {
  readonly level: number;
}

/** The template at one size, and the places where its climbs have ended. */
interface Sized {
  readonly stencil: Stencil;
  /** For scores, which need the exact colours. */
  pattern: Pattern | undefined;
  readonly tops: Map<number, Candidate>;
}

export const enlarged = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x * by,
  y: y * by,
  width: width * by,
  height: height * by,
});

const lengthOf = ({ width, height }: Size): number => Math.max(width, height);

export class Search {
  #closest: Candidate | undefined;
  readonly #pyramid: Pyramid;
  readonly #template: Picture;
  readonly #stencils: Stencils;
  readonly #row: number;
  readonly #sizes: (Sized | undefined)[] = [];
  /** A key, then its correlation. A new one takes the place of an old one with the same hash. */
  readonly #tried = new Float64Array(2 << TRIED_BITS);

  constructor(pyramid: Pyramid, template: Picture) {
    this.#pyramid = pyramid;
    this.#template = template;
    this.#stencils = new Stencils(pyramid.space, template);
    this.#row = 2 * pyramid.size(0).width;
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
    const known = this.#sizes[length];
    if (known) return known;
    const stencil = this.#stencils.at(this.#sizeFor(length));
    const sized = { stencil, pattern: undefined, tops: new Map() };
    this.#sizes[length] = sized;
    return sized;
  }

  /** One number for a place. No picture has 16 levels. */
  #key(level: number, x: number, y: number): number {
    return 16 * (y * this.#row + x) + level;
  }

  #correlation(level: number, stencil: Stencil, x: number, y: number): number {
    const place = this.#key(level, x, y);
    const length = Math.max(stencil.width, stencil.height);
    const key = place * LENGTHS + length;
    const slot = 2 * (Math.imul(Math.imul(place, HASH_FACTOR) ^ length, HASH_FACTOR) >>> (32 - TRIED_BITS));
    if (this.#tried[slot] !== key) {
      this.#tried[slot] = key;
      this.#tried[slot + 1] = this.#pyramid.correlation(level, stencil, x, y);
    }
    return this.#tried[slot + 1] ?? -1;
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
        const { stencil } = this.#sized(from + growth);
        const left = x;
        const top = y;
        for (let move = 0; move < moves.length * moves.length; move++) {
          const dx = moves[Math.floor(move / moves.length)] ?? 0;
          const dy = moves[move % moves.length] ?? 0;
          const score = this.#correlation(level, stencil, left + dx, top + dy);
          if (score <= best) continue;
          best = score;
          x = left + dx;
          y = top + dy;
          length = Math.max(stencil.width, stencil.height);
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
  #refined({ bounds, level }: Candidate, least: number): Candidate | undefined {
    const finer = level > 0 ? this.#climb(enlarged(bounds, 2), level - 1) : this.#climb(bounds, 0);
    const isFinest = finer.level === 0 || area(finer.bounds) >= FINEST_PIXELS;
    if (finer.score >= least - (isFinest ? 0 : COARSE_ALLOWANCE)) return isFinest ? finer : this.#refined(finer, least);
    const isCloser = finer.score > (this.#closest?.score ?? 0) && area(finer.bounds) >= FEWEST_SCALED_PIXELS / 2;
    if (isCloser) this.#closest = finer;
    return undefined;
  }

  /** Of the candidates that were dropped, the one that fitted best. It gives a miss its score. */
  closest(): Candidate | undefined {
    const closest = this.#closest;
    return closest && 4 * area(closest.bounds) < MOST_PIXELS ? this.#refined(closest, -1) : closest;
  }

  /** A score under `least` may be too high. */
  scored({ bounds, level }: Candidate, least: number): TemplateMatch {
    const [sized, place] = [this.#sized(lengthOf(bounds)), enlarged(bounds, 2 ** level)];
    sized.pattern ??= patternOf(this.#template, bounds, this.#stencils.isOpaque);
    const pixels = Math.min(area(this.#template), area(place));
    return { bounds: place, score: scoreOf(this.#pyramid.picture(level), sized.pattern, bounds, pixels, least) };
  }

  /** The places at one scale whose correlation reaches `least`. They are tried, best first, until `mostMisses` in a row fail. */
  at(scale: number, least: number, mostMisses: number): Candidate[] {
    const level = Math.max(0, Math.floor(Math.log2((area(this.#template) * scale ** 2) / COARSE_PIXELS) / 2));
    const size = this.#sizeFor((lengthOf(this.#template) * scale) / 2 ** level);
    const spots = this.#pyramid.brightSpots(level, this.#stencils.roughPattern(size), LEAST_COARSE_SCORE);
    const found: Candidate[] = [];
    let misses = 0;
    for (const { x, y, score } of spots.slice(0, MOST_CANDIDATES)) {
      const match = this.#refined({ bounds: { x, y, width: size.width, height: size.height }, score, level }, least);
      if (match) found.push(match);
      misses = match ? 0 : misses + 1;
      if (misses === mostMisses) break;
    }
    return found;
  }
}
