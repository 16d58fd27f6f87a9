// A trace's recipes, written out as a flow.

import { existsSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { Document, isCollection, isMap, isSeq } from 'yaml';
import { badArgs } from '../../core/errors.ts';
import { squash } from '../../core/look/text-match.ts';
import { wholeWordsTest } from '../../core/select/caption.ts';
import { escapePattern } from '../../core/select/pattern.ts';
import { mapTexts } from '../../core/texts.ts';
import { writeWhole } from '../../session/files.ts';
import { invalidFile, readBytes } from '../../session/stored.ts';
import type { Entry, Recipe } from '../../trace/entry.ts';
import type { StoredTrace } from '../../trace/folder.ts';
import { MAX_FLOW_BYTES } from '../file/load.ts';
import { isOnePlaceholder, literally, placeholder } from '../file/placeholders.ts';
import { isUnedited, stamped } from '../file/stamp.ts';
import { FLOW_VERSION } from '../file/vocabulary.ts';
import { withOtherNumbers } from './words.ts';

const MAX_CROP_BYTES = 20 << 20;
const MIN_INSIDE_WORD = 3;

type RawStep = Recipe['step'];

export interface Saved {
  readonly file: string;
  readonly steps: number;
  readonly inputs: readonly string[];
  /** The commands that are not in the flow, by their numbers in the trace. */
  readonly omitted: readonly { readonly number: number; readonly command: string; readonly reason: string }[];
  readonly warnings: readonly string[];
}

function requireUnedited(file: string): void {
  if (!existsSync(file) || isUnedited(readBytes(file, MAX_FLOW_BYTES).toString())) return;
  throw invalidFile(
    `${file} has been edited, or was not saved by tapsight. It is left as it is.`,
    'Save under another name.',
  );
}

/** Each step's parts stand on one line each, and a step that could not be saved leaves a comment in its place. */
export function yamlOf(flow: object, notes: ReadonlyMap<number, string> = new Map()): string {
  const document = new Document(flow, { aliasDuplicateObjects: false });
  const [start, steps] = ['start', 'steps'].map((part) => {
    const list = document.get(part);
    return isSeq(list) ? list.items.filter(isMap) : [];
  });
  for (const { value } of [start, steps].flat().flatMap((step) => step?.items ?? []))
    if (isCollection(value)) value.flow = true;
  for (const [index, note] of notes) {
    const step = steps?.[index];
    if (step) step.commentBefore = note;
    else document.comment = note;
  }
  return document.toString({ lineWidth: 0, nullStr: '' });
}

const SPACED = String.raw`[\p{Script=Latin}\p{Script=Cyrillic}\d]`;

/** An app may write a number or a date in another form, so only words are looked for again. */
const isWordy = (text: string): boolean => /\p{L}{2}/u.test(text);

/** Finds any of these texts in a message. In Korean and Japanese, a particle follows a name with no space. */
const echoPattern = (typed: readonly string[]): RegExp =>
  new RegExp(`(?<!${SPACED})(${typed.map(escapePattern).join('|')})(?!${SPACED})`, 'iu');

/** The steps of one flow, as they are gathered. */
class Draft {
  readonly steps: RawStep[] = [];
  readonly inputs: Record<string, { secret: true } | null> = {};
  /** Comments, by the index of the step that they stand before. */
  readonly notes = new Map<number, string>();
  readonly #typed: string[] = [];
  readonly #templateOf: (text: string, key: string) => string;

  /** `examples` are the texts that become inputs, by their names. */
  constructor(images: string, examples: Readonly<Record<string, string>>) {
    this.#templateOf = (text, key) => {
      const name = Object.keys(examples).find((candidate) => examples[candidate] === text);
      if (key === 'image') return literally(`${images}/${text}`);
      if (name === undefined || ['role', 'launch', 'bounds', 'frame'].includes(key)) return literally(text);
      this.inputs[name] = null;
      return placeholder(name);
    };
  }

  note(text: string): void {
    const earlier = this.notes.get(this.steps.length);
    this.notes.set(this.steps.length, `${earlier ? `${earlier}\n` : ''} ${text}`);
  }

  /** The app shows an input again, as in a new row. That tells one round's success from that of the round before. */
  #echoIn(echoes: NonNullable<Recipe['echoes']>): RawStep | undefined {
    for (const typed of this.#typed.filter(isWordy)) {
      const [input, echo] = [
        this.#templateOf(typed, 'value'),
        echoes.find(({ text }) => echoPattern([typed]).test(text)),
      ];
      if (echo && input !== literally(typed))
        return { expect: { role: echo.role, ...this.#wordsOf(echo.text) }, ...(echo.isInRow && { new: true }) };
    }
    return undefined;
  }

  /** All the words count, or "Ada was not saved" would pass for "Ada was saved". Only numbers may differ. */
  #wordsOf(echo: string): { text: string } | { regex: string } {
    const typed = this.#typed.filter(isWordy).sort((a, b) => b.length - a.length);
    const parts = echo.split(echoPattern(typed));
    const joined = (own: (part: string) => string): string =>
      parts
        .map((part, at) => {
          const input =
            at % 2 === 1 && this.#templateOf(typed.find((text) => squash(text) === squash(part)) ?? part, 'value');
          return input && isOnePlaceholder(input) ? input : literally(own(part));
        })
        .join('');
    if (parts.every((part, at) => at % 2 === 1 || !/\d/.test(part))) return { text: joined(String) };
    return { regex: `(?i)^${joined((part) => withOtherNumbers(part, { typed: this.#typed }))}$` };
  }

  add({ step, secret, expectations, checks = [], echoes = [], ifUnchecked }: Recipe, surface: object): void {
    const filled = mapTexts(step, this.#templateOf);
    if (secret) {
      const count = Object.keys(this.inputs).filter((name) => name.startsWith(secret)).length;
      const name = count === 0 ? secret : `${secret}${count + 1}`;
      this.inputs[name] = { secret: true };
      filled['value' in step ? 'value' : 'clipboard-set'] = placeholder(name);
    }
    for (const text of [step.value, step.option]) if (typeof text === 'string' && squash(text)) this.#typed.push(text);
    // An echo of what was typed would fail as soon as something else is.
    const isEcho = ({ expect, shown = wordsIn(expect) }: RawStep): boolean =>
      this.#typed.some((text) => repeats(String(shown), text));
    const { shown: _shown, ...check } = expectations.find((each) => !isEcho(each)) ?? {};
    const [isChecked, echo] = ['expect' in check, this.#echoIn(echoes)];
    this.steps.push({ ...filled, ...(!isChecked && !echo && ifUnchecked), ...surface });
    if (echo) this.steps.push({ ...echo, ...surface });
    for (const each of [...(isChecked ? [check] : []), ...checks]) {
      // The step's own target may be an input.
      const isOfTarget = each.gone !== undefined || each.state !== undefined;
      const templateOf = (text: string, key: string): string =>
        isOfTarget && key !== 'state' ? this.#templateOf(text, key) : literally(text);
      const own = mapTexts(each, templateOf);
      this.steps.push({ ...own, ...surface, ...(own.app !== undefined && { app: own.app }) });
    }
  }
}

/** A short text is found inside many words by chance. */
const repeats = (shown: string, typed: string): boolean =>
  squash(typed).length >= MIN_INSIDE_WORD ? squash(shown).includes(squash(typed)) : wholeWordsTest(typed)(shown);

const wordsIn = (expected: unknown): string =>
  expected instanceof Object ? Object.values(expected).join(' ') : String(expected);

/** A serial number or a debugging address is of one machine, so only the kind of device is kept. */
const deviceOf = ({ window, args }: Entry): string | undefined =>
  (window?.device ?? (args.device as string | undefined))?.split(':')[0];

/** Where a step differs from the flow in its app or device. */
function surfaceOf(entry: Entry, main: Entry | undefined): object {
  const [app, device] = [entry.window?.app, deviceOf(entry)];
  const isOtherApp = app && app !== main?.window?.app && !['launch', 'open', 'close-app'].includes(entry.command);
  return { ...(isOtherApp && { app: literally(app) }), ...(device && main && device !== deviceOf(main) && { device }) };
}

export function saveFlow(
  file: string,
  { folder, entries }: StoredTrace,
  examples: Readonly<Record<string, string>>,
): Saved {
  requireUnedited(file);
  const name = basename(file, extname(file));
  const images = `${name}.images`;
  const draft = new Draft(images, examples);
  const main = entries.find(({ recipe, window }) => recipe && window);
  const [omitted, warnings]: [Saved['omitted'][number][], string[]] = [[], []];
  for (const entry of entries) {
    const { number, command, recipe, inexpressible } = entry;
    if (inexpressible) {
      omitted.push({ number, command, reason: inexpressible });
      draft.note(`Not saved: ${command}, because ${inexpressible}.`);
    }
    for (const caveat of recipe?.caveats ?? []) {
      warnings.push(`${number} ${command}: ${caveat}`);
      draft.note(`Check this: ${caveat}.`);
    }
    if (recipe) draft.add(recipe, surfaceOf(entry, main));
  }

  // An app that stays open is launched once, and not in each round.
  const isKeptOpen =
    draft.steps[0]?.launch && draft.steps.length > 1 && !draft.steps.some((step) => 'close-app' in step);
  const start = draft.steps.splice(0, isKeptOpen ? 1 : 0);
  if (draft.steps.length === 0) {
    const why = omitted
      .map(({ number, command, reason }) => ` ${number} ${command}: ${reason}.`)
      .slice(0, 3)
      .join('');
    throw invalidFile(
      `The trace has no action that can be saved.${why}`,
      'Do the task once, then save it. See `trace show`.',
    );
  }
  const unused = Object.keys(examples).find((input) => !(input in draft.inputs));
  if (unused)
    throw badArgs(`No step has the text that --set gives for "${unused}".`, 'Give a whole text as it was typed.');

  const device = main && deviceOf(main);
  const inputs = Object.keys(draft.inputs);
  const body = yamlOf(
    {
      version: FLOW_VERSION,
      name,
      ...(device && device !== 'desktop' && { device }),
      ...(main?.window?.app && { app: main.window.app }),
      ...(inputs.length > 0 && { inputs: draft.inputs }),
      ...(start.length > 0 && { start }),
      steps: draft.steps,
    },
    new Map([...draft.notes].map(([index, note]) => [Math.max(0, index - start.length), note])),
  );
  for (const image of new Set(entries.flatMap(({ recipe }) => recipe?.images ?? []))) {
    const copy = join(dirname(file), images, image);
    if (!existsSync(copy)) writeWhole(copy, readBytes(join(folder, image), MAX_CROP_BYTES));
  }
  const hasWholeCaptions = entries.every(({ recipe }) => !recipe || recipe.wholeCaptions);
  writeWhole(file, stamped(body, hasWholeCaptions));
  return { file, steps: start.length + draft.steps.length, inputs, omitted, warnings };
}
