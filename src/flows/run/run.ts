// A run: the rounds of a plan in turn, under a journal, and the files and the answer that tell of them.
import { randomUUID } from 'node:crypto';
import { badArgs, type Failure, hasCode, TapsightError } from '../../core/errors.ts';
import { counted, fields, inert } from '../../core/wording.ts';
import { requireReplaceable, writeCollected } from './collect.ts';
import type { Host } from './host.ts';
import { Journal } from './journal.ts';
import { checkRounds, type Plan, type Round } from './plan.ts';
import { writeReports } from './reports.ts';
import {
  MAX_LISTED,
  type Reports,
  type RoundResult,
  type RunData,
  renderValues,
  renderWritten,
  tallyOf,
} from './result.ts';
import { type Progress, type Resuming, takeUp } from './resume.ts';
import { RoundKey } from './round-key.ts';
import { type Playing, Rounds } from './rounds.ts';
import { localTime } from './schedule.ts';

/** After one of these, every later round would fail in the same way. */
const FATAL = [
  'DEVICE_NOT_FOUND',
  'POLICY_DENIED',
  'PERM_DENIED',
  'STORAGE_FAILED',
  'MODEL_UNAVAILABLE',
  'APP_UNRESPONSIVE',
];
/** The collected file is written anew each time, so a run of quick rounds does not write it after every one. */
const COLLECT_MS = 2000;

export interface Running extends Resuming, Reports, Partial<Playing> {
  readonly journal: string;
  readonly keepGoing?: boolean | undefined;
  /** False runs each round at once, whenever it is due. */
  readonly wait?: boolean | undefined;
  /** What a new journal gives as its start. */
  readonly started?: string;
  /** How to go on with a run that has stopped, as in "run the same command with --resume". */
  readonly resuming?: string;
}

const unplayed = ({ id, index, label }: Round, over: Progress): RoundResult => ({
  ...{ index, label, status: 'not_run', ms: 0 },
  ...over.get(id),
});

const doneIn = (rounds: readonly RoundResult[]): number =>
  rounds.filter(({ status }) => status === 'done' || status === 'earlier').length;

/** Fills in `results`, and gives what stopped a run that should have gone on. */
async function playAll(
  host: Host,
  player: Rounds,
  plan: Plan,
  results: RoundResult[],
  running: Running,
): Promise<Failure | undefined> {
  const { keepGoing, wait = true, resuming, collect } = running;
  let collectedAt = 0;
  for (const [at, round] of plan.rounds.entries()) {
    if (results[at]?.status !== 'not_run') continue;
    const progress = `${doneIn(results)} of ${counted(results.length, 'round')} done`;
    if (resuming) host.client.onInterrupt(`Stopped in ${inert(round.label)}, with ${progress}. To go on, ${resuming}.`);
    if (wait) await player.awaitDue(round);
    const { result, isReady } = await player.play(round);
    // A round that could not begin is not to blame for the one before it.
    if (!isReady && results.some(({ error }) => error)) return result.error;
    results[at] = result;
    const { error } = result;
    if (error && (!keepGoing || !isReady || FATAL.includes(error.code) || host.client.signal.aborted)) break;
    if (!collect || performance.now() - collectedAt < COLLECT_MS) continue;
    collectedAt = performance.now();
    try {
      writeCollected(collect, plan, results);
    } catch (thrown) {
      // On Windows, a spreadsheet locks the file that it shows. The journal has the values, and the last write says so.
      if (!hasCode(thrown, 'STORAGE_FAILED')) throw thrown;
    }
  }
  return undefined;
}

/** One error for all the rounds that failed. `stop` is what went wrong after the last of them. */
function failureOf(data: RunData, running: Running, stop: Failure | undefined): TapsightError | undefined {
  const { rounds } = data;
  const failed = rounds.filter((round) => round.error);
  const error = failed[0]?.error;
  if (!error) return undefined;
  const isSummary = running.keepGoing && rounds.length > 1;
  const lineOf = ({ error: own, inputs, values }: RoundResult): string =>
    fields(own?.message, renderValues({ ...inputs, ...values }));
  const failures = [
    ...(isSummary ? failed.slice(0, MAX_LISTED).map(lineOf) : []),
    ...(failed.length > MAX_LISTED ? [`and ${failed.length - MAX_LISTED} more`] : []),
    ...(stop ? [`then: ${stop.message}`] : []),
    ...(isSummary ? renderWritten(data) : []),
  ];
  const goOn = running.resuming ? ` To go on, ${running.resuming}.` : '';
  const progress = rounds.length > 1 ? ` ${doneIn(rounds)} of ${rounds.length} rounds are done.${goOn}` : '';
  const brief = ({ error: own, ...round }: RoundResult): object => {
    const { look: _look, changes: _changes, ...details } = own?.details ?? {};
    return { ...round, error: own && { ...own, details } };
  };
  const { step, evidence, reason, cause } = error.details;
  return TapsightError.of({
    ...error,
    message: isSummary ? `${tallyOf(rounds)}.` : error.message + progress,
    hint: stop?.hint ?? error.hint,
    details: {
      ...(isSummary ? { step, evidence, reason, cause } : error.details),
      ...(failures.length > 0 && { failures }),
      run: { ...data, rounds: rounds.map(brief) },
    },
  });
}

function requireCollectable({ data }: Plan, file: string): void {
  if (file === data?.path) throw badArgs('--collect names the file of --each.', 'Give another name.');
  requireReplaceable(file);
}

export async function runPlan(host: Host, plan: Plan, running: Running): Promise<RunData> {
  const { trace, session, client } = host;
  const { junit, report, collect, id = randomUUID().slice(0, 8), keepsFrames = report !== undefined } = running;
  await checkRounds(plan, client.signal);
  if (collect) requireCollectable(plan, collect);
  const journal = new Journal(running.journal, new RoundKey(session.address.home));
  try {
    const over = takeUp(journal, plan, running, running.started ?? localTime(new Date()));
    using player = new Rounds(host, plan, journal, { ...running, id, keepsFrames });
    const { file: flow, name } = plan.flow;
    const facts = { flow, name, started: new Date().toISOString(), journal: journal.file, junit, report, collect };
    const rounds = plan.rounds.map((round) => unplayed(round, over));
    const write = (folder?: string): RunData => {
      const data = { ...facts, rounds: session.secrets.withhold(rounds) };
      writeReports(data, id, folder);
      if (collect) writeCollected(collect, plan, data.rounds);
      return data;
    };
    // A path that cannot be written shows now, and a crash leaves no report of an earlier run that passed.
    write();
    const stop = await playAll(host, player, plan, rounds, running);
    const hasFailed = rounds.some((round) => round.error);
    if (!hasFailed) journal.finish();
    const unreset = await player.finish(hasFailed);
    const data = write(trace.list().at(-1));
    const failure = failureOf(data, running, stop ?? unreset);
    if (failure) throw failure;
    return data;
  } finally {
    journal.close();
  }
}
