import type { NamedKey } from '../../../src/core/act/keys.ts';

/** From X11's keysymdef.h and XF86keysym.h. */
export const KEYSYMS: Readonly<Record<NamedKey, number>> = {
  Control: 0xffe3,
  Shift: 0xffe1,
  Alt: 0xffe9,
  Meta: 0xffeb,
  AltGraph: 0xfe03,
  Enter: 0xff0d,
  Tab: 0xff09,
  Escape: 0xff1b,
  Backspace: 0xff08,
  Delete: 0xffff,
  Insert: 0xff63,
  Home: 0xff50,
  End: 0xff57,
  PageUp: 0xff55,
  PageDown: 0xff56,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  CapsLock: 0xffe5,
  NumLock: 0xff7f,
  ScrollLock: 0xff14,
  Pause: 0xff13,
  PrintScreen: 0xff61,
  ContextMenu: 0xff67,
  HangulMode: 0xff31,
  HanjaMode: 0xff34,
  Back: 0x1008ff26,
  AppSwitch: 0x1008ff7f,
  Power: 0x1008ff2a,
  WakeUp: 0x1008ff2b,
  AudioVolumeUp: 0x1008ff13,
  AudioVolumeDown: 0x1008ff11,
  F1: 0xffbe,
  F2: 0xffbf,
  F3: 0xffc0,
  F4: 0xffc1,
  F5: 0xffc2,
  F6: 0xffc3,
  F7: 0xffc4,
  F8: 0xffc5,
  F9: 0xffc6,
  F10: 0xffc7,
  F11: 0xffc8,
  F12: 0xffc9,
  Numpad0: 0xffb0,
  Numpad1: 0xffb1,
  Numpad2: 0xffb2,
  Numpad3: 0xffb3,
  Numpad4: 0xffb4,
  Numpad5: 0xffb5,
  Numpad6: 0xffb6,
  Numpad7: 0xffb7,
  Numpad8: 0xffb8,
  Numpad9: 0xffb9,
  NumpadEnter: 0xff8d,
  NumpadAdd: 0xffab,
  NumpadSubtract: 0xffad,
};

/** Past Latin-1, a character's keysym is its code point plus this. */
const UNICODE_BASE = 0x1000000;

export const isUnicodeKeysym = (keysym: number): boolean => keysym >>> 24 === 1;
export const isKeypadKeysym = (keysym: number): boolean => keysym >= 0xff80 && keysym <= 0xffbd;

/** A Latin-1 character's second keysym. Toolkits type it like the first, and input methods let it pass. */
export const asUnicodeKeysym = (keysym: number): number => (keysym < 0x100 ? UNICODE_BASE + keysym : keysym);

export function keysymOf(key: string): number {
  if (key === '\n') return KEYSYMS.Enter;
  if (key === '\t') return KEYSYMS.Tab;
  if (Object.hasOwn(KEYSYMS, key)) return KEYSYMS[key as NamedKey];
  const code = key.codePointAt(0) ?? 0;
  return code < 0x100 ? code : UNICODE_BASE + code;
}
