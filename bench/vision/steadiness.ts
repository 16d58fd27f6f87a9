// How many regions differ between two looks at one animated screen, in running games.
import { split } from 'shlex';
import { iou } from '../../src/core/geometry.ts';
import type { ItemData } from '../../src/core/look/published.ts';
import { sleep } from '../../src/core/time.ts';
import { Cli } from '../../test/rig/cli.ts';
import type { Row } from '../measure.ts';

const LOOKS = 9;
const PAUSE_MS = 700;
/** Long enough for a game to get past its loading screen. */
const START_MS = 8000;
const SAME_BOX_IOU = 0.8;

export interface Screen {
  readonly launch: string;
  /** Commands that lead to the screen. */
  readonly steps?: readonly string[];
  /** Thresholds were chosen by looking at it. */
  readonly isTuned?: boolean;
}

export const SCREENS: Record<string, Screen> = {
  OpenTTD: { launch: 'openttd -v sdl -s null -m null -x -r 1280x720', isTuned: true },
  Neverball: { launch: 'neverball', isTuned: true },
  SuperTux: { launch: 'supertux2 --geometry 1280x720 --window --renderer sdl', isTuned: true },
  Pingus: { launch: 'pingus -w -g 800x600 --disable-sound --disable-music', isTuned: true },
  'Chromium B.S.U.': { launch: 'chromium-bsu --window --noaudio' },
  'Extreme Tux Racer': { launch: 'etr' },
  'Kobo Deluxe': { launch: 'kobodl -nosound' },
  'Ri-li': { launch: 'ri-li', steps: ['press Enter'] },
  TuxMath: { launch: 'tuxmath --windowed --nosound' },
};

const lacking = (some: readonly ItemData[], others: readonly ItemData[]): ItemData[] =>
  some.filter(
    ({ name, bounds }) =>
      !others.some(
        (other) => other.name === name && bounds && other.bounds && iou(bounds, other.bounds) > SAME_BOX_IOU,
      ),
  );

export async function looksAt(cli: Cli, { launch, steps = [] }: Screen): Promise<ItemData[][]> {
  Object.assign(cli.env, { PATH: `${cli.env.PATH}:/usr/games`, SDL_AUDIODRIVER: 'dummy', ALSOFT_DRIVERS: 'null' });
  await cli.ok('session', 'start', '--virtual');
  await cli.ok('launch', '--timeout', 60_000, '--', ...split(launch));
  await sleep(START_MS);
  for (const step of steps) await cli.ok(...split(step));
  const looks: ItemData[][] = [];
  while (looks.length < LOOKS) {
    await sleep(PAUSE_MS);
    looks.push((await cli.ok('snapshot')).items);
  }
  return looks;
}

/** The regions of each look and the next, and those of them that only one of the two has. */
export function tally(looks: readonly ItemData[][]): { all: ItemData[]; differing: ItemData[] } {
  const pairs = looks.slice(1).map((look, index) => [looks[index] ?? [], look] as const);
  return { all: pairs.flat(2), differing: pairs.flatMap(([a, b]) => [...lacking(a, b), ...lacking(b, a)]) };
}

export async function benchSteadiness(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [game, screen] of Object.entries(SCREENS)) {
    await using cli = new Cli();
    const { all, differing } = tally(await looksAt(cli, screen));
    rows.push({
      game,
      'tuned on': screen.isTuned ? 'yes' : 'no',
      regions: all.length,
      differing: differing.length,
      'of those, with text': differing.filter(({ name }) => name).length,
      share: `${((100 * differing.length) / all.length).toFixed(1)}%`,
    });
  }
  return rows;
}
