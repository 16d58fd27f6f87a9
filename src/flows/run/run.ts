// A run: the rounds of a plan in turn, under a journal, up to the first that fails.
import { randomUUID } from 'node:crypto';
import { chmodSync } from 'node:fs';
import { basename } from 'node:path';
import { type Failure, TapsightError } from '../../core/errors.ts';
import { marksOf } from '../../core/look/published.ts';
import { cancelled, sleep } from '../../core/time.ts';
import { fields, inert } from '../../core/wording.ts';
import { endLaunch } from '../../engine/resolve/app-end.ts';
import type { Launch } from '../../session/current-app.ts';
import { PRIVATE } from '../../session/files.ts';
import type { Host } from './host.ts';
import { Journal } from './journal.ts';
import { checkRounds, type Plan, type PlannedStep, type Round } from './plan.ts';
import { Player, type Setting } from './player.ts';
import { writeReports } from './reports.ts';
import type { Reports, RoundResult, RunData } from './result.ts';
import { type Progress, type Resuming, takeUp } from './resume.ts';
import { RoundKey } from './round-key.ts';
import { localTime } from './schedule.ts';

/** Timers stand still while a laptop sleeps, so a long wait keeps checking the clock. */
const CLOCK_CHECK_MS = 1000;
/** A line of progress must not wrap, or the next one cannot replace it. */
const PROGRESS_WIDTH = 60;

/** A command's own hints speak of refs and flags, which a flow does not have. */
const HINTS: Partial<Record<Failure['code'], string>> = {
  ELEMENT_NOT_FOUND: "Mend the step's target, or give it a longer `timeout`.",
  TIMEOUT: "Mend the step's target, or give it a longer `timeout`.",
  EXPECTATION_FAILED: 'If the app is only slow, give the step a longer `timeout`.',
  AMBIGUOUS_TARGET: 'Narrow the target with role, near or nth, or choose among apps with --pid.',
};

export interface Running extends Resuming, Reports {
  readonly journal: string;
  readonly app?: string | undefined;
  readonly pid?: number | undefined;
  readonly device?: string | undefined;
  readonly updateBaselines?: boolean | undefined;
  /** False runs each round at once, whenever it is due. */
  readonly wait?: boolean | undefined;
  /** What a new journal gives as its start. */
  readonly started?: string;
}

interface Played {
  readonly skipped: readonly string[];
  readonly hasSent: boolean;
  readonly error?: Failure;
}

class Run implements Disposable {
  readonly id = randomUUID().slice(0, 8);
  readonly #host: Host;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #setting: Setting;
  readonly #evidence: string;
  readonly #keepsFrames: boolean;
  readonly #launches: Launch[] = [];
  #hasStarted = false;
  #heldBefore = 0;
  #turn: Disposable | undefined;

  constructor(host: Host, plan: Plan, journal: Journal, running: Running) {
    const { app, pid, device, updateBaselines = false } = running;
    this.#keepsFrames = running.report !== undefined;
    const { flow } = plan;
    this.#host = host;
    this.#plan = plan;
    this.#journal = journal;
    this.#evidence = `${journal.file.replace(/\.jsonl$/, '')}-failure.png`;
    const surface = {
      app: app ?? (pid ? undefined : flow.app),
      pid,
      device: device ?? flow.device ?? (flow.app && 'desktop'),
    };
    this.#setting = { surface, timeout: flow.timeout, updateBaselines, actual: this.#evidence };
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

  async play(round: Round): Promise<RoundResult> {
    const outcome = await this.#play(round).catch((thrown: unknown) => ({
      skipped: [],
      ms: 0,
      error: TapsightError.from(thrown).toJSON(),
    }));
    const { skipped, error, ms } = outcome;
    return { index: round.index, label: round.label, status: error ? 'failed' : 'done', ms, skipped, error };
  }

  /** After a failure. A key that is left down would go on walking, and a frozen game would keep the pointer. */
  async tidyUp(): Promise<void> {
    const { session } = this.#host;
    if (this.#turn && session.held.names().length > this.#heldBefore) await this.#host.releaseKeys();
    // A private start has no data that anybody could miss.
    for (const launch of this.#launches) if (launch.home) await endLaunch(session, launch);
  }

  /** Gives the session's input back. The next round takes it again. */
  [Symbol.dispose](): void {
    this.#turn?.[Symbol.dispose]();
    this.#turn = undefined;
  }

  async #takeTurn(): Promise<Disposable> {
    const { session, trace, client } = this.#host;
    const { turns, held } = session;
    const turn = await turns.forRun(client, `the run of ${inert(basename(this.#plan.flow.file))}`);
    const frames = this.#keepsFrames ? trace.keepingFrames() : undefined;
    if (!this.#hasStarted) this.#heldBefore = held.names().length;
    return {
      [Symbol.dispose]: () => {
        frames?.[Symbol.dispose]();
        turn[Symbol.dispose]();
      },
    };
  }

  async #play(round: Round): Promise<Played & { ms: number }> {
    this.#turn ??= await this.#takeTurn();
    const began = performance.now();
    const { start, steps } = round.prepare();
    const needsStart = !this.#hasStarted && start.length > 0 && !(await this.#isAppOpen());
    this.#hasStarted = true;
    const opening = needsStart ? await this.#playSteps(round, start) : undefined;
    const played = opening?.error ? opening : await this.#playUnderJournal(round, steps);
    return { ...played, ms: Math.round(performance.now() - began) };
  }

  async #playUnderJournal(round: Round, steps: readonly PlannedStep[]): Promise<Played> {
    const played = await this.#playSteps(round, steps, () => this.#journal.mark('sending', round));
    if (!played.error) this.#journal.mark('done', round);
    else if (!played.hasSent) this.#journal.mark('unsent', round);
    return played;
  }

  /** `announce` is called just before the first step that can send input. */
  async #playSteps(round: Round, steps: readonly PlannedStep[], announce?: () => void): Promise<Played> {
    const { session, client, sendsInput, forStep } = this.#host;
    const { rounds } = this.#plan;
    const firstAction = steps.find(({ kind }) => sendsInput(kind.syntax.name));
    const skipped: string[] = [];
    let hasSent = false;
    for (const [at, step] of steps.entries()) {
      const progress = `${rounds.indexOf(round) + 1}/${rounds.length}`;
      this.#tell(fields(progress, `step ${at + 1}/${steps.length} ${step.kind.syntax.name}`, round.label));
      if (step === firstAction) announce?.();
      const commands = forStep({ run: this.id, round: round.label, step: basename(step.place) });
      const player = new Player(this.#host, commands, step, this.#setting);
      const [earlier] = session.launches;
      const outcome = client.signal.aborted ? cancelled() : await player.play().catch(TapsightError.from);
      const [latest] = session.launches;
      if (latest && latest !== earlier) this.#launches.push(latest);
      hasSent ||= commands.delivery !== 'not_delivered';
      if (outcome === 'skipped') skipped.push(step.place);
      else if (outcome !== 'done')
        return { skipped, hasSent, error: await this.#explain(outcome, step, round, player) };
    }
    return { skipped, hasSent };
  }

  #tell(text: string): void {
    this.#host.client.progress(inert(text).slice(0, PROGRESS_WIDTH));
  }

  async #isAppOpen(): Promise<boolean> {
    const { surface } = this.#setting;
    return (surface.app ?? surface.pid) !== undefined && this.#host.hasWindow(surface);
  }

  /** Adds the place, and a marked picture of the window that outlasts the session. */
  async #explain(error: TapsightError, step: PlannedStep, round: Round, player: Player): Promise<Failure> {
    const { session, trace, client, lookOf } = this.#host;
    const keepEvidence = async (): Promise<string | undefined> => {
      if (error.details.actual) return this.#evidence;
      const own = await lookOf(error);
      const look = own?.picture ? own : await session.looks.get((await player.screenshot()).id);
      const picture = trace.pictureOf(look);
      if (picture)
        await session.platform.vision.save(picture, this.#evidence, {
          marks: marksOf({ ...look, options: { mode: 'auto' } }),
        });
      if (picture) chmodSync(this.#evidence, PRIVATE);
      return picture && this.#evidence;
    };
    // The window may be what is missing, and then there is nothing to show.
    const hasEnded = client.signal.aborted || error.code === 'APP_EXITED';
    const evidence = hasEnded ? undefined : await keepEvidence().catch(() => undefined);
    const message = `${step.place} (${step.kind.syntax.name}, ${round.label}): ${error.message}`;
    const hint = (!error.details.actual && HINTS[error.code]) || error.hint;
    const failure = { ...error.toJSON(), message, hint: evidence ? `${hint} See ${evidence}` : hint };
    return session.secrets.withhold({ ...failure, details: { ...error.details, step: step.place, evidence } });
  }
}

const unplayed = ({ id, index, label }: Round, over: Progress): RoundResult => ({
  index,
  label,
  status: over.get(id) ?? 'not_run',
  ms: 0,
});

async function playAll(run: Run, { rounds }: Plan, over: Progress, wait: boolean): Promise<RoundResult[]> {
  const results = rounds.map((round) => unplayed(round, over));
  for (const [at, round] of rounds.entries()) {
    if (over.has(round.id)) continue;
    if (wait) await run.awaitDue(round);
    results[at] = await run.play(round);
    if (results[at].error) break;
  }
  return results;
}

export async function runPlan(host: Host, plan: Plan, running: Running): Promise<RunData> {
  const { trace, session } = host;
  await checkRounds(plan, host.client.signal);
  const journal = new Journal(running.journal, new RoundKey(session.address.home));
  try {
    const over = takeUp(journal, plan, running, running.started ?? localTime(new Date()));
    using run = new Run(host, plan, journal, running);
    const { junit, report } = running;
    const facts = {
      flow: plan.flow.file,
      name: plan.flow.name,
      started: new Date().toISOString(),
      journal: journal.file,
      junit,
      report,
    };
    // A path that cannot be written shows now, and a crash leaves no report of an earlier run that passed.
    writeReports({ ...facts, rounds: plan.rounds.map((round) => unplayed(round, over)) }, run.id);
    const rounds = await playAll(run, plan, over, running.wait ?? true);
    const error = rounds.find((round) => round.error)?.error;
    if (!error) journal.finish();
    else await run.tidyUp();

    const data = { ...facts, rounds };
    writeReports(data, run.id, trace.list().at(-1));
    if (!error) return data;
    const done = rounds.filter(({ status }) => status === 'done' || status === 'earlier').length;
    const progress =
      rounds.length > 1 ? ` ${done} of ${rounds.length} rounds are done, and --resume goes on from there.` : '';
    const brief = rounds.map(({ error: _error, ...round }) => round);
    throw TapsightError.of({
      ...error,
      message: error.message + progress,
      details: { ...error.details, run: { ...data, rounds: brief } },
    });
  } finally {
    journal.close();
  }
}
