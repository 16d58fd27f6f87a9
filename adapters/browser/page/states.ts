// What an element holds, and the states that it is in.
import { isCheckable, isInteractive, type Role, type State } from '../../../src/core/vocabulary.ts';
import { MAX_VALUE } from '../page-api.ts';
import { renderedText } from './dom.ts';
import { contentOf } from './names.ts';
import { isEditingHost } from './roles.ts';

const NOT_TYPED_INTO = /^(button|checkbox|file|image|radio|range|reset|submit)$/;

/** A "show password" button turns the field into a plain one, and its text is no less secret for that. */
const secrets = new WeakSet<Element>();

function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isMasked = getComputedStyle(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (element.type === 'password' || isMasked || element.autocomplete.endsWith('-password')) secrets.add(element);
  return secrets.has(element);
}

export const isTextField = (element: Element): boolean =>
  element instanceof HTMLInputElement
    ? !NOT_TYPED_INTO.test(element.type)
    : element instanceof HTMLTextAreaElement || isEditingHost(element);

const WITH_CARET = /^(email|number|password|search|tel|text|textarea|url)$/;

/**
 * A modal dialog that is closed by a click gives a field the focus back without the caret, and keys are then lost.
 * The document's selection lies beside a field that has the caret. Inside a shadow root it is hidden.
 */
export function lacksCaret(element: Element): boolean {
  const isField = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (!isField || !WITH_CARET.test(element.type) || element.getRootNode() !== document) return false;
  const anchor = getSelection()?.anchorNode;
  return !anchor || !(element.contains(anchor) || anchor === element.parentNode);
}

/** An editor keeps a line in each block, an empty one open with a <br>, and repeated spaces as no-break spaces. */
function editorText(editor: HTMLElement): string {
  const blocks = [...editor.childNodes].filter((node) => !(node instanceof Text) || node.data.trim());
  const isLine = (node: Node): node is HTMLElement => node instanceof HTMLElement && /^(p|div)$/.test(node.localName);
  const lines = blocks.length > 0 && blocks.every(isLine) ? blocks : [editor];
  return lines.map((line) => renderedText(line).replace(/\n$/, '').replaceAll('\u00a0', ' ')).join('\n');
}

function rawValue(element: Element, role: Role): string | null | undefined {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(', ');
  if (element instanceof HTMLInputElement) {
    if (element.type === 'file') return Array.from(element.files ?? [], ({ name }) => name).join(', ');
    return element.type === 'range' || isTextField(element) ? element.value : undefined;
  }
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (role === 'textbox') return element instanceof HTMLElement ? editorText(element) : undefined;
  if (role === 'combobox') return contentOf(element);
  return element.ariaValueText ?? element.ariaValueNow;
}

export const valueIn = (element: Element, role: Role): string | undefined =>
  isSecret(element) ? undefined : rawValue(element, role)?.slice(0, MAX_VALUE);

function checkedness(element: Element): string | null {
  // A library's switch may keep only `aria-checked` up to date.
  if (!(element instanceof HTMLInputElement) || (element.role === 'switch' && element.ariaChecked))
    return element.ariaChecked;
  return element.type === 'checkbox' && element.indeterminate ? 'mixed' : String(element.checked);
}

function expandedness(element: Element): string | null {
  const details = element.localName === 'summary' && element.parentElement;
  return details instanceof HTMLDetailsElement ? String(details.open) : element.ariaExpanded;
}

export function statesOf(element: Element, role: Role): State[] {
  if (!isInteractive({ role })) return role === 'row' && element.ariaSelected === 'true' ? ['selected'] : [];
  const checked = isCheckable({ role }) ? checkedness(element) : null;
  const expanded = expandedness(element);
  const isField = isTextField(element);
  const isReadOnly = element.ariaReadOnly === 'true' || (isField && element.hasAttribute('readonly'));
  const states: State[] = [];
  if (checked === 'true') states.push('checked');
  if (checked === 'mixed') states.push('mixed');
  if (element.ariaPressed === 'true') states.push('pressed');
  if (element instanceof HTMLOptionElement ? element.selected : element.ariaSelected === 'true')
    states.push('selected');
  if (expanded === 'true' || expanded === 'false') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  if (element.ariaDisabled === 'true' || element.matches(':disabled')) states.push('disabled');
  if (isReadOnly) states.push('readonly');
  else if (isField && role === 'combobox') states.push('editable');
  if (isField && isSecret(element)) states.push('password');
  return states;
}
