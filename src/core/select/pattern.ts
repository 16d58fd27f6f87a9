// The caller's regular expressions.
// biome-ignore lint/style/noRestrictedImports: it does no I/O, and nothing else can stop a pattern that backtracks
import { Script } from 'node:vm';
import { TapsightError } from '../errors.ts';

/** For all the captions of one look. A plain pattern takes a few milliseconds on 20,000 items. */
const DEADLINE_MS = 2000;

/** Case is ignored unless the pattern has a capital letter, as in most search tools. */
export function compile(source: string): RegExp {
  const hasCapital = /\p{Lu}/u.test(source.replace(/\\[pP]\{[^}]*\}|\\./g, ''));
  // The Unicode mode is needed for \p{…}, and refuses harmless escapes such as \: and \%.
  const flags = `${/\\[pPu]\{/.test(source) ? 'u' : ''}${hasCapital ? '' : 'i'}`;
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
    throw new TapsightError('LIMIT_EXCEEDED', `The pattern /${source}/ ran for more than ${DEADLINE_MS} ms.`, {
      hint: 'Remove nested repeats such as (a+)+ from it.',
    });
  }
}
