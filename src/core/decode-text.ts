import { TapsightError } from './errors.ts';

const UTF_16_MARKS = new Map([
  ['255,254', 'utf-16le'],
  ['254,255', 'utf-16be'],
]);

/** Standard input or a file, as text. A byte order mark is dropped. */
export function decodeText(bytes: Uint8Array, source: string): string {
  // Windows PowerShell's `>` writes UTF-16.
  const encoding = UTF_16_MARKS.get(`${bytes[0]},${bytes[1]}`) ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new TapsightError('INVALID_FILE', `${source} is not UTF-8 text.`, { hint: 'Save it as UTF-8.' });
  }
}
