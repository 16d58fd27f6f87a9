// An element action in xa11y's terms.
import type { Element as Live } from '@crowecawcaw/xa11y';
import type { ElementAction } from '../../src/core/adapter.ts';

const NUMERIC_ROLES = new Set(['slider', 'spin_button', 'scroll_bar']);
/** Pressing one of these only selects it, or does what Enter would: neither is what a click does. */
const NOT_PRESSED = new Set(['text_field', 'text_area', 'table_cell', 'table_row', 'list_item', 'tree_item']);

type Call = () => Promise<void>;

function replacing(live: Live, text: string): Call | undefined {
  const isNumber = text.trim() !== '' && Number.isFinite(Number(text));
  if (NUMERIC_ROLES.has(live.role) && isNumber) return () => live.setNumericValue(Number(text));
  return live.role === 'slider' ? undefined : () => live.setValue(text);
}

/** Undefined where the element has no such action, so that real input is used. */
export function callFor(live: Live, action: ElementAction, isPassword: boolean): Call | undefined {
  const offered = (name: string, call: Call): Call | undefined => (live.actions.includes(name) ? call : undefined);
  const press = NOT_PRESSED.has(live.role) ? undefined : offered('press', () => live.press());
  switch (action.kind) {
    case 'activate':
      return press ?? offered('toggle', () => live.toggle());
    case 'toggle':
      return offered('toggle', () => live.toggle()) ?? press;
    case 'select':
      return offered('select', () => live.select()) ?? press;
    case 'expand':
      return offered('expand', () => live.expand()) ?? press;
    case 'collapse':
      return offered('collapse', () => live.collapse()) ?? press;
    case 'focus':
      return () => live.focus();
    case 'blur':
      return undefined;
    case 'reveal':
      // On macOS the call succeeds and does nothing.
      return 'ax_role' in live.raw ? undefined : () => live.scrollIntoView();
    case 'replace':
      return replacing(live, action.text);
    case 'insert':
      // UI Automation can only replace the whole value, which ignores the selection and loses the caret and any formatting.
      // A password's old value cannot be read.
      if (isPassword || 'control_type_id' in live.raw) return undefined;
      // The caret of a field that never had the focus is at its start.
      return live.focused ? () => live.typeText(action.text) : () => live.setValue((live.value ?? '') + action.text);
    case 'choose':
      // Options are only in the tree while their list is open.
      return undefined;
  }
}
