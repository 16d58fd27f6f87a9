import { TapsightError } from '../errors.ts';

export const MODIFIERS = ['Control', 'Shift', 'Alt', 'Meta', 'AltGraph'] as const;

/** Keys that type no character, under their W3C names. */
export const NAMED_KEYS = [
  ...MODIFIERS,
  ...(['Enter', 'Tab', 'Escape', 'Backspace', 'Delete', 'Insert', 'Home', 'End', 'PageUp', 'PageDown'] as const),
  ...(['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'CapsLock', 'NumLock', 'ScrollLock', 'Pause'] as const),
  ...(['PrintScreen', 'ContextMenu', 'HangulMode', 'HanjaMode', 'Back', 'AudioVolumeUp', 'AudioVolumeDown'] as const),
  ...(['AppSwitch', 'Power', 'WakeUp'] as const),
  ...(['F1', 'F2', 'F3', 'F4', 'F5', 'F6', 'F7', 'F8', 'F9', 'F10', 'F11', 'F12'] as const),
  ...(['Numpad0', 'Numpad1', 'Numpad2', 'Numpad3', 'Numpad4', 'Numpad5', 'Numpad6', 'Numpad7'] as const),
  ...(['Numpad8', 'Numpad9', 'NumpadEnter', 'NumpadAdd', 'NumpadSubtract'] as const),
] as const;
export type NamedKey = (typeof NAMED_KEYS)[number];

const ALIASES: Readonly<Record<string, string>> = {
  ctrl: 'Control',
  option: 'Alt',
  altgr: 'AltGraph',
  cmd: 'Meta',
  command: 'Meta',
  super: 'Meta',
  win: 'Meta',
  return: 'Enter',
  esc: 'Escape',
  del: 'Delete',
  ins: 'Insert',
  pgup: 'PageUp',
  pgdn: 'PageDown',
  up: 'ArrowUp',
  down: 'ArrowDown',
  left: 'ArrowLeft',
  right: 'ArrowRight',
  menu: 'ContextMenu',
  hangul: 'HangulMode',
  hanja: 'HanjaMode',
  space: ' ',
  plus: '+',
  minus: '-',
  comma: ',',
};

const BY_NAME = new Map([...NAMED_KEYS.map((key) => [key.toLowerCase(), key] as const), ...Object.entries(ALIASES)]);

/** Nobody has the fingers for more. */
const MAX_CHORD_KEYS = 8;

function parseKey(name: string): string {
  // A letter names its key, so Ctrl+S is not Ctrl+Shift+S.
  if ([...name].length === 1 && !/\p{C}/u.test(name)) return /[A-Z]/.test(name) ? name.toLowerCase() : name;
  const key = BY_NAME.get(name.toLowerCase().replace(/[_-]/g, ''));
  if (key) return key;
  throw new TapsightError('INVALID_ARGS', `There is no key called ${JSON.stringify(name.slice(0, 20))}.`, {
    hint: 'Use one character or a name such as Enter, Escape, Tab, Space, Up, F5 or Ctrl+S. For text, use `type`.',
  });
}

/** "Ctrl+Shift+S" as the keys to press, in order. "Ctrl++" ends in the plus key. */
export function parseChord(chord: string): string[] {
  const keys = [...new Set(chord.split(/(?<!^|\+)\+/).map(parseKey))];
  if (keys.length <= MAX_CHORD_KEYS) return keys;
  throw new TapsightError('LIMIT_EXCEEDED', `A chord has at most ${MAX_CHORD_KEYS} keys.`, {
    hint: 'Separate chords with spaces.',
  });
}

/** Chords in turn, with spaces between them. A space alone is the space bar. */
export const parseChords = (text: string): string[][] =>
  text.trim() ? text.trim().split(/\s+/).map(parseChord) : [[' ']];

export const keyName = (key: string): string => (key === ' ' ? 'Space' : key);
