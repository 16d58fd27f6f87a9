// Apps that die at a random moment during input or a wait, in front of a window that logs whatever reaches it.
import { rmSync } from 'node:fs';
import { poll, sleep } from '../../src/core/time.ts';
import { connect, hasCode, type LookData, type Tapsight } from '../../src/index.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import { diceOf } from '../dice.ts';
import { scratchFolder } from '../measure.ts';
import type { Tally, TrialOptions } from './tally.ts';

/** Each command below outlasts this, so the app always dies before the command is done. */
const LATEST_DEATH_MS = 1200;
/** X repeats a key that was left down after 660 ms. */
const AFTERMATH_MS = 800;
const SIGNALS = ['SIGKILL', 'SIGSEGV', 'SIGTERM', 'SIGABRT'] as const;

interface Trial {
  readonly name: string;
  /** The command returns at once and leaves its input down, so only stray input counts. */
  readonly leavesHeld?: boolean;
  /** It sends no input, so the time of death counts from its start. */
  readonly isSilent?: boolean;
  run(tap: Tapsight, look: LookData): Promise<unknown>;
}

const blankSpot = ({ id }: LookData, x = 300): string => `@${id}:${x},240`;

const TRIALS: readonly Trial[] = [
  { name: 'press --repeat', run: (tap) => tap.press({ keys: 'Delete', repeat: 60 }) },
  { name: 'chord --repeat', run: (tap) => tap.press({ keys: 'Ctrl+Shift+K', repeat: 60 }) },
  { name: 'several chords', run: (tap) => tap.press({ keys: 'a Left b Right', repeat: 20 }) },
  { name: 'press --hold', run: (tap) => tap.press({ keys: 'x', hold: 6000 }) },
  { name: 'key-down', leavesHeld: true, run: (tap) => tap.keyDown({ keys: 'w', report: false }) },
  { name: 'type --enter', run: (tap) => tap.type({ value: 'correct horse battery staple '.repeat(3), enter: true }) },
  { name: 'fast type', run: (tap) => tap.type({ value: 'hunter2 '.repeat(400), delay: 1 }) },
  { name: 'fill', run: (tap) => tap.setValue({ text: 'Total', value: '1234567890'.repeat(6) }) },
  { name: 'long-press', run: (tap, look) => tap.longPress({ ref: blankSpot(look), hold: 6000 }) },
  { name: 'drag', run: (tap, look) => tap.drag({ from: blankSpot(look), to: blankSpot(look, 450), duration: 6000 }) },
  {
    name: 'mouse-down',
    leavesHeld: true,
    run: (tap, look) => tap.mouseDown({ ref: blankSpot(look), report: false }),
  },
  {
    name: 'scroll',
    async run(tap) {
      for (;;) await tap.scroll({ amount: 1000, report: false });
    },
  },
  {
    name: 'triple-click',
    async run(tap, look) {
      for (;;) await tap.tripleClick({ ref: blankSpot(look), report: false });
    },
  },
  { name: 'wait --gone', isSilent: true, run: (tap) => tap.wait({ text: 'Loading', gone: true, timeout: 8000 }) },
];

async function launch(tap: Tapsight, folder: string, ...args: string[]): Promise<Fixture> {
  const app = new Fixture(folder);
  app.look = (await tap.launch(PYTHON, { args: [fixturePath('notes.py'), app.folder, ...args] })).launched;
  return app;
}

export async function benchDeaths({ trials, seed, verbose }: TrialOptions): Promise<Tally> {
  const { pick, next } = diceOf(seed);
  const folder = scratchFolder();
  await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: folder } });
  const witness = await launch(tap, folder, 'Witness', '900x700+0+0');
  // Only the app in front shows "Loading".
  await witness.order({ status: 'Ready' });
  let [falsePasses, strayKeys, falseFailures] = [0, 0, 0];
  for (let round = 0; round < trials; round += 1) {
    const [trial, signal, delay] = [pick(TRIALS), pick(SIGNALS), next() * LATEST_DEATH_MS];
    const app = await launch(tap, folder);
    await app.order({ values: { Total: 'a value to erase' } });
    const look = await tap.snapshot();
    const outcome = trial.run(tap, look).then(
      () => undefined,
      (error: unknown) => error,
    );
    if (trial.leavesHeld) await outcome;
    const hasBegun = async (): Promise<boolean> => trial.isSilent || app.events('key', 'button').length > 0;
    const begun = await poll(hasBegun, Boolean, { timeout: 20_000, interval: 5 });
    await sleep(delay);
    process.kill(app.look.pid, signal);
    const error = await outcome;
    if (trial.leavesHeld) await sleep(AFTERMATH_MS);
    await tap.release({});

    const strays = (await witness.received('key', 'button')).slice(strayKeys);
    const isFalsePass = !trial.leavesHeld && error === undefined;
    // The input had to start, and the error has to name the app's end.
    const isFalseFailure = !begun || (error !== undefined && !hasCode(error, 'APP_EXITED'));
    strayKeys += strays.length;
    falsePasses += Number(isFalsePass);
    falseFailures += Number(isFalseFailure);
    if (verbose && (isFalsePass || isFalseFailure || strays.length > 0)) {
      console.log(round, trial.name, signal, `${Math.round(delay)} ms`, String(error), JSON.stringify(strays));
    }
  }
  await tap.close();
  rmSync(folder, { recursive: true, force: true });
  return { trials, falsePasses, strayKeys, shouldPass: trials, falseFailures };
}
