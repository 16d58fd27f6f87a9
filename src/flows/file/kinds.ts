// The kinds of step. A step's options are those of its command, so they are declared only there.
import { z } from 'zod';
import { SELECTOR_KEYS } from '../../core/select/selector.ts';
import { surface } from '../../syntax/arguments.ts';
import { kebab } from '../../syntax/check-call.ts';
import { type Parameter, parametersOf } from '../../syntax/parameters.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { inputName, milliseconds, named, place, recorded, words, yesOrNo } from './grammar.ts';
import { NOT_OPTIONS, SESSION_ONLY, STEP_COMMANDS } from './vocabulary.ts';

export const MAX_REPEATS = 1000;

const ownStep = (name: string, summary: string, args: z.ZodRawShape): Syntax => ({
  name,
  group: 'Tooling',
  summary,
  example: 'flow schema',
  args: z.strictObject(args),
  positionals: ['file', 'times'],
});

export const compareArgs = {
  file: words,
  region: z.array(z.coerce.number().int().min(0)).length(4).optional().describe('x, y, width and height'),
  tolerance: z.number().min(0).max(1).optional().describe('The share that may differ (default 0)'),
  app: surface.app,
  device: surface.device,
};

const COMPARE = ownStep('compare', 'Compare the frame, or a part of it, with a baseline image', compareArgs);
const INCLUDE = ownStep('flow', 'Run the steps of another flow', { file: words });

/** The options that say where and how to look. */
export const SEEING = ['app', 'device', 'mode', 'lang', 'words', 'detector'];
const CONDITION = ['gone', 'value', 'number', 'state', 'count', 'hasText', 'hasWords', 'hasRegex', ...SEEING];

/** `when`, `repeat` and `read` look as `expect` does, so they take its options. */
function stepsLike({ args: { shape } }: Syntax): [Syntax, string][] {
  const pick = (names: readonly string[]): z.ZodRawShape =>
    Object.fromEntries(Object.entries(shape).filter(([name]) => names.includes(name)));
  const equals = z.string().optional().describe('In place of a check: the text after `when` is this, in any case');
  const times = z.int().min(0).max(MAX_REPEATS);
  const as = inputName.describe("The variable's name");
  return [
    [ownStep('when', 'Run steps only if a check passes', { ...pick(CONDITION), equals }), 'target'],
    [ownStep('repeat', 'Run steps so many times, or until a check passes', { ...pick(CONDITION), times }), 'times'],
    [ownStep('read', "Keep an item's text in a variable", { ...pick(SEEING), as }), 'target'],
  ];
}

/** These take something that is there, and not a point. */
const NO_POINTS = ['wait', 'expect', 'scroll-to', 'when', 'read'];
/** The keys that hold other steps. */
const BODIES: Readonly<Record<string, readonly string[]>> = { when: ['steps', 'else'], repeat: ['steps'] };

/** What a flow adds to the options of a command. */
export const common = z.object({
  optional: yesOrNo.optional().describe('Skip the step if its target does not show up'),
  timeout: milliseconds.optional().describe('How long to wait for the target, in ms'),
  new: yesOrNo.optional().describe('The match must not have been there before the last action'),
  'leaves-dialog': yesOrNo.optional().describe('A dialog may stay open after this step'),
  invalid: yesOrNo.optional().describe("The form's validation must block the submit"),
  recorded: recorded.optional(),
});

function commonKeysOf(syntax: Syntax, places: object): string[] {
  if (syntax === INCLUDE) return [];
  if (syntax.name in BODIES) return ['timeout'];
  return [
    'optional',
    'timeout',
    ...(['expect', 'wait'].includes(syntax.name) ? ['new'] : []),
    ...('report' in syntax.args.shape || syntax.name === 'goto' ? ['leaves-dialog', 'invalid'] : []),
    ...(Object.keys(places).length > 0 ? ['recorded'] : []),
  ];
}

export interface StepKind {
  readonly syntax: Syntax;
  /** The same with every argument optional. It is made once, since making a schema costs far more than using it. */
  readonly partial: Syntax;
  /** The argument that follows the step's name. */
  readonly main: string;
  /** The arguments that are places. */
  readonly places: Readonly<Record<string, z.ZodType>>;
  /** The other arguments by their keys. A key such as `no-report` is the opposite of its argument. */
  readonly options: ReadonlyMap<string, Parameter>;
  /** The keys of `common` that it takes. */
  readonly common: readonly string[];
  /** The keys that hold other steps. */
  readonly bodies: readonly string[];
}

function kindOf(syntax: Syntax, main: string): StepKind {
  const places = {
    ...(main === 'target' && { target: NO_POINTS.includes(syntax.name) ? named : place }),
    ...(main === 'from' && { from: place, to: place, path: z.array(place) }),
    ...(main === 'times' && { until: named }),
    ...(syntax === COMPARE && { of: named }),
  };
  const isOption = ({ name }: Parameter): boolean =>
    (main === 'target' ? !NOT_OPTIONS.has(name) : !SESSION_ONLY.has(name)) && !(name in places) && name !== 'timeout';
  const options = parametersOf(syntax)
    .filter(isOption)
    .flatMap((parameter) => {
      const keys = [kebab(parameter.name), ...(parameter.flags.startsWith('--no-') ? [parameter.flags.slice(2)] : [])];
      return keys.map((key) => [key, parameter] as const);
    });
  return {
    syntax,
    partial: { ...syntax, args: syntax.args.partial() },
    main,
    places,
    options: new Map(options),
    common: commonKeysOf(syntax, places),
    bodies: BODIES[syntax.name] ?? [],
  };
}

/** The place that a selector's keys add to where they stand beside the command, as on a command line. */
export const narrowedPlaceOf = ({ places }: StepKind): string | undefined =>
  ['target', 'until'].find((key) => key in places);

/** What may stand in a step beside its command. */
export const keysOf = (kind: StepKind): string[] =>
  [
    ...Object.keys(kind.places),
    ...kind.options.keys(),
    ...(narrowedPlaceOf(kind) ? SELECTOR_KEYS.map(kebab) : []),
    ...kind.bodies,
    ...kind.common,
  ].filter((key) => key !== kind.main);

/** By name and by alias. */
export type StepKinds = ReadonlyMap<string, StepKind>;

export function stepKinds(commands: readonly Syntax[]): StepKinds {
  const kinds = commands.flatMap((command) => {
    const main = STEP_COMMANDS.get(command.name);
    const own = command.name === 'expect' ? stepsLike(command) : [];
    return main === undefined ? [] : [kindOf(command, main), ...own.map((each) => kindOf(...each))];
  });
  const all = [...kinds, kindOf(COMPARE, 'file'), kindOf(INCLUDE, 'file')];
  return new Map(
    all.flatMap((kind) => [kind.syntax.name, kind.syntax.alias ?? kind.syntax.name].map((name) => [name, kind])),
  );
}
