// The words for an entry, which the terminal and the page share.
import { fields, inert, quote, words } from '../core/wording.ts';
import { kebab } from '../syntax/check-call.ts';
import type { Entry } from './entry.ts';

const OUTCOMES: Readonly<Record<string, string>> = {
  opened: 'a new window opened',
  closed: 'the window closed',
  exited: 'the app exited',
};

function wordOf(value: unknown): string {
  if (typeof value === 'object') return JSON.stringify(value);
  return /^[\w@:,.+/-]{1,80}$/.test(String(value)) ? String(value) : quote(String(value));
}

function optionOf([name, value]: [string, unknown]): string {
  if (value === undefined) return '';
  if (typeof value === 'boolean') return `--${value ? '' : 'no-'}${kebab(name)}`;
  return words(name !== 'ref' && `--${kebab(name)}`, ...[value].flat().map(wordOf));
}

export const commandLineOf = ({ command, args }: Entry): string =>
  inert(words(command, ...Object.entries(args).map(optionOf)));

export const verdictOf = ({ guard }: Entry): string | undefined =>
  guard &&
  words(
    guard.verdict === 'forced' ? 'guard skipped by --force' : `guard ${guard.verdict}`,
    guard.check && `(${guard.check})`,
  );

/** Undefined for a command that has no change report. */
export function effectOf({ changes }: Entry): string | undefined {
  if (!changes) return undefined;
  const { appeared, changed, disappeared, transient = [], unlisted, repainted, outcome, settled } = changes;
  const counts = Object.entries({ appeared, changed, disappeared, 'came and went': transient }).map(
    ([kind, list]) => list.length > 0 && `${list.length} ${kind}`,
  );
  const effect = fields(
    OUTCOMES[outcome],
    ...counts,
    unlisted > 0 && `${unlisted} more`,
    repainted.length > 0 && 'redrawn',
  );
  return fields(effect || 'no change', !settled && 'did not settle');
}

export const looksOf = ({ bound, look }: Entry): string =>
  fields(bound && `bound to look ${bound}`, look && `gave look ${look}`);

export const secondsOf = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
