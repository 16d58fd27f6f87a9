// Typing into Windows 11's Notepad. It puts key events aside while it checks the spelling of a word, and Windows remembers
// only the latest Unicode key event. So "hello world" becomes "hello ddddd", even with pauses. Messages carry their own text.
import type { Focus } from './focus.ts';
import type { Message } from './messages.ts';
import { classOf } from './stack.ts';
import { VK_RETURN, VK_TAB, WM_CHAR, WM_KEYDOWN, WM_KEYUP } from './win32/constants.ts';

/** These virtual keys are also the codes of their characters. */
const KEYS: Readonly<Record<string, number>> = { '\n': VK_RETURN, '\t': VK_TAB };
/** A repeat count of one, and for a release also the bits that say that the key was down and is now up. */
const [PRESSED, RELEASED] = [1, 0xc0000001];

export const isNotepadEditor = ({ window, control }: Focus): boolean =>
  classOf(control) === 'RichEditD2DPT' && classOf(window) === 'Notepad';

/** What a control gets when this character is typed. */
export function messagesFor(character: string): Message[] {
  const key = KEYS[character];
  if (key === undefined) return character.split('').map((unit) => [WM_CHAR, unit.charCodeAt(0), PRESSED]);
  return [
    [WM_KEYDOWN, key, PRESSED],
    [WM_CHAR, key, PRESSED],
    [WM_KEYUP, key, RELEASED],
  ];
}
