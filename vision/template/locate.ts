// Finds a template in a picture at any scale: normalised correlation, coarse to fine.
import { setImmediate } from 'node:timers/promises';
import { TapsightError } from '../../src/core/errors.ts';
import { area, grow, intersect, shareInside, whole } from '../../src/core/geometry.ts';
import { DEFAULT_THRESHOLD } from '../../src/core/look/template.ts';
import type { Picture, TemplateMatch, TemplateSearch } from '../../src/core/vision.ts';
import { crop } from '../pixels.ts';
import { patternOf } from './pattern.ts';
import { Pyramid } from './pyramid.ts';
import { type Candidate, FEWEST_SCALED_PIXELS, Search } from './search.ts';

/** From a crop of a phone at 3x shown on a desktop, to the reverse. */
const SCALES = { least: 0.25, most: 4 };
/** A coarse pattern still correlates when its scale is off by half of this step. */
const SCALE_STEP = 2 ** (1 / 5);
/** Smaller patterns match anything. */
const SHORTEST_SIDE = 8;
/** The spread of brightness, out of 255, below which a template is one flat colour. */
const LEAST_SPREAD = 2;
/** A crop has a rim of whatever was behind the control, which may since have changed. A second search goes without it. */
const RIM_SHARE = 0.12;
/** Without its rim, a smaller template is a blob that fits any letter. */
const FEWEST_INNER_PIXELS = 14 * 14;
/** Two matches that share this much of either are one. */
const SAME_PLACE = 0.4;
/** Other work gets a turn after this many places, which take some tens of milliseconds at most. */
const SCORED_IN_ONE_TURN = 32;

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
async function matchesOf(pyramid: Pyramid, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const [picture, search] = [pyramid.picture(0), new Search(pyramid, template)];
  const fewest = Math.min(area(template), FEWEST_SCALED_PIXELS);
  const found = new Set<Candidate>();
  for (
    let step = Math.round(Math.log(SCALES.least) / Math.log(SCALE_STEP));
    SCALE_STEP ** step < SCALES.most * 1.01;
    step++
  ) {
    const scale = SCALE_STEP ** step;
    if (template.width * scale > picture.width * SCALE_STEP || template.height * scale > picture.height * SCALE_STEP)
      break;
    if (area(template) * scale ** 2 < fewest) continue;
    for (const place of search.at(scale, Math.min(threshold, DEFAULT_THRESHOLD))) found.add(place);
    await setImmediate();
  }
  const closest = search.closest && search.refined(search.closest, -1);
  if (closest) found.add(closest);
  const scored: TemplateMatch[] = [];
  let least = 0;
  for (const place of [...found].sort((a, b) => b.score - a.score)) {
    if (area(place.bounds) * 4 ** place.level < fewest * 0.8) continue;
    // A place needs its exact score only if it matches, or is the best so far.
    const match = search.scored(place, least);
    least = Math.min(threshold, Math.max(least, match.score));
    if (scored.push(match) % SCORED_IN_ONE_TURN === 0) await setImmediate();
  }
  const ranked = scored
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

async function matchesWithoutRim(pyramid: Pyramid, template: Picture, threshold: number): Promise<TemplateMatch[]> {
  const rim = Math.ceil(RIM_SHARE * Math.min(template.width, template.height));
  const inner = grow(whole(template), -rim);
  if (Math.min(inner.width, inner.height) < SHORTEST_SIDE || area(inner) < FEWEST_INNER_PIXELS) return [];
  const middle = crop(template, inner);
  if (patternOf(middle, inner).greySpread < LEAST_SPREAD) return [];
  return (await matchesOf(pyramid, middle, threshold)).map(({ bounds, score }) => ({
    bounds:
      intersect(grow(bounds, Math.round((rim * bounds.width) / inner.width)), whole(pyramid.picture(0))) ?? bounds,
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
