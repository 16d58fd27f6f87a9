// Judging a write by what the field holds afterwards. Every character counts, signs and decimal points included.
import type { Window } from '../adapter.ts';
import type { ElementItem } from '../look/look.ts';

export interface Write {
  readonly text: string;
  /** Whether the text replaces the field's value, or is added to it. */
  readonly replaces: boolean;
  readonly before: string;
}

/**
 * - `taken`: the field holds exactly what was meant.
 * - `reformatted`: the same content in the app's own layout, such as "5" shown as "5.00" or a number with dashes.
 * - `unsure`: it may or may not be what was meant.
 * - `unchanged`, `altered`: it is not.
 */
export type Verdict = 'taken' | 'reformatted' | 'unsure' | 'unchanged' | 'altered';

export const isVerified = (verdict: Verdict): boolean => verdict === 'taken' || verdict === 'reformatted';

/** Enter and Tab may send the text off or move the focus, so what the field holds afterwards proves nothing. */
export const staysInField = (text: string): boolean => !/[\t\n]/.test(text);

/** An editor on a page stores some spaces as no-break spaces, and a Windows control ends lines with a return. */
const normalised = (text: string): string =>
  text
    .normalize('NFC')
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00a0\u202f]/g, ' ');

const AMOUNT = /^([-+−]?) ?(\p{Sc}?) ?([-+−]?)([\d.,' ]*\d\.?) ?([\p{Sc}%]?)$/u;
/** With a decimal point, and with a decimal comma. */
const NOTATIONS = [/^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+)(?:\.(\d*))?$/, /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?$/];

interface Amount {
  readonly unit: string;
  /**
   * The signed number in each notation, or undefined where it is not valid. Digits are kept as text, so none is lost.
   */
  readonly values: readonly (string | undefined)[];
}

function amountOf(text: string): Amount | undefined {
  const [, early = '', currency = '', late = '', digits, suffix = ''] = AMOUNT.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const sign = /[-−]/.test(early + late) ? '-' : '';
  const values = NOTATIONS.map((notation) => {
    const [, whole, fraction = ''] = notation.exec(digits) ?? [];
    return whole === undefined ? undefined : `${sign}${whole.replace(/\D/g, '') || '0'}.${fraction.replace(/0+$/, '')}`;
  });
  return values.some(Boolean) ? { unit: currency + suffix, values } : undefined;
}

function compareAmounts(meant: Amount, held: Amount): Verdict {
  if (meant.unit !== '' && meant.unit !== held.unit) return 'altered';
  // "1,250" is two numbers. It is taken with a decimal point wherever it can be.
  if (meant.values.find(Boolean) === held.values.find(Boolean)) return 'reformatted';
  const unpadded = ({ values }: Amount): string[] =>
    values.flatMap((value) => value?.replace(/\b0+\B(?=\d*\.)/, '') ?? []);
  return unpadded(meant).some((value) => unpadded(held).includes(value)) ? 'unsure' : 'altered';
}

/** Whether `value` is `text` with only separators added, as in a phone number or a date. */
function isMasked(text: string, value: string): boolean {
  let next = 0;
  for (let at = 0; at < value.length; at += 1) {
    if (value[at] === text[next]) next += 1;
    else if (!/[ ()/:.-]/.test(value.charAt(at)) || (at === 0 && value[at] !== '(')) return false;
  }
  return next === text.length && /\d/.test(text);
}

function compareLayouts(text: string, value: string): Verdict {
  if (text === value || (/^#[\da-f]+$/i.test(text) && text.toLowerCase() === value.toLowerCase())) return 'reformatted';
  const [meant, held] = [amountOf(text), amountOf(value)];
  if (meant && held) {
    // A plus sign is part of a phone number.
    const verdict = compareAmounts(meant, held);
    return verdict === 'reformatted' && text.startsWith('+') && !value.includes('+') ? 'unsure' : verdict;
  }
  if (isMasked(text, value)) return 'reformatted';
  const withAnySeparator = (of: string): string => of.replace(/(?<=\w)[\s()/-]+/g, ' ').replace(/^\(/, '');
  return withAnySeparator(text) === withAnySeparator(value) ? 'unsure' : 'altered';
}

/** Whether `value` is `before` with `text` put in at one place. */
function isInsertion({ text, before }: Write, value: string): boolean {
  if (value.length !== before.length + text.length) return false;
  for (let at = value.indexOf(text); at >= 0; at = value.indexOf(text, at + 1)) {
    if (value.startsWith(before.slice(0, at)) && value.endsWith(before.slice(at))) return true;
  }
  return false;
}

/** Judges a value that is known exactly, as one from a tree is. */
export function judgeWrite(wanted: Write, held: string): Verdict {
  const [text, before, value] = [normalised(wanted.text), normalised(wanted.before), normalised(held)];
  if (wanted.replaces) {
    if (value === text) return 'taken';
    const verdict = compareLayouts(text.trim(), value.trim());
    return verdict === 'altered' && value === before ? 'unchanged' : verdict;
  }
  if (value === before) return text === '' ? 'taken' : 'unchanged';
  // Typing replaces a placeholder, or a value that was selected.
  if (value === text || isInsertion({ ...wanted, text, before }, value)) return 'taken';
  const verdict = compareLayouts((before + text).trim(), value.trim());
  if (verdict !== 'altered') return verdict;
  // The text is there, and something else changed too: a selection went, or the app completed a word.
  const count = (within: string): number => within.split(text).length;
  return count(value) > count(before) ? 'unsure' : 'altered';
}

/** A write that was read back, to a field that has not lost the focus since. */
export interface LastWrite {
  readonly window: Window;
  readonly field: ElementItem;
  readonly write: Write;
  /** The value that was read back. */
  readonly held: string;
  readonly isSecret: boolean;
  /** The elements that were there before it. */
  readonly handlesBefore: ReadonlySet<string | undefined>;
}

/** A field that is left may put its text into its own form. That is no fault, unless the text is gone or is another amount. */
export function undoneOnLeaving(write: Write, held: string): boolean {
  const verdict = judgeWrite(write, held);
  if (verdict !== 'altered' && verdict !== 'unchanged') return false;
  // The old date in the app's form may be the new one.
  const numbersOf = (text: string): number[] => (text.match(/\d+/g) ?? []).map((digits) => Number(digits) % 100);
  const isSameDate =
    /\d\D+\d+\D+\d/.test(held) && numbersOf(held).every((part) => numbersOf(write.text).includes(part));
  const areAmounts = [write.text, held].every((text) => amountOf(text.trim()));
  return (
    held.trim() === '' ||
    areAmounts ||
    (verdict === 'unchanged' && !isSameDate && held.toLowerCase() !== write.text.toLowerCase())
  );
}
