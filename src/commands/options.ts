// Arguments that several commands share.
import { z } from 'zod';
import { MODES } from '../core/look/look.ts';
import { DEFAULT_THRESHOLD, LOWEST_THRESHOLD } from '../core/look/template.ts';
import { DEFAULT_SETTLE_MS } from '../core/report/settle.ts';
import { ROLES } from '../core/vocabulary.ts';
import { count, duration, flag, path, phrase, surface } from '../syntax/arguments.ts';

export const seeing = {
  mode: z.enum(MODES).optional().describe('auto: the tree, and pixels where it is silent'),
  lang: phrase('OCR language or model'),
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
  text: phrase('Select by a whole caption or value'),
  contains: phrase('Select by whole words inside a caption or value'),
  regex: phrase('Select by a pattern. It ignores case unless it has a capital'),
  role: z.enum(ROLES).optional().describe('Select by role'),
  near: phrase('The label or row of the match'),
  image: path('Select by a template image'),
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
  force: flag('Skip the pixel checks, for real-time play'),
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
  report: z.boolean().default(true).describe('Return at once, with no change report'),
};

export const untargeted = { ...reporting, ...surface, ...seeing };
export const targeted = { ...aiming, ...guarding, ...untargeted };

export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
