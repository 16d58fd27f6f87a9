import { type Item, isRegion } from '../look/look.ts';
import { has, isCheckable, oneOf } from '../vocabulary.ts';

/** What `is` and `expect --state` can ask. */
export const QUESTIONS = [
  'visible',
  'offscreen',
  'enabled',
  'disabled',
  'checked',
  'unchecked',
  'mixed',
  'pressed',
  'selected',
  'expanded',
  'collapsed',
  'focused',
  'editable',
  'readonly',
] as const;
export type Question = (typeof QUESTIONS)[number];

const isTypedInto = oneOf('textbox', 'spinbutton');

/** A toggle button is pressed where a checkbox is checked. */
export const isOn = (item: Item): boolean => has(item, 'checked') || has(item, 'pressed');

export const canBeOn = (item: Item): boolean => isCheckable(item) || /toggle/i.test(item.nativeRole) || isOn(item);

/** Undefined where it cannot be known: pixels show that a region is there, and no more. */
export function holdsState(item: Item, question: Question): boolean | undefined {
  if (question === 'visible') return !has(item, 'offscreen');
  if (isRegion(item)) return question === 'offscreen' ? false : undefined;
  switch (question) {
    case 'enabled':
      return !has(item, 'disabled');
    case 'checked':
      return isOn(item);
    case 'unchecked':
      return canBeOn(item) && !isOn(item) && !has(item, 'mixed');
    case 'editable':
      return (isTypedInto(item) || has(item, 'editable')) && !has(item, 'readonly') && !has(item, 'disabled');
    default:
      return has(item, question);
  }
}
