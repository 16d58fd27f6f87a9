// Commands that put an element into a state.
import { z } from 'zod';
import { describeTarget } from '../../core/act/target.ts';
import { looksChecked } from '../../core/appearance.ts';
import { canBeOn, isOn } from '../../core/check/state.ts';
import { TapsightError } from '../../core/errors.ts';
import { type Item, shownRole } from '../../core/look/look.ts';
import { has, isInteractive, oneOf } from '../../core/vocabulary.ts';
import { type ActionData, act } from '../../engine/act/act.ts';
import { chooseOption } from '../../engine/act/choose.ts';
import { chooseDrawnOption, mayDropDown } from '../../engine/act/drawn-choice.ts';
import { setDrawnToggle } from '../../engine/act/drawn-toggle.ts';
import { appearanceNow, atLabelled, isAtRegion } from '../../engine/act/drawn-values.ts';
import { notFor, usable } from '../../engine/act/elements.ts';
import {
  CHECKED,
  COLLAPSED,
  EXPANDED,
  FOCUSED,
  type Goal,
  reach,
  SELECTED,
  UNCHECKED,
} from '../../engine/act/states.ts';
import { clickAt } from '../../engine/press/press.ts';
import { type Aimed, aim } from '../../engine/resolve/targets.ts';
import { phrase } from '../../syntax/arguments.ts';
import { type Command, type Context, command } from '../command.ts';
import { routing, targeted } from '../options.ts';
import { renderAction } from '../render/action.ts';

const stateArgs = z.strictObject({ ...routing, ...targeted });

interface Change {
  readonly suits: (item: Item) => boolean;
  readonly goal: (item: Item) => Goal;
  /** A click on a region does the same whatever state the region is in, so that state need not be known. */
  readonly isClick?: boolean;
  /** Whether a drawn checkbox should end up checked, given whether it is. */
  readonly turnsOn?: (isChecked: boolean) => boolean;
}

async function change(
  context: Context,
  args: z.output<typeof stateArgs>,
  named: Aimed,
  how: Change,
): Promise<ActionData> {
  const aimed = how.turnsOn ? atLabelled(named, canBeOn) : named;
  const { target } = aimed;
  if (target.kind === 'element') {
    const item = usable(aimed, target);
    const goal = how.goal(item);
    if (!how.suits(item)) throw notFor(item, `cannot be ${goal.state}`, 'Check the ref, or use `click`.');
    return act(context, args, aimed, () => reach(context, aimed, item, goal, args));
  }
  if (how.turnsOn && isAtRegion(aimed) && canBeOn(aimed.target.item)) {
    const { item } = aimed.target;
    const isChecked = looksChecked(appearanceNow(aimed));
    const wanted = isChecked === undefined ? undefined : how.turnsOn(isChecked);
    const isRefused = shownRole(item) === 'radio' && isChecked && !wanted;
    if (wanted !== undefined && !isRefused) {
      return act(context, args, aimed, () => setDrawnToggle(context, aimed, wanted, args));
    }
    if (isRefused && !how.isClick)
      throw notFor(item, 'cannot be unchecked', 'Check another of its group, or `click` it.');
  }
  if (!how.isClick) {
    throw new TapsightError('NOT_SUPPORTED', `Cannot tell from pixels what state ${describeTarget(target)} is in.`, {
      hint: 'Look at the image, and `click` it if it needs changing.',
      details: { reason: 'unknown' },
    });
  }
  return act(context, args, aimed, async () => ({
    ...(await clickAt(context, aimed, args)),
    summary: `clicked ${describeTarget(target)}`,
  }));
}

function stateCommand<const Name extends string>(
  name: Name,
  summary: string,
  how: Change,
): Command<Name, typeof stateArgs, ActionData> {
  return {
    name,
    group: 'Edit',
    summary,
    example: `${name} @k3f9x2:e3`,
    effect: 'acts',
    args: stateArgs,
    positionals: ['ref'],
    run: async (args, context) => change(context, args, await aim(context, args, how.suits), how),
    render: renderAction,
  };
}

const unfolds = (item: Item): boolean => has(item, 'expanded') || has(item, 'collapsed');
const isRadio = oneOf('radio', 'menuitemradio');

export const focus = stateCommand('focus', 'Give an element the keyboard focus', {
  suits: isInteractive,
  goal: () => FOCUSED,
  isClick: true,
});
export const toggle = stateCommand('toggle', 'Flip a checkbox, a switch or a toggle button', {
  suits: canBeOn,
  goal: (item) => (isOn(item) ? UNCHECKED : CHECKED),
  isClick: true,
  turnsOn: (isChecked) => !isChecked,
});
export const check = stateCommand('check', 'Turn a checkbox, a switch or a radio button on, unless it is on', {
  suits: canBeOn,
  goal: () => CHECKED,
  turnsOn: () => true,
});
export const uncheck = stateCommand('uncheck', 'Turn a checkbox or a switch off, unless it is off', {
  suits: (item) => canBeOn(item) && !(isRadio(item) && isOn(item)),
  goal: () => UNCHECKED,
  turnsOn: () => false,
});
export const expand = stateCommand('expand', 'Open a tree item, a section or a menu, unless it is open', {
  suits: unfolds,
  goal: () => EXPANDED,
});
export const collapse = stateCommand('collapse', 'Close a tree item, a section or a menu, unless it is closed', {
  suits: unfolds,
  goal: () => COLLAPSED,
});

const isChoice = oneOf('tab', 'option', 'listitem', 'treeitem', 'cell', 'radio', 'menuitemradio');
const offersChoices = oneOf('combobox', 'listbox', 'list', 'tablist', 'table', 'tree', 'group', 'menu');

export const select = command({
  name: 'select',
  group: 'Edit',
  summary: 'Select a tab, a row or a radio button. With OPTION, pick that one in a combobox or a list',
  example: 'select @k3f9x2:e8 "Large"',
  effect: 'acts',
  fieldValue: 'written',
  args: stateArgs.extend({ option: phrase('The name of an option') }),
  positionals: ['ref', 'option'],
  async run({ option, ...args }, context) {
    const aimed = await aim(
      context,
      args,
      option === undefined ? isChoice : (item) => offersChoices(item) || mayDropDown(item),
    );
    const { target } = aimed;
    if (option === undefined)
      return change(context, args, aimed, { suits: isChoice, goal: () => SELECTED, isClick: true });
    const box = atLabelled(aimed, mayDropDown);
    if (isAtRegion(box) && mayDropDown(box.target.item))
      return act(context, args, box, () => chooseDrawnOption(context, box, option, args));
    if (target.kind !== 'element') {
      throw new TapsightError('NOT_SUPPORTED', `Cannot tell from pixels which options ${describeTarget(target)} has.`, {
        hint: '`click` it, then click the option in the change report.',
      });
    }
    const item = usable(aimed, target);
    if (!offersChoices(item)) throw notFor(item, 'has no options', 'Aim at a combobox or a list, or leave out OPTION.');
    return act(context, args, aimed, () => chooseOption(context, aimed, item, option, args));
  },
  render: renderAction,
});
