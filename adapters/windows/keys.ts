// Keys as SendInput takes them. DirectInput and raw input see only scan codes, so every key that has one is sent by it.
import type { NamedKey } from '../../src/core/act/keys.ts';
import * as C from './win32/constants.ts';
import type { Input } from './win32/functions.ts';

/** `unit` is a UTF-16 code unit, which arrives as text on any layout and passes by an input method. */
export type Stroke = { readonly scan: number } | { readonly virtual: number } | { readonly unit: number };

/** Set 1, with an extended key's prefix in the high byte. */
const SCAN_CODES = {
  ...{ Control: 0x1d, Shift: 0x2a, Alt: 0x38, Meta: 0xe05b, AltGraph: 0xe038, ContextMenu: 0xe05d },
  ...{ Enter: 0x1c, Tab: 0x0f, Escape: 0x01, Backspace: 0x0e, Delete: 0xe053, Insert: 0xe052 },
  ...{ Home: 0xe047, End: 0xe04f, PageUp: 0xe049, PageDown: 0xe051 },
  ...{ ArrowUp: 0xe048, ArrowDown: 0xe050, ArrowLeft: 0xe04b, ArrowRight: 0xe04d },
  ...{ CapsLock: 0x3a, NumLock: 0x45, ScrollLock: 0x46, PrintScreen: 0xe037 },
  ...{ Back: 0xe06a, AudioVolumeUp: 0xe030, AudioVolumeDown: 0xe02e },
  ...{ F1: 0x3b, F2: 0x3c, F3: 0x3d, F4: 0x3e, F5: 0x3f, F6: 0x40 },
  ...{ F7: 0x41, F8: 0x42, F9: 0x43, F10: 0x44, F11: 0x57, F12: 0x58 },
  ...{ Numpad0: 0x52, Numpad1: 0x4f, Numpad2: 0x50, Numpad3: 0x51, Numpad4: 0x4b },
  ...{ Numpad5: 0x4c, Numpad6: 0x4d, Numpad7: 0x47, Numpad8: 0x48, Numpad9: 0x49 },
  ...{ NumpadEnter: 0xe01c, NumpadAdd: 0x4e, NumpadSubtract: 0x4a },
} satisfies Partial<Record<NamedKey, number>>;

/** Pause is a sequence of scan codes, and the Korean keys have none for coming up. */
const VIRTUAL_KEYS = { Pause: C.VK_PAUSE, HangulMode: C.VK_HANGUL, HanjaMode: C.VK_HANJA };

const NAMED = new Map<string, Stroke>([
  ...Object.entries(SCAN_CODES).map(([key, scan]) => [key, { scan }] as const),
  ...Object.entries(VIRTUAL_KEYS).map(([key, virtual]) => [key, { virtual }] as const),
]);

/** In the order of VkKeyScan's bits. */
const SHIFT_STATES = [SCAN_CODES.Shift, SCAN_CODES.Control, SCAN_CODES.Alt];

export interface Layout {
  /** As VkKeyScan: the virtual key in the low byte and the modifiers in the high one, or -1. */
  keyOf(character: string): number;
  scanCodeOf(virtualKey: number): number;
}

export function textStrokes(character: string): Stroke[] {
  if (character === '\n') return [{ scan: SCAN_CODES.Enter }];
  if (character === '\t') return [{ scan: SCAN_CODES.Tab }];
  return character.split('').map((half) => ({ unit: half.charCodeAt(0) }));
}

/** What goes down for one key, in order. Undefined for a name that no key of a PC has. */
export function keyStrokes(key: string, layout: Layout): Stroke[] | undefined {
  const named = NAMED.get(key);
  if (named) return [named];
  if ([...key].length > 1) return undefined;
  // These keep their virtual keys where the layout has no Latin letters, or has its digits under Shift.
  const found = /^[a-z\d]$/.test(key) ? key.toUpperCase().charCodeAt(0) : key.length === 1 ? layout.keyOf(key) : -1;
  const scan = found < 0 ? 0 : layout.scanCodeOf(found & 0xff);
  if (scan === 0) return textStrokes(key);
  const modifiers = SHIFT_STATES.filter((_, bit) => (found >> (8 + bit)) & 1);
  return [...modifiers, scan].map((code) => ({ scan: code }));
}

export function keyInput(stroke: Stroke, down: boolean): Input {
  const input = (wVk: number, wScan: number, flags: number): Input => ({
    type: C.INPUT_KEYBOARD,
    u: { ki: { wVk, wScan, dwFlags: flags | (down ? 0 : C.KEYEVENTF_KEYUP) } },
  });
  if ('virtual' in stroke) return input(stroke.virtual, 0, 0);
  if ('unit' in stroke) return input(0, stroke.unit, C.KEYEVENTF_UNICODE);
  return input(0, stroke.scan & 0xff, C.KEYEVENTF_SCANCODE | (stroke.scan > 0xff ? C.KEYEVENTF_EXTENDEDKEY : 0));
}
