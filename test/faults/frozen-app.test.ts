// An app with no tree that stops handling its events, while its last picture stays on the screen.
import { expect, test } from 'vitest';
import { namesOf } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { frozen } from '../rig/processes.ts';

const cli = useDesktop();
const UNRESPONSIVE = { code: 'APP_UNRESPONSIVE' };

test('a stopped game passes no check and is sent nothing', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  {
    using _ = frozen(game.look.pid);
    const refusals = await Promise.all([
      cli.refused('expect', '--stable', '--timeout', 1000),
      cli.refused('expect', '--text', 'Play', '--timeout', 0),
      cli.refused('press', 'w'),
      cli.refused('click', '--text', 'Play'),
    ]);
    for (const refusal of refusals) expect(refusal).toMatchObject({ ...UNRESPONSIVE, delivery: 'not_delivered' });
  }
  expect(await game.received('press', 'key-down')).toEqual([]);
});

test('a game that is busy for a moment is waited for, and one whose loop is stuck is not', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  await game.order({ animate: false, stall: 1.5, stall_on_key: true, after: { banner: 'Saved' } });
  expect(namesOf((await cli.ok('press', 'w', '--settle', 30_000)).changes.appeared)).toEqual(['Saved']);
  await game.order({ stall: 1.5, after: { banner: 'Loaded' } });
  expect(namesOf((await cli.ok('wait', '--stable', '--timeout', 30_000)).look.items)).toContain('Loaded');

  await game.order({ stall: 600 });
  const [stable, gone, action] = await Promise.all([
    cli.refused('expect', '--stable', '--timeout', 1000),
    cli.refused('expect', '--text', 'Game over', '--gone', '--timeout', 0),
    cli.refused('press', 'w'),
    cli.ok('expect', '--text', 'Loaded'),
  ]);
  expect([stable, gone]).toMatchObject([UNRESPONSIVE, UNRESPONSIVE]);
  expect(action).toMatchObject({ ...UNRESPONSIVE, delivery: 'delivered_unverified' });
});
