// Arguments that several commands share.
import { z } from 'zod';
import { TapsightError } from '../../core/errors.ts';
import { MODES } from '../../core/look/look.ts';
import { DEFAULT_THRESHOLD, LOWEST_THRESHOLD } from '../../core/look/template.ts';
import { DEFAULT_SETTLE_MS } from '../../core/report/settle.ts';
import { ROLES } from '../../core/vocabulary.ts';

const MAX_WAIT_MS = 3_600_000;
const MAX_PHRASE = 1000;

export const flag = (description: string) => z.boolean().optional().describe(description);
export const phrase = (description: string) => z.string().min(1).max(MAX_PHRASE).optional().describe(description);
export const path = (description: string) => z.string().min(1).max(4096).optional().describe(description);
export const count = (max: number, description: string) => z.int().min(1).max(max).optional().describe(description);
export const duration = (description: string) =>
  z.int().min(0).max(MAX_WAIT_MS).optional().meta({ description, unit: 'MS' });

/** Two numbers in one word, such as `40,-10` or `800x600`. PowerShell turns the comma into a space. */
export const pair = (separator: ',' | 'x', unit: string, description: string) =>
  z
    .string()
    .regex(separator === ',' ? /^-?\d{1,5}[, ]-?\d{1,5}$/ : /^[1-9]\d{0,3}x[1-9]\d{0,3}$/, `must be ${unit}`)
    .meta({ description, unit });

export function numbersOf(text: string): [number, number] {
  const [first = 0, second = 0] = text.split(/[, x]/).map(Number);
  return [first, second];
}

export const device = {
  device: z.string().max(2000).optional().describe('desktop (default), android[:SERIAL] or browser[:CDP_URL]'),
};

export const surface = {
  ...device,
  app: phrase('App name, or window title'),
  pid: count(2 ** 31, 'Process id'),
  windowId: z.coerce
    .string<string | number>()
    .max(200)
    .optional()
    .meta({ description: 'Id from list-windows', unit: 'ID' }),
};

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
  near: phrase('Select the match that belongs to this label or row'),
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
  strict: flag('Refuse if a new panel has appeared elsewhere'),
};

export const reporting = {
  settle: duration(`Longest wait for the app to settle (default ${DEFAULT_SETTLE_MS})`),
  report: z.boolean().default(true).describe('Return at once, with no change report'),
};

export const untargeted = { ...reporting, ...surface, ...seeing };
export const targeted = { ...aiming, ...guarding, ...untargeted };

export type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

export const badArgs = (message: string, hint: string): TapsightError =>
  new TapsightError('INVALID_ARGS', message, { hint });
