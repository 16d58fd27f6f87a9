// A game test: OpenTTD has no accessibility tree, so every caption here is read from its pixels.
import { connect } from 'tapsight';
import { expect, test } from 'vitest';
import 'tapsight/vitest';

test('New Game opens the world generator over the menu', async () => {
  await using tap = await connect({ virtual: true, timeout: 20_000 });
  await using game = await tap.launch('openttd', { args: '-v sdl -s null -m null -x -r 1280x720'.split(' ') });
  const options = await game.getByText('Game Options').item();

  await game.getByText('New Game').tap();

  await expect(game.getByText('World Generation')).toBeVisible();
  await expect(game.getByText('Load Game')).not.toBeVisible();
  // The menu is now under the dialog, so a tap on what was seen there is refused.
  await expect(game.click({ ref: options.ref })).rejects.toMatchObject({
    code: 'STALE_FRAME',
    delivery: 'not_delivered',
  });
});
