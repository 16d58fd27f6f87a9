// The questions of `when`, `until` and a handler. "Could not be read" is never taken for "not there".
import { hasCode, TapsightError } from '../../core/errors.ts';
import type { Look } from '../../core/look/look.ts';
import { sleep } from '../../core/time.ts';
import type { Finding } from '../../engine/check/conditions.ts';
import { isPoint, selectorOf } from '../file/vocabulary.ts';
import type { PlannedStep } from './plan.ts';
import type { StepWindow } from './step-window.ts';

const INTERVAL_MS = 100;

interface Waits {
  /** How long the answer may take to become a yes. */
  readonly forYes: number;
  /** How long it may stay unknown. */
  readonly forAnswer: number;
}

const targetOf = ({ places: { target, until } }: PlannedStep): ReturnType<typeof selectorOf> => {
  const named = until ?? target;
  return named === undefined || isPoint(named) ? {} : selectorOf(named);
};

export function isEqualText({ places: { target }, args: { equals } }: PlannedStep): boolean {
  const plain = (text: unknown): string => String(text).normalize('NFC').trim().toLowerCase();
  return plain(target) === plain(equals);
}

/** The last finding, which is `met` or `unmet`. An app that the step names itself, and that has no window, shows nothing. */
export async function ask(window: StepWindow, step: PlannedStep, { forYes, forAnswer }: Waits): Promise<Finding> {
  const { app, device: _device, times: _times, ...check } = step.args;
  const probe = await window.probe({ ...check, ...targetOf(step) });
  const start = performance.now();
  for (;;) {
    const isClosed = app !== undefined && !(await window.host.hasWindow({ ...window.surface }));
    const finding = isClosed
      ? ({ verdict: check.gone ? 'met' : 'unmet', says: `${app} has no window` } as const)
      : await probe();
    const waited = performance.now() - start;
    if (finding.verdict === 'met' || (finding.verdict === 'unmet' && waited >= forYes)) return finding;
    if (waited >= Math.max(forYes, forAnswer) && !finding.isConfirming) {
      throw new TapsightError('EXPECTATION_FAILED', `It is unknown whether the check passes: ${finding.says}.`, {
        hint: 'Narrow the target, or check something else.',
        details: { reason: 'unknown' },
      });
    }
    await sleep(INTERVAL_MS, window.host.client.signal);
  }
}

/** Looks for popups. Handlers that look at one window in one way share a look. */
export class PopupSearch {
  readonly #looks = new Map<string, Look | undefined>();

  async shows(window: StepWindow, handler: PlannedStep): Promise<boolean> {
    const selector = targetOf(handler);
    const { region, icon, image } = selector;
    const key = JSON.stringify([window.argsWith({ region }), Boolean(icon ?? image)]);
    if (!this.#looks.has(key)) this.#looks.set(key, await window.peek(selector).catch(ifNothingToSee));
    const look = this.#looks.get(key);
    const found = look ? await window.matchesIn(look, selector) : [];
    // A page keeps a banner that it has slid away.
    return found.some(({ states }) => !states.includes('offscreen'));
  }
}

/** The step itself reports what is wrong with its window. */
function ifNothingToSee(error: unknown): undefined {
  if (hasCode(error, 'APP_NOT_FOUND', 'WINDOW_NOT_FOUND', 'APP_EXITED', 'AMBIGUOUS_TARGET', 'NOT_ACTIONABLE'))
    return undefined;
  throw error;
}
