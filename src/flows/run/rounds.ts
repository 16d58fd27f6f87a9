// Playing rounds: starting the app, a round's steps under the journal, and the reset that follows it.
import { basename } from 'node:path';
import { type Failure, TapsightError } from '../../core/errors.ts';
import { sleep } from '../../core/time.ts';
import { fields, inert } from '../../core/wording.ts';
import { clearUpAfter } from './clear-up.ts';
import { explain } from './failure.ts';
import type { Host } from './host.ts';
import type { Journal } from './journal.ts';
import { Launches } from './launches.ts';
import type { Plan, PlannedRound, PlannedStep, Round } from './plan.ts';
import type { RoundResult } from './result.ts';
import { Sequence } from './sequence.ts';
import type { Surface } from './step-window.ts';

/** Timers stand still while a laptop sleeps, so a long wait keeps checking the clock. */
const CLOCK_CHECK_MS = 1000;
/** A line of progress must not wrap, or the next one cannot replace it. */
const PROGRESS_WIDTH = 60;

export interface Playing extends Surface {
  /** Marks the run's commands in the trace. */
  readonly id: string;
  readonly updateBaselines?: boolean | undefined;
  readonly keepsFrames: boolean;
  /** The name of the test that the run is. A test starts its app afresh, and ends it. */
  readonly test?: string | undefined;
}

interface Played {
  readonly sequence: Sequence;
  readonly error: Failure | undefined;
}

export class Rounds implements Disposable {
  readonly #host: Host;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #playing: Playing;
  readonly #surface: Surface;
  readonly #launches: Launches;
  /** The round that was played last, until the reset after it. */
  #unreset: (Played & { readonly round: Round }) | undefined;
  #isStarted = false;
  #heldBefore: number | undefined;
  #turn: Disposable | undefined;

  constructor(host: Host, plan: Plan, journal: Journal, playing: Playing) {
    const { app, pid, device, test } = playing;
    const { flow } = plan;
    this.#host = host;
    this.#plan = plan;
    this.#journal = journal;
    this.#playing = playing;
    this.#launches = new Launches(host.session, test !== undefined);
    this.#surface = {
      app: app ?? (pid ? undefined : flow.app),
      pid,
      device: device ?? flow.device ?? (flow.app || test ? 'desktop' : undefined),
    };
  }

  /** Ends early if the caller goes, and the round then fails before its first step. */
  async awaitDue({ due, label }: Round): Promise<void> {
    const { signal } = this.#host.client;
    while (due && Date.now() < due.at && !signal.aborted) {
      this[Symbol.dispose]();
      this.#tell(`waiting until ${due.text} for ${label}`);
      await sleep(Math.min(CLOCK_CHECK_MS, due.at - Date.now()));
    }
  }

  /** `isReady` is false if the app could not be brought to the round's first step. No later round could begin either. */
  async play(round: Round): Promise<{ result: RoundResult; isReady: boolean }> {
    const { index, label } = round;
    let began = performance.now();
    const failed = (error: Failure): RoundResult => {
      const [ms, inputs] = [Math.round(performance.now() - began), round.inputs()];
      return { index, label, status: 'failed', ms, skipped: [], inputs, error };
    };
    try {
      this.#turn ??= await this.#takeTurn();
      began = performance.now();
      const planned = round.prepare();
      const unready = await this.#getReady(round, planned);
      if (unready) return { result: failed(unready), isReady: false };
      const { sequence, error } = await this.#playUnderJournal(round, planned);
      const own = { skipped: sequence.skipped, handled: sequence.handled, values: valuesOf(sequence) };
      const done = { index, label, status: 'done', ms: Math.round(performance.now() - began) } as const;
      return { result: { ...(error ? failed(error) : done), ...own }, isReady: true };
    } catch (thrown) {
      return { result: failed(TapsightError.from(thrown).toJSON()), isReady: false };
    }
  }

  /** Gives the failure of the reset, if the last round failed and its reset did too. */
  async finish(hasFailed: boolean): Promise<Failure | undefined> {
    const { error } = this.#unreset ?? {};
    const mayReset = error && error.code !== 'APP_EXITED' && this.#plan.flow.reset.length > 0;
    const fault = mayReset && !this.#host.client.signal.aborted ? await this.#reset() : undefined;
    if (hasFailed) await this.#releaseKeys();
    if (hasFailed || this.#playing.test !== undefined) await this.#launches.end();
    return fault;
  }

  /** Gives the session's input back. The next round takes it again. */
  [Symbol.dispose](): void {
    this.#turn?.[Symbol.dispose]();
    this.#turn = undefined;
  }

  /** A key that is left down would go on walking, and a frozen game would keep the pointer. */
  async #releaseKeys(): Promise<void> {
    if (this.#turn && this.#host.session.held.names().length > (this.#heldBefore ?? 0)) await this.#host.releaseKeys();
  }

  async #takeTurn(): Promise<Disposable> {
    const { session, trace, client } = this.#host;
    const turn = await session.turns.forRun(client, `the run of ${inert(basename(this.#plan.flow.file))}`);
    const frames = this.#playing.keepsFrames ? trace.keepingFrames() : undefined;
    this.#heldBefore ??= session.held.names().length;
    return {
      [Symbol.dispose]: () => {
        frames?.[Symbol.dispose]();
        turn[Symbol.dispose]();
      },
    };
  }

  /** Resets after the round before, and starts the app if it is not open. */
  async #getReady(round: Round, { start, handlers }: PlannedRound): Promise<Failure | undefined> {
    const last = this.#unreset;
    const hasExited = last?.error?.code === 'APP_EXITED';
    const startsAgain = hasExited && start.length > 0;
    if (hasExited && (startsAgain ? !this.#launches.haveEnded : this.#plan.flow.reset.length === 0)) {
      const hint =
        'Start the app again and add --resume. With a `start` that opens one app, the flow does that itself.';
      return new TapsightError('APP_EXITED', `${round.label} cannot begin, since an app has ended.`, { hint }).toJSON();
    }
    if (startsAgain) this.#unreset = undefined;
    const fault = await this.#reset();
    if (fault || start.length === 0) return fault;
    const isNamed = (this.#surface.app ?? this.#surface.pid) !== undefined;
    const isOpen = async (): Promise<boolean> =>
      isNamed && this.#host.hasWindow({ ...this.#launches.pinned(this.#surface) });
    const isClosed = async (): Promise<boolean> => (isNamed ? !(await isOpen()) : this.#launches.haveEnded);
    const needsStart = this.#isStarted
      ? startsAgain || (this.#plan.flow.reset.length > 0 && (await isClosed()))
      : this.#playing.test !== undefined || !(await isOpen());
    this.#isStarted = true;
    return needsStart ? (await this.#playList(round, start, handlers, 'start')).error : undefined;
  }

  async #reset(): Promise<Failure | undefined> {
    const last = this.#unreset;
    this.#unreset = undefined;
    if (!last) return undefined;
    if (last.error) await this.#releaseKeys();
    const { reset, handlers } = last.round.prepare();
    const fault = reset.length > 0 ? (await this.#playList(last.round, reset, handlers, 'reset')).error : undefined;
    if (fault || !last.error) return fault;
    const commands = this.#host.forStep({ run: this.#playing.id, round: this.#nameOf(last.round), step: 'reset' });
    return clearUpAfter(this.#host, last.sequence, last.round.label, reset.length === 0 ? commands : undefined);
  }

  async #playUnderJournal(round: Round, { steps, handlers }: PlannedRound): Promise<Played> {
    let reached: string | undefined;
    const onAction = ({ place, kind }: PlannedStep): void => {
      const step = `${basename(place)} (${kind.syntax.name})`;
      if (step !== reached) this.#journal.mark('sending', round, { step });
      reached = step;
    };
    const played = await this.#playList(round, steps, handlers, 'steps', onAction);
    this.#unreset = { ...played, round };
    if (!played.error) this.#journal.mark('done', round, { values: valuesOf(played.sequence) });
    else if (!played.sequence.hasSent) this.#journal.mark('unsent', round);
    return played;
  }

  async #playList(
    round: Round,
    steps: readonly PlannedStep[],
    handlers: readonly PlannedStep[],
    part: 'start' | 'steps' | 'reset',
    onAction = (_: PlannedStep): void => {},
  ): Promise<Played> {
    const { flow, rounds } = this.#plan;
    const { id, updateBaselines = false } = this.#playing;
    const name = part === 'reset' ? `the reset after ${round.label}` : round.label;
    const picture = this.#journal.file.replace(
      /(\.jsonl)?$/,
      `-failure-${round.index}${part === 'reset' ? '-reset' : ''}.png`,
    );
    const position = `${rounds.indexOf(round) + 1}/${rounds.length}`;
    const sequence = new Sequence({
      ...{ host: this.#host, surface: this.#surface, launches: this.#launches, handlers, onAction },
      ...{ origin: { run: id, round: this.#nameOf(round) }, timeout: flow.timeout, updateBaselines, actual: picture },
      onStep: (step, at) =>
        this.#tell(fields(position, `step ${at + 1}/${steps.length} ${step.kind.syntax.name}`, this.#nameOf(round))),
    });
    // A round may well begin in a dialog.
    const failure = await sequence.play(steps, { mayLeaveDialog: part !== 'steps' });
    return { sequence, error: failure && (await explain(failure, name, picture)) };
  }

  #nameOf({ label }: Round): string {
    const { test } = this.#playing;
    return test === undefined ? label : this.#plan.rounds.length > 1 ? `${test}, ${label}` : test;
  }

  #tell(text: string): void {
    this.#host.client.progress(inert(text).slice(0, PROGRESS_WIDTH));
  }
}

const valuesOf = ({ variables }: Sequence): RoundResult['values'] =>
  variables.size > 0 ? Object.fromEntries(variables) : undefined;
