// Bringing an element into a state. Nothing is sent if it is there already, and the state is read back.

import type { ElementAction } from '../../core/adapter.ts';
import { isOn } from '../../core/check/state.ts';
import { sameObject } from '../../core/identity/fate.ts';
import { describe, type ElementItem, type Item, type Look } from '../../core/look/look.ts';
import { has, isCheckable } from '../../core/vocabulary.ts';
import type { EngineContext } from '../context.ts';
import type { Route } from '../options.ts';
import { clickAt } from '../press/press.ts';
import type { Aimed } from '../resolve/targets.ts';
import { leaveWrittenField } from '../write/leaving.ts';
import type { Sent } from './act.ts';
import { perform, readBack, writeIgnored } from './elements.ts';
import { takeKeyboard } from './keys.ts';
import { pressIfActionUnsafe } from './real-press.ts';

export interface Goal {
  /** What the element then is, as in "checked". */
  readonly state: string;
  readonly action: (item: Item) => Exclude<ElementAction, { text: string }>['kind'];
  readonly isMet: (item: Item) => boolean;
}

export const CHECKED: Goal = {
  state: 'checked',
  action: () => 'toggle',
  isMet: (item) => isOn(item) && !has(item, 'mixed'),
};
export const UNCHECKED: Goal = {
  state: 'unchecked',
  action: () => 'toggle',
  isMet: (item) => !isOn(item) && !has(item, 'mixed'),
};
export const EXPANDED: Goal = { state: 'expanded', action: () => 'expand', isMet: (item) => has(item, 'expanded') };
export const COLLAPSED: Goal = {
  state: 'collapsed',
  action: () => 'collapse',
  isMet: (item) => !has(item, 'expanded'),
};
export const FOCUSED: Goal = { state: 'focused', action: () => 'focus', isMet: (item) => has(item, 'focused') };
export const SELECTED: Goal = {
  state: 'selected',
  action: (item) => (isCheckable(item) ? 'activate' : 'select'),
  isMet: (item) => has(item, isCheckable(item) ? 'checked' : 'selected'),
};

export async function reach(
  context: EngineContext,
  aimed: Aimed,
  item: ElementItem,
  goal: Goal,
  route: Route,
): Promise<Sent> {
  const { state, isMet } = goal;
  if (isMet(item))
    return { via: 'accessibility', summary: `${describe(item)} is already ${state}`, needless: true, value: state };
  // A toolkit reports no focus in a window that does not have it.
  if (goal === FOCUSED) await takeKeyboard(aimed);
  const send = async (): Promise<Omit<Sent, 'summary'>> => {
    const pressed = goal === FOCUSED ? undefined : await pressIfActionUnsafe(context, aimed, item, route);
    if (pressed) return pressed;
    if (await perform(aimed, item, { kind: goal.action(item) }, route)) return { via: 'accessibility' };
    return clickAt(context, aimed, {});
  };
  const judge = (now: ElementItem | undefined): Partial<Sent> => {
    if (now && !isMet(now)) throw writeIgnored(`${describe(now)} did not become ${state}.`, { reason: 'unchanged' });
    return now ? { verified: true, value: state } : {};
  };

  if (goal !== FOCUSED) await leaveWrittenField(context, aimed, { kind: goal.action(item) }, route);
  const sent = await send();
  let now = await readBack(aimed, item, (fresh) => isMet(fresh) || isOn(fresh) !== isOn(item));
  // A mixed checkbox goes to one end first, and the toolkit chooses which.
  if (now && has(item, 'mixed') && !isMet(now) && isOn(now) !== isOn(item)) {
    await send();
    now = await readBack(aimed, item, isMet);
  }
  const confirm = (after: Look): Partial<Sent> => judge(sameObject(item, after));
  return { ...sent, summary: `${state} ${describe(item)}`, verified: false, ...judge(now), confirm };
}
