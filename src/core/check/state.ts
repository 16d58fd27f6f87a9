import { type DrawnState, isToggle, looksChecked } from '../appearance.ts';
import { controlNamedBy } from '../layout/region-labels.ts';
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
export const isOn = (item: Item): boolean =>
  has(item, 'checked') || has(item, 'pressed') || looksChecked(item.appearance) === true;

export const canBeOn = (item: Item): boolean =>
  isCheckable(item) || isToggle(item.appearance?.role) || /toggle/i.test(item.nativeRole) || isOn(item);

function regionHolds({ appearance }: Item, question: Question): boolean | undefined {
  if (question === 'offscreen') return false;
  const shows = (state: DrawnState): true | undefined => appearance?.states?.includes(state) || undefined;
  if (question === 'selected' || question === 'disabled') return shows(question);
  if (question === 'enabled') return shows('disabled') && false;
  const isChecked = looksChecked(appearance);
  if (isChecked === undefined || (question !== 'checked' && question !== 'unchecked')) return undefined;
  return isChecked === (question === 'checked');
}

/** A checkbox's label has no state, so a question about one goes to its box. */
export const subjectOf = (items: readonly Item[], item: Item, question: Question | undefined): Item =>
  question === 'checked' || question === 'unchecked' ? controlNamedBy(items, item, canBeOn) : item;

/** Undefined where it cannot be known: pixels show that a region is there, and at most the states that it lists. */
export function holdsState(item: Item, question: Question): boolean | undefined {
  if (question === 'visible') return !has(item, 'offscreen');
  if (isRegion(item)) return regionHolds(item, question);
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
