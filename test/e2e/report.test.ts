import { describe, expect, test } from 'vitest';
import { contains } from '../../src/core/geometry.ts';
import { type Data, refIn } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = useDesktop();

/** Every place that a report names. The detector may take the paddle or the lamp for a control. */
const placesIn = ({ repainted, appeared, changed }: Data): Data[] => [
  ...repainted,
  ...[...appeared, ...changed].map((item: Data) => item.bounds),
];

describe('in an animated game', () => {
  test.each(['ball', 'stars'])('a paddle that moves is reported, and the %s and the clock are not', async (scenery) => {
    const game = await Fixture.launch(cli, 'paddle.py');
    const before = await game.order({ scenery });
    await cli.ok('snapshot');
    const { changes } = await cli.ok('press', 'Left', '--hold', 300);
    const { paddle } = await game.order();
    expect(paddle).toBeLessThan(before.paddle);
    expect(changes.reacted).toBe(true);
    const isPaddle = ({ x, y, width }: Data) => y > 360 && x <= paddle + 18 && paddle + 18 <= x + width;
    expect(placesIn(changes).some(isPaddle)).toBe(true);

    const idle = await cli.ok('press', 'x');
    expect(idle).toMatchObject({ delivery: 'delivered_unverified', changes: { reacted: false } });
    expect(placesIn(idle.changes)).toEqual([]);
  });

  test('a small lamp, and a time that the key itself has set, are reactions', async () => {
    const game = await Fixture.launch(cli, 'paddle.py');
    const lamp = await cli.ok('press', 'l');
    expect(lamp.changes.reacted).toBe(true);
    expect(placesIn(lamp.changes).map((place) => contains(place, { x: 323, y: 27 }))).toEqual([true]);
    const alarm = await cli.ok('press', 'a');
    expect(alarm.changes).toMatchObject({ reacted: true, changed: [{ name: 'Alarm 7:31' }] });
    expect(await game.order()).toMatchObject({ lamp: true, alarm: 31 });
  });
});

test('a screen that comes back has its numbers, and a refusal lists only what has changed', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  const numberOf = (ref: string) => ref.split(':')[1];
  const play = refIn(game.look, 'Play');
  const { changes: opened } = await cli.ok('click', refIn(game.look, 'Options'));
  const gone = opened.disappeared.map(({ ref }: Data) => numberOf(ref));
  expect(opened.appeared.filter(({ ref }: Data) => gone.includes(numberOf(ref)))).toEqual([]);
  const { changes: back } = await cli.ok('click', '--text', 'Back');
  expect(numberOf(refIn({ items: back.appeared }, 'Play'))).toBe(numberOf(play));

  const miss = await cli.run(['click', '--text', 'Multiplayer']);
  expect(miss.stderr).toContain('with the same numbers');
  expect(miss.stderr).not.toMatch(/^\W*r\d+ \w+ "Play"/m);

  await game.order({ question: 'Erase the map?' });
  const { stderr } = await cli.run(['click', play]);
  expect(stderr).toMatch(/^\+ r\d+ \w+ "Erase the map\?"/m);
  expect(stderr).not.toMatch(/^\W*r\d+ text "Skylark"/m);
  const [, id, cancel] = /^look (\w+)[\s\S]*^\+ (r\d+) \w+ "Cancel"/m.exec(stderr) ?? [];
  expect((await cli.refused('click', play)).details.look.items.map(({ name }: Data) => name)).toContain('Skylark');
  await cli.ok('click', `@${id}:${cancel}`, '--no-report');
  expect(await game.hits()).toEqual(['Options', 'Back', 'Cancel Erase the map?']);
});
