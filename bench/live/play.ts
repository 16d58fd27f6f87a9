// Toasts and moving targets in the arcade fixture, judged by its own log.
import { join } from 'node:path';
import type { Point } from '../../src/core/geometry.ts';
import { sleep } from '../../src/core/time.ts';
import { Cli, type Data } from '../../test/rig/cli.ts';
import { Fixture } from '../../test/rig/fixture.ts';
import { imageFiles } from '../../vision/image-files.ts';
import { type Dice, diceOf } from '../dice.ts';
import { quantiles, type Row } from '../measure.ts';

/** In pixels a second. */
const SPEED = 300;
const TOASTS = ['Potion added', 'Not enough gold', 'Saved', 'Quest complete!', 'Inventory is full', '+50 XP'];
const COLOURS = [
  [220, 60, 50],
  [230, 170, 40],
  [170, 60, 200],
  [60, 190, 90],
];

async function inArcade(play: (cli: Cli, game: Fixture) => Promise<Row[]>): Promise<Row[]> {
  const cli = await Cli.virtual();
  try {
    return await play(cli, await Fixture.launch(cli, 'arcade.py'));
  } finally {
    await cli.close();
  }
}

export const benchToasts = (trials: number, seed: number, verbose: boolean): Promise<Row[]> =>
  inArcade(async (cli, game) => {
    const dice = diceOf(seed);
    const rows: Row[] = [];
    for (const toastMs of [350, 1000, 0]) {
      let [reported, others] = [0, 0];
      for (let trial = 0; trial < trials; trial += 1) {
        const toast = dice.pick(TOASTS);
        await game.order({ toast, toastMs: toastMs || 1, scenery: trial % 3 > 0 });
        await cli.ok('snapshot');
        const { changes } = await cli.ok('tap', '--text', toastMs ? 'Buy' : 'Idle');
        const names: string[] = [...changes.transient, ...changes.appeared].map(({ name }: Data) => name);
        reported += Number(names.includes(toast));
        others += names.filter((name) => name && name !== toast).length;
        if (verbose && names.join() !== (toastMs ? toast : '')) console.log(toastMs, toast, trial, changes);
        await sleep(toastMs);
      }
      rows.push({ 'toast, ms': toastMs || 'none', trials, reported, 'other texts': others });
    }
    return rows;
  });

type Company = 'alone' | 'another digit' | 'another colour' | 'a twin';

/** The first is the target. It is the only one in the upper half at first. */
function targetsOf(dice: Dice, company: Company): Data[] {
  const [colour, other] = dice.shuffled(COLOURS);
  const shape = dice.pick(['ball', 'plate']);
  const [digit, second] = dice.shuffled([3, 5, 6, 8, 9, 0]);
  const isBare = company !== 'another digit' && shape === 'ball' && dice.chance(0.5);
  const flyer = (name: string, number: unknown, tint: unknown, y: number): Data => {
    const angle = company === 'a twin' ? dice.pick([0, Math.PI]) : 2 * Math.PI * dice.next();
    const text = isBare ? '' : shape === 'ball' ? `${number}` : `Coin ${number}`;
    return {
      name,
      text,
      colour: tint,
      shape,
      at: [dice.between(100, 700), y],
      speed: [SPEED * Math.cos(angle), SPEED * Math.sin(angle)],
    };
  };
  const decoy = flyer(
    'lookalike',
    company === 'another digit' ? second : digit,
    company === 'another colour' ? other : colour,
    380,
  );
  return [flyer('target', digit, colour, 130), ...(company === 'alone' ? [] : [decoy])];
}

/** The middle of the pixels of that colour in the upper half. */
async function placeIn(file: string, [red, green, blue]: number[]): Promise<Point> {
  const { data, width, height } = await imageFiles.load(file);
  const own = Array.from({ length: (width * height) / 2 }, (_, at) => at).filter(
    (at) => data[4 * at] === red && data[4 * at + 1] === green && data[4 * at + 2] === blue,
  );
  const mean = (of: (at: number) => number): number =>
    Math.round(own.reduce((sum, at) => sum + of(at), 0) / own.length);
  return { x: mean((at) => at % width), y: mean((at) => Math.floor(at / width)) };
}

/** Up to a second passes between the look and the tap. Twins fly in the look already, and the others set off after it. */
export const benchFollowing = (trials: number, seed: number, verbose: boolean): Promise<Row[]> =>
  inArcade(async (cli, game) => {
    const [dice, file] = [diceOf(seed), join(cli.folder, 'look.png')];
    const rows: Row[] = [];
    for (const company of ['alone', 'another digit', 'another colour', 'a twin'] as const) {
      const [counts, times] = [{ hit: 0, missed: 0, refused: 0, 'lookalike pressed': 0 }, [] as number[]];
      for (let trial = 0; trial < trials; trial += 1) {
        const targets = targetsOf(dice, company);
        await game.order({
          scene: 'hunt',
          targets: targets.map((each) => (company === 'a twin' ? each : { ...each, speed: [0, 0] })),
        });
        const { id } = await cli.ok('screenshot', file);
        if (company !== 'a twin') await game.order({ targets });
        const { x, y } = await placeIn(file, targets[0].colour);
        await sleep(dice.between(0, 1000));
        const [before, start] = [(await game.hits()).length, performance.now()];
        const { stderr } = await cli.run(['tap', `@${id}:${x},${y}`, '--follow', '--no-report']);
        times.push(performance.now() - start);
        const [on] = (await game.hits()).slice(before);
        counts[on === undefined ? 'refused' : on === null ? 'missed' : on === 'target' ? 'hit' : 'lookalike pressed'] +=
          1;
        if (verbose && on !== 'target') console.log(company, on, JSON.stringify(targets), stderr.split('\n')[0]);
      }
      rows.push({ 'the target has': company, trials, ...counts, 'median, ms': quantiles(times, 0.5)[0] ?? 0 });
    }
    return rows;
  });
