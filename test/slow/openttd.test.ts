import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';

const cli = useDesktop();

test('OpenTTD is seen as regions, takes an old tap over moving scenery, and refuses one under its dialog', async () => {
  const look = await cli.ok('launch', '--', ...'openttd -v sdl -s null -m null -x -r 1280x720'.split(' '));
  expect(look).toMatchObject({ mode: 'vision', reason: 'no accessibility tree' });
  expect(existsSync(look.image)).toBe(true);
  const refOf = async (text: string) => (await cli.ok('wait', '--text', text, '--timeout', 30_000)).look.items[0].ref;
  const [newGame, options] = [await refOf('New Game'), await refOf('Game Options')];
  expect((await cli.ok('wait', '--stable', '--timeout', 30_000)).warnings).toEqual(['its scenery still moves']);

  const { changes } = await cli.ok('tap', newGame, '--settle', 10_000);
  expect(namesOf(changes.disappeared)).toContain('New Game');
  expect(namesOf(changes.appeared)).toContain('Generate');

  expect(await cli.refused('tap', options)).toMatchObject({
    code: 'STALE_FRAME',
    delivery: 'not_delivered',
    details: { check: 'target' },
  });
  const generator = refIn({ items: changes.appeared }, 'TerraGenesis');
  expect((await cli.ok('tap', generator)).delivery).toBe('delivered_verified');
});

test('a flow that was recorded on OpenTTD replays in a moved window of another size', async () => {
  await cli.ok('trace', 'start');
  const launch = async (size: string) => {
    await cli.ok('launch', '--', ...`openttd -v sdl -s null -m null -x -r ${size}`.split(' '));
    return (await cli.ok('wait', '--text', 'New Game', '--timeout', 30_000)).look.items[0].ref;
  };
  await cli.ok('tap', await launch('1280x720'), '--settle', 10_000);
  // The third landscape's picture. Traffic beside the dialog can make the guard refuse, and an agent then looks again.
  const pick = async () => (await cli.run(['tap', `@${(await cli.ok('snapshot')).id}:693,257`])).status;
  await expect.poll(pick, { timeout: 40_000 }).toBe(0);
  await cli.ok('flow', 'save', 'openttd.yaml');
  expect(readFileSync(join(cli.folder, 'openttd.yaml'), 'utf8')).toMatch(
    /click: New Game.*click: \{ image: openttd\.images/s,
  );
  await cli.ok('close-app', '--force');

  await launch('1000x800');
  await cli.ok('move-window', 300, 120);
  // The title's scenery can make the guard refuse several times in a row.
  appendFileSync(join(cli.folder, 'openttd.yaml'), 'timeout: 40000\n');
  await cli.ok('flow', 'run', 'openttd.yaml');
  // The generator asks for this only in the third landscape.
  await cli.ok('expect', '--text', 'Desert coverage');
});
