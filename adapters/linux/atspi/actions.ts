// An element action in AT-SPI's terms. Each returns false if nothing was sent.
import type { ElementAction } from '../../../src/core/adapter.ts';
import { ifRefused } from '../dbus/bus.ts';
import type { Accessible } from './accessible.ts';
import type { Toolkit } from './registry.ts';

/** What toolkits call each action, in order of preference. */
const ACTION_NAMES = {
  activate: ['click', 'press', 'toggle', 'check', 'uncheck', 'jump', 'showmenu', 'open', 'activate', 'select'],
  toggle: ['toggle', 'check', 'uncheck', 'click', 'press', 'activate'],
  expand: ['expand or contract', 'expand', 'showmenu', 'open', 'click', 'press', 'activate', 'toggle'],
  collapse: ['expand or contract', 'collapse', 'close', 'click', 'press', 'activate'],
};
const SCROLL_ANYWHERE = 6;
const MAX_OPTIONS = 2000;

async function doAction(node: Accessible, wanted: readonly string[]): Promise<boolean> {
  const own = (await node.interfaces()).includes('Action') ? await node.actions() : [];
  const name = wanted.find((candidate) => own.includes(candidate));
  return name !== undefined && node.call<boolean>('Action.DoAction', 'i', own.indexOf(name));
}

async function select(node: Accessible): Promise<boolean> {
  const [parent, index] = await Promise.all([node.parent(), node.call<number>('Accessible.GetIndexInParent')]);
  if (!parent) return false;
  const interfaces = await parent.interfaces();
  if (!interfaces.includes('Selection')) return false;
  const isTable = interfaces.includes('Table');
  // As with a click, what was selected before is let go.
  if (isTable || (await parent.role()).startsWith('list')) await parent.ask('Selection.ClearSelection');
  if (await parent.ask<boolean>('Selection.SelectChild', 'i', index)) return true;
  const row = isTable ? await parent.ask<number>('Table.GetRowAtIndex', 'i', index) : undefined;
  return row !== undefined && row >= 0 && ((await parent.ask<boolean>('Table.AddRowSelection', 'i', row)) ?? false);
}

/** GTK 3 keeps a combobox's options under it, also while they are hidden. */
async function choose(combo: Accessible, text: string): Promise<boolean> {
  const list = (await combo.interfaces()).includes('Selection') ? await combo.child(0) : undefined;
  if (!list || (await list.childCount()) > MAX_OPTIONS) return false;
  const names = await Promise.all((await list.children()).map((option) => option.name()));
  const index = names.includes(text)
    ? names.indexOf(text)
    : names.findIndex((name) => name.toLowerCase() === text.toLowerCase());
  return index >= 0 && ((await combo.ask<boolean>('Selection.SelectChild', 'i', index)) ?? false);
}

async function replace(node: Accessible, text: string): Promise<boolean> {
  const interfaces = await node.interfaces();
  if (
    interfaces.includes('Value') &&
    text.trim() !== '' &&
    Number.isFinite(Number(text)) &&
    (await node.role()) !== 'table cell'
  ) {
    await node.bus.set(node, 'org.a11y.atspi.Value.CurrentValue', 'd', Number(text));
    return true;
  }
  if (!interfaces.includes('EditableText')) return false;
  if (!(await node.call<boolean>('EditableText.SetTextContents', 's', text))) return false;
  // GTK leaves the caret at the start, where a person who had typed the text would not find it.
  await node.ask('Text.SetCaretOffset', 'i', (await node.get<number>('Text.CharacterCount')) ?? 0);
  return true;
}

/** At the caret of a focused field, and else at the end. */
async function insert(node: Accessible, text: string, toolkit: Toolkit): Promise<boolean> {
  if (!(await node.interfaces()).includes('EditableText')) return false;
  const end = (await node.get<number>('Text.CharacterCount')) ?? 0;
  const caret = (await node.state())('focused') ? await node.get<number>('Text.CaretOffset') : undefined;
  const at = caret === undefined || caret < 0 ? end : caret;
  // Qt counts the text in UTF-16 units, and ATK in bytes.
  const isQt = toolkit.name === 'qt';
  if (
    !(await node.call<boolean>(
      'EditableText.InsertText',
      'isi',
      at,
      text,
      isQt ? text.length : Buffer.byteLength(text),
    ))
  )
    return false;
  await node.ask('Text.SetCaretOffset', 'i', at + (isQt ? text.length : [...text].length));
  return true;
}

/** Qt runs a menu item's action and leaves the menu open, so its title is first told to close it. */
async function activateQtMenuItem(item: Accessible): Promise<boolean> {
  let title = item;
  for (let parent = await item.parent(); parent; parent = await parent.parent()) {
    const role = await parent.role();
    if (role === 'menu bar') {
      if (title !== item && (await item.childCount()) === 0) await doAction(title, ['showmenu']);
      return doAction(item, ACTION_NAMES.activate);
    }
    if (!role.includes('menu')) break;
    title = parent;
  }
  return false;
}

async function send(node: Accessible, action: ElementAction, toolkit: Toolkit): Promise<boolean> {
  const isQtMenuItem = toolkit.name === 'qt' && (await node.role()).endsWith('menu item');
  if (isQtMenuItem && (action.kind === 'activate' || action.kind === 'toggle')) return activateQtMenuItem(node);
  switch (action.kind) {
    case 'replace':
      return replace(node, action.text);
    case 'insert':
      return insert(node, action.text, toolkit);
    case 'choose':
      return choose(node, action.text);
    case 'select':
      return select(node);
    case 'focus':
      return node.call('Component.GrabFocus');
    case 'reveal':
      return node.call('Component.ScrollTo', 'u', SCROLL_ANYWHERE);
    default:
      return doAction(node, ACTION_NAMES[action.kind]);
  }
}

export const perform = async (node: Accessible, action: ElementAction, toolkit: Toolkit): Promise<boolean> =>
  (await send(node, action, toolkit).catch(ifRefused)) ?? false;
