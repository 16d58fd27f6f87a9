// Keys as a US keyboard reports them. Pages read `key`, games read `code`, and older ones of both read `keyCode`.
import type { NamedKey } from '../../../src/core/act/keys.ts';

export interface Key {
  readonly key: string;
  readonly code: string;
  readonly keyCode: number;
  /** What it types. */
  readonly text?: string | undefined;
  /** 1 for the left one of a pair, and 3 for the number pad. */
  readonly location?: number | undefined;
  readonly needsShift?: boolean | undefined;
}

export const MODIFIER_BITS: Readonly<Record<string, number>> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };

const KEY_CODES = {
  Backspace: 8,
  Tab: 9,
  Pause: 19,
  CapsLock: 20,
  HangulMode: 21,
  HanjaMode: 25,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  PrintScreen: 44,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
  NumLock: 144,
  ScrollLock: 145,
  AudioVolumeDown: 174,
  AudioVolumeUp: 175,
} satisfies Partial<Record<NamedKey, number>>;

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const onPad = (code: string, keyCode: number, text: string): Key => ({ key: text, code, keyCode, text, location: 3 });

const NAMED = new Map<string, Key>([
  ...Object.entries(KEY_CODES).map(([key, keyCode]) => [key, { key, code: key, keyCode }] as const),
  ...Object.entries({ Shift: 16, Control: 17, Alt: 18, Meta: 91 }).map(
    ([key, keyCode]) => [key, { key, code: `${key}Left`, keyCode, location: 1 }] as const,
  ),
  ...range(12).map(
    (index) => [`F${index + 1}`, { key: `F${index + 1}`, code: `F${index + 1}`, keyCode: 112 + index }] as const,
  ),
  ...range(10).map((digit) => [`Numpad${digit}`, onPad(`Numpad${digit}`, 96 + digit, String(digit))] as const),
  ['NumpadAdd', onPad('NumpadAdd', 107, '+')],
  ['NumpadSubtract', onPad('NumpadSubtract', 109, '-')],
  ['NumpadEnter', { ...onPad('NumpadEnter', 13, '\r'), key: 'Enter' }],
  ['Enter', { key: 'Enter', code: 'Enter', keyCode: 13, text: '\r' }],
  ['AltGraph', { key: 'AltGraph', code: 'AltRight', keyCode: 225 }],
  ['Power', { key: 'Power', code: 'Power', keyCode: 152 }],
  ['WakeUp', { key: 'WakeUp', code: 'WakeUp', keyCode: 0 }],
  ['AppSwitch', { key: 'AppSwitch', code: 'SelectTask', keyCode: 0 }],
  ['Back', { key: 'BrowserBack', code: 'BrowserBack', keyCode: 166 }],
]);

/** Each key's code and key code, and the characters that it types without and with Shift. */
const PRINTING: readonly (readonly [string, number, string])[] = [
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map(
    (letter) => [`Key${letter}`, letter.charCodeAt(0), letter.toLowerCase() + letter] as const,
  ),
  ...[...')!@#$%^&*('].map((sign, digit) => [`Digit${digit}`, 48 + digit, digit + sign] as const),
  ['Space', 32, '  '],
  ['Semicolon', 186, ';:'],
  ['Equal', 187, '=+'],
  ['Comma', 188, ',<'],
  ['Minus', 189, '-_'],
  ['Period', 190, '.>'],
  ['Slash', 191, '/?'],
  ['Backquote', 192, '`~'],
  ['BracketLeft', 219, '[{'],
  ['Backslash', 220, '\\|'],
  ['BracketRight', 221, ']}'],
  ['Quote', 222, '\'"'],
];

/** `name` is one of the core's key names or one character. A character that no US key has comes with no code. */
export function keyFor(name: string, isShifted = false): Key {
  const named = NAMED.get(name === '\n' ? 'Enter' : name === '\t' ? 'Tab' : name);
  if (named) return named;
  const [code = '', keyCode = 0, pair] =
    PRINTING.find(([, , characters]) => name.length === 1 && characters.includes(name)) ?? [];
  const text = (isShifted && pair?.[1]) || name;
  return { key: text, code, keyCode, text, needsShift: pair !== undefined && text !== pair[0] };
}
