// What `session start` chose. It is stored, so that a crash neither lifts a policy nor turns a virtual desktop's
// commands on the real one.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { TapsightError } from '../core/errors.ts';
import { OPEN_POLICY } from '../core/policy.ts';
import { readJson, writeJson } from './files.ts';

const schema = z.object({
  version: z.literal(1),
  virtual: z.object({ width: z.number(), height: z.number() }).optional(),
  policy: z.object({ readOnly: z.boolean(), pointer: z.boolean(), apps: z.array(z.string()).readonly() }),
  idleMinutes: z.number().optional(),
});

export type Settings = z.infer<typeof schema>;

const DEFAULT_SETTINGS: Settings = { version: 1, policy: OPEN_POLICY };

const fileIn = (folder: string): string => join(folder, 'settings.json');

export function loadSettings(folder: string): Settings {
  const { data } = schema.safeParse(readJson(fileIn(folder)) ?? DEFAULT_SETTINGS);
  if (data) return data;
  throw new TapsightError('INVALID_FILE', `${fileIn(folder)} does not hold a session's settings.`, {
    hint: 'Run `tapsight session stop` to start the session afresh.',
  });
}

export const saveSettings = (folder: string, settings: Settings): void => writeJson(fileIn(folder), settings);

export const forgetSettings = (folder: string): void => rmSync(fileIn(folder), { force: true });
