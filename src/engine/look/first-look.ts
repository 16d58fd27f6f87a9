import { focusWindow } from '../../core/act/focus.ts';
import type { Window } from '../../core/adapter.ts';
import { hasCode, TapsightError } from '../../core/errors.ts';
import { isElement, type Look, type LookOptions } from '../../core/look/look.ts';
import type { Operation } from '../../core/operation.ts';
import { poll } from '../../core/time.ts';
import type { Launch } from '../../session/current-app.ts';
import type { EngineContext } from '../context.ts';
import { endedWithoutWindow, lastLines } from '../resolve/app-end.ts';
import { firstWindowOf, ifNoWindow } from '../resolve/find-window.ts';
import { observeScene } from './looks.ts';

const INTERVAL_MS = 100;
/** A toolkit maps its window a moment before it publishes the tree, and a game before its first frame. */
const CONTENT_MS = { tree: 2000, frame: 5000 };

interface Starting {
  readonly launch: Launch;
  readonly options: LookOptions;
  readonly timeout: number;
}

async function noWindow({ session }: EngineContext, { launch, timeout }: Starting): Promise<TapsightError> {
  const { app, program } = launch;
  if (app.exit()) return endedWithoutWindow(session, launch);
  return new TapsightError(
    'TIMEOUT',
    `${program} opened no window in ${timeout} ms. It still runs, as process ${app.pid}.`,
    {
      hint: 'See `list-windows`, or allow longer with --timeout.',
      details: { pid: app.pid, lines: await lastLines(session, launch) },
    },
  );
}

const hasContent = ({ items, unknown, fallback }: Look): boolean =>
  items.length > 0 && !unknown && fallback?.cause !== 'tree-off' && fallback?.cause !== 'chrome-only';

const outlineOf = ({ window, items }: Look): string =>
  JSON.stringify([window.id, window.size, items.filter((item) => isElement(item) || item.name).length]);

export async function awaitFirstLook(context: EngineContext, op: Operation, starting: Starting): Promise<Look> {
  const { launch, options, timeout } = starting;
  let firstSeen: number | undefined;
  let outline = '';
  const offered = new Set<string>();

  /** A game may draw nothing until it has the focus. Each window is offered it once, so a person can take it away again. */
  async function offerFocus(window: Window): Promise<boolean> {
    const isNew = !offered.has(window.id);
    offered.add(window.id);
    if (!isNew || window.focused || !op.adapter.traits.launchesUnfocused) return false;
    await focusWindow(op, window, 'try').catch((error: unknown) => {
      if (!hasCode(error, 'PERM_DENIED')) throw error;
    });
    return true;
  }

  async function look(): Promise<Look | undefined> {
    const windows = await op.adapter.windows.list();
    const window = await firstWindowOf(context.session, launch, windows);
    if (window && (await offerFocus(window))) return look();
    return window && observeScene({ op, window, windows }, options);
  }

  function isDone(seen: Look | undefined): boolean {
    if (!seen) return false;
    const now = performance.now();
    firstSeen ??= now;
    const last = outline;
    outline = outlineOf(seen);
    const patience = CONTENT_MS[seen.items.length > 0 ? 'tree' : 'frame'];
    // Where a window's place is learnt only while it has the focus, the next launch may take that for good.
    const isReady = hasContent(seen) && !seen.window.unplaced;
    return (isReady && outline === last) || now - firstSeen > patience;
  }

  // A splash window may close between being listed and being read.
  const attempt = (): Promise<Look | undefined> => look().catch((error: unknown) => void ifNoWindow(error));
  const seen = await poll(attempt, isDone, { timeout, interval: INTERVAL_MS, signal: op.signal });
  if (seen) return seen;
  throw await noWindow(context, starting);
}
