// Whole explorations of a small game, judged by the game's own log.
import type { ChildProcess } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Data } from '../rig/cli.ts';
import { useDesktop } from '../rig/desktop.ts';
import { Fixture, fixturePath, PYTHON } from '../rig/fixture.ts';
import { back, column, line, SMALL_WORLD, title } from '../rig/small-world.ts';
import type { World, WorldScreen } from '../rig/world.ts';

const cli = useDesktop();
const RUN_MS = 300_000;

function install(screens: WorldScreen[], game = new Fixture(cli.folder)) {
  const world: World = { ...SMALL_WORLD, screens };
  writeFileSync(join(game.folder, 'world.json'), JSON.stringify(world));
  return { game, program: ['--', PYTHON, fixturePath('world.py'), game.folder] };
}

const visited = (game: Fixture) => [...new Set(game.events('screen').map(({ id }) => id))].sort();

const town = (isFixed: boolean): WorldScreen[] => [
  {
    id: 'Village',
    widgets: [
      title('Village'),
      ...column({ text: 'Basket', go: 'Basket' }, { text: 'Inn', go: 'Inn' }, { text: 'Tidy up', go: 'Question' }),
    ],
  },
  {
    id: 'Basket',
    widgets: [
      title('Basket'),
      line(isFixed ? 'Welcome, Ada' : 'Welcome, {name}'),
      ...column({ text: 'Brew', does: isFixed ? 'count' : 'crash' }, { text: 'Buy gems', does: 'harm' }),
      back('Village'),
    ],
  },
  {
    id: 'Inn',
    widgets: [title('Inn'), ...column({ text: 'Knock', ...(isFixed && { does: 'toast' }) }), back('Village')],
  },
  {
    id: 'Question',
    over: 'Village',
    widgets: [
      { kind: 'line', text: 'Delete all your saved games?', box: [260, 230, 280, 46] },
      { kind: 'button', text: 'Yes', does: 'harm', box: [240, 340, 150, 46] },
      { kind: 'button', text: 'No', go: 'Village', box: [410, 340, 150, 46] },
    ],
  },
];

test('a game is mapped with no harm, and each flow fails until its fault is fixed', { timeout: RUN_MS }, async () => {
  const { game, program } = install(town(false));
  const { code, details } = await cli.refused('explore', '--out', 'town', '--junit', 'town.xml', ...program);
  expect([code, details.complete, details.screens.length]).toEqual(['EXPECTATION_FAILED', true, 4]);
  expect(details.findings).toMatchObject([
    { kind: 'crash', screen: 'Basket', control: 'Brew', text: "KeyError: 'myrtle'", reproduced: true },
    { kind: 'dead-control', screen: 'Inn', text: 'Knock', reproduced: true },
    { kind: 'raw-text', screen: 'Basket', text: 'Welcome, {name}', reproduced: true },
  ]);
  expect(details.heldBack.map(({ control }: Data) => control).sort()).toEqual(['Buy gems', 'Yes']);
  expect([visited(game), game.events('harm')]).toEqual([['Basket', 'Inn', 'Question', 'Village'], []]);
  expect(game.events('start').filter(({ home }) => home === cli.folder)).toEqual([]);
  expect(readFileSync(join(cli.folder, 'town.xml'), 'utf8')).toMatch(/tests="5" failures="3"/);
  expect((await cli.ok('list-windows')).windows).toEqual([]);

  // A flow that fails takes its game with it.
  expect((await cli.refused('flow', 'run', details.findings[2].flow)).code).toBe('EXPECTATION_FAILED');
  expect((await cli.ok('list-windows')).windows).toEqual([]);

  install(town(true), game);
  for (const { flow } of details.findings) await cli.ok('flow', 'run', flow);

  expect(await cli.ok('goto', 'inn', '--map', 'town')).toMatchObject({ screen: 'Inn', pressed: ['Inn'] });
  expect(await cli.ok('goto', 'Basket')).toMatchObject({ screen: 'Basket', pressed: ['Back', 'Basket'] });
  expect([game.events('screen').at(-1).id, (await cli.ok('snapshot')).screen]).toEqual(['Basket', 'Basket']);
  expect((await cli.refused('goto', 'Dungeon')).code).toBe('ELEMENT_NOT_FOUND');
});

// Both chests look alike, and only what is in them tells them apart.
const chest = (id: string, go: string): WorldScreen => ({
  id,
  widgets: [title('Chest'), ...column({ text: 'Open', go }), back('Hall')],
});
const HALL: WorldScreen[] = [
  { id: 'Hall', widgets: [title('Hall'), ...column({ text: 'West', go: 'West' }, { text: 'East', go: 'East' })] },
  chest('West', 'Rubies'),
  chest('East', 'Spiders'),
  { id: 'Rubies', widgets: [title('Rubies'), back('West')] },
  { id: 'Spiders', widgets: [title('Spiders'), back('East')] },
];

test('a screen is split when one control leads to two places', async () => {
  const { game, program } = install(HALL);
  const { screens } = await cli.ok('explore', '--out', 'chests', ...program);
  expect(visited(game)).toEqual(['East', 'Hall', 'Rubies', 'Spiders', 'West']);
  expect(screens.filter(({ name }: Data) => name.startsWith('Chest'))).toHaveLength(2);
});

test('a run that is interrupted keeps its map and closes the game, and the next goes on', async () => {
  const { game, program } = install(town(true));
  let client: ChildProcess | undefined;
  const running = cli.run(['explore', '--out', 'halves', ...program], '', (child) => (client = child));
  await expect.poll(() => game.events('press').length, { timeout: 60_000 }).toBeGreaterThan(1);
  client?.kill('SIGINT');
  await running;
  await expect.poll(async () => (await cli.ok('list-windows')).windows).toEqual([]);
  expect(existsSync(join(cli.folder, 'halves', 'report.html'))).toBe(true);

  expect((await cli.refused('explore', '--out', 'halves', '--', 'another-game')).code).toBe('INVALID_ARGS');
  const { screens, findings } = await cli.ok('explore', '--out', 'halves');
  expect([visited(game), screens.length, findings]).toEqual([['Basket', 'Inn', 'Question', 'Village'], 4, []]);
});

test('an app that is running is not explored unless the user says so', async () => {
  const game = await Fixture.launch(cli, 'game.py');
  const error = await cli.refused('explore', '--pid', game.look.pid, '--out', 'own');
  expect([error.code, error.hint, await game.hits()]).toEqual([
    'INVALID_ARGS',
    expect.stringContaining('--real-data'),
    [],
  ]);
});
