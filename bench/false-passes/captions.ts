// Taps and checks that ask for a caption, or for one much like it, in a GTK window and in a game.
import { rmSync } from 'node:fs';
import { poll } from '../../src/core/time.ts';
import { type App, connect, hasCode } from '../../src/index.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import { type Dice, diceOf } from '../dice.ts';
import { scratchFolder } from '../measure.ts';
import { LANGUAGES, type Language, type Pair } from './phrases.ts';
import type { Tally, TrialOptions } from './tally.ts';

/** Ground, plate and ink. */
const PALETTES = [
  ['#19233c', '#3c64aa', '#ffffff'],
  ['#f2efe6', '#c9c2b0', '#202020'],
  ['#202020', '#5a3a1a', '#ffd870'],
  ['#dfeedd', '#8fc08a', '#103010'],
];

type Check = Parameters<App['expect']>[0];
/** `holds` is whether the command has to succeed. */
type Trial = { readonly holds: boolean } & ({ readonly tap: string } | { readonly check: Check });

/** Pairs with no first word in common, so that a twin is never on the screen by chance. */
function distinctPairs(dice: Dice, { pairs }: Language, count: number): Pair[] {
  const chosen: Pair[] = [];
  const overlaps = (a: string, b: string): boolean => a.toLowerCase().includes(b.toLowerCase().split(' ')[0] ?? '');
  while (chosen.length < count) {
    const pair = dice.shuffled(dice.pick(pairs)(dice)) as [string, string];
    if (!chosen.flat().some((old) => pair.some((text) => overlaps(old, text) || overlaps(text, old))))
      chosen.push(pair);
  }
  return chosen;
}

function generate(dice: Dice): { scene: object; trials: Trial[] } {
  const language = dice.pick(LANGUAGES);
  const size = dice.between(15, 22);
  const [first, second, status, note] = distinctPairs(dice, language, 4) as [Pair, Pair, Pair, Pair];
  const [sentence, end] = dice.pick(language.sentences)(dice);
  const labels = dice.shuffled(language.labels).slice(0, 3);
  const values = dice.shuffled([2, 3, 4, 5, 6, 7, 8, 9]).map((first) => String(first * 100 + dice.between(0, 99)));
  const [pitch, row] = [dice.between(36, 52), dice.between(0, 2)];
  const items = [
    ...[first, second].map(([text], index) => ({ text, id: text, x: 20, y: 20 + 70 * index, width: 260 })),
    ...[status, note].map(([text], index) => ({ text, x: 24, y: 190 + 70 * index })),
    ...labels.flatMap((text, index) => [
      { text, x: 340, y: 30 + pitch * index },
      { text: values[index], x: 560, y: 30 + pitch * index },
    ]),
    { text: sentence, x: 24, y: 340, width: size * dice.between(12, 15) },
  ];
  const either = (right: Check, wrong: Check): Trial =>
    dice.chance(0.5) ? { holds: true, check: right } : { holds: false, check: wrong };
  const trials: Trial[] = [
    { holds: false, tap: first[1] },
    { holds: true, check: { text: status[0] } },
    { holds: false, check: { text: status[1] } },
    either({ text: note[0], value: note[0] }, { text: note[0], value: note[1] }),
    { holds: false, check: { text: dice.pick([note[0], note[0].split(' ')[0] ?? '']), gone: true } },
    either(
      { text: values[row], near: labels[row] },
      { text: values[(row + dice.between(1, 2)) % 3], near: labels[row] },
    ),
    either(
      { text: sentence },
      dice.pick([{ text: end }, { text: sentence.split(' ').slice(2).join(' '), gone: true }]),
    ),
    { holds: true, tap: second[0] },
  ];
  const leading = dice.between(115, 145) / 100;
  return { scene: { items, size, leading, font: dice.pick(language.fonts), colours: dice.pick(PALETTES) }, trials };
}

/** Whether the command succeeded, and whether what it claimed happened. */
async function play(
  app: App,
  fixture: Fixture,
  trial: Trial,
): Promise<{ passed: boolean; happened: boolean; why: string }> {
  const clicks = fixture.events('click').length;
  try {
    if ('check' in trial) {
      const { summary } = await app.expect({ ...trial.check, timeout: 0 });
      return { passed: true, happened: trial.holds, why: summary };
    }
    await app.click({ text: trial.tap, report: false });
    const lastHit = async (): Promise<{ on: string } | undefined> => fixture.events('click')[clicks];
    const hit = await poll(lastHit, Boolean, { timeout: 5000 });
    return { passed: true, happened: hit?.on === trial.tap, why: `it hit ${hit?.on}` };
  } catch (error) {
    if (!hasCode(error, 'ELEMENT_NOT_FOUND', 'AMBIGUOUS_TARGET', 'EXPECTATION_FAILED', 'STALE_FRAME')) throw error;
    return { passed: false, happened: false, why: `${error.message} ${error.hint}` };
  }
}

export async function benchCaptions(source: 'gtk' | 'game', { trials, seed, verbose }: TrialOptions): Promise<Tally> {
  const dice = diceOf(seed);
  const folder = scratchFolder();
  await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: folder } });
  const fixture = new Fixture(folder);
  const app = await tap.launch(PYTHON, { args: [fixturePath(`captions_${source}.py`), fixture.folder] });
  const tally = { trials: 0, falsePasses: 0, strayKeys: 0, shouldPass: 0, falseFailures: 0 };
  while (tally.trials < trials) {
    const { scene, trials: planned } = generate(dice);
    await fixture.order({ scene });
    for (const trial of planned.slice(0, trials - tally.trials)) {
      const { passed, happened, why } = await play(app, fixture, trial);
      const [isFalsePass, isFalseFailure] = [passed && !happened, trial.holds && !passed];
      tally.trials += 1;
      tally.shouldPass += Number(trial.holds);
      tally.falsePasses += Number(isFalsePass);
      tally.falseFailures += Number(isFalseFailure);
      if (verbose && (isFalsePass || isFalseFailure)) {
        console.log(
          passed ? 'false pass' : 'false failure',
          JSON.stringify(trial),
          why,
          JSON.stringify({ ...scene, items: undefined }),
        );
      }
    }
  }
  await tap.close();
  rmSync(folder, { recursive: true, force: true });
  return tally;
}
