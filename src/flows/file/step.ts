// One step: reading it from the file, and making a call of it once its inputs are known.
import { dirname, resolve, win32 } from 'node:path';
import { z } from 'zod';
import { parseChords } from '../../core/act/keys.ts';
import { TapsightError } from '../../core/errors.ts';
import { mapTexts } from '../../core/texts.ts';
import { checkCall, kebab } from '../../syntax/check-call.ts';
import type { Parameter } from '../../syntax/parameters.ts';
import { keysOf, milliseconds, type StepKind, type StepKinds, words, yesOrNo } from './grammar.ts';
import { fill, fillText, namesIn, type Value } from './placeholders.ts';
import type { Path, Source } from './source.ts';
import type { Place } from './vocabulary.ts';

export interface Places {
  readonly target?: Place;
  readonly from?: Place;
  readonly to?: Place;
  readonly path?: readonly Place[];
  readonly of?: Place;
}

export interface Step {
  /** As in `post.yaml:12`. */
  readonly place: string;
  /** What its images and baselines are found from. */
  readonly folder: string;
  readonly kind: StepKind;
  readonly places: Places;
  /** Templates, by the names of the command's arguments. */
  readonly options: Readonly<Record<string, Value>>;
  readonly optional: boolean;
  readonly timeout: number | undefined;
  /** Its targets may name only the start of a caption. */
  readonly hasCutCaptions?: boolean;
}

/** A step with its inputs filled in, and its arguments checked. */
export interface ReadyStep extends Omit<Step, 'options'> {
  readonly args: Readonly<Record<string, unknown>>;
}

const REPEATERS = ['flow', 'job', 'batch'];
const SHELL = /^((ba|da|z|k|c|tc|fi)?sh|cmd|powershell|pwsh)(\.exe)?$/i;
const SHELL_LINE = /^(-\w*c|\/[ck]|-(encoded)?command)$/i;
/** These also act with no target. */
const UNAIMED = ['scroll', 'type', 'mouse-down', 'mouse-up', 'mouse-move', 'wait', 'expect'];

const text = z.string('must be text. Put it in quotes if it starts with a brace or a bracket');
const list = z.union([text, z.array(text)]);

/** What the command would refuse only when its turn came, with the steps before it already sent. */
function lackOf({ kind: { syntax, main, options: known }, places, options }: Step): string | undefined {
  const has = (...keys: string[]): boolean => keys.some((key) => key in options || key in places);
  const { name } = syntax;
  if (main && !has(main) && ![...UNAIMED, 'close-app', 'audit', 'goto', 'gamepad'].includes(name))
    return `needs its ${main}`;
  if (['type', 'set-value'].includes(name) && !has('value')) return 'needs a value';
  if (name === 'drag' && has('to') === has('by')) return 'needs either to or by';
  if (name === 'mouse-move' && has('target') === has('by')) return 'needs either a target or by';
  if (name === 'goto' && has('screen') === has('leave')) return 'needs either a screen or leave';
  if (name === 'compare' && has('of') && has('region')) return 'takes either of or region';
  if (
    ['wait', 'expect'].includes(name) &&
    !has('target') &&
    (has('gone', 'value', 'number', 'state') || !has('stable', 'log', 'ms'))
  )
    return 'needs a target';
  const isRequired = (argument: string): boolean => !z.safeParse(syntax.args.shape[argument], undefined).success;
  const missing = [...known.values()].find((parameter) => isRequired(parameter.name) && !has(parameter.name));
  return missing && `needs ${kebab(missing.name)}`;
}

/** A flow starts apps. It runs no command lines, and never the repeater. */
export function launchFault({ program = '', args = [] }: Step['options']): string | undefined {
  const [name = '', ...rest] = [program, args]
    .flat()
    .map((word) => (SHELL_LINE.test(word) ? word : win32.basename(word)));
  if (namesIn(program).length > 0) return 'cannot take its program from an input';
  if (SHELL.test(name) && rest.some((word) => SHELL_LINE.test(word))) return 'cannot run a shell command';
  const isOwn = (word: string): boolean => /^tapsight(\.\w+)?$/i.test(word);
  const repeats = isOwn(name) || (rest.some(isOwn) && rest.some((word) => REPEATERS.includes(word)));
  return repeats ? 'cannot start tapsight: a flow may not reach the repeater' : undefined;
}

const common = z.object({ optional: yesOrNo.default(false), timeout: milliseconds.optional() });

/** The key that names the step's command. */
function headOf(source: Source, path: Path, keys: readonly string[], kinds: StepKinds): [string, StepKind] {
  for (const key of keys) {
    const kind = kinds.get(key);
    if (kind) return [key, kind];
  }
  const [first = ''] = keys;
  if (!REPEATERS.includes(first)) throw source.unknownKey(path, first, [...kinds.keys()]);
  const hint = 'Repeat the whole flow with --times or --each.';
  throw source.fault(path, `\`${first}\` cannot be a step: a flow may not reach the repeater.`, hint);
}

export function readStep(source: Source, path: Path, raw: unknown, kinds: StepKinds): Step {
  const fields = typeof raw === 'string' ? { [raw]: '' } : source.parse(z.record(z.string(), z.unknown()), raw, path);
  const [head, kind] = headOf(source, path, Object.keys(fields), kinds);
  const known = keysOf(kind);
  const stray = Object.keys(fields).find((key) => key !== head && !known.includes(key));
  if (stray !== undefined && kinds.has(stray))
    throw source.fault(
      [...path, stray],
      `\`${stray}\` is a second command in one step.`,
      'Start each step with a dash.',
    );
  if (stray !== undefined) throw source.unknownKey(path, stray, known);
  if (!kind.main && fields[head]) throw source.fault(path, `\`${head}\` takes nothing after its colon.`);

  const places: Record<string, unknown> = {};
  const options: Record<string, Value> = {};
  for (const [key, value] of Object.entries(fields)) {
    if (key === head && !value) continue;
    const name = key === head ? kind.main : key;
    const [schema, parameter] = [kind.places[name], kind.options.get(name)];
    if (schema) places[name] = source.parse(schema, value, [...path, key]);
    if (parameter)
      options[parameter.name] = source.parse(parameter.type === 'list' ? list : text, value ?? '', [...path, key]);
  }
  const { optional, timeout } = source.parse(common, fields, path);
  const step = { place: source.place(path), folder: dirname(source.file), kind, places, options, optional, timeout };
  const fault = lackOf(step) ?? (kind.syntax.name === 'launch' ? launchFault(options) : undefined);
  if (fault) throw source.fault(path, `\`${head}\` ${fault}.`);
  return step;
}

/** Text that is not of the parameter's type is left as it is, for the command's schema to refuse. */
function typed({ type }: Parameter, template: Value, lookUp: (name: string) => Value): unknown {
  if (type === 'list') return [template].flat().flatMap((member) => fill(member, lookUp));
  const filled = fillText(String(template), lookUp);
  if (type === 'boolean') return yesOrNo.safeParse(filled).data ?? filled;
  return type === 'number' && /^\s*-?\d*\.?\d+\s*$/.test(filled) ? Number(filled) : filled;
}

const fillPlaces = ({ places, folder }: Pick<Step, 'places' | 'folder'>, lookUp: (name: string) => Value): Places =>
  mapTexts(places, (template, key) => {
    const filled = fillText(template, lookUp);
    if (!words.safeParse(filled.trim()).success) throw new Error('the text of its target is empty, or too long.');
    return key === 'image' ? resolve(folder, filled) : filled;
  });

/** With no `lookUp`, what depends on an input is left unchecked. */
export function prepareStep({ options, ...step }: Step, lookUp?: (name: string) => Value): ReadyStep {
  const { syntax, main } = step.kind;
  const known = [...step.kind.options.values()].filter(
    ({ name }) => name in options && (lookUp || namesIn(options[name]).length === 0),
  );
  try {
    const args = Object.fromEntries(
      known.map((parameter) => [parameter.name, typed(parameter, options[parameter.name] ?? '', lookUp ?? String)]),
    );
    checkCall([step.kind.partial], { command: syntax.name, args });
    if (main === 'keys' && typeof args.keys === 'string') parseChords(args.keys);
    if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(String(args.value))) throw new Error('its value holds a control character.');
    return { ...step, args, places: fillPlaces(step, lookUp ?? String) };
  } catch (thrown) {
    const message = TapsightError.from(thrown).message.replace(/(^|; )--/g, '$1');
    throw new TapsightError('INVALID_FILE', `${step.place}: ${message}`, {
      hint: 'Mend the step, or what its inputs are given.',
    });
  }
}

/** The image files that a step's selectors name. */
export const imagesIn = (data: unknown): string[] =>
  typeof data === 'object'
    ? Object.entries(data ?? {}).flatMap(([key, member]) => (key === 'image' ? String(member) : imagesIn(member)))
    : [];
