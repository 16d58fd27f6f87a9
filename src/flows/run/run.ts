// A run: the rounds of a plan in turn, under a journal, up to the first that fails.
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { type Context, findCommand } from '../../commands/command.ts';
import { inert } from '../../commands/render/text.ts';
import { type Failure, TapsightError } from '../../core/errors.ts';
import { type LookData, marksOf } from '../../core/look/published.ts';
import { cancelled, sleep } from '../../core/time.ts';
import { DEFAULT_FRAME_MB } from '../../trace/trace.ts';
import { Journal } from './journal.ts';
import type { Plan, PlannedStep, Round } from './plan.ts';
import { Player, type Setting } from './player.ts';
import { writeReports } from './reports.ts';
import type { Reports, RoundResult, RunData } from './result.ts';
import { type Resuming, takeUp } from './resume.ts';
import { localTime } from './schedule.ts';

/** Timers stand still while a laptop sleeps, so a long wait keeps checking the clock. */
const CLOCK_CHECK_MS = 1000;
/** A line of progress must not wrap, or the next one cannot replace it. */
const PROGRESS_WIDTH = 60;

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

class Run {
  readonly id = randomUUID().slice(0, 8);
  readonly #context: Context;
  readonly #plan: Plan;
  readonly #journal: Journal;
  readonly #setting: Setting;
  readonly #evidence: string;
  #hasStarted = false;

  constructor(context: Context, plan: Plan, journal: Journal, { app, pid, device, updateBaselines = false }: Running) {
    const { flow } = plan;
    this.#context = context;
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

  async awaitTurn({ due, label }: Round): Promise<void> {
    while (due && Date.now() < due.at) {
      this.#tell(`waiting until ${due.text} for ${label}`);
      await sleep(Math.min(CLOCK_CHECK_MS, due.at - Date.now()), this.#context.client.signal);
    }
  }

  async play(round: Round): Promise<RoundResult> {
    const { ledger, client, commands } = this.#context;
    const began = performance.now();
    const opening = this.#hasStarted || (await this.#isAppOpen(round)) ? [] : round.start;
    this.#hasStarted = true;
    const steps = [...opening, ...round.steps];
    const result = (more: Pick<RoundResult, 'status'> & Partial<RoundResult>): RoundResult => ({
      index: round.index,
      label: round.label,
      ms: Math.round(performance.now() - began),
      ...more,
    });
    const skipped: string[] = [];
    let [isAnnounced, hasSent] = [false, false];
    for (const [at, step] of steps.entries()) {
      const { name } = step.kind.syntax;
      const isOwn = at >= opening.length;
      this.#tell(
        `${this.#plan.rounds.indexOf(round) + 1}/${this.#plan.rounds.length} · step ${at + 1}/${steps.length} ${name} · ${round.label}`,
      );
      const player = new Player(this.#context, step, this.#setting, {
        run: this.id,
        round: round.label,
        step: basename(step.place),
      });
      let failure: TapsightError | undefined;
      try {
        if (client.signal.aborted) throw cancelled();
        if (isOwn && !isAnnounced && findCommand(commands, name)?.effect === 'acts') {
          this.#journal.mark('sending', round);
          isAnnounced = true;
        }
        if (!(await player.play())) skipped.push(step.place);
      } catch (thrown) {
        failure = TapsightError.from(thrown);
      }
      if (player.delivery !== 'not_delivered') [ledger.delivery, hasSent] = ['delivered_unverified', hasSent || isOwn];
      if (!failure) continue;
      if (isAnnounced && !hasSent) this.#journal.mark('unsent', round);
      return result({ status: 'failed', skipped, error: await this.#explain(failure, step, round, player) });
    }
    this.#journal.mark('done', round);
    return result({ status: 'done', skipped });
  }

  #tell(text: string): void {
    this.#context.client.progress(inert(text).slice(0, PROGRESS_WIDTH));
  }

  async #isAppOpen({ start }: Round): Promise<boolean> {
    const { app, pid, device } = this.#setting.surface;
    if (start.length === 0 || (app ?? pid) === undefined) return false;
    const { envelope } = await this.#context.dispatch({ command: 'list-windows', args: { app, pid, device } });
    return envelope.ok && (envelope.data as { windows: unknown[] }).windows.length > 0;
  }

  /** Adds the place, and a marked picture of the window that outlasts the session. */
  async #explain(error: TapsightError, step: PlannedStep, round: Round, player: Player): Promise<Failure> {
    const { session, client } = this.#context;
    const keepEvidence = async (): Promise<string | undefined> => {
      if (error.details.actual) return this.#evidence;
      const given = error.details.look as LookData | undefined;
      const own = given && (await session.looks.get(given.id));
      const look = own?.picture ? own : await session.looks.get((await player.screenshot()).id);
      const picture = session.trace.pictureOf(look);
      if (picture)
        await session.platform.vision.save(picture, this.#evidence, {
          marks: marksOf({ ...look, options: { mode: 'auto' } }),
        });
      return picture && this.#evidence;
    };
    // The window may be what is missing, and then there is nothing to show.
    const evidence = client.signal.aborted ? undefined : await keepEvidence().catch(() => undefined);
    const message = `${step.place} (${step.kind.syntax.name}, ${round.label}): ${error.message}`;
    // A command's own hints are about refs and flags, which a flow does not have.
    const hint = HINTS[error.code] ?? error.hint;
    const failure = { ...error.toJSON(), message, hint: evidence ? `${hint} See ${evidence}` : hint };
    return session.trace.secrets.withhold({ ...failure, details: { ...error.details, step: step.place, evidence } });
  }
}

const HINTS: Partial<Record<Failure['code'], string>> = {
  ELEMENT_NOT_FOUND: "Mend the step's target, or give it a longer `timeout`.",
  AMBIGUOUS_TARGET: 'Narrow the target with role, near or nth, or choose among apps with --pid.',
};

async function playAll(run: Run, { rounds }: Plan, over: ReadonlySet<string>, wait: boolean): Promise<RoundResult[]> {
  const results: RoundResult[] = [];
  let hasFailed = false;
  for (const round of rounds) {
    const { index, label } = round;
    if (hasFailed || over.has(round.id)) {
      results.push({ index, label, ms: 0, status: over.has(round.id) ? 'earlier' : 'not_run' });
      continue;
    }
    if (wait) await run.awaitTurn(round);
    results.push(await run.play(round));
    hasFailed = results.at(-1)?.status === 'failed';
  }
  return results;
}

export async function runPlan(context: Context, plan: Plan, running: Running): Promise<RunData> {
  const { trace, held } = context.session;
  const journal = new Journal(running.journal);
  const [budget, heldBefore] = [trace.frameBudget, held.names().length];
  try {
    const over = takeUp(journal, plan, running, running.started ?? localTime(new Date()));
    if (running.report) trace.frameBudget ||= DEFAULT_FRAME_MB * 2 ** 20;
    const run = new Run(context, plan, journal, running);
    const started = new Date().toISOString();
    const rounds = await playAll(run, plan, over, running.wait ?? true);
    const error = rounds.find((round) => round.error)?.error;
    if (!error) journal.finish();
    // A key that a failed round left down would go on walking.
    else if (held.names().length > heldBefore) await context.dispatch({ command: 'release', args: {} });

    const { junit, report } = running;
    const data = { flow: plan.flow.file, name: plan.flow.name, started, rounds, journal: journal.file, junit, report };
    writeReports(data, run.id, trace.list().at(-1));
    if (!error) return data;
    const done = rounds.filter(({ status }) => status === 'done' || status === 'earlier').length;
    const progress = rounds.length > 1 ? ` ${done} of ${rounds.length} rounds are done.` : '';
    const brief = rounds.map(({ error: _error, ...round }) => round);
    throw TapsightError.of({
      ...error,
      message: error.message + progress,
      details: { ...error.details, run: { ...data, rounds: brief } },
    });
  } finally {
    trace.frameBudget = budget;
    journal.close();
  }
}
