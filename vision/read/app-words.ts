// An app's own strings, from the file that `--words` names.
import { readFile, stat } from 'node:fs/promises';
import { decodeText } from '../../src/core/decode-text.ts';
import { messageOf, TapsightError } from '../../src/core/errors.ts';
import { mapTexts } from '../../src/core/texts.ts';

/** The catalogue of a large game is about 3 MB. */
const MOST_BYTES = 16 * 2 ** 20;

const unreadable = (file: string, cause: unknown): TapsightError =>
  new TapsightError('INVALID_FILE', `${file} cannot be read: ${messageOf(cause)}`, {
    hint: 'Give --words a text, PO or JSON file of up to 16 MiB.',
    cause,
  });

/** Changes when the file does. */
export async function stampOf(file: string): Promise<string> {
  try {
    const found = await stat(file);
    if (!found.isFile()) throw new Error('it is not a regular file');
    if (found.size > MOST_BYTES) throw new Error('it is too large');
    return `${file} ${found.ctimeMs}`;
  } catch (cause) {
    throw unreadable(file, cause);
  }
}

async function stringsIn(file: string, text: string): Promise<string[]> {
  if (/\.pot?$/i.test(file)) {
    const { translations } = (await import('gettext-parser')).po.parse(text);
    const entries = Object.values(translations).flatMap((context) => Object.values(context));
    // An entry with no id is the header. The app shows the id of one that is not translated.
    return entries.flatMap(({ msgid, msgid_plural = '', msgstr }) => (msgid ? [msgid, msgid_plural, ...msgstr] : []));
  }
  if (!/\.json$/i.test(file)) return [text];
  const strings: string[] = [];
  mapTexts(JSON.parse(text), (value) => {
    strings.push(value);
    return value;
  });
  return strings;
}

export async function readAppWords(file: string): Promise<string> {
  try {
    return (await stringsIn(file, decodeText(await readFile(file), 'it'))).join('\n').normalize('NFKC');
  } catch (cause) {
    throw unreadable(file, cause);
  }
}
