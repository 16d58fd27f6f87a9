// What is done to every answer before it leaves the session.
import type { Secrets } from '../session/secrets.ts';

/** Room for a line of JSON or a long path. An app may log megabytes with no line end. */
const MAX_LOG_LINE = 2000;

const shortLine = (line: string): string =>
  line.length <= MAX_LOG_LINE
    ? line
    : `${line.slice(0, MAX_LOG_LINE).replace(/\p{Cs}$/u, '')}… (${line.length} characters)`;

/** Withholds secrets, and then cuts long log lines, so that no cut leaves half a secret. Log lines are in `lines`. */
export function outgoing<T>(data: T, secrets: Secrets): T {
  const safe = secrets.withhold(data);
  const { lines } = (safe ?? {}) as { lines?: unknown };
  return Array.isArray(lines) ? { ...safe, lines: lines.map(shortLine) } : safe;
}
