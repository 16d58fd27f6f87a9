import type { NamedKey } from '../../../src/core/act/keys.ts';

/** KeyEvent's names, without their prefix. Home is the phone's button, and not the start of the line. */
const NAMED: Readonly<Record<Exclude<NamedKey, `F${number}` | `Numpad${number}`>, string>> = {
  Control: 'CTRL_LEFT',
  Shift: 'SHIFT_LEFT',
  Alt: 'ALT_LEFT',
  Meta: 'META_LEFT',
  AltGraph: 'ALT_RIGHT',
  Enter: 'ENTER',
  Tab: 'TAB',
  Escape: 'ESCAPE',
  Backspace: 'DEL',
  Delete: 'FORWARD_DEL',
  Insert: 'INSERT',
  Home: 'HOME',
  End: 'MOVE_END',
  PageUp: 'PAGE_UP',
  PageDown: 'PAGE_DOWN',
  ArrowUp: 'DPAD_UP',
  ArrowDown: 'DPAD_DOWN',
  ArrowLeft: 'DPAD_LEFT',
  ArrowRight: 'DPAD_RIGHT',
  CapsLock: 'CAPS_LOCK',
  NumLock: 'NUM_LOCK',
  ScrollLock: 'SCROLL_LOCK',
  Pause: 'BREAK',
  PrintScreen: 'SYSRQ',
  ContextMenu: 'MENU',
  HangulMode: 'KANA',
  HanjaMode: 'EISU',
  Back: 'BACK',
  AudioVolumeUp: 'VOLUME_UP',
  AudioVolumeDown: 'VOLUME_DOWN',
  AppSwitch: 'APP_SWITCH',
  Power: 'POWER',
  WakeUp: 'WAKEUP',
  NumpadEnter: 'NUMPAD_ENTER',
  NumpadAdd: 'NUMPAD_ADD',
  NumpadSubtract: 'NUMPAD_SUBTRACT',
};

const PUNCTUATION: Readonly<Record<string, string>> = {
  ' ': 'SPACE',
  ',': 'COMMA',
  '.': 'PERIOD',
  '`': 'GRAVE',
  '-': 'MINUS',
  '=': 'EQUALS',
  '[': 'LEFT_BRACKET',
  ']': 'RIGHT_BRACKET',
  '\\': 'BACKSLASH',
  ';': 'SEMICOLON',
  "'": 'APOSTROPHE',
  '/': 'SLASH',
  '@': 'AT',
  '+': 'PLUS',
  '*': 'STAR',
  '#': 'POUND',
};

/** Undefined for a character that has no key of its own. */
export function keycodeOf(key: string): string | undefined {
  const regular = /^([a-z\d]|F\d+|Numpad\d)$/.test(key) ? key.replace('Numpad', 'Numpad_').toUpperCase() : undefined;
  const name = regular ?? PUNCTUATION[key] ?? NAMED[key as keyof typeof NAMED];
  return name && `KEYCODE_${name}`;
}
