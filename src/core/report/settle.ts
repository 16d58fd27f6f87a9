// Watching a window after an action, until it has reacted and come to rest.
import type { Window } from '../adapter.ts';
import { isUnchanged } from '../comparison.ts';
import { hasCode } from '../errors.ts';
import { sameSize } from '../geometry.ts';
import { agreeOnTree } from '../look/kept-tree.ts';
import { type Item, isRegion, type Observation } from '../look/look.ts';
import { observe } from '../look/observe.ts';
import { reframed } from '../look/reframe.ts';
import { isSameApp, isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll, sleep } from '../time.ts';
import type { Picture } from '../vision.ts';
import { changesAcrossFrames } from './across-frames.ts';
import { type Baseline, MOTION_SAMPLE_MS } from './baseline.ts';
import { type Changes, findChanges, reactionOf } from './changes.ts';

export const DEFAULT_SETTLE_MS = 3000;
/** How long a reaction must hold. Less, and the pause between a menu closing and its dialog opening passes for rest. */
const REST_MS = 120;
const INTERVAL_MS = 40;
/** A process outlives its last window by a moment. */
const EXIT_GRACE_MS = 1000;
/** Longer than a ripple or a page's slide. */
const TRANSITION_MS = 1000;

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
  /** How long to watch a window that stays, whatever it shows. */
  readonly least: number;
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

interface Sample extends Pick<Report, 'after' | 'changes' | 'outcome'> {
  /** The regions that the report would offer have stopped sliding and fading. */
  readonly isSteady: boolean;
}

function windowGone(before: Observation, outcome: Report['outcome']): Sample {
  const nothing = { items: [], picture: undefined, silent: [], fallback: undefined, unknown: undefined, notes: [] };
  return {
    after: { ...before, ...nothing },
    changes: { ...NOTHING, disappeared: before.items },
    outcome,
    isSteady: true,
  };
}

function isSteady({ vision }: Operation, { appeared }: Changes, from?: Picture, to?: Picture): boolean {
  if (!from || !to) return true;
  const offered = appeared.filter(isRegion).filter((item) => item.name);
  return (
    sameSize(from, to) && offered.every(({ bounds }) => isUnchanged(vision.compare(from, to, bounds, { worded: true })))
  );
}

/** A capture from after any transition, so that a slow tree is read once and not in every round. */
async function restingPicture(op: Operation, window: Window, earlier: Observation | undefined): Promise<Picture> {
  let last = earlier?.picture;
  const isResting = (picture: Picture): boolean => {
    const agrees = last !== undefined && agreeOnTree(op.vision, earlier, last, picture);
    last = picture;
    return agrees;
  };
  const patience = { timeout: TRANSITION_MS, interval: INTERVAL_MS, signal: op.signal };
  return poll(() => op.adapter.capture.grab(window), isResting, patience);
}

async function sample(op: Operation, baseline: Baseline, options: SettleOptions, previous?: Sample): Promise<Sample> {
  const before = baseline.now;
  const [window, outcome] = follow(baseline, await op.adapter.windows.list());
  if (!window) return windowGone(before, outcome);
  const known = outcome === 'same' ? before.items : (options.lastItemsOf(window) ?? []);
  const earlier = [previous?.after, before].find((seen) => seen && isSameWindow(seen.window, window));
  const picture = (earlier ?? before).slowTree && (await restingPicture(op, window, earlier));
  const frameLater = performance.now() + MOTION_SAMPLE_MS;
  const after = await observe(op, window, before.options, { picture, earlier });
  const usesPixels = after.picture && after.silent.length > 0;
  if (usesPixels) await sleep(frameLater - performance.now(), op.signal);
  const later = usesPixels ? await op.adapter.capture.grab(window) : undefined;
  const lastLook = { ...after, items: known, picture: undefined };
  const from = outcome === 'same' ? baseline : { ...baseline, now: lastLook, earlier: undefined };
  const pictures = { previous: previous && reframed(previous.after, after.window).picture, later };
  const changes = changesAcrossFrames(from, after.window, (start) => findChanges(op.vision, start, after, pictures));
  return { after, outcome, changes, isSteady: isSteady(op, changes, after.picture, later) };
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
  let story: readonly string[] = [];
  const told = new Set<string>();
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
    const reaction = [...(outcome === 'same' ? [] : [`${outcome} ${after.window.id}`]), ...reactionOf(changes)];
    // Detection wavers over moving scenery, so there only a fact that has not come up before is news.
    const isNews =
      baseline.earlier && after.silent.length > 0
        ? reaction.some((fact) => !told.has(fact))
        : reaction.join() !== story.join();
    if (isNews || !current.isSteady) since = takenAt;
    story = reaction;
    for (const fact of reaction) told.add(fact);
    // One read of a slow tree may use up the limit, and it takes a second round to see that it holds.
    const isOwedRound = previous === undefined && after.slowTree !== undefined && options.limit > 0;
    previous = current;

    const reacted = reaction.length > 0;
    const isLoading = after.unknown !== undefined && baseline.now.unknown === undefined && !after.window.minimized;
    const due = Math.max(outcome === 'same' ? options.least : 0, reacted ? 0 : options.patience);
    const atRest = takenAt - since >= REST_MS && waited >= Math.min(due, options.limit);
    const settled = atRest && !isLoading;
    if (!settled && (isOwedRound || performance.now() - start < options.limit)) continue;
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
