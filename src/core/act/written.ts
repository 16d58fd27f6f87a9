// Judging a write by what the field holds afterwards.
import { squash } from '../look/text-match.ts';

export interface Write {
  readonly text: string;
  /** Whether the text replaces the field's value, or is added to it. */
  readonly replaces: boolean;
  readonly before: string;
}

/** `reformatted` is the same content in the app's own layout, such as "5" shown as "5.00" or a number with dashes. */
export type Verdict = 'taken' | 'reformatted' | 'unchanged' | 'altered';

const isNumeric = (text: string): boolean => text.trim() !== '' && Number.isFinite(Number(text));

function isSameContent(text: string, value: string): boolean {
  if (isNumeric(text) && isNumeric(value)) return Number(text) === Number(value);
  const marks = (of: string): number => of.replace(/[\p{L}\p{N}\s]/gu, '').length;
  // An app may add punctuation. One that drops it has changed "1.5" to "15", or an address to a word.
  return squash(text) !== '' && squash(text) === squash(value) && marks(value) >= marks(text);
}

export function judgeWrite({ text, replaces, before }: Write, value: string): Verdict {
  if (replaces ? value === text : value.includes(text) && (value !== before || text === '')) return 'taken';
  if (replaces && isSameContent(text, value)) return 'reformatted';
  if (value === before) return 'unchanged';
  return !replaces && isSameContent(before + text, value) ? 'reformatted' : 'altered';
}
