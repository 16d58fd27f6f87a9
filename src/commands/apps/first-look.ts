// Waiting for a launched app to show a window with something in it.
import type { Window } from '../../core/adapter.ts';
import { TapsightError } from '../../core/errors.ts';
import { isElement, type LookOptions, type Observation } from '../../core/look/look.ts';
import { frontOf, isSameWindow } from '../../core/look/window-choice.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import type { Launch } from '../../session/session.ts';
import type { Context } from '../command.ts';
import { observeScene } from '../support/looks.ts';
import { ifNoWindow } from '../support/targets.ts';

const INTERVAL_MS = 100;
/** A launcher that hands over to another process exits first, and that one's window follows within this time. */
const HANDOVER_MS = 3000;
/** A toolkit maps its window a moment before it publishes the tree, and a game before its first frame. */
const CONTENT_MS = { tree: 2000, frame: 5000 };
const LOG_TAIL = 15;

interface Starting {
  readonly launch: Launch;
  /** The windows that were open already. */
  readonly before: readonly Window[];
  readonly options: LookOptions;
  readonly timeout: number;
}

async function noWindow({ session }: Context, { launch, timeout }: Starting): Promise<TapsightError> {
  const { app, program, logFiles } = launch;
  const { lines } = await session.logs.read(logFiles[0], { all: true, mayBeMissing: true });
  const details = { pid: app.pid, exit: app.exit(), lines: lines.slice(-LOG_TAIL) };
  return details.exit
    ? new TapsightError('APP_EXITED', `${program} ended with ${details.exit} before it opened a window.`, {
        hint: 'Its last output is in the details. `logs --all` has the rest.',
        details,
      })
    : new TapsightError(
        'TIMEOUT',
        `${program} opened no window in ${timeout} ms. It still runs, as process ${app.pid}.`,
        {
          hint: 'See `list-windows`, or allow longer with --timeout.',
          details,
        },
      );
}

const hasContent = ({ items, unknown, fallback }: Observation): boolean =>
  items.length > 0 && !unknown && fallback?.cause !== 'tree-off' && fallback?.cause !== 'chrome-only';

const outlineOf = ({ window, items }: Observation): string =>
  JSON.stringify([window.id, window.size, items.filter((item) => isElement(item) || item.name).length]);

export async function awaitFirstLook(context: Context, op: Operation, starting: Starting): Promise<Observation> {
  const { launch, before, options, timeout } = starting;
  const since: { exit?: number; window?: number } = {};
  let outline = '';

  async function look(): Promise<Observation | undefined> {
    const windows = await op.adapter.windows.list();
    const isNew = (window: Window): boolean =>
      !window.minimized &&
      !before.some(
        (old) => isSameWindow(old, window) && old.title === window.title && old.viewport === window.viewport,
      );
    const isOwn = ({ pid }: Window): boolean =>
      pid === undefined || launch.app.owns(pid) || launch.app.exit() === 'status 0';
    // A phone only brings an app that runs already to the front, where it may have been all along.
    const window = windows.filter(isNew).find(isOwn) ?? windows.find(({ pid }) => pid === launch.app.pid);
    return window && observeScene({ op, window: frontOf(window, windows), windows }, options);
  }

  function isDone(seen: Observation | undefined): boolean {
    const now = performance.now();
    if (!seen) {
      if (launch.app.exit()) since.exit ??= now;
      return now - (since.exit ?? now) > (launch.app.exit() === 'status 0' ? HANDOVER_MS : 0);
    }
    since.window ??= now;
    const last = outline;
    outline = outlineOf(seen);
    const patience = CONTENT_MS[seen.items.length > 0 ? 'tree' : 'frame'];
    // Where a window's place is learnt only while it has the focus, the next launch may take that for good.
    const isReady = hasContent(seen) && !seen.window.unplaced;
    return (isReady && outline === last) || now - since.window > patience;
  }

  // A splash window may close between being listed and being read.
  const attempt = (): Promise<Observation | undefined> => look().catch((error: unknown) => void ifNoWindow(error));
  const seen = await poll(attempt, isDone, { timeout, interval: INTERVAL_MS, signal: op.signal });
  if (seen) return seen;
  throw await noWindow(context, starting);
}
