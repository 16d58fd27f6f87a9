// Counts the commands that pass although the thing did not happen, and the keys that reach the wrong place.
import type { Row } from '../measure.ts';
import { benchCaptions } from './captions.ts';
import { benchDeaths } from './deaths.ts';
import { benchFields } from './fields.ts';
import type { Tally, TrialOptions } from './tally.ts';

/** Each with its share of the trials. */
const PARTS: readonly [string, number, (options: TrialOptions) => Promise<Tally>][] = [
  ['captions in a tree', 0.4, (options) => benchCaptions('gtk', options)],
  ['captions in pixels', 0.4, (options) => benchCaptions('game', options)],
  ['fields', 0.125, benchFields],
  ['apps that die', 0.075, benchDeaths],
];

const rowOf = (part: string, { trials, falsePasses, strayKeys, shouldPass, falseFailures }: Tally): Row => ({
  part,
  trials,
  'false passes': falsePasses,
  'stray keys': strayKeys,
  'false failures': `${falseFailures} of ${shouldPass}`,
});

export async function benchFalsePasses(options: TrialOptions): Promise<Row[]> {
  const total = { trials: 0, falsePasses: 0, strayKeys: 0, shouldPass: 0, falseFailures: 0 };
  const rows: Row[] = [];
  for (const [name, share, run] of PARTS) {
    const tally = await run({ ...options, trials: Math.round(share * options.trials) });
    for (const key of Object.keys(total) as (keyof Tally)[]) total[key] += tally[key];
    rows.push(rowOf(name, tally));
  }
  return [...rows, rowOf('all', total)];
}
