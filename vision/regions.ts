// From boxes and readings to regions: each control with its caption, in reading order.
import { area, centre, contains, grow, intersect, type Size, shareInside, whole } from '../src/core/geometry.ts';
import { inReadingOrder } from '../src/core/reading-order.ts';
import type { Region } from '../src/core/vision.ts';
import type { Box } from './detect/box.ts';
import { DOUBTFUL_BELOW, FOREIGN, type Reading, WORDED } from './read/recogniser.ts';

export interface Line extends Box, Reading {}

/** The detector's score and the reading's confidence, multiplied. Scenery that passed for text fails on both. */
const LEAST_BELIEF = 0.3;
/** One letter is weak evidence: many icons and much scenery look like one. */
const LEAST_BELIEF_IN_ONE_LETTER = 0.6;
/** A line that the detector is this sure of is something, even if it cannot be read. */
const SURE_LINE = 0.9;
/** An arrow or a bar of ticks looks as much like text as like a control, so neither score is high. */
const LIKELY_SIGN = 0.5;
/** In pixels. A line's box hugs its ink, and a control's has this much room around it. */
const SIGN_MARGIN = 2;
/** The share of a line that must lie on a control for it to be the caption. */
const CAPTION_SHARE = 0.6;
/** A control that holds more lines is a panel or a list, whose lines are worth more as regions of their own. */
const MOST_CAPTION_LINES = 4;
/** Gaps, in line heights, that are no space between words and no step to a caption's next line. */
const APART = { across: 2, down: 1 };
/** In line heights. A caption that wraps leaves less between its lines. */
const ROW_GAP = 0.55;
/** A tap on a caption always works, and one in the middle of a wrong box may not. Below this the caption stands alone. */
const SURE_PLATE = 0.75;
/** Under lines that lie apart there may be a card, which is a control, or only a panel. */
const SURE_CARD = 0.85;

const lettersOf = ({ text, script }: Line): number =>
  [...text].filter((character) => WORDED.test(character) || (script && character === FOREIGN)).length;

export function isBelieved(line: Line): boolean {
  const letters = lettersOf(line);
  if (letters > 1 && line.score >= SURE_LINE) return true;
  const isWord = letters > 1 || /[\p{Script=Hangul}\p{Script=Han}]/u.test(line.text);
  return letters > 0 && line.score * line.confidence >= (isWord ? LEAST_BELIEF : LEAST_BELIEF_IN_ONE_LETTER);
}

/** In scenery the recogniser reads nothing at all, not even a sign. */
const isSign = (line: Line): boolean =>
  line.text === '' ? line.score >= SURE_LINE : line.score >= LIKELY_SIGN && lettersOf(line) <= 1;

function regionOf({ kind, bounds, score }: Box, lines: readonly Line[]): Region {
  const ordered = inReadingOrder(lines);
  const text = ordered.map((line) => line.text);
  const otherReadings = ordered.flatMap(({ others = [] }, at) => others.map((other) => text.with(at, other).join(' ')));
  const plain = { kind, text: text.join(' '), bounds, score: Math.round(score * 100) / 100 };
  const script = lines.find((line) => line.script)?.script;
  const region = { ...plain, ...(otherReadings.length > 0 && { otherReadings }), ...(script && { script }) };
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
    if (index > 0 && line.bounds.x - end > APART.across * line.bounds.height && cut > bounds.x) {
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

/**
 * The same for a stack of buttons that touch: lines of one size, with more room between them than a caption that wraps
 * leaves. Undefined if these are not such lines.
 */
function cutIntoRows(control: Box, caption: readonly Line[]): Region[] | undefined {
  const lines = caption.toSorted((a, b) => a.bounds.y - b.bounds.y);
  const seams = lines.slice(1).map(({ bounds: below }, index) => {
    const above = lines[index]?.bounds ?? below;
    const [least, most] = [Math.min(above.height, below.height), Math.max(above.height, below.height)];
    const room = below.y - above.y - above.height;
    return room > ROW_GAP * most && room < APART.down * 2 * most && least > 0.7 * most
      ? Math.round(below.y - room / 2)
      : undefined;
  });
  if (seams.length === 0 || seams.includes(undefined)) return undefined;
  const { bounds } = control;
  return lines.map((line, index) => {
    const [top, bottom] = [seams[index - 1] ?? bounds.y, seams[index] ?? bounds.y + bounds.height];
    return regionOf({ ...control, bounds: { ...bounds, y: top, height: bottom - top } }, [line]);
  });
}

function isOneCaption(lines: readonly Line[]): boolean {
  const boxes = lines.map(({ bounds }) => bounds).sort((a, b) => a.y - b.y);
  const follows = boxes.every(({ y, height }, index) => {
    const above = boxes[index - 1];
    return !above || y - above.y - above.height <= APART.down * Math.max(height, above.height);
  });
  return follows && lines.length <= MOST_CAPTION_LINES;
}

export function regionsOf(controls: readonly Box[], lines: readonly Line[], picture: Size): Region[] {
  const smallestFirst = controls.toSorted((a, b) => area(a.bounds) - area(b.bounds));
  const captions = new Map(smallestFirst.map((control): [Box, Line[]] => [control, []]));
  const loose: Line[] = [];
  const regions: Region[] = [];
  for (const line of lines) {
    const owner = smallestFirst.find((control) => shareInside(line.bounds, control.bounds) >= CAPTION_SHARE);
    if (isBelieved(line)) ((owner && captions.get(owner)) ?? loose).push(line);
    else if (!owner && isSign(line)) {
      const bounds = intersect(grow(line.bounds, SIGN_MARGIN), whole(picture)) ?? line.bounds;
      regions.push(regionOf({ kind: 'control', bounds, score: line.score }, []));
    }
  }
  const words = lines.filter((line) => isBelieved(line) && lettersOf(line) > 2);
  for (const [control, caption] of captions) {
    const touchesWords = words.some(
      ({ bounds }) => contains(control.bounds, centre(bounds)) || contains(bounds, centre(control.bounds)),
    );
    const rows = cutIntoRows(control, caption);
    if (control.score < SURE_PLATE && touchesWords) loose.push(...caption);
    else if (rows) regions.push(...rows);
    else if (isOneCaption(caption)) regions.push(...cutBetweenCaptions(control, caption));
    else {
      const isCard = control.score >= SURE_CARD && caption.length <= MOST_CAPTION_LINES;
      const [title, ...rest] = inReadingOrder(caption);
      if (isCard && title) regions.push(regionOf(control, [title]));
      loose.push(...(isCard ? rest : caption));
    }
  }
  return inReadingOrder([...regions, ...loose.map((line) => regionOf(line, [line]))]);
}
