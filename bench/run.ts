// npm run bench -- [--corpus FOLDER] [--only PART,PART] [--taps N] [--looks N] [--commands N]
//                  [--trials N] [--seed N] [--minutes N] [--program NAME] [--video] [--verbose]
import { cpus, tmpdir } from 'node:os';
import { parseArgs } from 'node:util';
import { compose } from '../src/compose.ts';
import { benchBrowser } from './browser/run.ts';
import { benchEndurance } from './desktop/endurance.ts';
import { benchSnapshot } from './desktop/snapshot.ts';
import { benchTasks } from './desktop/tasks.ts';
import { benchGames, FIRST_UNTUNED_WORLD } from './explore/games.ts';
import { benchPages } from './explore/pages.ts';
import { benchPrograms } from './explore/programs.ts';
import { benchFalsePasses } from './false-passes/run.ts';
import { benchLayouts, FIRST_UNTUNED_SEED } from './guard/layouts.ts';
import { benchPairs } from './guard/pairs.ts';
import { benchSoak } from './guard/soak.ts';
import { benchFollowing, benchToasts } from './live/play.ts';
import { type Row, table } from './measure.ts';
import { accuracy } from './vision/accuracy.ts';
import { type Corpus, openCorpus } from './vision/corpus.ts';
import { benchScripts } from './vision/scripts.ts';
import { memory, speed } from './vision/speed.ts';
import { benchSteadiness } from './vision/steadiness.ts';
import { benchTemplates } from './vision/templates.ts';

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: {
    corpus: text,
    only: text,
    taps: text,
    looks: text,
    commands: text,
    trials: text,
    seed: text,
    minutes: text,
    program: text,
    video: { type: 'boolean' },
    verbose: { type: 'boolean' },
  },
});
const { corpus, verbose = false } = values;
const [taps, looks] = [Number(values.taps ?? 1000), Number(values.looks ?? 1000)];

const worlds = { seed: Number(values.seed ?? FIRST_UNTUNED_WORLD), count: Number(values.trials ?? 6), verbose };

const onCorpus = (part: (opened: Corpus) => Promise<Row[]>) => async (): Promise<Row[]> =>
  corpus ? part(await openCorpus(corpus)) : [{ skipped: 'it needs --corpus FOLDER, which holds score.mjs and games/' }];

const PARTS: Record<string, () => Promise<Row[]>> = {
  snapshot: benchSnapshot,
  browser: benchBrowser,
  accuracy: onCorpus(accuracy),
  scripts: () => benchScripts(Number(values.seed ?? 1), verbose),
  steadiness: benchSteadiness,
  speed: onCorpus(speed),
  memory: onCorpus((opened) => memory(opened, looks)),
  templates: async () =>
    benchTemplates(
      corpus ? await openCorpus(corpus) : undefined,
      Number(values.seed ?? 2),
      Number(values.trials ?? 100),
      verbose,
    ),
  pairs: onCorpus(({ folder }) => benchPairs(folder, verbose)),
  layouts: () =>
    benchLayouts(
      compose(tmpdir()).vision,
      Number(values.taps ?? 5000),
      Number(values.seed ?? FIRST_UNTUNED_SEED),
      verbose,
      values.video,
    ),
  soak: () => benchSoak(taps, verbose),
  'false-passes': () =>
    benchFalsePasses({ trials: Number(values.trials ?? 2000), seed: Number(values.seed ?? 2027), verbose }),
  explore: () => benchGames(worlds),
  'explore-pages': () => benchPages(worlds),
  'explore-programs': () => benchPrograms(Number(values.minutes ?? 10), values.program),
  toasts: () => benchToasts(Number(values.trials ?? 30), Number(values.seed ?? 2027), verbose),
  following: () => benchFollowing(Number(values.trials ?? 50), Number(values.seed ?? 2027), verbose),
  tasks: benchTasks,
  endurance: () => benchEndurance(Number(values.commands ?? 10_000)),
};

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of values.only?.split(',') ?? Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`There is no part "${name}". Choose from ${Object.keys(PARTS).join(', ')}.`);
  console.log(`\n## ${name}\n\n${table(await part())}`);
}
