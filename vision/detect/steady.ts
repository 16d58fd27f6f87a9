// Which candidate boxes count. Looks are compared with each other, so a box must not come, go or twitch by chance.
import { area, grow, intersect, iou, type Rect, shareInside, whole } from '../../src/core/geometry.ts';
import type { Picture } from '../../src/core/vision.ts';
import { isPlain, samePixels } from '../pixels.ts';
import type { Box } from './box.ts';

/** Text has the lower bar because the recogniser checks it afterwards. */
const LEAST_SCORE = { control: 0.45, text: 0.4 };
/** How much lower the bar is for a box that the last look had, and how much higher for a new one on old pixels. */
const HYSTERESIS = 0.2;
/** Nothing smaller can be read or hit. A lone 1 is very narrow. */
const LEAST_HEIGHT = 5;
const LEAST_WIDTH = { control: 5, text: 2 };
/** Edges that moved by no more than this, in pixels, have not moved. */
const TWITCH = 2;
/** A control's edges waver with the scenery behind it, by up to this share of its shorter side. */
const CONTROL_TWITCH = 0.1;
/** Out of 255. The network can expect a row of controls to go on where there is nothing to see. */
const PLAIN_TOLERANCE = 10;
const SAME_BOX_IOU = 0.6;
/** A box that lies this much inside a better one of its kind is a piece of that one. Lines never overlap by right. */
const PIECE_SHARE = { control: 0.7, text: 0.5 };
/** A control this many times another's area is a card or a bar, which can hold controls of its own. */
const HOLDER_AREAS = 10;

export interface Sighting {
  readonly picture: Picture;
  readonly boxes: readonly Box[];
}

function withoutPieces(boxes: readonly Box[]): Box[] {
  const kept: Box[] = [];
  for (const box of boxes.toSorted((a, b) => b.score - a.score)) {
    const repeats = ({ kind, bounds }: Box): boolean => {
      if (kind !== box.kind) return false;
      const [small, large] = area(bounds) < area(box.bounds) ? [bounds, box.bounds] : [box.bounds, bounds];
      return (
        shareInside(small, large) > PIECE_SHARE[kind] && (kind === 'text' || area(large) < HOLDER_AREAS * area(small))
      );
    };
    if (!kept.some(repeats)) kept.push(box);
  }
  return kept;
}

function edgeShift(a: Rect, b: Rect): number {
  const [across, down] = [a.x - b.x, a.y - b.y];
  return Math.max(...[across, down, across + a.width - b.width, down + a.height - b.height].map(Math.abs));
}

const twitchOf = ({ kind, bounds }: Box): number =>
  Math.max(TWITCH, kind === 'control' ? CONTROL_TWITCH * Math.min(bounds.width, bounds.height) : 0);

export function steadyBoxes(candidates: readonly Box[], picture: Picture, before: Sighting | undefined): Box[] {
  const isUntouched = (bounds: Rect): boolean => {
    // Letters added to a line's end lie outside its old box.
    const around = intersect(grow(bounds, Math.min(bounds.width, bounds.height), TWITCH), whole(picture));
    return before !== undefined && around !== undefined && samePixels(before.picture, picture, around);
  };
  const untouched = new Set(before?.boxes.filter((box) => isUntouched(box.bounds)));
  // With no box in common, the last picture was another screen and says nothing about this one.
  const sameScreen = untouched.size > 0;
  const fresh = candidates.flatMap((box) => {
    if (box.bounds.height < LEAST_HEIGHT || box.bounds.width < LEAST_WIDTH[box.kind]) return [];
    if (isPlain(picture, intersect(grow(box.bounds, TWITCH), whole(picture)) ?? box.bounds, PLAIN_TOLERANCE)) return [];
    const old = before?.boxes.find(({ kind, bounds }) => kind === box.kind && iou(bounds, box.bounds) > SAME_BOX_IOU);
    if (old && untouched.has(old)) return [];
    if (old && edgeShift(old.bounds, box.bounds) <= twitchOf(old)) {
      return box.score >= LEAST_SCORE[box.kind] - HYSTERESIS ? [{ ...box, bounds: old.bounds }] : [];
    }
    if (box.score < LEAST_SCORE[box.kind]) return [];
    return box.score < LEAST_SCORE[box.kind] + HYSTERESIS && sameScreen && isUntouched(box.bounds) ? [] : [box];
  });
  return withoutPieces([...untouched, ...fresh]);
}
