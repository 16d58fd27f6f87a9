// Files that users keep: reading them within a limit, and telling their version.
import { readFileSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { messageOf, TapsightError } from '../core/errors.ts';

export interface Format {
  readonly format: string;
  readonly version: number;
}

export const invalidFile = (message: string, hint: string): TapsightError =>
  new TapsightError('INVALID_FILE', message, { hint });

export const tooMuch = (message: string, hint: string): TapsightError =>
  new TapsightError('LIMIT_EXCEEDED', message, { hint });

/** Runs a read of the user's file or folder, and says what to do if it fails. */
export function reading<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof TapsightError) throw error;
    throw invalidFile(`${path} cannot be read: ${messageOf(error)}`, 'Check the path.');
  }
}

export const readBytes = (file: string, limit: number): Buffer =>
  reading(file, () => {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size > limit) throw tooMuch(`${file} is longer than ${limit} bytes.`, 'Split it.');
    return readFileSync(file);
  });

export function requireKnownVersion(place: string, found: unknown, known: number): void {
  if (!(Number(found) > known)) return;
  const message = `${place}: this is version ${Number(found)} of its format, and this tapsight reads up to ${known}.`;
  throw invalidFile(message, 'Upgrade tapsight.');
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const damaged = (place: string, at?: string): TapsightError =>
  invalidFile(`${place} is damaged${at ? ` at "${at}"` : ''}.`, 'Restore it from a copy, or remove it.');

function parseAs<T>(place: string, json: unknown, schema: z.ZodType<T>): T {
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  throw damaged(place, error.issues[0]?.path.join('.'));
}

/** A JSON object that says which format and version it is in. */
export function parseStored<T>(place: string, text: string, known: Format, schema: z.ZodType<T>): T {
  const json = parseJson(text) as Partial<Format> | undefined;
  if (json === undefined && text.includes(`"${known.format}"`)) throw damaged(place);
  if (json?.format !== known.format) throw invalidFile(`${place} is not a ${known.format} file.`, 'Check the path.');
  requireKnownVersion(place, json.version, known.version);
  return parseAs(place, json, schema);
}

/** Lines of JSON under a header. A last line with no end is one that a crash cut short, and is left out. */
export function parseLog<Header, Line>(
  file: string,
  text: string,
  known: Format,
  schemas: { readonly header: z.ZodType<Header>; readonly line: z.ZodType<Line> },
): { header: Header; lines: Line[] } {
  const [first = '', ...rest] = text.split('\n').slice(0, -1);
  return {
    header: parseStored(file, first, known, schemas.header),
    lines: rest.map((line, index) => parseAs(`${file}:${index + 2}`, parseJson(line), schemas.line)),
  };
}
