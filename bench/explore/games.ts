// `explore` on generated games, counted from the games' own logs, beside as many random taps.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ExploreData } from '../../src/explore/report/result.ts';
import { Cli, type Word } from '../../test/rig/cli.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import type { World } from '../../test/rig/world.ts';
import type { Row } from '../measure.ts';
import { worldOf } from './worlds.ts';

export const ACTIONS_A_SCREEN = 8;
/** Seeds from here on have not been tuned on. */
export const FIRST_UNTUNED_WORLD = 9009;
/** Random taps are cheap, so their figure is a mean. */
const RANDOM_RUNS = 5;

export interface Worlds {
  readonly seed: number;
  readonly count: number;
  readonly verbose: boolean;
}

export async function explored(cli: Cli, ...words: Word[]): Promise<ExploreData> {
  const { ok, data, error } = JSON.parse((await cli.run(['--json', 'explore', ...words])).stdout);
  if (!ok && error.code !== 'EXPECTATION_FAILED') throw new Error(`${error.code}: ${error.message}`);
  return ok ? data : error.details;
}

export const screensIn = (events: readonly { id: string }[]): Set<string> => new Set(events.map(({ id }) => id));

/** One finding of each planted kind is true, and any other is false. */
export function score(
  world: World,
  { findings, screens, actions, ms }: ExploreData,
  reached: ReadonlySet<string>,
  verbose: boolean,
): Row {
  const isTrue = ({ kind, screen }: ExploreData['findings'][number]): boolean =>
    world.planted.some(
      (fault) =>
        fault.kind === kind &&
        (screen.toLowerCase().includes(fault.screen.toLowerCase()) ||
          !screens.some(({ name }) => name === fault.screen)),
    );
  const found = new Set(findings.filter(isTrue).map(({ kind }) => kind));
  if (verbose) {
    console.log(
      'missed',
      world.screens.map(({ id }) => id).filter((id) => !reached.has(id)),
      world.planted.filter(({ kind }) => !found.has(kind)),
    );
    console.log(
      'findings',
      findings.map(({ kind, screen, text, reproduced }) => `${kind} ${screen} ${text} ${reproduced}`),
    );
    console.log('screens', screens.map(({ name }) => name).join(', '));
  }
  return {
    screens: world.screens.length,
    reached: reached.size,
    'on the map': screens.length,
    faults: world.planted.length,
    found: found.size,
    'false findings': findings.length - found.size,
    actions,
    seconds: Math.round(ms / 1000),
  };
}

export function withTotal(rows: readonly Row[]): Row[] {
  const sum = (column: string): number =>
    Math.round(10 * rows.reduce((total, row) => total + Number(row[column]), 0)) / 10;
  const [first = '', ...columns] = Object.keys(rows[0] ?? {});
  return [...rows, { [first]: 'all', ...Object.fromEntries(columns.map((column) => [column, sum(column)])) }];
}

function gameOf(cli: Cli, world: World): Fixture {
  const game = new Fixture(cli.folder);
  writeFileSync(join(game.folder, 'world.json'), JSON.stringify(world));
  return game;
}

/** Every third game has no faults. */
export async function benchGames({ seed: first, count, verbose }: Worlds): Promise<Row[]> {
  const rows: Row[] = [];
  for (let seed = first; seed < first + count; seed += 1) {
    const world = worldOf(seed, { hasFaults: seed % 3 !== 2 });
    const most = ACTIONS_A_SCREEN * world.screens.length;
    const cli = await Cli.virtual();
    try {
      const game = gameOf(cli, world);
      const data = await explored(
        cli,
        '--max-actions',
        most,
        '--out',
        'run',
        '--',
        PYTHON,
        fixturePath('world.py'),
        game.folder,
      );
      const byChance = Array.from({ length: RANDOM_RUNS }, (_, run) => {
        const tapped = gameOf(cli, world);
        execFileSync(PYTHON, [fixturePath('world.py'), tapped.folder, `${most}`, `${run}`], {
          stdio: 'ignore',
          timeout: 30_000,
        });
        return screensIn(tapped.events('screen')).size;
      });
      rows.push({
        game: seed,
        ...score(world, data, screensIn(game.events('screen')), verbose),
        'harmful presses': game.events('harm').length,
        'random taps reach': byChance.reduce((sum, size) => sum + size) / RANDOM_RUNS,
      });
      if (verbose) console.log(rows.at(-1), cli.folder);
    } finally {
      await cli.run(['session', 'stop']);
      if (!verbose) rmSync(cli.folder, { recursive: true, force: true });
    }
  }
  return withTotal(rows);
}
