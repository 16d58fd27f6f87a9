// Watching a window after an action, until it has reacted and come to rest.
import type { Window } from '../adapter.ts';
import { hasCode } from '../errors.ts';
import { sameSize } from '../geometry.ts';
import { type Item, isRegion, type Observation } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import { isSameApp, isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll, sleep } from '../time.ts';
import type { Baseline } from './baseline.ts';
import { type Changes, findChanges, reactionOf } from './changes.ts';

export const DEFAULT_SETTLE_MS = 3000;
/** How long a reaction must hold. Less, and the pause between a menu closing and its dialog opening passes for rest. */
const REST_MS = 120;
const INTERVAL_MS = 40;
/** A process outlives its last window by a moment. */
const EXIT_GRACE_MS = 1000;

export interface Report {
  readonly after: Observation;
  readonly changes: Changes;
  readonly reacted: boolean;
  readonly settled: boolean;
  readonly waited: number;
  /** What became of the window that the action went to. */
  readonly outcome: 'same' | 'opened' | 'closed' | 'exited';
}

export interface SettleOptions {
  readonly limit: number;
  /** How long to wait for a first reaction. */
  readonly patience: number;
  /** The items of the last look at another window, so that a return to it reports only what is new. */
  readonly lastItemsOf: (window: Window) => readonly Item[] | undefined;
}

const NOTHING: Changes = { appeared: [], disappeared: [], changed: [], repainted: [], ambient: new Set() };

/** The window to report on: one that the action opened, else the same one, else what is left of the app. */
function follow(
  { now, windows: before }: Baseline,
  windows: readonly Window[],
): [Window | undefined, Report['outcome']] {
  const own = now.window;
  const isNew = (window: Window): boolean => !before.some((old) => isSameWindow(old, window));
  const opened = windows.find(
    (window) => isNew(window) && !window.minimized && (isSameApp(window, own) || window.focused),
  );
  if (opened) return [opened, 'opened'];
  const same = windows.find((window) => isSameWindow(window, own));
  if (same) return [same, 'same'];
  const rest = windows.filter((window) => isSameApp(window, own));
  return [rest.find((window) => window.id === own.owner) ?? rest[0], 'closed'];
}

type Sample = Pick<Report, 'after' | 'changes' | 'outcome'>;

function windowGone(before: Observation, outcome: Report['outcome']): Sample {
  const after = {
    ...before,
    items: [],
    picture: undefined,
    silent: [],
    fallback: undefined,
    unknown: undefined,
    notes: [],
  };
  return { after, changes: { ...NOTHING, disappeared: before.items }, outcome };
}

async function sample(op: Operation, baseline: Baseline, options: SettleOptions, previous?: Sample): Promise<Sample> {
  const before = baseline.now;
  const [window, outcome] = follow(baseline, await op.adapter.windows.list());
  if (!window) return windowGone(before, outcome);
  const known = outcome === 'same' ? before.items : (options.lastItemsOf(window) ?? []);
  const after = await observe(op, window, before.options, { items: known });
  if (outcome === 'same') {
    return {
      after,
      outcome,
      changes: findChanges(op.vision, baseline, after, previous?.after.picture ?? before.picture),
    };
  }
  const lastLook = { ...after, items: known, picture: undefined };
  const changes = findChanges(op.vision, { ...baseline, now: lastLook, earlier: undefined }, after, undefined);
  return { after, outcome, changes };
}

/** Whether the regions that the report will offer have stopped sliding and fading. */
function isSteady(op: Operation, { after, changes }: Sample, previous: Sample): boolean {
  const [from, to] = [previous.after.picture, after.picture];
  if (!from || !to || !sameSize(from, to)) return from === to;
  const offered = changes.appeared.filter(isRegion).filter((item) => item.name);
  return offered.every(({ bounds }) =>
    ['identical', 'alike'].includes(op.vision.compare(to, from, bounds, { worded: true })),
  );
}

async function hasExited(op: Operation, { pid }: Window): Promise<boolean> {
  const { apps } = op.adapter;
  if (!apps || pid === undefined) return false;
  return !(await poll(
    () => apps.isRunning(pid),
    (running) => !running,
    { timeout: EXIT_GRACE_MS, signal: op.signal },
  ));
}

export async function settle(op: Operation, baseline: Baseline, options: SettleOptions): Promise<Report> {
  const start = performance.now();
  let previous: Sample | undefined;
  let story = '';
  let since = start;
  for (;;) {
    await sleep(Math.min(INTERVAL_MS, options.limit), op.signal);
    const takenAt = performance.now();
    const waited = Math.round(takenAt - start);
    let current: Sample;
    try {
      current = await sample(op, baseline, options, previous);
    } catch (error) {
      // A window that closes between being listed and being captured is seen as closed next time round.
      if (hasCode(error, 'WINDOW_NOT_FOUND') && waited < options.limit + EXIT_GRACE_MS) continue;
      throw error;
    }
    const { after, changes, outcome } = current;
    const reaction = (outcome === 'same' ? '' : `${outcome} ${after.window.id}\n`) + reactionOf(changes);
    if (reaction !== story || (previous && !isSteady(op, current, previous))) since = takenAt;
    story = reaction;
    previous = current;

    const reacted = reaction !== '';
    const isLoading = after.unknown !== undefined && baseline.now.unknown === undefined && !after.window.minimized;
    const atRest = takenAt - since >= REST_MS && (reacted || waited >= Math.min(options.patience, options.limit));
    const settled = atRest && !isLoading;
    if (!settled && performance.now() - start < options.limit) continue;
    const isLast = outcome === 'closed' && isSameWindow(after.window, baseline.now.window);
    const exited = isLast && (await hasExited(op, after.window));
    return {
      after,
      changes,
      reacted,
      settled,
      waited: Math.round(performance.now() - start),
      outcome: exited ? 'exited' : outcome,
    };
  }
}
