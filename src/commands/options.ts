// Arguments that several commands share.
import { z } from 'zod';
import { MODES } from '../core/look/look.ts';
import { DEFAULT_THRESHOLD, LOWEST_THRESHOLD } from '../core/look/template.ts';
import { DEFAULT_SETTLE_MS } from '../core/report/settle.ts';
import { chainOf, isSelector, type Parent } from '../core/select/selector.ts';
import { ROLES } from '../core/vocabulary.ts';
import {
  duration,
  flag,
  iconName,
  ordinal,
  path,
  phrase,
  rectangle,
  surface,
  textOrPattern,
} from '../syntax/arguments.ts';

export const seeing = {
  mode: z.enum(MODES).optional().describe('auto: the tree, and pixels where it has nothing'),
  lang: phrase('OCR language or model'),
  words: path("The app's own strings (text, PO or JSON), to help OCR"),
  detector: path('Your own ONNX detector'),
  maxSize: z.int().min(64).max(16_384).optional().meta({ description: 'Longest side of the image', unit: 'PX' }),
  maxPixels: z
    .int()
    .min(4096)
    .max(2 ** 28)
    .optional()
    .describe('Most pixels in the image'),
};

const naming = {
  text: phrase('A whole caption or value'),
  contains: phrase('Whole words inside a caption or value'),
  regex: phrase('A pattern. It ignores case unless it has a capital'),
  role: z.enum(ROLES).optional().describe('A role'),
  icon: iconName.optional().meta({ description: 'A symbol, such as settings', unit: 'NAME' }),
  label: textOrPattern.optional().meta({ description: 'The label of a field', unit: 'TEXT' }),
  id: textOrPattern.optional().describe('A test id, resource id or automation id'),
  near: phrase('The label or row of the match'),
  nearRegex: phrase('The label or row of the match, by a pattern').meta({ unit: 'PATTERN' }),
  nth: ordinal.optional().describe('Take the Nth match, from 1. The last is -1'),
};

/** A selector that is deeper than this is more likely a mistake than a need. */
const MAX_PARENTS = 8;

const parent: z.ZodType<string | Parent, string | Parent> = z
  .union(
    [
      z.string().min(1).max(1000),
      z.strictObject({ ...naming, within: z.lazy(() => parent).optional() }).refine(isSelector, { abort: true }),
    ],
    'must be a caption, or a selector with no region or image',
  )
  .meta({ id: 'parent' });

export const selector = {
  ...naming,
  within: parent
    .refine((within) => chainOf({ within }).length <= MAX_PARENTS + 1, `nests more than ${MAX_PARENTS} parents`)
    .optional()
    .meta({
      description: 'A caption in the same row or card, or a selector for the one parent',
      unit: 'PARENT',
      takesJson: true,
    }),
  region: rectangle.optional().meta({ description: 'Read only this part: X,Y,W,H', unit: 'X,Y,W,H' }),
  image: path('A template image'),
  threshold: z
    .number()
    .min(LOWEST_THRESHOLD)
    .max(1)
    .optional()
    .describe(`Lowest score at which --image matches (default ${DEFAULT_THRESHOLD})`),
};

export const aiming = {
  ref: z.string().max(100).optional().describe('@LOOK:e7, @LOOK:r12 or @LOOK:x,y'),
  ...selector,
  timeout: duration('Wait this long for the selector to match and hold still'),
};

export const guarding = {
  force: flag('Skip pixel checks, for live play'),
  strict: flag('Refuse if any new item has appeared, even a toast'),
};

export const routing = {
  via: z
    .enum(['accessibility', 'pointer', 'keyboard'])
    .optional()
    .describe('Operate an element only this way (default: accessibility, else real input)'),
};

export const reporting = {
  settle: duration(`Longest wait for the app to settle (default ${DEFAULT_SETTLE_MS})`),
  report: z.boolean().default(true).describe('Return with no change report'),
};

export const mustChange = flag('Fail if nothing changes');

export const untargeted = { ...reporting, ...surface, ...seeing };
export const targeted = { ...aiming, ...guarding, ...untargeted };

export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
