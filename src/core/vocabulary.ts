// The roles and states of every platform, under ARIA's names where ARIA has one.

/** What a person operates. `control` is a detected region. */
const INTERACTIVE_ROLES = [
  'button',
  'cell',
  'checkbox',
  'columnheader',
  'combobox',
  'control',
  'link',
  'listitem',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'rowheader',
  'scrollbar',
  'slider',
  'spinbutton',
  'switch',
  'tab',
  'textbox',
  'treeitem',
] as const;

const CONTENT_ROLES = ['canvas', 'heading', 'img', 'meter', 'progressbar', 'separator', 'text', 'tooltip'] as const;

/** `generic` is layout with no meaning of its own. */
const CONTAINER_ROLES = [
  'alert',
  'dialog',
  'document',
  'generic',
  'group',
  'list',
  'listbox',
  'menu',
  'menubar',
  'row',
  'status',
  'table',
  'tablist',
  'tabpanel',
  'toolbar',
  'tree',
  'window',
] as const;

export const ROLES = [...INTERACTIVE_ROLES, ...CONTENT_ROLES, ...CONTAINER_ROLES] as const;
export type Role = (typeof ROLES)[number];

export const STATES = [
  'checked',
  'mixed',
  'pressed',
  'selected',
  'expanded',
  'collapsed',
  'disabled',
  'readonly',
  'editable',
  'password',
  'focused',
  'modal',
  'scrollable',
  'offscreen',
  'doubtful',
] as const;
export type State = (typeof STATES)[number];

/** A test for membership of a set of roles. */
export function oneOf(...roles: readonly Role[]): (item: { readonly role: Role }) => boolean {
  const members = new Set(roles);
  return ({ role }) => members.has(role);
}

export const isInteractive = oneOf(...INTERACTIVE_ROLES);
export const isContainer = oneOf(...CONTAINER_ROLES);
export const isCheckable = oneOf('checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio');
export const takesText = oneOf('textbox', 'spinbutton', 'combobox', 'cell');
/** One line of a list or table: what tells twenty "Delete" buttons apart. */
export const isRow = oneOf('row', 'listitem', 'treeitem', 'option');

export const has = (item: { readonly states: readonly State[] }, state: State): boolean => item.states.includes(state);
