// Bare text that may be an entry of a menu.
import type { Rect } from '../../core/geometry.ts';
import type { Control, Screen } from '../map/format.ts';

/** Bare texts that did nothing: on one screen, in one column of it, and in an app where none ever has. */
const TRIES = { screen: 5, column: 2, app: 12 };

/** Entries of one menu have one size, start or are centred alike, and stand further apart than wrapped lines. */
export function linesUp(a: Rect | undefined, b: Rect | undefined): boolean {
  if (!a || !b) return false;
  const height = Math.max(a.height, b.height);
  const isAligned = Math.min(Math.abs(a.x - b.x), Math.abs(a.x + a.width / 2 - b.x - b.width / 2)) < height / 2;
  const pitch = Math.abs(a.y - b.y) / height;
  return Math.min(a.height, b.height) > 0.65 * height && isAligned && pitch > 1.3 && pitch < 5.5;
}

const isSilent = ({ silences }: Control): boolean => silences > 0;

/** `tried` are the bare texts of the whole map that have been pressed. `isAllThereIs`: the screen has no buttons. */
export function oddsOfEntry(
  { id, controls }: Screen,
  control: Control,
  tried: readonly Control[],
  isAllThereIs: boolean,
): 'likely' | 'unlikely' | 'none' {
  const labelled = controls.filter(({ role, key }) => role !== 'text' && key === control.key);
  if (labelled.some((each) => each.harm || (each.outcome && (each.outcome.to !== id || each.gain !== 0))))
    return 'none';
  const own = controls.filter(({ role }) => role === 'text');
  const column = own.filter(({ bounds }) => linesUp(bounds, control.bounds));
  const works = (some: readonly Control[]): boolean => some.some((each) => each.tries > 0 && !isSilent(each));
  if (works(column)) return 'likely';
  const failures = own.filter(isSilent).length;
  if (failures >= TRIES.screen && (!works(own) || failures >= 2 * TRIES.screen)) return 'none';
  if (!works(tried) && tried.length >= TRIES.app) return 'unlikely';
  const isInMenu = column.length > 0 && column.filter(isSilent).length < TRIES.column;
  return isInMenu || (isAllThereIs && failures === 0) || (works(own) && failures < TRIES.column)
    ? 'likely'
    : 'unlikely';
}
