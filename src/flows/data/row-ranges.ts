// The value of `--rows`, such as `2,4-9` or `3-`.
import { badArgs } from '../../core/errors.ts';

export interface Range {
  readonly text: string;
  readonly first: number;
  readonly last: number;
}

export function parseRanges(value: string): Range[] {
  return value.split(',').map((part) => {
    const text = part.replaceAll(' ', '');
    const [, from, dash, to] = /^\s*(\d+)\s*(?:(-)\s*(\d*))?\s*$/.exec(part) ?? [];
    const [first, last] = [Number(from), Number(dash ? to || Infinity : from)];
    if (first >= 1 && last >= first) return { text, first, last };
    throw badArgs(`--rows cannot take "${text}".`, 'Give line or row numbers from 1, as in 3-12 or 2,4-9 or 3-.');
  });
}

export const isInRange = (number: number, { first, last }: Range): boolean => number >= first && number <= last;

/** The value that takes these rows, less those to be left out. */
export function formatRanges(numbers: readonly number[], leftOut: ReadonlySet<number>): string {
  const runs: number[][] = [[]];
  for (const number of numbers) {
    if (leftOut.has(number)) runs.push([]);
    else runs.at(-1)?.push(number);
  }
  return runs.flatMap((run) => (run.length > 1 ? `${run[0]}-${run.at(-1)}` : run.map(String))).join(',');
}
