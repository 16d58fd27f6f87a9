// A game that is one SurfaceView, with only the stock tools.
import { beforeEach, expect, test } from 'vitest';
import { type Cli, namesOf, refIn } from '../rig/cli.ts';
import type { Fixture } from '../rig/fixture.ts';
import { GAME, type Phone } from './rig/phone.ts';
import { onePhone } from './rig/suite.ts';

let phone: Phone;
let cli: Cli;
let game: Fixture;
onePhone((rig) => ({ phone, cli } = rig));
beforeEach(async () => {
  game = await phone.launch(cli, GAME);
});

const STALE = { code: 'STALE_FRAME', delivery: 'not_delivered' };

test('taps cost no dump, last long enough to be polled, and report their gap', async () => {
  expect(game.look).toMatchObject({ app: GAME, cause: 'large-leaf', frame: { width: 800, height: 600 } });
  // The dump has clipped the game to 770 pixels, and has locked the screen in landscape.
  expect(game.look.items[0]).toMatchObject({ role: 'canvas', bounds: { width: 800, height: 600 } });
  expect(phone.setting('user_rotation')).toBe('0');
  const dumps = phone.calls('uiautomator').length;
  const { changes, guard } = await cli.ok('tap', refIn(game.look, 'Options'));
  expect(namesOf(changes.appeared)).toContain('Bruno');
  expect(guard).toEqual({ verdict: 'passed', gapMs: expect.any(Number) });
  await cli.ok('long-press', '--text', 'Back', '--timeout', 15_000, '--no-report');
  expect(await game.hits()).toEqual(['Options', 'Back']);
  expect(phone.calls('uiautomator')).toHaveLength(dumps);
  expect(phone.calls('input').map((args) => `${args[0]} ${args.at(-1)}`)).toEqual(['swipe 60', 'swipe 800']);
  expect((await cli.ok('logs')).lines.join('\n')).toMatch(/Unity +: press Back/);
});

test('a tap on the moving game takes three captures: before, for the last check, and after', async () => {
  const counts: number[] = [];
  let look = game.look;
  for (const caption of ['Options', 'Back', 'Options']) {
    const before = phone.calls('screencap').length;
    const { changes } = await cli.ok('tap', refIn(look, caption));
    counts.push(phone.calls('screencap').length - before);
    look = { ...changes, items: changes.appeared };
  }
  expect(await game.hits()).toEqual(['Options', 'Back', 'Options']);
  // A cloud that the guard has to rule out costs one more, which is rare.
  expect(Math.min(...counts)).toBe(3);

  // The change comes after the first capture, so only the last check can see it.
  await phone.order({ after: { tool: 'screencap', phone: { turned: 3 } } });
  expect(await cli.refused('tap', refIn(look, 'Back'))).toMatchObject(STALE);
});

test('a wait costs one dump, however often it looks', async () => {
  const [dumps, captures] = [phone.calls('uiautomator').length, phone.calls('screencap').length];
  const waiting = cli.ok('wait', '--text', 'Bonus', '--timeout', 60_000);
  await expect.poll(() => phone.calls('screencap').length).toBeGreaterThan(captures + 1);
  await game.order({ banner: 'Bonus' });
  await waiting;
  expect(phone.calls('uiautomator')).toHaveLength(dumps + 1);
});

test('a dimmed target, a new price and another row are each refused', async () => {
  await game.order({ question: 'Rate us?' });
  expect(await cli.refused('tap', refIn(game.look, 'Play'))).toMatchObject({ ...STALE, details: { check: 'target' } });

  await game.order({ question: null, scene: 'shop' });
  const buy = refIn(await cli.ok('snapshot'), 'Buy 30');
  await game.order({ price: 80 });
  expect(await cli.refused('tap', buy)).toMatchObject({ ...STALE, details: { check: 'target' } });

  await game.order({ scene: 'list' });
  const firstDelete = refIn(await cli.ok('snapshot'), 'Delete');
  await game.order({ rows: ['Bruno', 'Chiara', 'Dmitri'] });
  expect(await cli.refused('tap', firstDelete)).toMatchObject({ ...STALE, details: { check: 'context' } });
  expect(phone.calls('input')).toEqual([]);
});

test('a rotation voids a look, even a half turn that changes no pixel, and even at the last moment', async () => {
  const ROTATED = { ...STALE, message: expect.stringContaining('rotated'), details: { check: 'identity' } };
  await game.order({ animate: false });
  const play = refIn(await cli.ok('snapshot'), 'Play');

  await phone.order({ turned: 0 });
  const upright = await cli.refused('tap', play);
  expect(upright).toMatchObject(ROTATED);
  expect(upright.details.look.frame).toEqual({ width: 600, height: 800 });

  await phone.order({ turned: 3 });
  const { details } = await cli.refused('tap', play);
  expect(details.check).toBe('identity');

  // The window is listed and captured before the turn, so only the guard's last capture can show it.
  await phone.order({ after: { tool: 'dumpsys', count: 6, phone: { turned: 1 } } });
  expect(await cli.refused('tap', details.newRef)).toMatchObject(ROTATED);
  expect(phone.calls('input')).toEqual([]);

  await cli.ok('tap', play, '--no-report');
  expect(await game.hits()).toEqual(['Play']);
});

test('a native dialog is read from the tree, and blocks the game although it dims nothing', async () => {
  await phone.order({ ask: 'Allow notifications?' });
  expect(await cli.refused('tap', refIn(game.look, 'Play'))).toMatchObject({
    code: 'TARGET_COVERED',
    delivery: 'not_delivered',
  });
  const dialog = await cli.ok('snapshot');
  expect(dialog).toMatchObject({ mode: 'tree', complete: true });
  expect(namesOf(dialog.items)).toEqual(['Allow notifications?', 'No', 'Yes']);
  const { changes } = await cli.ok('tap', refIn(dialog, 'No'));
  expect(changes).toMatchObject({ outcome: 'closed', window: game.look.window });
  await cli.ok('tap', refIn(game.look, 'Play'), '--no-report');
  expect(await game.hits()).toEqual(['No', 'Play']);
});

test('a touch is held, moved and lifted across commands', async () => {
  await game.order({ scene: 'pad' });
  await cli.ok('mouse-down', refIn(await cli.ok('snapshot'), 'Card'), '--no-report');
  await cli.ok('mouse-move', '--by', '450,0', '--no-report');
  expect(await game.received('press', 'release')).toMatchObject([{ kind: 'press', on: 'Card' }]);
  await cli.ok('release');
  expect(await game.received('release')).toMatchObject([{ on: 'Slot 30' }]);
});

test('Home leaves the game, launch brings the same process back, and it can be closed from the background', async () => {
  const { changes } = await cli.ok('press', 'Home');
  expect(namesOf(changes.appeared)).toEqual(['Home screen']);
  expect(await cli.refused('tap', refIn(game.look, 'Play'))).toMatchObject(STALE);
  expect((await cli.ok('list-apps')).apps).toContainEqual(
    expect.objectContaining({ name: GAME, pid: game.look.pid, windows: 0 }),
  );
  expect((await cli.ok('launch', GAME)).pid).toBe(game.look.pid);
  await cli.ok('press', 'Home', '--no-report');
  expect(await cli.ok('close-app', GAME)).toMatchObject({ exited: true, pid: game.look.pid });
  expect(await game.events('press')).toEqual([]);
});

test("a phone's game is explored only with the user's leave, from a fresh start", { timeout: 180_000 }, async () => {
  const words = ['explore', '--device', 'android', '--max-actions', 4, '--avoid', 'Quit', '--out', 'run'];
  expect((await cli.refused(...words, GAME)).hint).toContain('--real-data');
  expect(phone.calls('input')).toEqual([]);
  const { screens, controls } = await cli.ok(...words, '--real-data', GAME);
  expect([screens[0].name, controls.tried > 0, phone.calls('input').length > 0]).toEqual(['Skylark', true, true]);
  expect(phone.calls('am').filter(([verb]) => verb === 'force-stop')).toHaveLength(2);
});
