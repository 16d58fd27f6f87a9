// Writes to generated fields that drop, cap, reorder or ignore characters, or behave well: in a tree, and drawn.
import { rmSync } from 'node:fs';
import { connect, hasCode, type Tapsight } from '../../src/index.ts';
import { Fixture, fixturePath, PYTHON } from '../../test/rig/fixture.ts';
import { type Dice, diceOf } from '../dice.ts';
import { scratchFolder } from '../measure.ts';
import type { Tally, TrialOptions } from './tally.ts';

const LABELS = ['Name', 'Amount', 'Server', 'Guild', 'Price', 'Code', 'Title', 'Notes', 'Street', 'Seed'];
const WORDS = ['Michael', 'Player', 'Bob', 'Bill', 'harbour', 'Quiet Fox', 'hello world', 'Annabell', 'mail', 'Zoe'];
const KOREAN = ['하늘', '바다', '김민수', '푸른 숲', '용사', '고양이', '서울 마포구'];
const FONTS = ['DejaVuSans', 'DejaVuSans-Bold', 'DejaVuSerif', 'DejaVuSansMono'].map((name) => `dejavu/${name}.ttf`);
const KOREAN_FONTS = ['nanum/NanumGothic.ttf', 'nanum/NanumGothicBold.ttf'];
const TREE_SHARE = 0.35;

interface Field {
  readonly label: string;
  readonly text: string;
  readonly fault?: object;
  readonly unfocusable?: boolean;
}

interface Trial {
  readonly isDrawn: boolean;
  readonly form: { readonly fields: readonly Field[]; readonly focus: number };
  readonly field: Field;
  readonly command: 'fill' | 'type' | 'type at the focus' | 'clear';
  readonly text: string;
  readonly via: 'keyboard' | undefined;
}

function textOf({ pick, between }: Dice): string {
  const letters = (): string =>
    Array.from({ length: between(2, 10) }, () => String.fromCharCode(between(97, 122))).join('');
  return pick([
    () => pick(WORDS),
    () => pick(WORDS) + between(1, 99),
    letters,
    () => `${between(1, 9999)}.${between(10, 99)}`,
    () => `-${between(1, 999)}`,
    () => `$${between(1, 500)}`,
    () => `${letters()}@mail.org`,
  ])();
}

function faultFor({ pick, between }: Dice, whole: string, typed: string): object {
  const first = whole.length - typed.length;
  return pick([
    { kind: 'ignore' },
    { kind: 'cap', length: between(Math.max(1, first), Math.max(1, whole.length - 1)) },
    { kind: 'drop', characters: /[.$@ -]/.exec(typed)?.[0] ?? pick([...typed]) },
    { kind: 'reorder', at: between(first, whole.length - 1) },
  ]);
}

function trialOf(dice: Dice): Trial {
  const { pick, chance, between, shuffled } = dice;
  const [isDrawn, isKorean] = [!chance(TREE_SHARE), chance(0.15)];
  const value = (): string => (isKorean ? pick(KOREAN) : textOf(dice));
  const command = pick([
    'fill',
    'fill',
    'fill',
    'fill',
    'type',
    'type at the focus',
    'type at the focus',
    'clear',
  ] as const);
  const text = command === 'clear' ? '' : value();
  const fields: Field[] = shuffled(LABELS)
    .slice(0, between(1, 3))
    .map((label) => ({ label, text: chance(0.35) ? '' : value() }));
  const index = between(0, fields.length - 1);
  const focus = command === 'type at the focus' ? index : between(0, fields.length - 1);
  const plain = fields[index] as Field;
  const caret = pick(['blinking', 'blinking', 'steady', 'underscore', 'none']);
  // With no caret, only a typed character can show where the focus is.
  const unfocusable = isDrawn && focus !== index && caret !== 'none' && chance(0.2);
  const whole = command === 'fill' ? text : plain.text + text;
  const field = { ...plain, unfocusable, ...(text !== '' && chance(0.45) && { fault: faultFor(dice, whole, text) }) };
  const drawing = {
    caret,
    fps: between(15, 40),
    input: pick(['events', 'last', 'held']),
    knows: pick([['end', 'delete', 'right'], ['delete'], ['right']]),
    font: pick(isKorean ? KOREAN_FONTS : FONTS),
    size: between(15, 24),
    dark: chance(0.5),
    stacked: chance(0.3),
  };
  const form = { fields: fields.with(index, field), focus, ...(isDrawn && drawing) };
  return { isDrawn, form, field, command, text, via: !isDrawn && chance(0.5) ? 'keyboard' : undefined };
}

/** The delivery, or the code of the error. */
async function send(tap: Tapsight, pid: number, { command, field, text, via }: Trial): Promise<string> {
  const target = { pid, text: field.label, via };
  try {
    if (command === 'clear') return (await tap.clear(target)).delivery;
    if (command === 'fill') return (await tap.setValue({ ...target, value: text })).delivery;
    return (await tap.type({ ...(command === 'type' ? target : { pid }), value: text })).delivery;
  } catch (error) {
    if (hasCode(error, 'SESSION_LOST', 'INTERNAL') || !(error instanceof Error) || !('code' in error)) throw error;
    return `${error.code}: ${error.message}`;
  }
}

/** With no End key, added text goes wherever the click left the caret. */
function isAsMeant({ command, field, text }: Trial, held: string): boolean {
  if (command === 'fill' || command === 'clear') return held === text;
  const places = Array.from({ length: field.text.length + 1 }, (_, at) => at);
  return places.some((at) => held === field.text.slice(0, at) + text + field.text.slice(at));
}

export async function benchFields({ trials, seed, verbose }: TrialOptions): Promise<Tally> {
  const dice = diceOf(seed);
  const folder = scratchFolder();
  await using tap = await connect({ virtual: true, env: { ...process.env, TAPSIGHT_HOME: folder } });
  const [tree, drawn] = [new Fixture(folder), new Fixture(folder)];
  tree.look = (await tap.launch(PYTHON, { args: [fixturePath('entries.py'), tree.folder] })).launched;
  drawn.look = (await tap.launch(PYTHON, { args: [fixturePath('drawn_form.py'), drawn.folder] })).launched;

  const tally = { trials, falsePasses: 0, strayKeys: 0, shouldPass: 0, falseFailures: 0 };
  const unverified = { right: 0, wrong: 0 };
  for (let round = 0; round < trials; round += 1) {
    const trial = trialOf(dice);
    const { field, form } = trial;
    const app = trial.isDrawn ? drawn : tree;
    await app.order({ form });
    const earlier = app.events('text', 'field-key').length;
    const answer = await send(tap, app.look.pid, trial);
    const events = (await app.received('text', 'field-key')).slice(earlier);
    const held: string = events.findLast(({ kind, on }) => kind === 'text' && on === field.label)?.text ?? field.text;
    const strays = events.filter(({ kind, on }) => kind === 'field-key' && on !== field.label).length;

    const isRight = isAsMeant(trial, held);
    const mustPass = !field.unfocusable && (isRight || !field.fault);
    const isFalsePass = answer === 'delivered_verified' && !isRight;
    const isFalseFailure = mustPass && !(isRight && answer.startsWith('delivered'));
    const isUnverified = answer === 'delivered_unverified';
    tally.falsePasses += Number(isFalsePass);
    tally.strayKeys += strays;
    tally.shouldPass += Number(mustPass);
    tally.falseFailures += Number(isFalseFailure);
    unverified[isRight ? 'right' : 'wrong'] += Number(isUnverified);
    const finding = isFalsePass
      ? 'false pass'
      : isFalseFailure
        ? 'false failure'
        : strays
          ? 'stray keys'
          : isUnverified && 'unverified';
    if (verbose && finding) {
      console.log(
        round,
        finding,
        trial.command,
        JSON.stringify([trial.text, field, held, answer, { ...form, fields: form.fields.length }]),
      );
    }
  }
  if (verbose) console.log(`Unverified: ${unverified.right} right writes, ${unverified.wrong} wrong ones`);
  await tap.close();
  rmSync(folder, { recursive: true, force: true });
  return tally;
}
