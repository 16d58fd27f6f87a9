// `explore` on the generated games as pages, beside gremlins.js.
import { createRequire } from 'node:module';
import { Cli } from '../../test/rig/cli.ts';
import { serveWorld } from '../../test/rig/world-site.ts';
import type { Row } from '../measure.ts';
import { ACTIONS_A_SCREEN, explored, score, screensIn, type Worlds, withTotal } from './games.ts';
import { worldOf } from './worlds.ts';

/** A page has no process to crash, freezes for good, and takes missing letters from other fonts. */
const NOT_ON_PAGES = ['crash', 'freeze', 'missing-glyph'];
/** Gremlins click far faster, so they also get this many times the actions. */
const MORE = 20;

export async function benchPages({ seed: first, count, verbose }: Worlds): Promise<Row[]> {
  const scripts = { '/gremlins.js': createRequire(import.meta.url).resolve('gremlins.js') };
  const rows: Row[] = [];
  for (let seed = first; seed < first + count; seed += 1) {
    const game = worldOf(seed, { hasFaults: seed % 3 !== 2 });
    const world = { ...game, planted: game.planted.filter(({ kind }) => !NOT_ON_PAGES.includes(kind)) };
    const most = ACTIONS_A_SCREEN * world.screens.length;
    await using cli = new Cli();
    async function byGremlins(clicks: number): Promise<[screens: number, harm: number]> {
      using site = await serveWorld(() => world, scripts);
      await cli.ok('open', '--device', 'browser', '--no-wait', `${site.url}?gremlins=${clicks}`);
      await cli.ok('wait', '--log', 'the gremlins are done', '--timeout', 120_000);
      return [screensIn(site.events('screen')).size, site.events('harm').length];
    }
    using site = await serveWorld(() => world);
    const data = await explored(cli, '--max-actions', most, '--out', 'run', site.url);
    const [[same], [more, harm]] = [await byGremlins(most), await byGremlins(MORE * most)];
    rows.push({
      page: seed,
      ...score(world, data, screensIn(site.events('screen')), verbose),
      'harmful presses': site.events('harm').length,
      'gremlins reach': same,
      [`with ${MORE}x the clicks`]: more,
      'their harmful presses': harm,
    });
  }
  return withTotal(rows);
}
