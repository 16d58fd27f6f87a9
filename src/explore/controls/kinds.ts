// What a control is for, by its caption and by what it has done.
import type { Control, Screen } from '../map/format.ts';
import { MAX_MISSES } from '../map/routes.ts';
import { goesBack, goesOn } from './words.ts';

/** What a try has added to the map: a new kind of screen, one like another, or only new words. */
export const GAINS = { family: 1, screen: 0.5, words: 0.25 };

/** What a try costs. Those below 1 are the order within a screen, whose way out comes last. */
export const COSTS = {
  field: 0,
  caption: 0.1,
  entry: 0.3,
  goOn: 0.4,
  icon: 0.5,
  toggle: 0.6,
  scroll: 0.7,
  again: 0.8,
  exit: 0.9,
  inheritedExit: 1,
  gesture: 1.2,
  slider: 2,
  tried: 2.5,
  text: 3.5,
  quit: 5,
  sampled: 7,
  disruptive: 9,
  secondPass: 11,
};

/** In pixels. A toolkit that draws its own title bar has the window's Close there. */
const TITLE_BAR = 48;

export const isExit = ({ kind, caption, icon = '' }: Control): boolean =>
  kind === 'press'
    ? goesBack(caption) || ['close', 'left', 'home'].includes(icon)
    : kind === 'back' || kind === 'close' || (kind === 'key' && caption !== 'Enter');

export const advances = ({ kind, caption, icon = '' }: Control): boolean =>
  kind === 'press' ? goesOn(caption) || ['right', 'skip'].includes(icon) : kind === 'tap' || caption === 'Enter';

/** A captioned button of the screen's own, other than a way back. */
export const isButton = (control: Control): boolean =>
  control.role === 'button' && control.key !== '' && !isExit(control) && !control.isInherited;

export const leaves = ({ id }: Screen, { outcome, misses }: Control): boolean =>
  outcome !== undefined && outcome.to !== id && outcome.to !== 'outside' && misses < MAX_MISSES;

export const hasWayOut = (screen: Screen): boolean => screen.controls.some((control) => leaves(screen, control));

/** The Close in the title bar of a main window. A dialog, a page and a phone each have a gesture to go back by. */
export function closesApp({ size, controls }: Screen, control: Control): boolean {
  const { isDrawn, bounds } = control;
  const isInCorner = bounds !== undefined && bounds.y <= TITLE_BAR && bounds.x + 3 * bounds.width >= size.width;
  const isMain = !controls.some(({ kind, key }) => kind === 'close' || kind === 'back' || key === 'key:Back');
  return !isDrawn && isInCorner && isMain && isExit(control);
}
