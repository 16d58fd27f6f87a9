// Arguments that several commands share.
import { z } from 'zod';
import { MODES } from '../core/look/look.ts';
import { DEFAULT_THRESHOLD, LOWEST_THRESHOLD } from '../core/look/template.ts';
import { DEFAULT_SETTLE_MS } from '../core/report/settle.ts';
import { ROLES } from '../core/vocabulary.ts';
import { count, duration, flag, iconName, path, phrase, rectangle, surface } from '../syntax/arguments.ts';

export const seeing = {
  mode: z.enum(MODES).optional().describe('auto: the tree, and pixels where it is silent'),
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

export const selector = {
  text: phrase('A whole caption or value'),
  contains: phrase('Whole words inside a caption or value'),
  regex: phrase('A pattern. It ignores case unless it has a capital'),
  role: z.enum(ROLES).optional().describe('A role'),
  icon: iconName.optional().meta({ description: 'A symbol, such as settings', unit: 'NAME' }),
  near: phrase('The label or row of the match'),
  region: rectangle.optional().meta({ description: 'Read only this part: X,Y,W,H', unit: 'X,Y,W,H' }),
  image: path('A template image'),
  threshold: z
    .number()
    .min(LOWEST_THRESHOLD)
    .max(1)
    .optional()
    .describe(`Lowest score at which --image matches (default ${DEFAULT_THRESHOLD})`),
  nth: count(100_000, 'Take the Nth match, from 1'),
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

export const mustChange = flag('Fail if nothing at all comes of it');

export const untargeted = { ...reporting, ...surface, ...seeing };
export const targeted = { ...aiming, ...guarding, ...untargeted };

export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
