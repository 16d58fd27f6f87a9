// The few actions that real input cannot do, or that are no input at all. A click or a key is never imitated.
import type { ElementAction } from '../../../src/core/adapter.ts';
import type { Performed } from '../page-api.ts';
import { tidy } from './dom.ts';
import type { Target } from './hits.ts';

/** Their editors are the browser's own, and the order of their parts depends on its language. With an example each. */
const PICKED = new Map([
  ['color', '#ff8800'],
  ['date', '2030-12-31'],
  ['datetime-local', '2030-12-31T23:59'],
  ['month', '2030-12'],
  ['range', '50'],
  ['time', '23:59'],
  ['week', '2030-W52'],
]);

function announce(field: Element): true {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
  return true;
}

function pick(option: HTMLOptionElement | undefined): boolean {
  const select = option?.closest('select');
  if (!option || !select || option.matches(':disabled') || select.multiple || select.size > 1) return false;
  select.focus({ preventScroll: true });
  option.selected = true;
  return announce(select);
}

/** A value that the field would not keep is not written, since the attempt would empty it. */
function setPicked(input: HTMLInputElement, text: string): Performed {
  const example = PICKED.get(input.type);
  if (example === undefined) return false;
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = text;
  const isNumber = text.trim() !== '' && Number.isFinite(Number(text));
  if (input.type === 'range' ? !isNumber : trial.value.toLowerCase() !== text.toLowerCase()) return { example };
  input.focus({ preventScroll: true });
  input.value = text;
  return announce(input);
}

export function perform({ element, proxy }: Target, action: ElementAction): Performed {
  switch (action.kind) {
    case 'reveal':
      // The middle is clear of sticky headers and banners.
      (proxy ?? element.closest('select:not([multiple], [size])') ?? element).scrollIntoView({
        block: 'center',
        inline: 'nearest',
        behavior: 'instant',
      });
      return true;
    case 'focus':
      (element as HTMLElement).focus();
      return element.matches(':focus');
    case 'blur':
      (element as HTMLElement).blur();
      return true;
    case 'select':
      return element instanceof HTMLOptionElement && pick(element);
    case 'choose':
      return (
        element instanceof HTMLSelectElement &&
        pick([...element.options].find(({ label }) => tidy(label) === action.text))
      );
    case 'replace':
    case 'insert':
      return element instanceof HTMLInputElement && setPicked(element, action.text);
    default:
      return false;
  }
}
