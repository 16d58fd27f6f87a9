import { beforeEach, describe, expect, test } from 'vitest';
import { itemIn, namesOf, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();
let game: Fixture;
const stale = (check: string) => ({ code: 'STALE_FRAME', delivery: 'not_delivered', details: { check } });

async function lookAt(change: object) {
  await game.order(change);
  return cli.ok('snapshot');
}

beforeEach(async () => {
  game = await Fixture.launch(cli, 'game.py');
});

describe('the game receives nothing from', () => {
  test('a bare ref, a bare coordinate, an unknown id or a point outside the frame', async () => {
    for (const target of ['r2', '@r2', '400,216', `@${game.look.id}:800,216`, `@${game.look.id}:-1,216`]) {
      expect(await cli.refused('tap', target), target).toMatchObject({
        code: 'INVALID_ARGS',
        delivery: 'not_delivered',
      });
    }
    expect((await cli.refused('tap', '@zzzzzz:r2')).code).toBe('SNAPSHOT_NOT_FOUND');
    expect((await cli.refused('tap', `@${game.look.id}:r999`)).code).toBe('ELEMENT_NOT_FOUND');
    expect(await game.hits()).toEqual([]);
  });

  test('a window that was resized, even with --force', async () => {
    await cli.ok('resize-window', 900, 600, '--no-report');
    expect(await cli.refused('tap', refIn(game.look, 'Play'), '--force')).toMatchObject(stale('identity'));
    expect(await game.hits()).toEqual([]);
  });

  test('a window that is covered', async () => {
    const cover = await Fixture.launch(cli, 'game.py', 'Cover');
    const error = await cli.refused('tap', refIn(game.look, 'Play'));
    expect(error).toMatchObject({ code: 'TARGET_COVERED', message: expect.stringContaining('"Cover"') });
    expect([await game.hits(), await cover.hits()]).toEqual([[], []]);
  });

  test('a number that has changed, by region or by point', async () => {
    const buy = refIn(await lookAt({ scene: 'shop' }), 'Buy 30');
    const shot = await cli.ok('screenshot');
    await game.order({ price: 80 });
    expect(await cli.refused('tap', buy)).toMatchObject(stale('target'));
    expect(await cli.refused('tap', `@${shot.id}:320,266`)).toMatchObject(stale('target'));
    expect(await game.hits()).toEqual([]);
  });

  test('a Delete whose row has moved, and the error names where it went', async () => {
    const look = await lookAt({ scene: 'list' });
    const [bruno] = (await cli.ok('find', 'Delete', '--near', 'Bruno')).items;
    expect(namesOf(look.items)).toContain('Bruno');
    await game.order({ rows: ['Bruno', 'Chiara', 'Dmitri'] });
    const error = await cli.refused('tap', bruno.ref);
    expect(error).toMatchObject(stale('context'));
    expect(await game.hits()).toEqual([]);
    await cli.ok('tap', error.details.newRef, '--no-report');
    expect(await game.hits()).toEqual(['Delete Bruno']);
  });

  test('a button that a modal has dimmed', async () => {
    await game.order({ question: 'Keep playing?' });
    expect(await cli.refused('tap', refIn(game.look, 'Quit'))).toMatchObject(stale('target'));
    expect(await game.hits()).toEqual([]);
  });

  test('a drag whose far end has changed', async () => {
    const look = await lookAt({ scene: 'pad' });
    await game.order({ price: 31 });
    expect(await cli.refused('drag', refIn(look, 'Card'), refIn(look, 'Slot 30'))).toMatchObject(stale('target'));
    expect(await game.hits()).toEqual([]);
  });
});

describe('the game receives a tap', () => {
  test('after its window has moved, with the clock and the scenery running on', async () => {
    await cli.ok('move-window', 40, 90, '--no-report');
    const { guard, changes } = await cli.ok('tap', refIn(game.look, 'Play'));
    expect(await game.hits()).toEqual(['Play']);
    expect(guard).toMatchObject({ verdict: 'passed', gapMs: expect.any(Number) });
    expect(changes).toMatchObject({ settled: true, reacted: false, appeared: [], disappeared: [], repainted: [] });
  });

  test('on a button that pulses under a pointer that the game draws', async () => {
    const play = refIn(await lookAt({ pulse: true, cursor: true }), 'Play');
    await cli.ok('hover', play, '--no-report');
    for (let tap = 0; tap < 3; tap += 1) await cli.ok('tap', play, '--no-report');
    expect(await game.hits()).toEqual(['Play', 'Play', 'Play']);
  });

  test('on the button that was meant, when hovering moves it', async () => {
    await cli.ok('move-window', 40, 90, '--no-report');
    await game.order({ shy: true });
    await cli.ok('tap', '--text', 'Options', '--no-report');
    expect(await game.hits()).toEqual(['Options']);
  });

  test('by the new ref, after a panel with a button has opened elsewhere', async () => {
    await game.order({ panel: 'New message' });
    const error = await cli.refused('tap', refIn(game.look, 'Play'));
    expect(error).toMatchObject(stale('panel'));
    expect(await game.hits()).toEqual([]);
    await cli.ok('tap', error.details.newRef, '--no-report');
    expect(await game.hits()).toEqual(['Play']);
  });

  test('after a toast has appeared, unless --strict', async () => {
    await game.order({ banner: 'Level up' });
    expect(await cli.refused('tap', refIn(game.look, 'Play'), '--strict')).toMatchObject(stale('panel'));
    await cli.ok('tap', refIn(game.look, 'Play'), '--no-report');
    expect(await game.hits()).toEqual(['Play']);
  });

  test('under a countdown, but not once the price above it has changed', async () => {
    const spend = refIn(await lookAt({ scene: 'offer' }), 'Spend');
    const shown = async () => namesOf((await cli.ok('snapshot')).items).join();
    await expect.poll(shown).not.toBe(await shown());
    await cli.ok('tap', spend, '--no-report');
    await game.order({ price: 80 });
    expect(await cli.refused('tap', spend)).toMatchObject(stale('context'));
    expect(await game.hits()).toEqual(['Spend 30']);
  });

  test('on a row that zooms under the pointer, and again by the same ref', async () => {
    const row = refIn(await lookAt({ scene: 'rows', animate: false }), 'Animations:');
    for (let tap = 0; tap < 2; tap += 1) await cli.ok('tap', row, '--no-report');
    expect(await game.hits()).toEqual(['Animations: row', 'Animations: row']);
  });

  test("on a caption that the game's pointer was left over", async () => {
    await game.order({ scene: 'rows', animate: false });
    await cli.ok('hover', '--text', 'Cancel', '--no-report');
    expect(namesOf((await lookAt({ cursor: true, big_cursor: true })).items)).not.toContain('Cancel');
    await cli.ok('tap', '--text', 'Cancel', '--no-report');
    expect(await game.hits()).toEqual(['Cancel row']);
  });

  test('on whatever is there, with --force', async () => {
    await game.order({ scene: 'shop' });
    expect((await cli.ok('tap', refIn(game.look, 'Options'), '--force', '--no-report')).guard.verdict).toBe('forced');
    expect(await game.hits()).toEqual(['Buy 30']);
  });

  test('aimed by Korean text, or by a template', async () => {
    await cli.ok('tap', '--text', '설정', '--no-report');
    const { default: sharp } = await import('sharp');
    const { x, y, width, height } = itemIn(game.look, 'Play').bounds ?? expect.unreachable();
    const template = `${cli.folder}/play.png`;
    await sharp((await cli.ok('screenshot')).image)
      .extract({ left: x, top: y, width, height })
      .resize(Math.round(width * 0.8))
      .toFile(template);
    const strict = await cli.refused('tap', '--image', template, '--threshold', '1');
    expect(strict.message).toMatch(/the best score is 0\.9\d?, at \d+,\d+, and the threshold is 1\.$/);
    const { score } = await cli.ok('tap', '--image', template, '--no-report');
    expect(score).toBeGreaterThan(0.87);
    expect(await game.hits()).toEqual(['설정', 'Play']);
  });
});

test('a parent in pixels is a row of a list, or a whole card', async () => {
  await game.order({ scene: 'list', animate: false, rows: ['Alice', 'Bruno', 'Chiara'] });
  await cli.ok('expect', '--text', 'Delete', '--count', 3);
  await cli.refused('tap', '--text', 'Chiara', '--within', 'Bruno');
  await cli.ok('tap', '--text', 'Delete', '--within', 'Bruno', '--no-report');
  await game.order({ scene: 'shop', question: 'Keep playing?' });
  await cli.refused('tap', '--text', 'Back', '--within', 'Keep playing?');
  await cli.ok('tap', '--text', 'Cancel', '--within', 'Keep playing?', '--no-report');
  await expect.poll(() => game.hits()).toEqual(['Delete Bruno', 'Cancel Keep playing?']);
});

test('an app that exits is reported, and its refs are then refused', async () => {
  await game.order({ question: 'Leave the game?' });
  expect((await cli.ok('tap', '--text', 'OK')).changes.outcome).toBe('exited');
  expect((await cli.refused('tap', refIn(game.look, 'Play'))).code).toBe('APP_EXITED');
});
