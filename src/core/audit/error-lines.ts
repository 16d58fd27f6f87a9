// The lines of a log that report an error.

/** Ends a browser's line about a failed request, if that was for the page and not for a picture or a script. */
export const PAGE_FAILED = '(the page itself)';

const EXCEPTION = /(?:^|[\s.])[A-Z]\w*(?:Error|Exception)(?::|$)/;
const ERRORS = [
  EXCEPTION,
  /\b(?:ERROR|FATAL|CRITICAL|SEVERE|PANIC)\b/,
  /(?:^|[\s[])(?:error|fatal|panic)(?::|\])|^error\b|\blevel["=: ]+(?:error|fatal)\b/i,
  /\b(?:uncaught|unhandled) (?:exception|error|rejection)|\bassertion\b.*\bfailed|\bpanicked at\b/i,
];
/** A lower level at the start of the line, after any time or tag. What follows may quote an error that was handled. */
const LOWER_LEVEL = /^[^A-Za-z]*(?:[\w.-]+[:\]] *)??\[?(?:warn(?:ing)?|info|debug|log|verbose|trace|notice)\b/i;
const NO_ERROR = /\b(?:0|no|without) errors?\b|\berror[:=] ?(?:0|none|null|false|ok|success)\b|favicon\.ico/i;
/** The sound system and the desktop's services say these on a machine that lacks them, whatever the app does. */
const ENVIRONMENT = /^(?:ALSA lib|libEGL|MESA|AL lib|\[ALSOFT\]|XDG_RUNTIME_DIR)|dconf-|dbind-|pw\.conf/;
/** Reading the tree causes these, and a user never does. */
const ACCESSIBILITY = /\batk[_-]|at-?spi|GtkAccessible|QAccessible/i;

export const isErrorLine = (line: string): boolean =>
  ERRORS.some((pattern) => pattern.test(line)) &&
  ![LOWER_LEVEL, NO_ERROR, ENVIRONMENT, ACCESSIBILITY].some((pattern) => pattern.test(line)) &&
  // A stack trace quotes source code, and indents it.
  !/^\s{2}|^\t/.test(line);

/** The same for each repeat of one message, whatever its times, ids and addresses. */
export const gistOf = (line: string): string => line.replace(/0x[\da-f]+|\d+/gi, '#').trim();

/** The line that best says what went wrong: the last exception, or else the first error. */
export function mainErrorIn(lines: readonly string[]): string | undefined {
  const errors = lines.filter(isErrorLine);
  return (errors.findLast((line) => EXCEPTION.test(line)) ?? errors[0])?.trim();
}
