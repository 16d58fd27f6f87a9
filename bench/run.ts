// npm run bench -- [--corpus FOLDER] [--only PART,PART] [--taps N] [--looks N] [--commands N] [--verbose]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { benchBrowser } from './browser/run.ts';
import { benchEndurance } from './desktop/endurance.ts';
import { benchSnapshot } from './desktop/snapshot.ts';
import { benchTasks } from './desktop/tasks.ts';
import { benchPairs } from './guard/pairs.ts';
import { benchSoak } from './guard/soak.ts';
import type { Row } from './measure.ts';
import { benchVision } from './vision/run.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: { corpus: text, only: text, taps: text, looks: text, commands: text, verbose: { type: 'boolean' } },
});
const { corpus, verbose = false } = values;
const [taps, looks] = [Number(values.taps ?? 1000), Number(values.looks ?? 1000)];

const NO_CORPUS = [{ skipped: 'it needs --corpus FOLDER' }];

/** Vision prints its own tables. */
const PARTS: Record<string, () => Promise<Row[]>> = {
  snapshot: benchSnapshot,
  browser: benchBrowser,
  vision: async () => (corpus ? benchVision({ corpus, looks }).then(() => []) : NO_CORPUS),
  pairs: async () => (corpus ? benchPairs(corpus, verbose) : NO_CORPUS),
  soak: () => benchSoak(taps, verbose),
  tasks: benchTasks,
  endurance: () => benchEndurance(Number(values.commands ?? 10_000)),
};

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of values.only?.split(',') ?? Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  console.log(`\n${name}`);
  const rows = await part();
  if (rows.length > 0) console.table(rows);
}
