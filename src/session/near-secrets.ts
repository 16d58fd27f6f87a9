// A password that shows with a few characters misread, cut off or edited is as good as leaked.

/** In characters. A shorter secret is too much like other words, and a longer one is a text. */
const LENGTH = { least: 8, most: 64 };
/** This share of a secret's characters may be wrong or missing. */
const MOST_WRONG = 1 / 3;
/** A text is compared with a secret only if they share a run of so many characters. */
const RUN = 4;

const runsOf = (text: string): string[] =>
  Array.from({ length: Math.max(0, text.length - RUN + 1) }, (_, at) => text.slice(at, at + RUN));

/** Keeps the length, so that a place in the result is a place in the text. */
const plain = (text: string): string =>
  text
    .replace(/[A-Z]/g, (letter) => letter.toLowerCase())
    .replace(/o/g, '0')
    .replace(/[il]/g, '1');

/** The part of `text` that takes the fewest edits to become `secret`. */
function closestPart(text: string, secret: string): { from: number; to: number; edits: number } {
  let row = Array.from({ length: text.length + 1 }, (_, at) => ({ from: at, to: at, edits: 0 }));
  for (const [count, character] of secret.split('').entries()) {
    const next = [{ from: 0, to: 0, edits: count + 1 }];
    for (let to = 1; to <= text.length; to++) {
      const ways = [
        [row[to - 1], Number(text[to - 1] !== character)],
        [row[to], 1],
        [next[to - 1], 1],
      ] as const;
      const paths = ways.map(([path, cost]) => ({ from: path?.from ?? 0, to, edits: (path?.edits ?? 0) + cost }));
      next.push(paths.reduce((best, path) => (path.edits < best.edits ? path : best)));
    }
    row = next;
  }
  return row.reduce((best, path) => (path.edits <= best.edits ? path : best));
}

export class NearSecrets {
  readonly #byRun = new Map<string, Set<string>>();

  add(secret: string): void {
    if (secret.length < LENGTH.least || secret.length > LENGTH.most) return;
    for (const run of runsOf(plain(secret))) this.#byRun.set(run, (this.#byRun.get(run) ?? new Set()).add(secret));
  }

  delete(secret: string): void {
    if (secret.length > LENGTH.most) return;
    for (const run of runsOf(plain(secret))) {
      const holders = this.#byRun.get(run);
      if (holders?.delete(secret) && holders.size === 0) this.#byRun.delete(run);
    }
  }

  /** Whether all of the text is a part of a secret, as when a search field is filled from a selection. */
  isPart(text: string): boolean {
    return [...(this.#byRun.get(plain(text.slice(0, RUN))) ?? [])].some((secret) => secret.includes(text));
  }

  replace(text: string, by: string): string {
    const folded = plain(text);
    let [kept, done] = ['', 0];
    const triedUpTo = new Map<string, number>();
    for (let at = 0; at + RUN <= text.length && this.#byRun.size > 0; at++) {
      for (const secret of this.#byRun.get(folded.slice(at, at + RUN)) ?? []) {
        if (at < (triedUpTo.get(secret) ?? 0)) continue;
        triedUpTo.set(secret, at + secret.length / 2);
        const start = Math.max(done, at - secret.length);
        const found = closestPart(folded.slice(start, at + 2 * secret.length), plain(secret));
        const { from, edits } = found;
        // A quotation mark after the text may have stood in for the secret's last character.
        const to = found.to - Number(text[start + found.to - 1] === '"' && !secret.endsWith('"'));
        const part = text.slice(start + from, start + to);
        // The label "Password" gives nothing of "password123" away, unless it is withheld.
        const isOnlyWords = /^[\p{L} ]*:?$/u.test(part) && /[^\p{L} ]/u.test(secret);
        if (edits > MOST_WRONG * secret.length || isOnlyWords) continue;
        kept += text.slice(done, start + from) + by;
        done = start + to;
        at = Math.max(at, done - 1);
        break;
      }
    }
    return kept + text.slice(done);
  }
}
