// From xa11y's roles and flags to ours.
import type { Element } from '../../src/core/adapter.ts';
import { onOneLine } from '../../src/core/geometry.ts';
import { isInteractive, oneOf, type Role, type State } from '../../src/core/vocabulary.ts';
import { type Node, nativeRoleOf } from './node.ts';
import { scrolls } from './walk.ts';

const ROLES: Readonly<Record<string, Role>> = {
  alert: 'alert',
  button: 'button',
  check_box: 'checkbox',
  combo_box: 'combobox',
  dialog: 'dialog',
  group: 'group',
  heading: 'heading',
  image: 'img',
  link: 'link',
  list: 'list',
  list_item: 'listitem',
  menu: 'menu',
  menu_bar: 'menubar',
  menu_item: 'menuitem',
  navigation: 'group',
  progress_bar: 'progressbar',
  radio_button: 'radio',
  scroll_bar: 'scrollbar',
  separator: 'separator',
  slider: 'slider',
  spin_button: 'spinbutton',
  static_text: 'text',
  status: 'status',
  switch: 'switch',
  tab: 'tab',
  tab_group: 'tablist',
  table: 'table',
  table_cell: 'cell',
  table_row: 'row',
  text_area: 'textbox',
  text_field: 'textbox',
  toolbar: 'toolbar',
  tooltip: 'tooltip',
  tree_item: 'treeitem',
  web_area: 'document',
  window: 'window',
};

/** Where the system tells apart what xa11y does not. */
const NATIVE_ROLES: Readonly<Record<string, Role>> = {
  AXMenuBarItem: 'menuitem',
  AXOutline: 'tree',
  HeaderItem: 'columnheader',
  Tree: 'tree',
  'drawing area': 'canvas',
};

export function roleOf(node: Node): Role {
  const role = NATIVE_ROLES[nativeRoleOf(node)] ?? ROLES[node.role] ?? 'generic';
  // To UI Automation, Notepad's text is a document, as a web page is.
  if (role === 'document' && /edit/i.test(String(node.raw.class_name))) return 'textbox';
  return role === 'menuitem' && node.actions.includes('toggle') ? 'menuitemcheckbox' : role;
}

/** xa11y does not pass on UI Automation's IsPassword. Toolkits without a class of their own for it give dots. */
export const looksSecret = ({ raw, role, value }: Node): boolean =>
  raw.ax_subrole === 'AXSecureTextField' ||
  raw.ax_role === 'AXSecureTextField' ||
  raw.atspi_role === 'password text' ||
  raw.class_name === 'PasswordBox' ||
  (role === 'text_field' && /^[•●]+$/.test(value ?? ''));

export function statesOf(node: Node, role: Role, isPassword: boolean): State[] {
  const isButton = role === 'button';
  const states: Partial<Record<State, boolean>> = {
    checked: !isButton && node.checked === 'on',
    mixed: node.checked === 'mixed',
    pressed: isButton && node.checked === 'on',
    selected: node.selected,
    expanded: node.expanded === true,
    collapsed: node.expanded === false,
    disabled: !node.enabled && isInteractive({ role }),
    // A field that gives no value at all may still take keys.
    readonly: node.role.startsWith('text_') && !node.editable && node.value !== null,
    editable: role === 'combobox' && node.editable,
    password: isPassword,
    focused: node.focused,
    modal: node.modal && (role === 'dialog' || role === 'alert'),
    scrollable: scrolls(node, node.children),
    offscreen: !node.visible,
  };
  return (Object.keys(states) as State[]).filter((state) => states[state]);
}

export function textsOf(node: Node, role: Role, isPassword: boolean): { name: string; value: string | undefined } {
  // Windows ends a field's lines with CR LF, or in a rich one with CR alone.
  const text = isPassword ? undefined : node.value?.replace(/\r\n?/g, '\n');
  if (role === 'text' || role === 'heading') return { name: node.name ?? text ?? '', value: undefined };
  const name = node.name || (isInteractive({ role }) && node.description) || '';
  if (node.numericValue !== null) return { name, value: String(Number(node.numericValue.toPrecision(12))) };
  if (role === 'textbox' || role === 'combobox') return { name, value: isPassword ? undefined : (text ?? '') };
  return { name, value: role === 'cell' && text !== name ? text : undefined };
}

const isField = oneOf('textbox', 'spinbutton', 'slider', 'combobox');

/** xa11y does not follow a field's link to its label, which macOS relies on. The text just before it stands in. */
export function withLabel(field: Element, at: number, siblings: readonly Element[]): Element {
  const label = siblings[at - 1];
  if (field.name || !isField(field) || label?.role !== 'text') return field;
  return label.bounds && field.bounds && onOneLine(label.bounds, field.bounds) ? { ...field, name: label.name } : field;
}
