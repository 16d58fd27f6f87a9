// Whether a control that did nothing should have done something.
import { isSameSurface, type Surface } from '../../core/comparison.ts';
import { gap } from '../../core/geometry.ts';
import { hasWords } from '../../core/layout/pieces.ts';
import { isSameCaption } from '../../core/select/caption.ts';
import type { Control, Screen } from '../map/format.ts';
import { leaves } from './kinds.ts';
import { goesBack, isAnswer, worksUnseen } from './words.ts';

/** The same control on another screen. */
export interface Twin {
  readonly screen: Screen;
  readonly control: Control;
}

const MOST_DEAD = 2;

const surface = (colour: number): Surface => ({ colour, isClosed: true, inkShare: 0 });

const hasColourOf = ({ colour: a }: Control, { colour: b }: Control): boolean =>
  a !== undefined && b !== undefined && isSameSurface(surface(a), surface(b));

/** A badge, a disabled button and a chosen tab are plates with words too. None has the colour of a button that works. */
function looksLive(screens: readonly Screen[], control: Control): boolean {
  const working = screens
    .flatMap(({ controls }) => controls)
    .filter(({ tries, silences }) => tries > 0 && silences === 0);
  return working.some((other) => hasColourOf(other, control));
}

/** Enter has led on, and no caption that was pressed ever has: the game's menus may not take the pointer at all. */
function mayBeKeysOnly(screens: readonly Screen[]): boolean {
  const ways = screens.flatMap((screen) => screen.controls.filter((control) => leaves(screen, control)));
  return (
    ways.some(({ key }) => key === 'key:Enter') &&
    !ways.some(({ kind, caption }) => kind === 'press' && hasWords(caption))
  );
}

export function mayBeDead(
  screens: readonly Screen[],
  screen: Screen,
  control: Control,
  twins: readonly Twin[],
): boolean {
  const { role, caption, isInherited, colour, isDrawn } = control;
  if (role !== 'button' || isInherited || !hasWords(caption) || /[:：]/.test(caption) || worksUnseen(caption))
    return false;
  // A picture is often read as a letter or two.
  if (isDrawn && /^[^\p{Lo}]{1,2}$/u.test(caption) && !isAnswer(caption)) return false;
  if (isDrawn && (colour === undefined || !looksLive(screens, control) || mayBeKeysOnly(screens))) return false;
  // Several that do nothing are locked levels or the like, and so is one with a padlock.
  const silent = screen.controls.filter((other) => other.role === 'button' && other.key !== '' && other.silences > 0);
  const hasLock = screen.controls.some(
    ({ icon, bounds }) => icon === 'lock' && bounds && control.bounds && gap(bounds, control.bounds) < bounds.height,
  );
  if (isDrawn && (silent.length > MOST_DEAD || hasLock)) return false;
  // The tab of this very screen.
  const leadsHere = !goesBack(caption) && twins.some((twin) => twin.control.outcome?.to === screen.id);
  return !leadsHere && !isSameCaption(caption, screen.name);
}

/** A tab is known for what it is only once it has been pressed from another. */
export function isDead(screens: readonly Screen[], screen: Screen, control: Control, twins: readonly Twin[]): boolean {
  const isNeighbour = ({ id }: Screen): boolean => screen.controls.some(({ outcome }) => outcome?.to === id);
  const isOpen =
    !goesBack(control.caption) &&
    twins.some((twin) => twin.control.tries === 0 && isNeighbour(twin.screen) && !twin.screen.isModal);
  return control.silences >= 2 && !isOpen && mayBeDead(screens, screen, control, twins);
}
