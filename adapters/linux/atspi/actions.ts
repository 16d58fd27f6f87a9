// An element action in AT-SPI's terms. Each returns false if nothing was sent.
import { Variant } from '@jellybrick/dbus-next';
import type { ElementAction } from '../../../src/core/adapter.ts';
import { ifRefused } from '../dbus/bus.ts';
import type { Accessible } from './accessible.ts';
import { type Deliver, TakenWithoutReply } from './courier.ts';
import type { Toolkit } from './registry.ts';

/** What toolkits call each action, in order of preference. */
const ACTION_NAMES = {
  activate: ['click', 'press', 'toggle', 'check', 'uncheck', 'jump', 'showmenu', 'open', 'activate', 'select'],
  toggle: ['toggle', 'check', 'uncheck', 'click', 'press', 'activate'],
  expand: ['expand or contract', 'expand', 'showmenu', 'open', 'click', 'press', 'activate', 'toggle'],
  collapse: ['expand or contract', 'collapse', 'close', 'click', 'press', 'activate'],
};
const SET_PROPERTY = 'org.freedesktop.DBus.Properties.Set';
const SCROLL_ANYWHERE = 6;
const MAX_OPTIONS = 2000;

export interface Recipient {
  readonly toolkit: Toolkit;
  /** Makes each call that may run a handler of the app's own. */
  readonly deliver: Deliver;
}

async function doAction(node: Accessible, wanted: readonly string[], { deliver }: Recipient): Promise<boolean> {
  const own = (await node.interfaces()).includes('Action') ? await node.actions() : [];
  const name = wanted.find((candidate) => own.includes(candidate));
  return name !== undefined && deliver(node, 'Action.DoAction', 'i', own.indexOf(name));
}

async function select(node: Accessible, { deliver }: Recipient): Promise<boolean> {
  const [parent, index] = await Promise.all([node.parent(), node.call<number>('Accessible.GetIndexInParent')]);
  if (!parent) return false;
  const interfaces = await parent.interfaces();
  if (!interfaces.includes('Selection')) return false;
  const isTable = interfaces.includes('Table');
  const tell = async (method: string, signature?: string, ...body: unknown[]): Promise<boolean> =>
    (await deliver(parent, method, signature, ...body).catch(ifRefused)) ?? false;
  // As with a click, what was selected before is let go.
  if (isTable || (await parent.role()).startsWith('list')) await tell('Selection.ClearSelection');
  if (await tell('Selection.SelectChild', 'i', index)) return true;
  const row = isTable ? await parent.ask<number>('Table.GetRowAtIndex', 'i', index) : undefined;
  return row !== undefined && row >= 0 && tell('Table.AddRowSelection', 'i', row);
}

/** GTK 3 keeps a combobox's options under it, also while they are hidden. */
async function choose(combo: Accessible, text: string, { deliver }: Recipient): Promise<boolean> {
  const list = (await combo.interfaces()).includes('Selection') ? await combo.child(0) : undefined;
  if (!list || (await list.childCount()) > MAX_OPTIONS) return false;
  const options = await list.children();
  const names = await Promise.all(options.map((option) => option.name()));
  const fits = (name = ''): boolean =>
    names.includes(text) ? name === text : name.toLowerCase() === text.toLowerCase();
  const [option, second] = options.filter((_, index) => fits(names[index]));
  // GTK would take the first of two alike, and one that is disabled. With the list open, both are refused.
  if (!option || second || !(await option.state())('sensitive')) return false;
  return deliver(combo, 'Selection.SelectChild', 'i', options.indexOf(option));
}

async function replace(node: Accessible, text: string, { deliver }: Recipient): Promise<boolean> {
  const interfaces = await node.interfaces();
  if (
    interfaces.includes('Value') &&
    text.trim() !== '' &&
    Number.isFinite(Number(text)) &&
    (await node.role()) !== 'table cell'
  ) {
    return deliver(node, SET_PROPERTY, 'ssv', 'org.a11y.atspi.Value', 'CurrentValue', new Variant('d', Number(text)));
  }
  if (!interfaces.includes('EditableText')) return false;
  if (!(await deliver(node, 'EditableText.SetTextContents', 's', text))) return false;
  // GTK leaves the caret at the start, where a person who had typed the text would not find it.
  await node.ask('Text.SetCaretOffset', 'i', (await node.get<number>('Text.CharacterCount')) ?? 0);
  return true;
}

/** At the caret of a focused field, and else at the end. */
async function insert(node: Accessible, text: string, { toolkit, deliver }: Recipient): Promise<boolean> {
  if (!(await node.interfaces()).includes('EditableText')) return false;
  const end = (await node.get<number>('Text.CharacterCount')) ?? 0;
  const caret = (await node.state())('focused') ? await node.get<number>('Text.CaretOffset') : undefined;
  const at = caret === undefined || caret < 0 ? end : caret;
  // Qt counts the text in UTF-16 units, and ATK in bytes.
  const isQt = toolkit.name === 'qt';
  const length = isQt ? text.length : Buffer.byteLength(text);
  if (!(await deliver(node, 'EditableText.InsertText', 'isi', at, text, length))) return false;
  await node.ask('Text.SetCaretOffset', 'i', at + (isQt ? text.length : [...text].length));
  return true;
}

/** Qt runs a menu item's action and leaves the menu open, so its title is first told to close it. */
async function activateQtMenuItem(item: Accessible, app: Recipient): Promise<boolean> {
  let title = item;
  for (let parent = await item.parent(); parent; parent = await parent.parent()) {
    const role = await parent.role();
    if (role === 'menu bar') {
      if (title !== item && (await item.childCount()) === 0) await doAction(title, ['showmenu'], app);
      return doAction(item, ACTION_NAMES.activate, app);
    }
    if (!role.includes('menu')) break;
    title = parent;
  }
  return false;
}

async function send(node: Accessible, action: ElementAction, app: Recipient): Promise<boolean> {
  const isQtMenuItem = app.toolkit.name === 'qt' && (await node.role()).endsWith('menu item');
  if (isQtMenuItem && (action.kind === 'activate' || action.kind === 'toggle')) return activateQtMenuItem(node, app);
  switch (action.kind) {
    case 'replace':
      return replace(node, action.text, app);
    case 'insert':
      return insert(node, action.text, app);
    case 'choose':
      return choose(node, action.text, app);
    case 'select':
      return select(node, app);
    case 'focus':
      return app.deliver(node, 'Component.GrabFocus');
    case 'blur':
      return false;
    case 'reveal':
      return node.call('Component.ScrollTo', 'u', SCROLL_ANYWHERE);
    default:
      return doAction(node, ACTION_NAMES[action.kind], app);
  }
}

/** Once a call has opened a dialog, the action's later calls are left out: they would act behind that dialog. */
export const perform = (node: Accessible, action: ElementAction, app: Recipient): Promise<boolean> =>
  send(node, action, app).catch((error: unknown) => error instanceof TakenWithoutReply || (ifRefused(error) ?? false));
