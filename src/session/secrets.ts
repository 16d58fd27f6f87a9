// Text that must not be printed or written down. It is only ever held in memory.
import type { Rect } from '../core/geometry.ts';
import type { Item } from '../core/look/look.ts';
import { mapTexts } from '../core/texts.ts';
import { isContainer } from '../core/vocabulary.ts';
import { NearSecrets } from './near-secrets.ts';

export const WITHHELD = '[withheld]';

export const MAX_SECRETS = 1000;
/** So much of a secret's start is withheld even where the rest does not follow. */
const START = 24;
/** A shorter secret counts only as a whole word. It would otherwise be found in most texts. */
const MIN_INSIDE_WORD = 4;
/** From so many letters and digits on, a secret is also recognised as OCR may read it. */
const MIN_MISREAD = 6;
/** Messages cut a quoted text short, but never to less than this. */
const LONG_QUOTE = 50;
/** Fields that hold tapsight's own words and paths, which a secret such as "true" or "home" would only garble. */
const OWN_WORDS = new Set(
  `at command code delivery via verdict check outcome moment file bound look id ref newRef parent role source states
   state mode cause reason kind since property image images path evidence run device status icon`.split(/\s+/),
);
const NOT_LETTER = '[^\\p{L}\\p{N}]';
const LOOK_ALIKES: Readonly<Record<string, string>> = { 0: '[0o]', 1: '[1il]' };

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Letters and digits alone, with those that OCR confuses made the same. */
const fold = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/o/g, '0')
    .replace(/[il]/g, '1')
    .replace(/ς/g, 'σ');

/** Whether the text ends a long quotation at `end`. */
const isCutAt = (text: string, end: number): boolean =>
  /["…]/.test(text.charAt(end)) && end - text.lastIndexOf('"', end - 1) > LONG_QUOTE;

function withoutExact(text: string, secret: string): string {
  const head = literal(secret.slice(0, MIN_INSIDE_WORD).replace(/\p{Cs}$/u, ''));
  const pattern = secret.length < MIN_INSIDE_WORD ? `(?<![\\p{L}\\p{N}])${head}(?![\\p{L}\\p{N}])` : head;
  let [kept, from] = ['', 0];
  for (const { index } of text.matchAll(new RegExp(`(?=${pattern})`, 'giu'))) {
    if (index < from) continue;
    let length = 1;
    while (length < secret.length && text[index + length]?.toLowerCase() === secret[length]?.toLowerCase()) length += 1;
    if (length < Math.min(secret.length, START) && !isCutAt(text, index + length)) continue;
    kept += text.slice(from, index) + WITHHELD;
    from = index + length;
  }
  return kept + text.slice(from);
}

function withoutMisread(text: string, secret: string): string {
  const letters = [...fold(secret)].map((letter) => LOOK_ALIKES[letter] ?? letter);
  if (letters.length < MIN_MISREAD || !fold(text).includes(fold(secret))) return text;
  // A pattern has room for some thousands of letters. Nobody needs the rest of a text that is mostly such a secret.
  if (letters.length > 10 * START) return WITHHELD;
  return text.replace(new RegExp(letters.join(`${NOT_LETTER}{0,3}`), 'giu'), WITHHELD);
}

/** Leaves alone what is withheld already, since an answer may pass through here twice. */
const eachPart = (text: string, change: (part: string) => string): string =>
  text.split(WITHHELD).map(change).join(WITHHELD);

export class Secrets {
  /** Each way that a secret may be written, with its folded start. Oldest first. */
  readonly #forms = new Map<string, string>();
  readonly #near = new NearSecrets();

  /** A field may show one line of it, a message may quote it, and an address may encode it. */
  add(secret: string): void {
    for (const line of secret.split(/[\r\n]+/).map((each) => each.trim())) {
      const encoded = new URLSearchParams({ '': line }).toString().slice(1);
      for (const form of line ? [encoded, JSON.stringify(line).slice(1, -1), line] : []) {
        this.#forms.delete(form);
        this.#forms.set(form, fold(form.slice(0, MIN_INSIDE_WORD)));
      }
      this.#near.add(line);
    }
    for (const oldest of this.#forms.keys()) {
      if (this.#forms.size <= 3 * MAX_SECRETS) break;
      this.#forms.delete(oldest);
      this.#near.delete(oldest);
    }
  }

  get isEmpty(): boolean {
    return this.#forms.size === 0;
  }

  /** Also true for a short secret that OCR has read with other spaces or punctuation. */
  showIn(text: string): boolean {
    const folded = fold(text);
    const isRead = (form: string): boolean =>
      fold(form).length >= MIN_INSIDE_WORD && folded.includes(fold(form.slice(0, START)));
    if (this.#near.replace(text, WITHHELD) !== text) return true;
    return this.#candidatesIn(text).some((form) => isRead(form) || withoutExact(text, form) !== text);
  }

  /** What a picture of these items must not show. */
  placesAmong(items: readonly Item[]): Rect[] {
    const shows = (item: Item): boolean => !isContainer(item) && this.showIn(`${item.name} ${item.value ?? ''}`);
    return this.isEmpty
      ? []
      : items.filter((item) => item.visible && shows(item)).flatMap(({ visible }) => visible ?? []);
  }

  /** Whether an edge may have cut a secret off: the text ends with its start, starts with its end, or is a part of it. */
  showCutIn(text: string): boolean {
    const folded = fold(text);
    const lengths = Array.from(
      { length: Math.max(0, folded.length - MIN_INSIDE_WORD + 1) },
      (_, at) => MIN_INSIDE_WORD + at,
    );
    const isCut = (secret: string): boolean =>
      secret.includes(folded) ||
      lengths.some((length) => secret.startsWith(folded.slice(-length)) || secret.endsWith(folded.slice(0, length)));
    return lengths.length > 0 && [...this.#forms.keys()].map(fold).some(isCut);
  }

  /** For a line that was read while it moved. Several parts of a secret would give away all of it. */
  withholdCut = (text: string): string => (this.showCutIn(text) && this.withhold(text) === text ? WITHHELD : text);

  /** A copy of plain data with every secret taken out of its texts. */
  withhold<T>(data: T): T {
    if (this.#forms.size === 0) return data;
    return mapTexts(data, (text, key, holder) => {
      // An item's id is the app's text, unlike that of a look or a window.
      if (OWN_WORDS.has(key) && !(key === 'id' && 'role' in holder)) return text;
      if (key === 'value' && this.#near.isPart(text)) return WITHHELD;
      const forms = this.#candidatesIn(text);
      const without = (remove: typeof withoutExact, start: string): string =>
        forms.reduce((left, form) => eachPart(left, (part) => remove(part, form)), start);
      return eachPart(without(withoutMisread, without(withoutExact, text)), (part) =>
        this.#near.replace(part, WITHHELD),
      );
    });
  }

  /** The forms that the text may hold. Longest first, since one may hold another. */
  #candidatesIn(text: string): string[] {
    const folded = fold(text);
    const found: string[] = [];
    for (const [form, start] of this.#forms) if (folded.includes(start)) found.push(form);
    return found.sort((a, b) => b.length - a.length);
  }
}
