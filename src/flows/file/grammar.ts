// What a flow's file may say, and how its steps name their targets.
import { z } from 'zod';
import { LOWEST_THRESHOLD } from '../../core/look/template.ts';
import { isSelector, type Parent } from '../../core/select/selector.ts';
import { ROLES } from '../../core/vocabulary.ts';
import { duration, iconName, ordinal, pair, rectangle, surface, textOrPattern } from '../../syntax/arguments.ts';
import { FLOW_VERSION, respelled } from './vocabulary.ts';

/** With those of the flows that it includes. */
export const MAX_STEPS = 1000;
const MAX_HANDLERS = 50;

export const words = z.string().min(1).max(1000);
export const yesOrNo = z.union([z.boolean(), z.stringbool()], 'must be true or false');
const number = (range: z.ZodNumber) => z.union([range, z.string().trim().min(1).transform(Number).pipe(range)]);
export const milliseconds = number(duration('').unwrap());

const box = z.union(
  [
    rectangle,
    z
      .array(number(z.int()))
      .transform((sides) => sides.join(','))
      .pipe(rectangle),
  ],
  'must be X,Y,WIDTH,HEIGHT in whole pixels',
);

const namesSomething = (selector: object): boolean => isSelector(respelled(selector, 'near-regex', 'nearRegex'));

const parent: z.ZodType<string | Parent> = z
  .lazy(() =>
    z.union(
      [
        words,
        z
          .strictObject(selector.shape)
          .omit({ region: true, image: true, threshold: true })
          .refine(namesSomething, { abort: true }),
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
    'near-regex': words.optional().describe('The label or row that it belongs to, by a pattern'),
    region: box.optional().describe('The part of the frame that it is in, as X,Y,WIDTH,HEIGHT'),
    image: words.optional().describe('A crop, by its path from the flow'),
    threshold: number(z.number().min(LOWEST_THRESHOLD).max(1)).optional().describe('The lowest score of the crop'),
    nth: number(ordinal).optional().describe('Which match, from 1. The last is -1'),
  })
  // It aborts, so that a point with a fault is judged as a point, and not as a selector with unknown keys.
  .refine(namesSomething, {
    error: 'needs text, contains, regex, role, icon, label, id, near, within, region or image',
    abort: true,
    when: ({ value }) => value instanceof Object,
  })
  .refine(({ image, threshold }) => threshold === undefined || image !== undefined, 'has a threshold but no image');

export const selectorShape = selector.shape;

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

/** How large an item was when the step was recorded. The step's distances in pixels grow and shrink with that item. */
export const recorded = z
  .strictObject({
    anchor: named.optional().describe("The item (default: the step's own anchor or target)"),
    bounds: box.describe('Where it was, as X,Y,WIDTH,HEIGHT'),
    frame: pair('x', 'WxH', 'The size of the frame').optional(),
  })
  .meta({ id: 'recorded' });

const input = z.strictObject({
  description: z.string().optional(),
  default: z.string().optional(),
  secret: yesOrNo.optional().describe('Keep it out of all output, traces and reports'),
});

export const inputName = z.string().regex(/^[^${}=]{1,64}$/, 'must be a short name with no $, = or braces');
const nothing = z.union([z.literal(''), z.null()]).transform(() => undefined);

const tag = z.string().regex(/^[^\s,]{1,64}$/, 'must be one word with no comma');

const table = z.strictObject({
  file: words,
  sheet: words.optional(),
  encoding: words.optional(),
  rows: words.optional(),
});

export const flowSchema = <Step>(step: z.ZodType<Step>) =>
  z.strictObject({
    version: z.literal([FLOW_VERSION, `${FLOW_VERSION}`], `must be ${FLOW_VERSION}`),
    name: words.optional(),
    description: z.string().optional(),
    tags: z
      .union([z.array(tag), tag])
      .optional()
      .describe('For `tapsight test --tag`'),
    app: surface.app,
    device: surface.device,
    timeout: milliseconds.optional().describe('How long each step waits for its target, in ms'),
    inputs: z.union([z.record(inputName, z.union([input, nothing])), z.array(inputName), nothing]).optional(),
    each: z.union([words, table]).optional().describe('The default of --each, by its path from the flow'),
    handlers: z.array(step).max(MAX_HANDLERS).optional().describe('`when` steps for popups that may come at any time'),
    start: z.array(step).max(MAX_STEPS).optional().describe('Opens the app. Skipped if it has a window already'),
    steps: z.array(step).min(1).max(MAX_STEPS),
    reset: z.array(step).max(MAX_STEPS).optional().describe('Runs between rounds, and after a round that failed'),
  });
