// What a region looks like. It is for callers to read and to select by. The guard and the tracker never use it.
import type { Role } from './vocabulary.ts';

export const DRAWN_ROLES = [
  'button',
  'checkbox',
  'radio',
  'switch',
  'slider',
  'tab',
  'combobox',
  'textbox',
  'scrollbar',
  'listitem',
] as const satisfies readonly Role[];
export type DrawnRole = (typeof DRAWN_ROLES)[number];

/** Here `doubtful` is about the label. */
export type DrawnState = 'checked' | 'unchecked' | 'selected' | 'disabled' | 'doubtful';

/** The meanings that a wordless symbol can have. */
export const ICONS = `
  add remove close check up down left right menu more settings tools home search zoom-in zoom-out help info warning play
  pause stop fast-forward rewind skip undo redo refresh save open new copy edit erase delete download upload share filter
  sort list grid fullscreen minimize lock unlock visible hidden sound mute music camera chat mail notification user group
  shop money gift inventory map location globe flag trophy star heart clock calendar chart book dice gamepad keyboard
  display exit power pin pointer move attack shield build`
  .trim()
  .split(/\s+/);

/** Other names that a selector may use. Pixels cannot tell a "back" arrow from any other that points left. */
export const ICON_ALIASES: Readonly<Record<string, string>> = { back: 'left', forward: 'right', rotate: 'refresh' };

export const ICON_NAMES = [...ICONS, ...Object.keys(ICON_ALIASES)];

/** Each part is left out unless it is sure. */
export interface Appearance {
  readonly role?: DrawnRole | undefined;
  readonly states?: readonly DrawnState[] | undefined;
  /** One of `ICONS`. */
  readonly icon?: string | undefined;
  /** The text of another region that names this one. */
  readonly label?: string | undefined;
  /** A thumb's place, from 0 to 1. A vertical slider counts from the bottom, and a scrollbar from the top. */
  readonly position?: number | undefined;
}

/** Undefined where the pixels leave it open. */
export function looksChecked({ states }: Appearance = {}): boolean | undefined {
  if (states?.includes('checked')) return true;
  return states?.includes('unchecked') ? false : undefined;
}

export const isToggle = (role: Role | undefined): boolean =>
  role === 'checkbox' || role === 'radio' || role === 'switch';

/** The text in such a region is its value, and not its name. */
export const showsValue = (role: Role | undefined): boolean => role === 'textbox' || role === 'combobox';

/** Two estimates of a thumb that has not moved differ by less. */
export const POSITION_TOLERANCE = 0.05;

/** Whether a state or a position has changed. One that was or is unknown has not. */
export function hasOtherValue(now: Appearance = {}, was: Appearance = {}): boolean {
  const [isOn, wasOn] = [looksChecked(now), looksChecked(was)];
  if (isOn !== undefined && wasOn !== undefined) return isOn !== wasOn;
  if (now.position === undefined || was.position === undefined) return false;
  return Math.abs(now.position - was.position) > POSITION_TOLERANCE;
}
