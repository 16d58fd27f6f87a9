// Watching a window after an action, until it has reacted and come to rest.
import type { Window } from '../adapter.ts';
import { hasCode } from '../errors.ts';
import { type Point, sameSize } from '../geometry.ts';
import { isRegion, type Look } from '../look/look.ts';
import { isSameWindow } from '../look/window-choice.ts';
import type { Operation } from '../operation.ts';
import { poll, sleep } from '../time.ts';
import { Captures } from './captures.ts';
import { type Changes, reactionOf } from './changes.ts';
import { ClockWatch, differsOnlyInDigits } from './clocks.ts';
import { glance, withMotion } from './glance.ts';
import type { InitialState } from './initial-state.ts';
import { findRedrawn } from './redrawn.ts';
import type { Reel } from './reel.ts';
import { INTERVAL_MS, type LastItems, type Outcome, type Sample, sample } from './sample.ts';
import { Timeline } from './timeline.ts';
import { hasPassingText, type Transient, transientIn } from './transient.ts';

export const DEFAULT_SETTLE_MS = 3000;
/** How long a reaction must hold. The pause between a menu closing and its dialog opening is shorter. */
const REST_MS = 120;
/** Of the frames between the looks, so many are read. */
const EXTRA_READS = 4;
/** A process outlives its last window by a moment. */
const EXIT_GRACE_MS = 1000;

export interface Report {
  readonly after: Look;
  readonly changes: Changes;
  readonly transient: readonly Transient[];
  readonly reacted: boolean;
  readonly settled: boolean;
  readonly waited: number;
  readonly outcome: Outcome;
}

export interface SettleOptions {
  readonly limit: number;
  /** How long to wait for a first reaction. */
  readonly patience: number;
  /** How long to watch a window that stays, whatever it shows. */
  readonly least: number;
  readonly lastItemsOf: LastItems;
  /** Where the action left the pointer. Hovering explains a change there. */
  readonly pointer?: Point | undefined;
  /** Has been rolling since the input began. */
  readonly reel: Reel;
  /** Is given each look that is taken meanwhile. */
  readonly onLook?: ((look: Look) => void) | undefined;
}

/** A title may count frames or seconds by itself. */
export const isRetitled = (was: Window, is: Window): boolean =>
  was.title !== is.title && !differsOnlyInDigits(was.title, is.title);

async function hasExited(op: Operation, { pid }: Window): Promise<boolean> {
  const { apps } = op.adapter;
  if (!apps || pid === undefined) return false;
  return !(await poll(
    () => apps.isRunning(pid),
    (running) => !running,
    { timeout: EXIT_GRACE_MS, signal: op.signal },
  ));
}

/** Returns a function that is given each look's reaction, and says whether the app is still changing. */
function watchForNews(isAnimated: boolean): (reaction: readonly string[]) => boolean {
  let last = '';
  const known = new Set<string>();
  return (reaction) => {
    // Detection varies over moving scenery, so on an animated screen only a change not seen before counts.
    const isNews = isAnimated ? reaction.some((fact) => !known.has(fact)) : reaction.join() !== last;
    last = reaction.join();
    for (const fact of reaction) known.add(fact);
    return isNews;
  };
}

/** Looks again and again, until the changes hold or the limit is reached. */
async function watch(
  op: Operation,
  initial: InitialState,
  options: SettleOptions,
  captures: Captures,
): Promise<Omit<Report, 'waited'> & { readonly last: Sample }> {
  const start = performance.now();
  const clocks = new ClockWatch(initial.ticking);
  const isNews = watchForNews(initial.earlier !== undefined && initial.now.silent.length > 0);
  let previous: Sample | undefined;
  let changedAt = start;
  const timeline = new Timeline(op.vision, initial.now);
  let extraReads = EXTRA_READS;
  for (;;) {
    await sleep(Math.min(INTERVAL_MS, options.limit), op.signal);
    const takenAt = performance.now();
    const waited = takenAt - start;
    let current: Sample;
    try {
      current = await sample(op, initial, options.lastItemsOf, previous);
    } catch (error) {
      // A window that closes between being listed and being captured is seen as closed next time round.
      if (hasCode(error, 'WINDOW_NOT_FOUND') && waited < options.limit + EXIT_GRACE_MS) continue;
      throw error;
    }
    const { after, outcome } = current;
    captures.add(after.picture, takenAt);
    options.onLook?.(after);
    if (outcome === 'same' && sameSize(after.window.size, initial.now.window.size)) {
      const between = await options.reel.between(timeline.last, after, extraReads);
      extraReads -= between.length;
      for (const moment of [...between, after]) timeline.add(moment);
    }
    const time = { elapsed: performance.now() - initial.takenAt, waited, isFirstLook: !previous };
    const { changes, unsure } = clocks.sift(current.changes, time);
    const reaction = [...(outcome === 'same' ? [] : [`${outcome} ${after.window.id}`]), ...reactionOf(changes)];
    if (outcome === 'same' && isRetitled(initial.now.window, after.window))
      reaction.push(`title ${after.window.title}`);
    if (isNews(reaction) || !current.isSteady) changedAt = takenAt;
    // One read of a slow tree may use up the limit, and it takes a second round to see that it holds.
    const isOwedRound = !previous && after.slowTree !== undefined && options.limit > 0;
    previous = current;

    const reacted = reaction.length > 0;
    const isLoading = after.unknown !== undefined && initial.now.unknown === undefined && !after.window.minimized;
    const due = Math.max(outcome === 'same' ? options.least : 0, reacted ? 0 : options.patience);
    const settled = takenAt - changedAt >= REST_MS && waited >= Math.min(due, options.limit) && !isLoading;
    const awaitsTick = !reacted && options.patience > 0 && unsure.length > 0;
    const awaitsText = settled && outcome === 'same' && hasPassingText(timeline, initial, after, current.changes);
    if ((!settled || awaitsTick || awaitsText) && (isOwedRound || performance.now() - start < options.limit)) continue;
    // With no time left to tell a clock from a reaction, the change is listed and the caller can judge.
    const changed = awaitsTick ? [...changes.changed, ...unsure] : changes.changed;
    timeline.finish();
    const transient = outcome === 'same' ? transientIn(op.vision, timeline, initial, after) : [];
    const hasShown = transient.some(({ isCertain }) => isCertain);
    return {
      after,
      outcome,
      changes: { ...changes, changed },
      transient,
      reacted: reacted || hasShown,
      settled,
      last: current,
    };
  }
}

export async function settle(op: Operation, given: InitialState, options: SettleOptions): Promise<Report> {
  const start = performance.now();
  const initial = withMotion(op, given);
  const glanced = await glance(op, initial, options).catch((error: unknown) =>
    hasCode(error, 'WINDOW_NOT_FOUND') ? undefined : Promise.reject(error),
  );
  if (glanced) return { ...glanced, waited: Math.round(performance.now() - start) };
  const captures = new Captures();
  const { last, ...report } = await watch(op, initial, options, captures);
  const { after, outcome } = report;
  const { appeared, disappeared, changed, repainted } = report.changes;
  // A wordless region that comes or goes may be scenery, and then does not say what the action did.
  const isVague = [...appeared, ...disappeared].every((item) => isRegion(item) && !item.name);
  const isUntold = !report.reacted || (outcome === 'same' && isVague && changed.length + repainted.length === 0);
  const watched = isUntold && options.patience > 0 && captures.since(initial);
  if (watched) {
    const explained = [...appeared, ...disappeared, ...last.changes.changed.flatMap(({ item, was }) => [item, was])];
    const redrawn = findRedrawn(op.vision, [initial.now, after], watched, { explained, visited: options.pointer });
    report.changes = { ...report.changes, repainted: redrawn };
    report.reacted ||= redrawn.length > 0;
  }
  const isLastWindow = outcome === 'closed' && isSameWindow(after.window, initial.now.window);
  const exited = isLastWindow && (await hasExited(op, after.window));
  return { ...report, waited: Math.round(performance.now() - start), outcome: exited ? 'exited' : outcome };
}
