// Which of an app's accessible windows is the one on the screen.
import { iou } from '../../src/core/geometry.ts';
import { type Facts, handleOf, type Site } from './node.ts';

/** A window with a title bar and borders around it still shares this much with its frame. */
const SAME_PLACE = 0.7;

type Candidate = Pick<Facts, 'name' | 'bounds' | 'stableId'>;

/** By its handle where there is one. Else by its place, which changes less often than a title does. */
export function matchWindow<Top extends Candidate>(tops: readonly Top[], site: Site): Top | undefined {
  const known = site.handle === undefined ? undefined : tops.find((top) => handleOf(top) === site.handle);
  if (known) return known;
  const unknown = site.handle === undefined ? tops : tops.filter((top) => handleOf(top) === undefined);
  const scored = unknown.map((top) => {
    const overlap = top.bounds ? iou(top.bounds, site.place) : 0;
    const sameTitle = site.title !== '' && top.name === site.title;
    return { top, score: (overlap >= SAME_PLACE ? 2 * overlap : 0) + Number(sameTitle) };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.top;
}
