import { TapsightError } from './errors.ts';

/** Standard input or a file, as text. A byte order mark is dropped. */
export function decodeText(bytes: Uint8Array, source: string): string {
  // Windows PowerShell's `>` writes UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new TapsightError('INVALID_FILE', `${source} is not UTF-8 text.`, { hint: 'Save it as UTF-8.' });
  }
}
