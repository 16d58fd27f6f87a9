// The check between the last capture and the press. It must take only milliseconds, so it compares pixels and reads nothing.
import { type Comparer, hintsFor, isUnchanged } from '../comparison.ts';
import { area, grow, type Point, type Rect, sameSize, shareInside } from '../geometry.ts';
import type { Shape } from '../layout/pieces.ts';
import type { Picture } from '../vision.ts';
import { type Aim, contextIn, type PixelLook } from './aim.ts';
import { isOnlyTime } from './timers.ts';

/** A changed patch that takes this share of the frame may be a dialog. */
const PANEL_SHARE = 0.015;

/** A look in which the target has passed the full verdict, and the places that must stay as they are in it. */
export interface Watched {
  readonly look: PixelLook;
  readonly aim: Aim;
  readonly clues: readonly Shape[];
  /** Nothing in the window moves by itself, so a large change anywhere is news. */
  readonly isStill: boolean;
  /** The places that were seen to change by themselves. */
  readonly ticking: readonly Rect[];
}

export function watch(
  vision: Comparer,
  look: PixelLook,
  aim: Aim,
  isStill: boolean,
  ticking: readonly Rect[] = [],
): Watched {
  const clues = contextIn(vision, look, aim).clues.filter(
    (clue) => !isOnlyTime(clue.text) && !ticking.some((place) => shareInside(place, clue.bounds) > 0.5),
  );
  return { look, aim, clues, isStill, ticking };
}

/** Whether the target and its context are unchanged in `picture`, in which the mouse is at `pointer`. */
export function looksTheSame(
  vision: Comparer,
  { look, aim, clues }: Watched,
  picture: Picture,
  pointer?: Point,
): boolean {
  const holds = ({ bounds, text, isControl }: Shape): boolean =>
    isUnchanged(
      vision.compare(look.picture, picture, bounds, {
        ...hintsFor(text, look, { pointer }),
        ...(!isControl && { worded: true }),
      }),
    );
  return sameSize(picture, look.picture) && holds(aim) && clues.every(holds);
}

/** Whether a dialog may have opened in a still window. The target's own highlight does not count. */
export function mayShowPanel(vision: Comparer, { look, aim, isStill }: Watched, picture: Picture): boolean {
  if (!isStill) return false;
  const line = grow(aim.bounds, picture.width, aim.bounds.height);
  return vision
    .difference(look.picture, picture)
    .patches()
    .some((patch) => area(patch) >= PANEL_SHARE * area(picture) && shareInside(patch, line) < 1);
}
