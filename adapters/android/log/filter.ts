// `--app`, `--pid` and `--window-id` for the log, which holds the lines of all apps under test.
import type { Window } from '../../../src/core/adapter.ts';
import { TapsightError } from '../../../src/core/errors.ts';
import { filterWindows, type WindowQuery } from '../../../src/core/look/window-choice.ts';
import type { Sieve } from './sieve.ts';

/** The app need not be among `windows`: it may be in the background, or have crashed. */
export function filterLog(
  sieve: Sieve,
  windows: readonly Window[],
  lines: readonly string[],
  query: WindowQuery,
): string[] {
  const [window] = filterWindows(windows, query);
  const app = window?.app ?? (query.pid === undefined ? query.app : sieve.appOf(query.pid));
  const own = app === undefined ? undefined : sieve.linesOf(app, lines);
  if (own) return own;
  throw new TapsightError('NOT_SUPPORTED', `This session has no log of ${app ?? 'that app'}.`, {
    hint: 'The log of an app starts with its `launch` or its first `snapshot`. Name the app by its package.',
    details: { reason: 'not-launched' },
  });
}
