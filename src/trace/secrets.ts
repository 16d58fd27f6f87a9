// Text that must not be written down. It is only ever held in memory.
import { squash } from '../core/look/text-match.ts';
import { mapTexts } from './texts.ts';

export const WITHHELD = '[withheld]';

const MAX_SECRETS = 1000;
/** Messages cut long texts short, but never to less than this, so a secret is recognised by its start. */
const START = 24;
/** Fields that hold tapsight's own words, which a short secret would only garble. */
const OWN_WORDS = new Set(
  `at command code delivery via verdict check outcome moment file bound look id ref parent role source states mode
   image images run device status`.split(/\s+/),
);

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Replaces the secret, and any beginning of it that is long enough to tell. */
function withoutOne(text: string, secret: string): string {
  let [kept, from] = ['', 0];
  for (const { index, 0: start } of text.matchAll(new RegExp(literal(secret.slice(0, START)), 'gi'))) {
    if (index < from) continue;
    let length = start.length;
    while (length < secret.length && text[index + length] === secret[length]) length += 1;
    kept += text.slice(from, index) + WITHHELD;
    from = index + length;
  }
  return kept + text.slice(from);
}

export class Secrets {
  /** Longest first, since one may hold another. */
  #forms: string[] = [];

  /** A field may show one line of it, and a message may quote it. */
  add(secret: string): void {
    const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
    const forms = lines.flatMap((line) => (line ? [line, JSON.stringify(line).slice(1, -1)] : []));
    this.#forms = [...new Set([...forms, ...this.#forms])].slice(0, MAX_SECRETS).sort((a, b) => b.length - a.length);
  }

  /** Also true where OCR has lost the spaces or the punctuation. */
  showIn(text: string): boolean {
    const isRead = (form: string): boolean =>
      squash(form) !== '' && squash(text).includes(squash(form.slice(0, START)));
    return this.#forms.some((form) => isRead(form) || withoutOne(text, form) !== text);
  }

  /** A copy of plain data with every secret taken out of its texts. */
  withhold<T>(data: T): T {
    if (this.#forms.length === 0) return data;
    return mapTexts(data, (text, key) => (OWN_WORDS.has(key) ? text : this.#forms.reduce(withoutOne, text)));
  }
}
