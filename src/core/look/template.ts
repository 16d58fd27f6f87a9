// How the score of a template's match is judged and reported.
import { centre, scaleRect } from '../geometry.ts';
import type { TemplateMatch } from '../vision.ts';

/** A rescaled or highlighted copy scores above 0.9, and another icon in the same style below 0.8. */
export const DEFAULT_THRESHOLD = 0.87;
/** Below this, plain scenery matches. */
export const LOWEST_THRESHOLD = 0.5;
/** A copy with noise on it, or the pointer over it, can score this much under the threshold. */
const DOUBT = 0.08;

/** A search that found nothing. */
export interface TemplateMiss {
  readonly threshold: number;
  /** The place with the highest score, if any place was alike at all. */
  readonly best: TemplateMatch | undefined;
}

/** Rounded down, so that a miss never shows the threshold as its score. */
export const shownScore = (score: number): number => Math.floor(score * 100 + 1e-3) / 100;

/** The template may be there after all, so it is not known to be gone. */
export const isCloseMiss = ({ best, threshold }: TemplateMiss): boolean =>
  best !== undefined && best.score >= threshold - DOUBT;

/** `scale` is the caller's pixels per captured pixel. */
export function describeMiss({ best, threshold }: TemplateMiss, scale: number): string {
  if (!best) return 'no place looks like the image (best score 0)';
  const { x, y } = centre(scaleRect(best.bounds, scale));
  return `the best score is ${shownScore(best.score)}, at ${x},${y}, and the threshold is ${threshold}`;
}
