// What a flow and its steps may say. A step's options are those of its command, so they are declared only there.
import { z } from 'zod';
import { LOWEST_THRESHOLD } from '../../core/look/template.ts';
import { isSelector, type Parent } from '../../core/select/selector.ts';
import { ROLES } from '../../core/vocabulary.ts';
import { duration, iconName, ordinal, rectangle, surface, textOrPattern } from '../../syntax/arguments.ts';
import { kebab } from '../../syntax/check-call.ts';
import { type Parameter, parametersOf } from '../../syntax/parameters.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { FLOW_VERSION, NOT_OPTIONS, STEP_COMMANDS } from './vocabulary.ts';

/** With those of the flows that it includes. */
export const MAX_STEPS = 1000;

export const words = z.string().min(1).max(1000);
export const yesOrNo = z.union([z.boolean(), z.stringbool()], 'must be true or false');
const number = (range: z.ZodNumber) => z.union([range, z.string().trim().min(1).transform(Number).pipe(range)]);
export const milliseconds = number(duration('').unwrap());

const parent: z.ZodType<string | Parent> = z
  .lazy(() =>
    z.union(
      [
        words,
        z
          .strictObject(selector.shape)
          .omit({ region: true, image: true, threshold: true })
          .refine(isSelector, { abort: true }),
      ],
      'must be a caption, or a selector with no region or image',
    ),
  )
  .meta({ id: 'parent' });

const selector = z
  .strictObject({
    role: z.enum(ROLES).optional(),
    text: words.optional().describe('A whole caption or value'),
    contains: words.optional().describe('Whole words inside one'),
    regex: words.optional().describe('A pattern that is found in one'),
    icon: iconName.optional().describe('The meaning of a drawn symbol'),
    label: textOrPattern.optional().describe('The label of a field'),
    id: textOrPattern.optional().describe('A test id, resource id or automation id'),
    within: parent.optional().describe('A caption in the same row or card, or a selector for the one parent'),
    near: words.optional().describe('The label or row that it belongs to'),
    nearRegex: words.optional().describe('The label or row that it belongs to, by a pattern'),
    region: rectangle.optional().describe('The part of the frame that it is in, as X,Y,WIDTH,HEIGHT'),
    image: words.optional().describe('A crop, by its path from the flow'),
    threshold: number(z.number().min(LOWEST_THRESHOLD).max(1)).optional().describe('The lowest score of the crop'),
    nth: number(ordinal).optional().describe('Which match, from 1. The last is -1'),
  })
  // It aborts, so that a point with a fault is judged as a point, and not as a selector with unknown keys.
  .refine(isSelector, {
    error: 'needs text, contains, regex, role, icon, label, id, near, within, region or image',
    abort: true,
    when: ({ value }) => value instanceof Object,
  })
  .refine(({ image, threshold }) => threshold === undefined || image !== undefined, 'has a threshold but no image');

export const named = z.union([words, selector], 'must be a caption or a selector').meta({ id: 'named' });

const [pixels, share] = [number(z.int()), number(z.number().min(0).max(1))];

export const place = z
  .union(
    [
      named,
      z.strictObject({ anchor: named, offset: z.tuple([pixels, pixels]).describe("Pixels from the anchor's centre") }),
      z.strictObject({
        at: z.tuple([share, share]).describe("Shares of the frame's width and height"),
        screen: named.describe('What must be showing'),
      }),
    ],
    'must be a caption, a selector or a point',
  )
  .meta({ id: 'place' });

const input = z.strictObject({
  description: z.string().optional(),
  default: z.string().optional(),
  secret: yesOrNo.optional().describe('Keep it out of all output, traces and reports'),
});

const inputName = z.string().regex(/^[^${}=]{1,64}$/, 'must be a short name with no $, = or braces');
const nothing = z.union([z.literal(''), z.null()]).transform(() => undefined);

export const flowSchema = <Step>(step: z.ZodType<Step>) =>
  z.strictObject({
    version: z.literal([FLOW_VERSION, `${FLOW_VERSION}`], `must be ${FLOW_VERSION}`),
    name: words.optional(),
    description: z.string().optional(),
    app: surface.app,
    device: surface.device,
    timeout: milliseconds.optional().describe('How long each step waits for its target, in ms'),
    inputs: z.union([z.record(inputName, z.union([input, nothing])), z.array(inputName), nothing]).optional(),
    start: z.array(step).max(MAX_STEPS).optional().describe('Opens the app. Skipped if it has a window already'),
    steps: z.array(step).min(1).max(MAX_STEPS),
  });

const ownStep = (name: string, summary: string, args: z.ZodRawShape): Syntax => ({
  name,
  group: 'Tooling',
  summary,
  example: 'flow schema',
  args: z.strictObject(args),
  positionals: ['file'],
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

/** These take something that is there, and not a point. */
const NO_POINTS = ['wait', 'expect', 'scroll-to'];

export interface StepKind {
  readonly syntax: Syntax;
  /** The same with every argument optional. It is made once, since making a schema costs far more than using it. */
  readonly partial: Syntax;
  /** The argument that follows the step's name. */
  readonly main: string;
  /** The arguments that are places. */
  readonly places: Readonly<Record<string, z.ZodType>>;
  /** The other arguments by their keys. */
  readonly options: ReadonlyMap<string, Parameter>;
}

function kindOf(syntax: Syntax, main: string): StepKind {
  const places = {
    ...(main === 'target' && { target: NO_POINTS.includes(syntax.name) ? named : place }),
    ...(main === 'from' && { from: place, to: place, path: z.array(place) }),
    ...(syntax === COMPARE && { of: named }),
  };
  const options = parametersOf(syntax)
    .filter(({ name }) => (syntax === COMPARE || !NOT_OPTIONS.has(name)) && !(name in places) && name !== 'timeout')
    .map((parameter) => [kebab(parameter.name), parameter] as const);
  return { syntax, partial: { ...syntax, args: syntax.args.partial() }, main, places, options: new Map(options) };
}

/** What may stand in a step beside its command. */
export const keysOf = ({ syntax, main, places, options }: StepKind): string[] =>
  syntax === INCLUDE
    ? []
    : [...Object.keys(places), ...options.keys(), 'optional', 'timeout'].filter((key) => key !== main);

/** By name and by alias. */
export type StepKinds = ReadonlyMap<string, StepKind>;

export function stepKinds(commands: readonly Syntax[]): StepKinds {
  const kinds = commands.flatMap((command) => {
    const main = STEP_COMMANDS.get(command.name);
    return main === undefined ? [] : kindOf(command, main);
  });
  const all = [...kinds, kindOf(COMPARE, 'file'), kindOf(INCLUDE, 'file')];
  return new Map(
    all.flatMap((kind) => [kind.syntax.name, kind.syntax.alias ?? kind.syntax.name].map((name) => [name, kind])),
  );
}
