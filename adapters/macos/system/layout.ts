// The keyboard layout. A key code names a place, and the place of Q on one layout is that of A on another.
import koffi from 'koffi';
import { declareIn, libraryAt } from '../../desktop/native.ts';
import { CFDataGetBytePtr, CFRelease, pathOf, type Ref } from './foundation.ts';

const carbon = declareIn(pathOf('Carbon'));
const copyLayout = carbon<() => Ref>('void *TISCopyCurrentASCIICapableKeyboardLayoutInputSource(void)');
const propertyOf = carbon<(source: Ref, key: Ref) => Ref>('void *TISGetInputSourceProperty(void *, void *)');
const keyboardType = carbon<() => number>('uint8_t LMGetKbdType(void)');
const translate = carbon<(layout: Ref, ...rest: (number | [number] | Uint16Array)[]) => number>(
  'int32_t UCKeyTranslate(void *, uint16_t, uint16_t, uint32_t, uint32_t, uint32_t, _Inout_ uint32_t *, ulong, _Out_ ulong *, _Out_ uint16_t *)',
);

const [KEY_DOWN, NO_DEAD_KEYS, SHIFT] = [0, 1, 2];
/** The keys that type, without the keypad. */
const LAST_CODE = 0x32;
const MAX_UNITS = 4;

export interface Stroke {
  readonly code: number;
  readonly shifted: boolean;
}

/** By character. Under Korean or Russian, this is the Latin layout that shortcuts go by. */
export function readLayout(): Map<string, Stroke> {
  const strokes = new Map<string, Stroke>();
  const source = copyLayout();
  if (!source) return strokes;
  const key: Ref = koffi.decode(libraryAt(pathOf('Carbon')).symbol('kTISPropertyUnicodeKeyLayoutData'), 'void *');
  const data = propertyOf(source, key);
  for (const shifted of data ? [false, true] : []) {
    for (let code = 0; code <= LAST_CODE; code += 1) {
      const [length, units]: [[number], Uint16Array] = [[0], new Uint16Array(MAX_UNITS)];
      const how = [KEY_DOWN, shifted ? SHIFT : 0, keyboardType(), NO_DEAD_KEYS];
      translate(CFDataGetBytePtr(data), code, ...how, [0], MAX_UNITS, length, units);
      const character = String.fromCharCode(...units.subarray(0, length[0]));
      if (character && !strokes.has(character)) strokes.set(character, { code, shifted });
    }
  }
  CFRelease(source);
  return strokes;
}
