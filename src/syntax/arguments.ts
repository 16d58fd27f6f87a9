// The kinds of argument that commands and flows are declared with.
import { z } from 'zod';
import { ICON_NAMES } from '../core/appearance.ts';

const MAX_WAIT_MS = 3_600_000;
const MAX_PHRASE = 1000;

export const flag = (description: string) => z.boolean().optional().describe(description);
export const phrase = (description: string) => z.string().min(1).max(MAX_PHRASE).optional().describe(description);
export const path = (description: string) => z.string().min(1).max(4096).optional().describe(description);
export const count = (max: number, description: string) => z.int().min(1).max(max).optional().describe(description);
export const duration = (description: string) =>
  z.int().min(0).max(MAX_WAIT_MS).optional().meta({ description, unit: 'MS' });

const words = z.string().min(1).max(MAX_PHRASE);
/** A whole text, or `{ regex }`. */
export const textOrPattern = z.union(
  [words, z.strictObject({ regex: words })],
  'must be a text, or an object with a regex',
);

export const ordinal = z
  .int()
  .min(-100_000)
  .max(100_000)
  .refine((nth) => nth !== 0, 'counts from 1, and the last is -1');

export const iconName = z.enum(ICON_NAMES);

/** Two numbers in one word, such as `40,-10` or `800x600`. PowerShell turns the comma into a space. */
export const pair = (separator: ',' | 'x', unit: string, description: string) =>
  z
    .string()
    .regex(separator === ',' ? /^-?\d{1,5}[, ]-?\d{1,5}$/ : /^[1-9]\d{0,3}x[1-9]\d{0,3}$/, `must be ${unit}`)
    .meta({ description, unit });

export const rectangle = z
  .string()
  .regex(/^\d{1,5}(?:, ?| )\d{1,5}(?:(?:, ?| )[1-9]\d{0,4}){2}$/, 'must be X,Y,WIDTH,HEIGHT in whole pixels');

export function numbersOf(text: string): [number, number] {
  const [first = 0, second = 0] = text.split(/[, x]/).map(Number);
  return [first, second];
}

export const device = {
  device: z.string().max(2000).optional().describe('desktop (default), android[:SERIAL] or browser[:CDP_URL]'),
};

export const surface = {
  ...device,
  app: phrase('App name or title'),
  pid: count(2 ** 31, 'Process id'),
  windowId: z.coerce
    .string<string | number>()
    .max(200)
    .optional()
    .meta({ description: 'Id from list-windows', unit: 'ID' }),
};
