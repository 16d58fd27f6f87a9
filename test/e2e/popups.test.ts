// Content that an app with no tree shows outside its window.
import { expect, test } from 'vitest';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop('--size', '1280x800');

test('menus, submenus and lists that open past any edge are listed, guarded and usable', async () => {
  const app = await Fixture.launch(cli, 'popups.py');
  const orders = refIn(app.look, 'Orders');

  // Above and to the left, which moves the frame's corner.
  const { changes: spells } = await cli.ok('click', '--text', 'Spells');
  expect(namesOf(spells.appeared)).toEqual(['Fireball', 'Shield', 'Healing', 'Teleport']);
  expect(spells).toMatchObject({ outcome: 'same', complete: true, disappeared: [] });
  expect((await cli.ok('list-windows')).windows).toMatchObject([{ bounds: { width: 320, height: 110 } }]);
  await cli.ok('expect', orders);
  const fireball = refIn({ items: spells.appeared }, 'Fireball');
  const { changes: closed } = await cli.ok('click', fireball);
  expect(namesOf(closed.disappeared)).toEqual(['Fireball', 'Shield', 'Healing', 'Teleport']);
  expect(closed.frame).toEqual(app.look.frame);
  expect(await cli.refused('click', fireball, '--force')).toMatchObject({ code: 'STALE_FRAME' });

  // Below and to the right. A ref into the menu outlasts the opening of its submenu.
  const menu = { items: (await cli.ok('click', orders)).changes.appeared };
  const { changes: travel } = await cli.ok('click', '--text', 'Travel');
  expect(namesOf(travel.appeared)).toEqual(['Harbour', 'Forest', 'Castle']);
  await cli.ok('click', refIn(menu, 'Inspect'));

  await cli.ok('click', '--text', 'Easy');
  await cli.ok('click', '--text', 'Nightmare', '--no-report');
  await expect.poll(() => app.hits()).toEqual(['Fireball', 'Inspect', 'Nightmare']);
});

test('a full screen that bypasses the window manager is the frame, for pixels and for input', async () => {
  const app = await Fixture.launch(cli, 'popups.py', 'full');
  const look = await cli.ok('snapshot');
  expect(look.frame).toEqual({ width: 1280, height: 800 });
  expect(itemIn(look, 'Start game').bounds?.y).toBeLessThan(20);
  await cli.ok('click', refIn(look, 'Start game'), '--no-report');
  expect(await app.hits()).toEqual(['Start game']);
});
