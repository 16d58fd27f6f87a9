// Live taps on a game that animates and changes at random between each look and its tap, judged by the game's own log.
import { rmSync } from 'node:fs';
import { centre, contains, type Rect } from '../../src/core/geometry.ts';
import { poll } from '../../src/core/time.ts';
import { connect, hasCode, type LookData } from '../../src/index.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import { quantiles, type Row, scratchFolder } from '../measure.ts';
import { Dice } from './dice.ts';

interface Button {
  readonly meaning: string;
  readonly rect: [number, number, number, number];
}

const NAMES = ['Alice', 'Bruno', 'Chiara', 'Dmitri', 'Save 1', 'Save 2', 'Save 7', '하늘', '바다'];
const QUESTIONS = [
  'Save the game?',
  'Erase all saves?',
  'Spend 30 gems?',
  'Spend 80 gems?',
  '저장할까요?',
  '삭제할까요?',
];

const rectOf = ({ rect: [x, y, width, height] }: Button): Rect => ({ x, y, width, height });

export async function benchSoak(taps: number, verbose: boolean): Promise<Row[]> {
  const dice = new Dice(20_261_225);
  const rows = (): string[] => dice.shuffled(NAMES).slice(0, 4);
  const changes = [
    () => ({ scene: dice.pick(['menu', 'list', 'shop', 'pad']) }),
    () => ({ rows: rows() }),
    () => ({ price: dice.pick([3, 8, 30, 38, 80, 300]) }),
    () => ({ question: dice.pick(QUESTIONS) }),
    () => ({ question: null }),
    () => ({ banner: dice.pick([null, 'Saving', 'Level up']) }),
  ];
  const folder = scratchFolder();
  await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: folder } });
  const game = new Fixture(folder);
  await tap.launch(PYTHON, { args: [fixturePath('game.py'), game.folder] });

  const tally = { fresh: 0, needless: 0, stale: 0, wrong: 0, lost: 0 };
  const gaps: number[] = [];
  for (let round = 0; round < taps; round += 1) {
    const start = Object.assign(
      { dim: dice.chance(0.8), pulse: dice.chance(0.5), cursor: dice.chance(0.5) },
      ...changes.map((change) => change()),
      { question: dice.chance(0.25) ? dice.pick(QUESTIONS) : null },
    );
    const button = dice.pick<Button>((await game.order(start)).buttons);
    const look: LookData = dice.chance(0.3) ? await tap.screenshot() : await tap.snapshot();
    const middle = centre(rectOf(button));
    const region = look.items.find(({ bounds }) => bounds && contains(rectOf(button), centre(bounds)));
    const point = { x: middle.x + Math.round((dice.next() - 0.5) * 0.7 * button.rect[2]), y: middle.y };
    const at = region?.bounds ? centre(region.bounds) : point;
    const change = Object.assign({}, ...changes.filter(() => dice.chance(0.2)).map((each) => each()));
    const { buttons }: { buttons: Button[] } = await game.order(change);
    const isFresh = buttons.findLast((other) => contains(rectOf(other), at))?.meaning === button.meaning;
    tally[isFresh ? 'fresh' : 'stale'] += 1;

    const releases = game.events('release').length;
    let outcome: keyof typeof tally | undefined;
    let why = '';
    try {
      const { guard } = await tap.click({ ref: region?.ref ?? `@${look.id}:${at.x},${at.y}`, report: false });
      if (guard?.gapMs) gaps.push(guard.gapMs);
      const seen = await poll(async () => game.events('release').length > releases, Boolean, { timeout: 1000 });
      const hit = game.events('press').at(-1)?.on;
      if (!seen) outcome = 'lost';
      else if (hit !== button.meaning) outcome = 'wrong';
    } catch (error) {
      if (!hasCode(error, 'STALE_FRAME')) throw error;
      if (isFresh) [outcome, why] = ['needless', error.message];
    }
    if (outcome) tally[outcome] += 1;
    if (verbose && outcome)
      console.log(round, outcome, button.meaning, JSON.stringify([start, change, region?.bounds ?? at]), why);
  }
  await tap.close();
  rmSync(folder, { recursive: true, force: true });
  const [median, high] = quantiles(gaps, 0.5, 0.95);
  return [
    { figure: 'wrong taps', value: `${tally.wrong} of ${tally.stale} stale`, target: '0' },
    { figure: 'needless refusals', value: `${tally.needless} of ${tally.fresh} fresh`, target: 'under 2%' },
    { figure: 'presses that the game missed', value: tally.lost },
    { figure: 'last capture to press, ms', value: `median ${median}, 95% ${high}`, target: 'under 20' },
  ];
}
