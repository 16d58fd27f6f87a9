// From boxes and readings to regions: each control with its caption, in reading order.
import { area, shareInside } from '../src/core/geometry.ts';
import { inReadingOrder } from '../src/core/reading-order.ts';
import type { Region } from '../src/core/vision.ts';
import type { Box } from './detect/box.ts';
import { type Reading, WORDED } from './read/recogniser.ts';

export interface Line extends Box, Reading {}

/** A reading whose least certain letter is below this is marked doubtful. */
const DOUBTFUL_BELOW = 0.7;
/** The detector's score and the reading's confidence, multiplied. Scenery that passed for text fails on both. */
const LEAST_BELIEF = 0.3;
/** One letter is weak evidence: many icons and much scenery look like one. */
const LEAST_BELIEF_IN_ONE_LETTER = 0.6;
/** The share of a line that must lie on a control for it to be the caption. */
const CAPTION_SHARE = 0.6;
/** A control that holds more lines is a panel or a list, whose lines are worth more as regions of their own. */
const MOST_CAPTION_LINES = 4;
/** A gap of this many line heights is no space between words. */
const APART_HEIGHTS = 2;

function isBelieved({ text, score, confidence }: Line): boolean {
  const letters = [...text].filter((character) => WORDED.test(character)).length;
  return letters > 0 && score * confidence >= (letters === 1 ? LEAST_BELIEF_IN_ONE_LETTER : LEAST_BELIEF);
}

function regionOf({ kind, bounds, score }: Box, lines: readonly Line[]): Region {
  const text = inReadingOrder(lines).map((line) => line.text);
  const region = { kind, text: text.join(' '), bounds, score: Math.round(score * 100) / 100 };
  return lines.some((line) => line.certainty < DOUBTFUL_BELOW) ? { ...region, doubtful: true } : region;
}

/**
 * Captions that stand far apart on one plate may be those of neighbours whose seam was missed, and a tap in the middle
 * would hit either. Cutting between them is right then, and harmless for a row with a name and a value.
 */
function cutBetweenCaptions(control: Box, caption: readonly Line[]): Region[] {
  const lines = caption.toSorted((a, b) => a.bounds.x - b.bounds.x);
  const { bounds } = control;
  let end = Number.NEGATIVE_INFINITY;
  for (const [index, line] of lines.entries()) {
    const cut = Math.round((end + line.bounds.x) / 2);
    if (index > 0 && line.bounds.x - end > APART_HEIGHTS * line.bounds.height && cut > bounds.x) {
      const rest = { ...bounds, x: cut, width: bounds.x + bounds.width - cut };
      return [
        regionOf({ ...control, bounds: { ...bounds, width: cut - bounds.x } }, lines.slice(0, index)),
        ...cutBetweenCaptions({ ...control, bounds: rest }, lines.slice(index)),
      ];
    }
    end = Math.max(end, line.bounds.x + line.bounds.width);
  }
  return [regionOf(control, caption)];
}

export function regionsOf(controls: readonly Box[], lines: readonly Line[]): Region[] {
  const smallestFirst = controls.toSorted((a, b) => area(a.bounds) - area(b.bounds));
  const captions = new Map(smallestFirst.map((control): [Box, Line[]] => [control, []]));
  const loose: Line[] = [];
  for (const line of lines.filter(isBelieved)) {
    const owner = smallestFirst.find((control) => shareInside(line.bounds, control.bounds) >= CAPTION_SHARE);
    ((owner && captions.get(owner)) ?? loose).push(line);
  }
  const regions: Region[] = [];
  for (const [control, caption] of captions) {
    if (caption.length > MOST_CAPTION_LINES) loose.push(...caption);
    else regions.push(...cutBetweenCaptions(control, caption));
  }
  return inReadingOrder([...regions, ...loose.map((line) => regionOf(line, [line]))]);
}
