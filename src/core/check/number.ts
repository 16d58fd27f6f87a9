// Comparing the number in a text, as people write numbers.
import { badArgs } from '../errors.ts';
import { tidy } from '../select/caption.ts';

const HOLDS = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '=': (a, b) => a === b,
  '>=': (a, b) => a >= b,
  '>': (a, b) => a > b,
} as const satisfies Record<string, (a: number, b: number) => boolean>;

/** "12.500" is 12.5 where a point marks the decimals, and 12500 where a comma does. Most numbers are the same in both. */
type Value = readonly [withPoint: number, withComma: number];

export interface Written {
  readonly text: string;
  readonly start: number;
  /** Undefined for what only looks like a number: a date, a version or a time. */
  readonly value: Value | undefined;
}

export interface Comparison {
  readonly operator: keyof typeof HOLDS;
  readonly value: Value;
  readonly text: string;
}

/** A letter that OCR makes of a 0 or a 1, at an end of a number. */
export const STRAY_LETTER = /\d[OoIl|](?!\p{L})|(?<!\p{L})[OoIl|]\d/u;

const POWERS: Readonly<Record<string, number>> = {
  k: 3,
  K: 3,
  M: 6,
  千: 3,
  천: 3,
  万: 4,
  萬: 4,
  만: 4,
  億: 8,
  亿: 8,
  억: 8,
};

const SIGN = String.raw`(?<sign>(?<![\p{L}\p{N}])-(?:\p{Sc} ?)?|\((?=\p{Sc}?[\d.,]+\)))?\p{Sc}?`;
const DIGITS = String.raw`(?<digits>\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,':]\d+)*|(?<![\p{L}\p{N}.])\.\d+)`;
const POWER = `(?<power> ?[kKM](?![A-Za-z])|[${Object.keys(POWERS).slice(3).join('')}])?`;
const NUMBER = new RegExp(SIGN + DIGITS + POWER, 'gu');

/** The digits as JavaScript writes them, if they follow the style with this decimal mark. India groups by twos. */
function plain(digits: string, mark: '.' | ','): string | undefined {
  const group = `[ '${mark === '.' ? ',' : '.'}]`;
  const style = new RegExp(String.raw`^(\d*|[1-9]\d{0,2}(?:${group}\d{2,3})*${group}\d{3})(?:[${mark}](\d+))?$`);
  const [, units, decimals = '0'] = style.exec(digits) ?? [];
  return units === undefined ? undefined : `${units.replace(/\D/g, '')}.${decimals}`;
}

function writtenValue({ sign = '', digits = '', power = '' }: Record<string, string | undefined>): Value | undefined {
  const [withPoint, withComma] = [plain(digits, '.'), plain(digits, ',')];
  const first = withPoint ?? withComma;
  if (first === undefined) return undefined;
  const number = (text: string): number =>
    Number(`${sign.startsWith('-') ? '-' : ''}${text}e${POWERS[power.trim()] ?? 0}`);
  // Accounts put a loss in brackets, and menus a count.
  if (sign === '(') return [number(first), /^\d+$/.test(digits) ? number(first) : -number(first)];
  // Three decimals after a comma are rare on a screen, and thousands are everywhere.
  return [number(first), number(digits.includes(',') ? first : (withComma ?? first))];
}

/** `start` counts in the tidy form of the text. */
export const numbersIn = (text: string): Written[] =>
  [...tidy(text).matchAll(NUMBER)].map(({ 0: found, index, groups = {} }) => ({
    text: found,
    start: index,
    value: writtenValue(groups),
  }));

export function parseComparison(given: string): Comparison {
  const [, sign = '=', rest = ''] = /^(<=|>=|<|>|=)?=? ?(.*)$/.exec(tidy(given)) ?? [];
  const [number] = numbersIn(rest);
  if (number?.text !== rest || !number.value) {
    throw badArgs(
      `--number cannot be ${JSON.stringify(given)}.`,
      "Give <, <=, =, >= or > and a number, in quotes: '>12000'.",
    );
  }
  return { operator: sign as Comparison['operator'], value: number.value, text: `${sign} ${rest}` };
}

/** Undefined if the answer depends on how the number is meant. */
export function compare(value: Value, { operator, value: wanted }: Comparison): boolean | undefined {
  const [one, other] = [HOLDS[operator](value[0], wanted[0]), HOLDS[operator](value[1], wanted[1])];
  return one === other ? one : undefined;
}
