// Whether an app still handles its events. A frozen one keeps its last picture on the screen, and that picture would pass
// for a window at rest, for a text that is gone and for an action that changed nothing.
import { Refusal } from '../act/target.ts';
import type { Window } from '../adapter.ts';
import { hasCode, TapsightError } from '../errors.ts';
import type { Look } from '../look/look.ts';
import type { Operation } from '../operation.ts';
import type { Report } from '../report/settle.ts';
import { poll, sleep } from '../time.ts';
import type { Picture } from '../vision.ts';

/** With the wait for a reaction before it, this comes to the 5 s after which Windows, GNOME and Android call an app hung. */
const HUNG_MS = 4000;
/** A tool that throttles a process stops it for less than this at a time. */
const STOPPED_MS = 1000;
/** An app that answers within a few frames was not busy, so what was seen just before is current. */
const PROMPT_MS = 150;
/** An app that was busy answers before it has drawn what it did. */
const REDRAW_MS = 400;

/** `late`: the app was busy, and has caught up. An app that cannot be asked counts as `prompt`. */
type Answer = 'prompt' | 'late' | 'none';

const isStopped = async ({ adapter }: Operation, window: Window): Promise<boolean> =>
  (await adapter.isStopped?.(window)) ?? false;

const staysStopped = (op: Operation, window: Window): Promise<boolean> =>
  poll(
    () => isStopped(op, window),
    (stopped) => !stopped,
    { timeout: STOPPED_MS, signal: op.signal },
  );

async function isSilent({ adapter }: Operation, window: Window): Promise<boolean> {
  try {
    return (await adapter.responds?.(window)) === false;
  } catch (error) {
    if (hasCode(error, 'WINDOW_NOT_FOUND')) return false;
    throw error;
  }
}

/** Asks the app until it answers or has been silent for long enough to count as hung. */
async function awaitAnswer(op: Operation, window: Window, patience = HUNG_MS): Promise<Answer> {
  const start = performance.now();
  if (await staysStopped(op, window)) return 'none';
  const timing = { timeout: Math.max(HUNG_MS, patience), signal: op.signal };
  if (
    await poll(
      () => isSilent(op, window),
      (silent) => !silent,
      timing,
    )
  )
    return 'none';
  return performance.now() - start > PROMPT_MS ? 'late' : 'prompt';
}

const NOT_RESPONDING = 'not-responding';
const HINT = 'If it is only busy, `wait --stable --timeout MS` waits for it. `close-app --force` ends it.';

/** Input would wait in a stopped app's queue, and take effect whenever the app goes on. */
export async function requireRunning(op: Operation, window: Window): Promise<void> {
  if (!(await staysStopped(op, window))) return;
  throw new TapsightError('APP_UNRESPONSIVE', `${window.app} is not responding. Nothing was sent.`, {
    hint: HINT,
    details: { reason: NOT_RESPONDING },
  });
}

/** For a check that has run out of time: a frozen app is the cause, and a longer timeout may be no cure. */
export async function requireResponsive(op: Operation, seen: Look): Promise<void> {
  if ((await awaitAnswer(op, seen.window)) !== 'none') return;
  const message = `${seen.window.app} is not responding, so its state is unknown. Its window shows an old picture.`;
  throw new Refusal('APP_UNRESPONSIVE', message, { hint: HINT, details: { reason: 'unknown' }, fresh: seen });
}

/** Whether a window that stood still has been drawn on since the last look at it. */
async function hasWoken(op: Operation, before: Look, after: Look): Promise<boolean> {
  const isSame = (a?: Picture, b?: Picture): boolean =>
    a !== undefined && b !== undefined && Buffer.compare(a.data, b.data) === 0;
  if (op.adapter.traits.slowCapture || !isSame(before.picture, after.picture)) return false;
  // A game answers before it draws, and has played a whole frame by the time of its second answer.
  await isSilent(op, after.window);
  return !isSame(after.picture, await op.frames.after(after.window, performance.now()));
}

/**
 * The report that `watch` makes of an action, unless the app is frozen. If the app was only busy, it is watched again once
 * it has caught up. `patience` can only lengthen the wait for that, and `isDue` says that a reaction is still to be seen.
 */
export async function reportUnlessFrozen(
  op: Operation,
  watch: () => Promise<Report>,
  { before, patience, isDue }: { readonly before: Look; readonly patience: number; readonly isDue: boolean },
): Promise<Report> {
  const report = await watch();
  const { window, unknown } = report.after;
  const isInDoubt = report.outcome === 'same' && (!report.settled || (isDue && !report.reacted));
  const answer = isInDoubt ? await awaitAnswer(op, window, patience) : 'prompt';
  // On a slow machine the app may have caught up between the last picture and the question.
  const wasBusy =
    answer === 'late' ||
    (isInDoubt && !report.reacted && answer === 'prompt' && (await hasWoken(op, before, report.after)));
  if (answer !== 'none') return wasBusy && (!report.reacted || unknown) ? watch() : report;
  throw new TapsightError('APP_UNRESPONSIVE', `The input was sent, and ${window.app} is not responding.`, {
    hint: `Do not send it again: the app will act on it if it goes on. ${HINT}`,
    delivery: 'delivered_unverified',
    details: { reason: NOT_RESPONDING },
  });
}

export const isFrozenApp = (error: unknown): boolean =>
  hasCode(error, 'APP_UNRESPONSIVE') && error.details.reason === NOT_RESPONDING;

/** Tells one check, look after look, whether it can rely on what it has just seen. */
export class Liveness {
  #wasSilent = false;

  /**
   * `stale` means that the app was busy and has drawn since, so the next look counts. With `ask` false, the app is not
   * made to answer: only the system is asked whether it is stopped.
   */
  async of(op: Operation, window: Window, ask: boolean): Promise<'live' | 'stale' | 'frozen'> {
    const start = performance.now();
    if ((await isStopped(op, window)) || (ask && (await isSilent(op, window)))) {
      this.#wasSilent = true;
      return 'frozen';
    }
    const wasBusy = this.#wasSilent || performance.now() - start > PROMPT_MS;
    this.#wasSilent = false;
    if (!ask || !wasBusy) return 'live';
    await sleep(REDRAW_MS, op.signal);
    // A slow game has played a whole frame by the time of its second answer.
    this.#wasSilent = await isSilent(op, window);
    return this.#wasSilent ? 'frozen' : 'stale';
  }
}
