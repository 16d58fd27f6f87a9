// The binding to libxkbcommon: which key gives which keysym in a keymap.
import koffi from 'koffi';
import { keysymOf } from '../x11/keysyms.ts';

/** XKB's keycodes are Linux's plus this. */
const XKB_OFFSET = 8;
/** Xwayland cannot pass a higher one on. */
const LAST_KEYCODE = 255;
const TEXT_FORMAT = 1;
/** Plain, with Shift, and with AltGr. Compositors do not reach further when asked for a keysym. */
const LEVELS = [0, 1, 2];
/** Function and keypad keys, some of which stand for a character too. */
const isFunctionKeysym = (keysym: number): boolean => keysym >= 0xfd00 && keysym <= 0xffff;

export interface Stroke {
  /** As in Linux's input-event-codes.h. */
  readonly code: number;
  readonly level: number;
  /** In the form that this keymap has it. */
  readonly keysym: number;
}

export interface Keymap {
  /** For each of the layouts that the user can switch between, by the keysym that `keysymOf` gives. */
  readonly layouts: readonly ReadonlyMap<number, Stroke>[];
  /** The keys that give nothing. */
  readonly spare: readonly { readonly code: number; readonly name: string }[];
}

function bind() {
  const xkb = koffi.load('libxkbcommon.so.0');
  return {
    context: xkb.func('void *xkb_context_new(int flags)')(0),
    compile: xkb.func('void *xkb_keymap_new_from_string(void *context, const char *text, int format, int flags)'),
    free: xkb.func('void xkb_keymap_unref(void *keymap)'),
    layouts: xkb.func('uint32_t xkb_keymap_num_layouts(void *keymap)'),
    name: xkb.func('const char *xkb_keymap_key_get_name(void *keymap, uint32_t key)'),
    keysyms: xkb.func(
      'int xkb_keymap_key_get_syms_by_level(void *keymap, uint32_t key, uint32_t layout, uint32_t level, _Out_ void **)',
    ),
    codePoint: xkb.func('uint32_t xkb_keysym_to_utf32(uint32_t keysym)'),
  };
}

let bound: ReturnType<typeof bind> | undefined;

export function readKeymap(text: string): Keymap {
  bound ??= bind();
  const api = bound;
  const keymap: bigint | null = api.compile(api.context, text, TEXT_FORMAT, 0);
  if (!keymap) throw new Error('libxkbcommon could not compile the keymap. It needs the package xkb-data.');
  const codes = Array.from({ length: LAST_KEYCODE - XKB_OFFSET }, (_, index) => index + 1);

  function layoutOf(layout: number): Map<number, Stroke> {
    const strokes = new Map<number, Stroke>();
    for (const level of LEVELS) {
      for (const code of codes) {
        const found = [null];
        if (api.keysyms(keymap, code + XKB_OFFSET, layout, level, found) !== 1) continue;
        const keysym: number = koffi.decode(found[0], 'uint32_t');
        // Cyrillic and Greek letters have older keysyms beside their Unicode ones.
        const point: number = isFunctionKeysym(keysym) ? 0 : api.codePoint(keysym);
        const usual = point ? keysymOf(String.fromCodePoint(point)) : keysym;
        if (!strokes.has(usual)) strokes.set(usual, { code, level, keysym });
      }
    }
    return strokes;
  }

  const layouts = Array.from({ length: api.layouts(keymap) }, (_, layout) => layoutOf(layout));
  const isBare = (code: number): boolean =>
    LEVELS.every((level) => api.keysyms(keymap, code + XKB_OFFSET, 0, level, [null]) === 0);
  const spare = codes
    .filter(isBare)
    .map((code) => ({ code, name: api.name(keymap, code + XKB_OFFSET) }))
    .filter(({ name }) => name);
  api.free(keymap);
  return { layouts, spare };
}
