// Reading one step from its file.
import { dirname, win32 } from 'node:path';
import { z } from 'zod';
import { SELECTOR_KEYS } from '../../core/select/selector.ts';
import { kebab } from '../../syntax/check-call.ts';
import { named, type recorded, yesOrNo } from './grammar.ts';
import { common, keysOf, narrowedPlaceOf, type StepKind, type StepKinds } from './kinds.ts';
import { namesIn, type Value } from './placeholders.ts';
import type { Path, Source } from './source.ts';
import { type Named, type Place, respelled } from './vocabulary.ts';

export interface Places {
  readonly target?: Place;
  readonly from?: Place;
  readonly to?: Place;
  readonly path?: readonly Place[];
  readonly of?: Place;
  readonly until?: Named;
}

export type Recorded = z.output<typeof recorded>;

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
  readonly mustBeNew: boolean;
  readonly leavesDialog: boolean;
  readonly mustBeInvalid: boolean;
  readonly recorded: Recorded | undefined;
  /** The steps of a `when` or a `repeat`, and those under `else`. */
  readonly body: readonly Step[];
  readonly otherwise: readonly Step[];
  /** Its targets may name only the start of a caption. */
  readonly hasCutCaptions?: boolean;
}

/** The steps, each followed by those inside it. */
export const everyStep = (steps: readonly Step[]): Step[] =>
  steps.flatMap((step) => [step, ...everyStep([...step.body, ...step.otherwise])]);

const REPEATERS = ['flow', 'job', 'batch', 'test'];
const SHELL = /^((ba|da|z|k|c|tc|fi)?sh|cmd|powershell|pwsh)(\.exe)?$/i;
const SHELL_LINE = /^(-\w*c|\/[ck]|-(encoded)?command)$/i;
/** These also act with no target. */
const UNAIMED = ['scroll', 'type', 'mouse-down', 'mouse-up', 'mouse-move', 'wait', 'expect', 'upload'];
/** What a check can ask of its target. */
const OF_TARGET = ['gone', 'value', 'number', 'state', 'count', 'hasText', 'hasWords', 'hasRegex'];

const text = z.string('must be text. Put it in quotes if it starts with a brace or a bracket');
const list = z.union([text, z.array(text)]);

/** What the command would refuse only when its turn came, with the steps before it already sent. */
function lackOf(step: Step): string | undefined {
  const { kind, places, options } = step;
  const { syntax, main, options: known } = kind;
  const has = (...keys: string[]): boolean => keys.some((key) => key in options || key in places);
  const { name } = syntax;
  if (name === 'repeat' && !has(main)) return 'needs a number: the most times that it may run';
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
    (step.mustBeNew || has(...OF_TARGET) || !has('stable', 'log', 'logRegex', 'ms'))
  )
    return 'needs a target';
  if (step.mustBeNew && has('gone')) return 'takes either new or gone';
  if (name === 'repeat' && !has('until') && has(...OF_TARGET)) return 'needs `until`';
  if (has('equals') && (typeof places.target !== 'string' || Object.keys(options).length > 1))
    return 'with `equals` takes a text and no other option';
  if (name === 'read' && namesIn(options.as ?? '').length > 0) return 'needs a plain name after `as`';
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
  return repeats ? 'cannot start tapsight, since the flow could then start itself' : undefined;
}

/** The key that names the step's command. `repeat` is also an option of `press`, and may stand before it. */
function headOf(source: Source, path: Path, keys: readonly string[], kinds: StepKinds): [string, StepKind] {
  const heads = [...kinds].filter(([key]) => keys.includes(key));
  const head = heads
    .filter(([key]) => !heads.some(([other, kind]) => other !== key && kind.options.has(key)))
    .sort(([a], [b]) => keys.indexOf(a) - keys.indexOf(b))[0];
  if (head) return head;
  const [first = ''] = keys;
  if (!REPEATERS.includes(first)) throw source.unknownKey(path, first, [...kinds.keys()]);
  const hint = 'Use `repeat`, or repeat the whole flow with --times or --each.';
  throw source.fault(path, `\`${first}\` cannot be a step.`, hint);
}

type Fields = Readonly<Record<string, unknown>>;

/** A caption or a selector, with the selector's keys that stand beside it. */
function narrowed(source: Source, path: Path, own: unknown, fields: Fields): Named | undefined {
  const beside = SELECTOR_KEYS.map(kebab).filter((key) => key in fields);
  if (beside.length === 0) return undefined;
  const selector = own instanceof Object ? own : own ? { text: own } : {};
  const twice = beside.find((key) => key in selector);
  if (twice) throw source.fault([...path, twice], `the target's ${twice} is given twice.`, 'Remove one.');
  return source.parse(named, { ...selector, ...Object.fromEntries(beside.map((key) => [key, fields[key]])) }, path);
}

/** A step as its file has it. The caller reads the steps inside it. */
export interface Unnested {
  readonly step: Step;
  readonly inner: Readonly<Record<string, readonly unknown[]>>;
}

export function readStep(source: Source, path: Path, raw: unknown, kinds: StepKinds): Unnested {
  const fields = typeof raw === 'string' ? { [raw]: '' } : source.parse(z.record(z.string(), z.unknown()), raw, path);
  const [head, kind] = headOf(source, path, Object.keys(fields), kinds);
  const known = keysOf(kind);
  const stray = Object.keys(fields).find((key) => key !== head && !known.includes(key));
  if (stray !== undefined && kinds.has(stray))
    throw source.fault(
      [...path, stray],
      `\`${stray}\` is a second command in one step.`,
      kind.bodies.length > 0 || ['when', 'repeat'].includes(stray)
        ? 'List the steps of a `when` or a `repeat` under its `steps:`.'
        : 'Start each step with a dash.',
    );
  if (stray !== undefined) throw source.unknownKey(path, stray, known);
  if (!kind.main && fields[head]) throw source.fault(path, `\`${head}\` takes nothing after its colon.`);

  const places: Record<string, unknown> = {};
  const options: Record<string, Value> = {};
  for (const [key, value] of Object.entries(fields)) {
    if (key === head && !value) continue;
    const [name, at] = [key === head ? kind.main : key, [...path, key]];
    const [schema, parameter] = [kind.places[name], kind.options.get(name)];
    if (schema) places[name] = source.parse(schema, value, at);
    if (!parameter) continue;
    if (parameter.name in options) throw source.fault(at, `${kebab(parameter.name)} is given twice.`, 'Remove one.');
    options[parameter.name] = name.startsWith('no-')
      ? `${!source.parse(yesOrNo, value || true, at)}`
      : source.parse(parameter.type === 'list' ? list : text, value ?? '', at);
  }
  const aimed = narrowedPlaceOf(kind);
  const selector = aimed && narrowed(source, path, places[aimed], fields);
  if (selector) places[aimed] = selector;

  const { optional = false, timeout, recorded, ...flags } = source.parse(common, fields, path);
  const step: Step = {
    ...{ place: source.place(path), folder: dirname(source.file), kind, options, optional, timeout },
    ...respelled({ places, recorded }, 'near-regex', 'nearRegex'),
    mustBeInvalid: flags.invalid ?? false,
    ...{ mustBeNew: flags.new ?? false, leavesDialog: flags['leaves-dialog'] ?? false, body: [], otherwise: [] },
  };
  const fault = lackOf(step) ?? (kind.syntax.name === 'launch' ? launchFault(options) : undefined);
  if (fault) throw source.fault(path, `\`${head}\` ${fault}.`);
  if (kind.bodies.length > 0 && !kind.bodies.some((key) => fields[key]))
    throw source.fault(path, `\`${head}\` needs \`steps\`.`, 'List them under `steps:`, each with a dash.');
  const inner = kind.bodies.map((key) => [key, source.parse(z.array(z.unknown()), fields[key] ?? [], [...path, key])]);
  return { step, inner: Object.fromEntries(inner) };
}
