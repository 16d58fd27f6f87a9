// Windows paths in a line that is split as a POSIX shell would split it. A shell reads `C:\Games` as `C:Games`.
import { badArgs } from './errors.ts';

/** `C:\`, `.\`, `..\` or `\\server\`, with backslashes that are not doubled. */
const ROOT = /(?:^|[\s=,;])(?:[a-z]:|\.\.?|\\\\[\p{L}\d?.][\p{L}\d.$_-]*)\\(?!\\)/iu;
/** A backslash before one of these may be a shell's escape. Before any other character, it can only be meant as itself. */
const SPECIAL = /[\s'"\\$`|&;<>()*?[\]#~!{}^,=]/;

/** Text in `$'…'`, in single quotes, in double quotes that end a word, in any double quotes, and outside of quotes. */
const PART = /\$'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"(?!\S)|"(?:[^"\\]|\\.)*"|(?:(?!\$')[^\s'"\\]|\\.?)+|./sy;
const ESCAPED_QUOTES = /"(?:[^"\\]|\\.)*"/sy;

const hasPlainBackslash = (text: string): boolean =>
  [...text.matchAll(/\\(.?)/gs)].some(([, next = '']) => !SPECIAL.test(next));

/** Past its start, a path never has two backslashes in a row, so a pair there is an escaped one. */
const escaped = (path: string): string => path.replace(/(?<=[^\s=,;\\])\\\\(?!\\)/g, '\\').replaceAll('\\', '\\\\');

function unquotedPath(path: string): string {
  if (!/(?<!\\)(?:\\\\)*\\[\s'"]/.test(path)) return escaped(path).replace(/[$]/g, '\\$&');
  throw badArgs(
    'A Windows path has a backslash before a space or a quote, which could be read in two ways.',
    String.raw`Put the whole path in single quotes, as in 'C:\My Games\'.`,
  );
}

/** The line with the backslashes of its Windows paths escaped. Every other quote and escape stays as it is. */
export function escapeWindowsPaths(line: string): string {
  const matchAt = (pattern: RegExp, at: number): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(line)?.[0];
  };
  let result = '';
  for (let at = 0; at < line.length; ) {
    let part = matchAt(PART, at) ?? line.slice(at);
    if (/^\$?'/.test(part)) result += part;
    else if (!part.startsWith('"')) result += ROOT.test(part) || hasPlainBackslash(part) ? unquotedPath(part) : part;
    else if (ROOT.test(part.slice(1)) && !part.slice(1, -1).includes('"')) result += `"${escaped(part.slice(1, -1))}"`;
    else {
      part = matchAt(ESCAPED_QUOTES, at) ?? line.slice(at);
      result += part;
    }
    at += part.length;
  }
  return result;
}
