// What an earlier run's journal means for this one. The worst fault is to do a round twice.

import { badArgs, TapsightError } from '../../core/errors.ts';
import { counted, fields } from '../../core/wording.ts';
import { type History, type Journal, type Mark, readJournal } from './journal.ts';
import type { Plan } from './plan.ts';
import { MAX_LISTED, type RoundResult, renderValues } from './result.ts';
import type { RoundKey } from './round-key.ts';

export interface Resuming {
  readonly resume?: boolean | undefined;
  readonly restart?: boolean | undefined;
  /** The user's answer about a round whose delivery is uncertain. */
  readonly uncertain?: 'redo' | 'skip' | undefined;
}

const isOver = ({ event }: Mark): boolean => event === 'done' || event === 'skipped';

const stop = (reason: string, message: string, hint: string, more: object = {}): TapsightError =>
  new TapsightError('ACTION_FAILED', `${message} Nothing was sent.`, { hint, details: { reason, ...more } });

/** The rounds of a plan that are not to be played, by their ids. */
export type Progress = ReadonlyMap<string, Pick<RoundResult, 'values'> & { readonly status: 'earlier' | 'skipped' }>;

/** Under another key no row would be recognised, and every round would be done twice. */
function requireOwnKey({ key }: History, { data }: Plan, own: RoundKey): void {
  if (data?.kind !== 'table' || key === own.fingerprint) return;
  throw stop(
    'other-key',
    'The journal was written with another key, so its rows cannot be recognised.',
    `Copy journal.key from the state folder of that run to ${own.file}.`,
  );
}

export function progressOf(history: History | undefined, plan: Plan, key: RoundKey): Progress {
  if (history) requireOwnKey(history, plan, key);
  return new Map(
    plan.rounds.flatMap(({ id }) => {
      const mark = history?.rounds.get(key.hide(id));
      const status = mark?.event === 'done' ? 'earlier' : 'skipped';
      return mark && isOver(mark) ? [[id, { status, values: mark.values }] as const] : [];
    }),
  );
}

/** A round that stopped after input may have been sent. */
export interface Uncertain {
  readonly round: string;
  /** Missing in a journal of version 1. */
  readonly step?: string | undefined;
  /** Missing if its row has been changed or removed since. */
  readonly inputs?: Readonly<Record<string, string>> | undefined;
}

export function uncertainIn(history: History | undefined, plan: Plan, key: RoundKey): Uncertain[] {
  const open = [...(history?.rounds.values() ?? [])].filter(({ event }) => event === 'sending');
  const rounds = new Map(open.length > 0 ? plan.everyRound.map((round) => [key.hide(round.id), round]) : []);
  return open.map(({ round, label, step }) => ({
    round: rounds.get(round)?.label ?? label,
    step,
    inputs: rounds.get(round)?.inputs(),
  }));
}

export const renderUncertain = ({ round, step, inputs }: Uncertain): string =>
  fields(round, renderValues(inputs), step && `got as far as ${step}`);

/** Makes the journal ready for the plan. */
export function takeUp(journal: Journal, plan: Plan, { resume, restart, uncertain }: Resuming, now: string): Progress {
  if (resume && restart) throw badArgs('Both --resume and --restart were given.', 'Give one or the other.');
  if (uncertain && !resume) throw badArgs('--uncertain needs --resume.', 'Add --resume, and leave out --restart.');
  const { file, key } = journal;
  const history = readJournal(file, key);
  const marks = [...(history?.rounds.values() ?? [])];
  const over = marks.filter(isOver);
  const open = marks.filter(({ event }) => event === 'sending');

  if (!resume) {
    // A lone round that failed is a test that is being run again, and there is nothing of it to go on with.
    const hasProgress = over.length > 0 || (open.length > 0 && plan.rounds.length > 1);
    if (hasProgress && !history?.isFinished && !restart) {
      const message = `The run of ${history?.started} stopped after ${counted(over.length, 'round')}.`;
      throw stop('unfinished', message, 'Go on with --resume, or do every round again with --restart.');
    }
    journal.begin(plan.flow.file, now);
    return new Map();
  }

  if (!history) {
    const hint = 'Give the same flow, --each, --shard, --device and session as before, or name the --journal.';
    throw stop('no-journal', 'There is no run to resume.', hint);
  }
  requireOwnKey(history, plan, key);
  const ids = new Set(plan.ids.map((id) => key.hide(id)));
  const lost = plan.data?.kind === 'table' && over.find(({ round }) => !ids.has(round));
  if (lost && plan.rounds.some(({ id }) => !history.rounds.has(key.hide(id)))) {
    const hint = 'Put the row back as it was. Or remove every row that is done, and use --restart.';
    throw stop('material-changed', `The row of ${lost.label} is done, and has been changed or removed since.`, hint);
  }
  const doubts = uncertainIn(history, plan, key);
  const [doubt] = doubts;
  if (doubt && !uncertain) {
    const hint =
      'Look at the app. Then add --uncertain skip if the round took effect, or --uncertain redo if it did not.';
    const others =
      doubts.length > 1 ? ` So did ${counted(doubts.length - 1, 'other round')}, and one answer goes for all.` : '';
    const message = `The delivery of ${doubt.round} is uncertain: it stopped after input may have been sent.${others}`;
    throw stop('uncertain', message, hint, {
      ...doubt,
      done: over.filter(({ event }) => event === 'done').length,
      failures: doubts.slice(0, MAX_LISTED).map(renderUncertain),
    });
  }
  // A row that was corrected has another id, so skipping the old one would not keep the new one from running.
  const changed = open.find(({ round }) => !ids.has(round));
  if (changed && uncertain === 'skip' && plan.data?.kind === 'table') {
    throw stop(
      'material-changed',
      `The row of ${changed.label} has been changed or removed, so it cannot be skipped.`,
      'Put it back as it was, or use --uncertain redo.',
    );
  }
  journal.reopen();
  for (const mark of open) journal.amend(uncertain === 'skip' ? 'skipped' : 'unsent', mark);
  return progressOf(readJournal(file, key), plan, key);
}
