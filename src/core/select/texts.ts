// The texts that a look shows, as a selector sees them.
import { type Lines, paragraphsIn, stacksOf, startsInLowerCase } from '../layout/paragraphs.ts';
import { type Item, isRegion } from '../look/look.ts';
import { inCyrillicTwins, inLatinTwins } from '../twins.ts';
import { isInteractive } from '../vocabulary.ts';
import { isForgivable } from './caption.ts';

/** A name, a value or a wrapped paragraph. */
export interface Text {
  /** The items that show it. Only a paragraph has more than one. */
  readonly items: readonly [Item, ...Item[]];
  readonly text: string;
  /** Other readings that the recogniser found plausible, and that differ only in what may be forgiven. */
  readonly forgiven: readonly string[];
}

/** A hyphen at the end of a line may be the word's own, or may only mark the break. */
function joined(lines: readonly string[]): string[] {
  const text = lines.join('\n');
  const broken = /(?<=\p{L})-\n(?=\p{Ll})/gu;
  return [...new Set([text.replace(broken, '-'), text.replace(broken, '')])].map((each) => each.replaceAll('\n', ' '));
}

function textOfLines(lines: readonly [Item, ...Item[]]): Text {
  const names = lines.map(({ name }) => name);
  const [text = '', ...unbroken] = joined(names);
  const misread = lines.flatMap(({ name, otherReadings = [] }, index) =>
    otherReadings.filter((other) => isForgivable(name, other)).flatMap((other) => joined(names.with(index, other))),
  );
  const twins = [inLatinTwins(text), inCyrillicTwins(text)].filter((twin) => twin !== text);
  return { items: lines, text, forgiven: [...unbroken, ...misread, ...twins] };
}

/** What a control's name holds beside its caption: "파일(F)", "Save⇥Ctrl+S", or a description on a second line. */
function captionIn(item: Item): string {
  const [title = '', next = ''] = item.name.trim().split(/\s*\n\s*/);
  const caption = startsInLowerCase(next) || !isInteractive(item) ? item.name : title;
  return caption
    .replace(item.role.startsWith('menuitem') ? /\t.*/ : /$^/, '')
    .replace(/(?<=[\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])\([A-Z]\)(?=(?:\.{3}|…|:)?$)/u, '');
}

/** The texts of one list of items. Paragraphs are worked out once, when they are first needed. */
export class Texts {
  readonly #items: readonly Item[];
  readonly #stacks: readonly Lines[];
  /** Each name, value and paragraph, in the items' order. */
  readonly whole: readonly Text[];

  constructor(items: readonly Item[]) {
    this.#items = items;
    this.#stacks = stacksOf(items);
    const paragraphs = new Map<Item, Lines>(this.#stacks.flatMap(paragraphsIn).map((lines) => [lines[0], lines]));
    this.whole = items.flatMap((item): Text[] => {
      const lines = paragraphs.get(item);
      if (isRegion(item)) return lines ? [textOfLines(lines)] : [];
      const texts = new Set([item.name, item.name && captionIn(item), item.value ?? '']);
      return [...texts].filter(Boolean).map((text) => ({ items: [item], text, forgiven: [] }));
    });
  }

  /**
   * Lines that may be one text, although nothing shows that they are: each run of close lines that is about as long as
   * `length`. A run starts and ends with a whole paragraph.
   */
  runs(length: number): Text[] {
    return this.#stacks.flatMap((stack) => runsOf(paragraphsIn(stack), length));
  }

  /** The same for a tree, where a toolkit may give each line or styled piece of a sentence an element. */
  elementRuns(length: number): Text[] {
    const pieces = this.#items.filter((item) => !isRegion(item) && (item.role === 'text' || item.role === 'link'));
    return runsOf(
      pieces.map((piece) => [piece] as const),
      length,
    );
  }
}

function runsOf(parts: readonly (readonly [Item, ...Item[]])[], length: number): Text[] {
  return parts.flatMap((first, start) => {
    const runs: Text[] = [];
    let [lines, added] = [first, 0];
    for (let at = start + 1; at < parts.length && added < length; at += 1) {
      const next = parts[at] ?? first;
      lines = [...lines, ...next];
      added += next.reduce((sum, { name }) => sum + Math.max(1, name.replace(/\s/g, '').length), 0);
      runs.push(textOfLines(lines));
    }
    return runs;
  });
}

const known = new WeakMap<readonly Item[], Texts>();

export function textsOf(items: readonly Item[]): Texts {
  const texts = known.get(items) ?? new Texts(items);
  known.set(items, texts);
  return texts;
}
