// A game in play: what comes and goes, what moves, and a pointer that the game has locked.
import { beforeEach, describe, expect, test } from 'vitest';
import { poll } from '../../src/core/time.ts';
import { namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
let game: Fixture;

beforeEach(async () => {
  game = await Fixture.launch(cli, 'arcade.py');
  await cli.ok('wait', '--text', 'Buy');
});

test('a toast that rises and fades is reported, and answers the next check alone', async () => {
  // A report that ends while the toast shows lists it as an item, which a slow machine makes likely.
  const tap = () => cli.ok('tap', '--text', 'Buy', '--settle', 10_000);
  const { changes, delivery } = await poll(tap, ({ changes }) => changes.transient.length > 0, {
    timeout: 40_000,
    interval: 1200,
  });
  expect([namesOf(changes.transient), delivery]).toEqual([['Potion added'], 'delivered_verified']);
  await cli.ok('expect', '--text', 'Potion added', '--timeout', 0);
  await cli.refused('expect', '--text', 'Potion added', '--timeout', 0);
  expect((await cli.ok('tap', '--text', 'Idle')).changes.transient).toEqual([]);
});

test('watch lists what changes in its region, in order', async () => {
  // It does not say when it has begun, so the score keeps changing.
  let score = 0;
  const timer = setInterval(() => {
    score += 10;
    void game.order({ score, banner: score % 20 ? 'Wave cleared' : '' });
  }, 500);
  const { events } = await cli.ok('watch', '--for', 3000, '--region', '0,0,300,60').finally(() => clearInterval(timer));
  const scores = events.map(({ kind, name }) => (kind === 'changed' ? Number(name.replace('Score ', '')) : kind));
  expect(scores.length).toBeGreaterThan(0);
  expect(scores).toEqual(scores.toSorted((a, b) => a - b).filter((each) => each <= score));
});

test('a button that comes up and bobs over scenery is reported, and can be pressed', async () => {
  await game.order({ gear: 'bought', bob: 12, toast: '' });
  const { changes } = await cli.ok('tap', '--text', 'Buy', '--settle', 10_000);
  const gear = changes.appeared.find(({ bounds }) => bounds.x > 650 && bounds.y < 200);
  await cli.ok('tap', gear.ref, '--follow', '--timeout', 20_000, '--no-report');
  expect(await game.hits()).toEqual(['Buy', 'gear']);
});

describe('--follow', () => {
  const plate = (text: string, y: number, speed: number, colour = [200, 60, 50]) => ({
    ...{ name: text, text, colour, shape: 'plate', at: [200, y], speed: [speed, 0] },
  });

  test('presses the target where it is now, and not one with another digit', async () => {
    await game.order({ scene: 'hunt', targets: [plate('Coin 3', 200, 0), plate('Coin 8', 320, 0)] });
    const ref = refIn(await cli.ok('snapshot'), 'Coin 3');
    await game.order({ targets: [plate('Coin 8', 200, 0), plate('Coin 3', 320, 100)] });
    expect((await cli.refused('tap', ref)).code).toBe('STALE_FRAME');
    await cli.ok('tap', ref, '--follow', '--timeout', 20_000, '--no-report');
    expect(await game.hits()).toEqual(['Coin 3']);
  });

  test('refuses a target that has gone, and one that has a twin now', async () => {
    await game.order({ scene: 'hunt', targets: [plate('Coin 3', 200, 0)] });
    const ref = refIn(await cli.ok('snapshot'), 'Coin 3');
    await game.order({ targets: [plate('Coin 8', 200, 100), plate('Coin 3', 320, 100, [60, 90, 210])] });
    expect((await cli.refused('tap', ref, '--follow')).code).toBe('STALE_FRAME');
    await game.order({ targets: [plate('Coin 3', 320, 100), plate('Coin 3', 420, -100)] });
    expect((await cli.refused('tap', ref, '--follow')).code).toBe('AMBIGUOUS_TARGET');
    expect(await game.hits()).toEqual([]);
  });
});

test('a title screen takes a press anywhere for as long as it says so', async () => {
  await game.order({ scene: 'title' });
  const { id } = (await cli.ok('wait', '--text', 'Tap to continue')).look;
  await game.order({ heading: 'Delete your saves?' });
  expect((await cli.refused('tap', `@${id}:200,260`)).code).toBe('STALE_FRAME');
  await game.order({ heading: 'Skylark', gear: 'always' });
  expect((await cli.refused('tap', `@${id}:700,120`)).code).toBe('STALE_FRAME');
  await game.order({ gear: 'never' });
  await cli.ok('tap', `@${id}:200,260`, '--no-report');
  expect(await game.received('press')).toMatchObject([{ scene: 'title' }]);
});

describe('a pointer that the game has grabbed', () => {
  test('stays where it is, so the camera does not turn', async () => {
    await game.order({ scene: 'locked', scenery: false });
    await cli.ok('mouse-move', '--by', '30,10');
    await cli.ok('mouse-down');
    await cli.ok('mouse-up');
    const look = await cli.ok('snapshot');
    await cli.ok('scroll', 'down', '--amount', 1);
    await cli.ok('click', `@${look.id}:400,250`);
    expect((await cli.refused('click', refIn(look, 'Score 0'))).details.reason).toBe('pointer-locked');
    await cli.ok('mouse-down');
    await cli.ok('mouse-up');
    const [first, ...rest] = await game.received('press', 'wheel');
    expect(rest.map(({ kind, aim }) => [kind, aim])).toEqual(
      ['wheel', 'press', 'press'].map((kind) => [kind, first.aim]),
    );
  });

  test('is moved if the game draws one of its own', async () => {
    await cli.ok('hover', `@${(await cli.ok('snapshot')).id}:300,200`, '--force');
    await game.order({ scene: 'tactics', scenery: false });
    await cli.ok('click', '--text', 'Idle');
    expect(await game.hits()).toEqual(['Idle']);
  });
});
