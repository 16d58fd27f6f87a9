// The caller's regular expressions.
// biome-ignore lint/style/noRestrictedImports: it does no I/O, and nothing else can stop a pattern that backtracks
import { Script } from 'node:vm';
import { TapsightError } from '../errors.ts';

/** For all the captions of one look. A plain pattern takes a few milliseconds on 20,000 items. */
const DEADLINE_MS = 2000;

/** A whole text, or a pattern that is found in one. */
export type TextOrPattern = string | { readonly regex: string };

/** As in PCRE: `(?i)`, `(?-i)` or `(?ms-i)`. No JavaScript pattern starts this way. */
const OWN_FLAGS = /^\(\?(?!\))([imsuv]*)(?:-i)?\)/;

/** A RegExp as a pattern that keeps its flags. A sticky one matches only at the start. */
export function patternOf({ source, flags }: RegExp): string {
  const start = `(?${flags.replace(/[^imsuv]/g, '')}${flags.includes('i') ? '' : '-i'})`;
  return start + (flags.includes('y') ? `(?<![^])(?:${source})` : source);
}

/** As JavaScript writes it. */
export function describePattern(pattern: string): string {
  const [start = '', flags = ''] = OWN_FLAGS.exec(pattern) ?? [];
  return `/${pattern.slice(start.length)}/${flags}`;
}

export const describeText = (text: TextOrPattern): string =>
  typeof text === 'string' ? JSON.stringify(text) : describePattern(text.regex);

/** Unless it starts with flags of its own, a pattern ignores case if it has no capital letter, as in most search tools. */
export function compile(pattern: string): RegExp {
  const [start = '', own] = OWN_FLAGS.exec(pattern) ?? [];
  const source = pattern.slice(start.length);
  const hasCapital = /\p{Lu}/u.test(source.replace(/\\[pP]\{[^}]*\}|\\./g, ''));
  // The Unicode mode is needed for \p{…}, and refuses harmless escapes such as \: and \%.
  const flags = own ?? `${/\\[pPu]\{/.test(source) ? 'u' : ''}${hasCapital ? '' : 'i'}`;
  try {
    return new RegExp(source, flags);
  } catch (error) {
    throw new TapsightError('INVALID_ARGS', `--regex: ${(error as SyntaxError).message}.`, {
      hint: 'Put a backslash before each of ( ) [ ] . * + ? $ that is meant as text, or use --contains.',
    });
  }
}

/** The pattern that finds exactly this text. */
export const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

const callWork = new Script('work()');

/** Runs `work`, which tests texts against the pattern, and stops it at the deadline. */
export function withPatternDeadline<T>(source: string, work: () => T): T {
  try {
    return callWork.runInNewContext({ work }, { timeout: DEADLINE_MS });
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new TapsightError(
      'LIMIT_EXCEEDED',
      `The pattern ${describePattern(source)} ran for more than ${DEADLINE_MS} ms.`,
      {
        hint: 'Remove nested repeats such as (a+)+ from it.',
      },
    );
  }
}

export const isFoundIn = (pattern: string, text: string): boolean =>
  withPatternDeadline(pattern, () => compile(pattern).test(text));
