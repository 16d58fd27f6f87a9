// HTML's and ARIA's roles, in the common vocabulary.
import { ROLES, type Role } from '../../../src/core/vocabulary.ts';

const table = (groups: Partial<Record<Role, string>>): Map<string, Role> =>
  new Map(Object.entries(groups).flatMap(([role, names]) => names.split(' ').map((name) => [name, role as Role])));

const BY_TAG = table({
  button: 'button summary',
  // A plug-in, such as the PDF viewer, shows pixels and has no elements.
  canvas: 'canvas embed',
  dialog: 'dialog',
  document: 'iframe frame object webview',
  group: 'aside fieldset form main nav search section',
  heading: 'h1 h2 h3 h4 h5 h6',
  img: 'img video audio',
  list: 'ul ol menu',
  meter: 'meter',
  progressbar: 'progress',
  row: 'tr',
  status: 'output',
  table: 'table',
  textbox: 'textarea',
});

const BY_INPUT_TYPE = table({
  button: 'button submit reset image file',
  checkbox: 'checkbox',
  radio: 'radio',
  slider: 'range',
  spinbutton: 'number',
});

/** ARIA's plain `cell` and `listitem` are layout, while the vocabulary's are operated. */
const NOT_AS_IN_ARIA = new Set('canvas cell control document generic listitem separator text window'.split(' '));

const BY_ARIA = new Map([
  ...ROLES.filter((role) => !NOT_AS_IN_ARIA.has(role)).map((role) => [role, role] as const),
  ...table({
    cell: 'gridcell',
    dialog: 'alertdialog',
    group: 'banner complementary contentinfo form main navigation radiogroup region search',
    img: 'image',
    status: 'log timer',
    table: 'grid treegrid',
    textbox: 'searchbox',
  }),
]);

export const isEditingHost = (element: Element): boolean =>
  element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;

function implicitRole(element: Element): Role | undefined {
  if (element.localName === 'a') return element.hasAttribute('href') ? 'link' : undefined;
  if (element instanceof HTMLInputElement) return BY_INPUT_TYPE.get(element.type) ?? 'textbox';
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (element instanceof HTMLObjectElement && !element.contentWindow) return undefined;
  return isEditingHost(element) ? 'textbox' : BY_TAG.get(element.localName);
}

/** Undefined for an element that is only layout. */
export function roleOf(element: Element): Role | undefined {
  const implicit = implicitRole(element);
  const stated = element.getAttribute('role');
  // Whatever these claim to be, their content has to be read in a way of its own.
  if (!stated || implicit === 'canvas' || implicit === 'document') return implicit;
  if (/^(none|presentation)$/.test(stated) && (implicit === 'table' || implicit === 'list')) return undefined;
  return stated.split(' ').flatMap((name) => BY_ARIA.get(name) ?? [])[0] ?? implicit;
}

export const nativeRoleOf = (element: Element): string =>
  element.getAttribute('role') ?? (element instanceof HTMLInputElement ? `input ${element.type}` : element.localName);
