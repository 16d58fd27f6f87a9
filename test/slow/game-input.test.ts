import { beforeEach, describe, expect, test } from 'vitest';
import { type Cli, refIn } from '../rig/cli.ts';
import { beside, guestOf, useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';
import { isRunning } from '../rig/processes.ts';

const cli = useDesktop();
let game: Fixture;
const keys = () => game.keys();

beforeEach(async () => {
  game = await Fixture.launch(cli, 'game.py');
});

test('a chord has all its keys down at once, and a timed hold lasts', async () => {
  await cli.ok('press', 'Ctrl+S', '--hold', 600, '--no-report');
  await expect.poll(() => keys().sort()).toEqual(['+left ctrl', '+s', '-left ctrl', '-s']);
  expect(keys().slice(0, 2).sort()).toEqual(['+left ctrl', '+s']);
  const [down, up] = game.events('key-down', 'key-up').filter(({ key }) => key === 's');
  expect(up.frame - down.frame).toBeGreaterThan(4);
  expect(await cli.refused('press', 'Enter', 'Nonsense')).toMatchObject({
    code: 'INVALID_ARGS',
    delivery: 'not_delivered',
  });
  expect(await game.received('key-down')).toHaveLength(2);
});

test('a game on a French layout gets the keys and the text that were meant', async () => {
  await beside(cli, 'setxkbmap', 'fr');
  await game.order({ scene: 'name' });
  await cli.ok('press', 'q', '--hold', 200, '--no-report');
  await expect.poll(keys).toEqual(['+q', '-q']);
  await cli.ok('type', 'wé1@ 한글😀', '--no-report');
  await expect.poll(() => game.events('text').at(-1)?.text).toBe('qwé1@ 한글😀');
  await beside(cli, 'setxkbmap', 'us');
});

test("a drawn field is filled, and read back from the game's pixels", async () => {
  await game.order({ scene: 'name', text: 'Nobody' });
  expect((await cli.ok('fill', '--text', 'Nobody', 'Captain')).delivery).toBe('delivered_verified');
  expect((await game.received('text')).at(-1).text).toBe('Captain');
});

test('a drag passes through its path', async () => {
  await game.order({ scene: 'pad' });
  const look = await cli.ok('snapshot');
  await cli.ok(
    'drag',
    'Card',
    'Slot 30',
    '--path',
    `@${look.id}:400,500`,
    '--duration',
    600,
    '--hold',
    200,
    '--no-report',
  );
  await expect.poll(() => game.events('press', 'release').map(({ on }) => on)).toEqual(['Card', 'Slot 30']);
  expect(game.events('drag')).toContainEqual({ kind: 'drag', x: 400, y: 500 });
  expect(game.events('drag').length).toBeGreaterThan(10);
  expect((await cli.refused('drag', refIn(look, 'Card'), '--by', '-500,0')).code).toBe('INVALID_ARGS');
});

test('other buttons, the wheel and a held button arrive', async () => {
  const play = refIn(game.look, 'Play');
  await cli.ok('right-click', play, '--hold', 200, '--no-report');
  await cli.ok('scroll', play, 'up', '--amount', 2, '--no-report');
  await cli.ok('mouse-down', play, '--no-report');
  await expect.poll(() => game.events('press').map(({ button }) => button)).toEqual(['right', 'left']);
  expect(game.events('release')).toHaveLength(1);
  await cli.ok('mouse-up', '--no-report');
  await expect.poll(() => game.events('release')).toHaveLength(2);
  expect(game.events('wheel').map(({ y }) => y)).toEqual([1, 1]);
  expect((await cli.refused('pinch', play, '--scale', 2)).code).toBe('NOT_SUPPORTED');
});

test('relative motion reaches a game that has grabbed the mouse, past the edge of its window', async () => {
  await cli.ok('hover', refIn(game.look, 'Play'), '--no-report');
  await game.order({ grab: true });
  const turned = () => game.events('look').reduce((sum, { x }) => sum + x, 0);
  await game.order();
  const before = turned();
  await cli.ok('mouse-move', '--by', '1500,0', '--duration', 500, '--no-report');
  await expect.poll(() => turned() - before).toBeGreaterThan(1000);
});

describe('a held key is let go', () => {
  test('when its lease ends', async () => {
    await cli.ok('key-down', 'w', '--lease', 500, '--no-report');
    await expect.poll(keys).toEqual(['+w', '-w']);
  });

  test.each([
    ['on session stop', (other: Cli) => other.ok('session', 'stop')],
    ['on a signal', async (_: Cli, pid: number) => process.kill(pid, 'SIGTERM')],
    [
      'at the next start after a crash',
      async (other: Cli, pid: number) => {
        process.kill(pid, 'SIGKILL');
        await expect.poll(() => isRunning(pid)).toBe(false);
        expect(await game.received('key-up')).toEqual([]);
        await other.ok('list-windows');
      },
    ],
  ])('%s', async (_, end) => {
    await using other = await guestOf(cli);
    await other.ok('key-down', 'w', '--no-report');
    await expect.poll(keys).toEqual(['+w']);
    await end(other, (await other.ok('session', 'status')).pid);
    await expect.poll(keys).toEqual(['+w', '-w']);
  });
});
