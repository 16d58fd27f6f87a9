// Finds a template in a picture at any scale: normalised correlation, coarse to fine.
import { setImmediate } from 'node:timers/promises';
import { TapsightError } from '../../src/core/errors.ts';
import { area, grow, intersect, type Rect, type Size, shareInside, whole } from '../../src/core/geometry.ts';
import { DEFAULT_THRESHOLD } from '../../src/core/look/template.ts';
import type { Picture, TemplateMatch, TemplateSearch } from '../../src/core/vision.ts';
import { crop } from '../pixels.ts';
import { patternOf } from './pattern.ts';
import { Pyramid } from './pyramid.ts';
import { type Candidate, enlarged, FEWEST_SCALED_PIXELS, Search } from './search.ts';

/** From a crop of a phone at 3x shown on a desktop, to the reverse. */
const SCALES = { least: 0.25, most: 4 };
/** A coarse pattern still correlates when its scale is off by half of this step. */
const SCALE_STEP = 2 ** (1 / 5);
/** Smaller patterns match anything. */
const SHORTEST_SIDE = 8;
/**
 * A scale is given up after this many places in a row have had another shape. A full inventory of look-alikes must not
 * hide the one true copy. Once a copy is found, other sizes are unlikely, and only their better places are tried.
 */
const MOST_MISSES = { thorough: 100, otherSizes: 10 };
/** The spread of brightness, out of 255, below which a template is one flat colour. */
const LEAST_SPREAD = 2;
/** A crop has a rim of whatever was behind the control, which may since have changed. A second search goes without it. */
const RIM_SHARE = 0.12;
/** Without its rim, a smaller template is a blob that fits any letter. */
const FEWEST_INNER_PIXELS = 14 * 14;
/** Two matches that share this much of either are one. */
const SAME_PLACE = 0.4;
/** How far a correlation with rounded colours may be under the exact one, for a template of the least spread. */
const ROUNDING = 0.03;
/** A match with a lower score may be a look-alike, with the true copy at another size. */
const SURE_COPY = 0.92;

const stepOf = (scale: number): number => Math.round(Math.log(scale) / Math.log(SCALE_STEP));

const isSamePlace = (a: Rect, b: Rect): boolean => Math.max(shareInside(a, b), shareInside(b, a)) >= SAME_PLACE;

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

/** The scales at which the template fits in the picture, as powers of `SCALE_STEP`, from its own size outwards. */
function stepsFor(picture: Size, template: Size, fewestPixels: number): number[] {
  const first = stepOf(SCALES.least);
  return Array.from({ length: stepOf(SCALES.most) - first + 1 }, (_, index) => first + index)
    .filter((step) => {
      const scale = SCALE_STEP ** step;
      const fits =
        template.width * scale <= picture.width * SCALE_STEP && template.height * scale <= picture.height * SCALE_STEP;
      return fits && area(template) * scale ** 2 >= fewestPixels;
    })
    .sort((a, b) => Math.abs(a) - Math.abs(b));
}

/** The places that reach the threshold, best first, or else the one best place. */
async function matchesOf(pyramid: Pyramid, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const search = new Search(pyramid, template);
  const fewest = Math.min(area(template), FEWEST_SCALED_PIXELS);
  const scores = new Map<Candidate, TemplateMatch>();
  const found: TemplateMatch[] = [];
  let best = 0;

  function score(place: Candidate): void {
    if (scores.has(place) || area(place.bounds) * 4 ** place.level < fewest * 0.8) return;
    // A place needs its score only if it may match, or be the best so far. No score is over its correlation.
    const least = Math.min(threshold, best);
    if (place.score < least - ROUNDING) return;
    const bounds = enlarged(place.bounds, 2 ** place.level);
    const highest = Math.min(1, place.score + ROUNDING);
    if (found.some((other) => other.score >= highest && isSamePlace(other.bounds, bounds))) return;
    const match = search.scored(place, least);
    scores.set(place, match);
    best = Math.max(best, match.score);
    if (match.score >= threshold) found.push(match);
  }

  for (const step of stepsFor(pyramid.size(0), template, fewest)) {
    const isNear = ({ bounds }: TemplateMatch): boolean =>
      Math.abs(stepOf(Math.sqrt(area(bounds) / area(template))) - step) <= 1;
    const isLikely = best < Math.max(threshold, SURE_COPY) || found.some(isNear);
    const mostMisses = isLikely ? MOST_MISSES.thorough : MOST_MISSES.otherSizes;
    const places = search.at(SCALE_STEP ** step, Math.min(threshold, DEFAULT_THRESHOLD), mostMisses);
    for (const place of places.sort((a, b) => b.score - a.score)) score(place);
    await setImmediate();
  }
  const closest = best < Math.max(threshold, SURE_COPY) ? search.closest() : undefined;
  if (closest) score(closest);
  const ranked = [...scores.values()]
    .sort((a, b) => b.score - a.score || a.bounds.y - b.bounds.y || a.bounds.x - b.bounds.x)
    .filter(({ score }, index) => score >= threshold || index === 0);
  const matches: TemplateMatch[] = [];
  for (const match of ranked) {
    if (!matches.some(({ bounds }) => isSamePlace(match.bounds, bounds))) matches.push(match);
  }
  return matches;
}

async function matchesWithoutRim(pyramid: Pyramid, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const rim = Math.ceil(RIM_SHARE * Math.min(template.width, template.height));
  const inner = grow(whole(template), -rim);
  if (Math.min(inner.width, inner.height) < SHORTEST_SIDE || area(inner) < FEWEST_INNER_PIXELS) return [];
  const middle = crop(template, inner);
  if (patternOf(middle, inner).greySpread < LEAST_SPREAD) return [];
  return (await matchesOf(pyramid, middle, threshold)).map(({ bounds, score }) => ({
    bounds: intersect(grow(bounds, Math.round((rim * bounds.width) / inner.width)), whole(pyramid.size(0))) ?? bounds,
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
  const pyramid = new Pyramid(picture);
  const found = await matchesOf(pyramid, template, threshold);
  if (!found.some(isMatch)) found.push(...(await matchesWithoutRim(pyramid, template, threshold)));
  pyramid.release();
  found.sort((a, b) => b.score - a.score);
  return { matches: found.filter(isMatch), best: found[0] };
}
