// Many apps take a field's text only when the field loses the focus, which an accessibility action does not move.
// So the focus is moved as a person's click would move it. A window in the background is left there.
import { requireUnblocked } from '../../core/act/identity.ts';
import type { ElementAction } from '../../core/adapter.ts';
import { Family, type Item } from '../../core/look/look.ts';
import { has, oneOf } from '../../core/vocabulary.ts';
import type { Stage } from '../resolve/targets.ts';

const isField = oneOf('textbox', 'spinbutton');
const takesFocusOnClick = oneOf('button', 'checkbox', 'radio', 'switch', 'combobox', 'slider');
/** A click on one of their controls leaves the focus in the text. */
const isBar = oneOf('toolbar', 'menubar', 'menu');

function needsFocus(items: readonly Item[], item: Item, { kind }: ElementAction): boolean {
  if (kind === 'focus' || kind === 'reveal' || has(item, 'focused')) return false;
  // Taking the focus may move the caret, or select the old text.
  if (isField(item)) return kind === 'replace' || !item.value;
  // Qt leaves a cell's editor out of the tree. The focus then seems to be on the cell, or nowhere.
  const holders = items.filter((other) => has(other, 'focused'));
  const isLeavingText =
    holders.length === 0 || holders.some((other) => other.role === 'cell' || (isField(other) && other.value !== ''));
  return isLeavingText && takesFocusOnClick(item) && !new Family(items).ancestors(item).some(isBar);
}

/** Whether the focus was moved. Throws if the field that is left objects with a dialog. */
export async function focusFor({ op, initial }: Stage, item: Item, action: ElementAction): Promise<boolean> {
  const { window, items } = initial.now;
  const { tree, windows } = op.adapter;
  // Where elements are hit-tested, they get real clicks.
  if (!window.focused || tree?.hitTest || !item.handle || !needsFocus(items, item, action)) return false;
  if (!(await tree?.perform(window, item.handle, { kind: 'focus' }))) return false;
  requireUnblocked(window, await windows.list());
  return true;
}
