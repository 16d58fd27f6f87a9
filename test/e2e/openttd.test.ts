import { existsSync } from 'node:fs';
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
