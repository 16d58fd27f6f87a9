// What an earlier run's journal means for this one. The worst fault is to do a round twice.
import { counted } from '../../commands/render/text.ts';
import { badArgs } from '../../commands/support/options.ts';
import { TapsightError } from '../../core/errors.ts';
import { type Journal, type Mark, readJournal } from './journal.ts';
import type { Plan } from './plan.ts';

export interface Resuming {
  readonly resume?: boolean | undefined;
  readonly restart?: boolean | undefined;
  /** The user's answer about a round whose delivery is uncertain. */
  readonly uncertain?: 'redo' | 'skip' | undefined;
}

const isOver = ({ event }: Mark): boolean => event === 'done' || event === 'skipped';

const stop = (reason: string, message: string, hint: string, more: object = {}): TapsightError =>
  new TapsightError('ACTION_FAILED', `${message} Nothing was sent.`, { hint, details: { reason, ...more } });

/** Makes the journal ready for the plan, and returns the ids of the rounds that need no doing. */
export function takeUp(
  journal: Journal,
  plan: Plan,
  { resume, restart, uncertain }: Resuming,
  now: string,
): Set<string> {
  if (resume && restart) throw badArgs('Both --resume and --restart were given.', 'Give one or the other.');
  if (uncertain && !resume)
    throw badArgs('--uncertain answers what a resumed run asks.', 'Add --resume, and leave out --restart.');
  const history = readJournal(journal.file);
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
    return new Set();
  }

  if (!history) {
    const hint = 'Give the same flow, --each, --shard, --device and session as before, or name the --journal.';
    throw stop('no-journal', 'There is no run to resume.', hint);
  }
  const lost = plan.material === 'csv' && over.find(({ round }) => !plan.ids.has(round));
  if (lost && plan.rounds.some(({ id }) => !history.rounds.has(id))) {
    const hint = 'Put the row back as it was. Or remove every row that is done, and use --restart.';
    throw stop('material-changed', `The row of ${lost.label} is done, and has been changed or removed since.`, hint);
  }
  const [doubt] = open;
  if (doubt && !uncertain) {
    const hint =
      'Look at the app. Then add --uncertain skip if the round took effect, or --uncertain redo if it did not.';
    const message = `The delivery of ${doubt.label} is uncertain: it stopped after input may have been sent.`;
    throw stop('uncertain', message, hint, { round: doubt.label, done: over.length });
  }
  // A row that was mended has another id, so skipping the old one would not keep the new one from running.
  if (doubt && uncertain === 'skip' && plan.material === 'csv' && !plan.ids.has(doubt.round)) {
    throw stop(
      'material-changed',
      `The row of ${doubt.label} has been changed or removed, so it cannot be skipped.`,
      'Put it back as it was, or use --uncertain redo.',
    );
  }
  journal.reopen();
  for (const { round, label } of open) journal.mark(uncertain === 'skip' ? 'skipped' : 'unsent', { id: round, label });
  return new Set([...over, ...(uncertain === 'skip' ? open : [])].map(({ round }) => round));
}
