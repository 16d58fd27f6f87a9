// What is done to every answer before it leaves the session.
import type { Secrets } from '../session/secrets.ts';

/** Room for a line of JSON or a long path. An app may log megabytes with no line end. */
const MAX_LOG_LINE = 2000;

/** The result is within the limit, so a line that passes twice, as in a flow's error, keeps its true length. */
function shortLine(line: string): string {
  if (line.length <= MAX_LOG_LINE) return line;
  const note = `… (${line.length} characters)`;
  return line.slice(0, MAX_LOG_LINE - note.length).replace(/\p{Cs}$/u, '') + note;
}

/** Withholds secrets, and then cuts long log lines, so that no cut leaves half a secret. Log lines are in `lines`. */
export function outgoing<T>(data: T, secrets: Secrets): T {
  const safe = secrets.withhold(data);
  const { lines } = (safe ?? {}) as { lines?: unknown };
  return Array.isArray(lines) ? { ...safe, lines: lines.map(shortLine) } : safe;
}
