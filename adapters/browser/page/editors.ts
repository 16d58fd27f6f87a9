// Code editors. Most draw their own text, and take keys through a hidden field that holds none of it.
import { focusedElement } from './dom.ts';
import { controlName, labelOf } from './names.ts';

interface Kind {
  /** The element that is listed as a textbox. */
  readonly box: string;
  /** What has the focus while it does. CodeMirror 6 has no such element, since its box is editable. */
  readonly input?: string;
  readonly line: string;
}

const KINDS: readonly Kind[] = [
  { box: '.CodeMirror', input: 'textarea, .CodeMirror-code[contenteditable]', line: '.CodeMirror-line' },
  { box: '.cm-editor .cm-content', line: '.cm-line' },
  { box: '.monaco-editor[data-uri]', input: '.native-edit-context, textarea.inputarea', line: '.view-line' },
  { box: '.ace_editor:not(.ace_autocomplete)', input: '.ace_text-input', line: '.ace_line' },
];
const ANY_BOX = KINDS.map(({ box }) => box).join(', ');

export interface Editor {
  readonly input: Element;
  /** Only the lines near the view are drawn, and one that wraps may be drawn as several. */
  drawnText(): string;
}

/** The editor of which this element is the box. */
export function editorOf(box: Element): Editor | undefined {
  const kind =
    box.localName === 'div' || box.localName === 'pre' ? KINDS.find((one) => box.matches(one.box)) : undefined;
  const input = kind?.input ? box.querySelector(kind.input) : box;
  if (!kind || !input) return undefined;
  const drawnText = (): string =>
    [...box.querySelectorAll(kind.line)]
      .map((line) => ({ top: line.getBoundingClientRect().top, text: line.textContent ?? '' }))
      .sort((a, b) => a.top - b.top)
      .map(({ text }) => text.replaceAll('\u200b', '').replaceAll('\u00a0', ' '))
      .join('\n');
  return { input, drawnText };
}

export function editorName(box: Element, { input }: Editor): string {
  // Ace adds the caret's place to its label, and a name that changes would make every ref stale.
  const own = controlName(input, 'textbox').replace(/(, )?Cursor at row \d+$/, '');
  // CodeMirror 5 takes the place of a textarea, which keeps the label.
  const replaced = box.previousElementSibling;
  const isReplaced = replaced instanceof HTMLTextAreaElement && !replaced.checkVisibility();
  return own || labelOf(box) || (isReplaced ? labelOf(replaced) : '');
}

/** Whether an editor's box is listed in this element's stead. */
export function isEditorInput(element: Element): boolean {
  const box = element.parentElement?.closest(ANY_BOX);
  return Boolean(box && editorOf(box)?.input === element);
}

/** An editor closes brackets and indents lines as keys arrive, and leaves pasted text as it is. False if it was not taken. */
export function pasteInto(box: Element, text: string): boolean {
  const input = editorOf(box)?.input;
  if (!input || input !== focusedElement()) return false;
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !input.dispatchEvent(event);
}
