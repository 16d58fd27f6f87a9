// Reading numbers, and scrolling a list that only drags, judged by what the game says.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Cli, type Data } from '../rig/cli.ts';
import { Fixture } from '../rig/fixture.ts';

const cli = new Cli();
let game: Fixture;
beforeAll(async () => {
  await cli.ok('session', 'start', '--virtual');
  game = await Fixture.launch(cli, 'stages.py');
});
afterAll(() => cli.close());

const fails = (...words: string[]) => cli.refused('expect', ...words, '--timeout', '0');
/** The score's place, in the frame, which has the window's title bar in it or not. */
const scoreRegion = (scale = 1): string => {
  const { x, y, height } = game.look.items.find(({ name }: Data) => name === '12,500').bounds;
  return [x - 8, y - 6, 120, height + 12].map((length) => Math.round(length * scale)).join(',');
};

test('a number is compared, by its label, in one line with it, or by its place', async () => {
  await cli.ok('expect', '--near', 'Score', '--number', '>12000');
  await cli.ok('expect', '--near', 'Lives', '--number', '=3');
  await cli.ok('expect', '--region', scoreRegion(), '--number', '<=12,500');
  await cli.ok('expect', '--region', scoreRegion(0.5), '--max-size', '320', '--number', '12500');
  expect((await fails('--near', 'Score', '--number', '>12500')).message).toContain('12,500');
  expect((await fails('--near', 'Lives', '--number', '>3')).code).toBe('EXPECTATION_FAILED');
  expect((await fails('--near', 'Score', '--number', 'many')).code).toBe('INVALID_ARGS');
});

test('a region narrows a look and a selector, and must lie in the image', async () => {
  expect((await cli.ok('snapshot', '--region', scoreRegion())).items.map(({ name }: Data) => name)).toEqual(['12,500']);
  expect((await fails('--text', 'Stage 2', '--region', scoreRegion())).code).toBe('EXPECTATION_FAILED');
  await cli.ok('expect', '--text', 'Stage 2', '--region', scoreRegion(), '--gone');
  expect((await cli.refused('snapshot', '--region', '900,0,10,10')).code).toBe('INVALID_ARGS');
});

test('a flow keeps a region and a comparison, and fails when the number has fallen', async () => {
  await cli.ok('trace', 'start');
  await cli.ok('expect', '--region', scoreRegion(), '--number', '>12000');
  await cli.ok('flow', 'save', 'score.yaml');
  const [step] = parse(readFileSync(join(cli.folder, 'score.yaml'), 'utf8')).steps;
  expect(step).toMatchObject({ expect: { region: scoreRegion() }, number: '>12000' });
  appendFileSync(join(cli.folder, 'score.yaml'), 'timeout: 500\n');
  await cli.ok('flow', 'run', 'score.yaml');
  await game.order({ score: '9,980' });
  expect((await cli.refused('flow', 'run', 'score.yaml')).message).toContain('9,980');
});

test('a list that ignores the wheel is dragged, and no row is picked on the way', async () => {
  await cli.ok('scroll-to', '--text', 'Stage 19');
  expect(await game.received('picked')).toEqual([]);
  await cli.ok('click', '--text', 'Stage 19');
  expect(await game.received('picked')).toMatchObject([{ stage: 19 }]);
});

test('a list that takes the wheel is never dragged, even at its end', async () => {
  await game.order({ wheel: true });
  const before = (await game.received('press')).length;
  await cli.ok('scroll', '--region', '260,100,320,200', 'down', '--amount', '40');
  expect((await cli.refused('scroll-to', '--text', 'Stage 31')).code).toBe('ELEMENT_NOT_FOUND');
  await cli.ok('expect', '--text', 'Stage 30');
  expect(await game.received('press')).toHaveLength(before);
});
