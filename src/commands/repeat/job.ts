import { resolve } from 'node:path';
import { z } from 'zod';
import { badArgs, messageOf } from '../../core/errors.ts';
import { counted, fields, inert, lines, quote } from '../../core/wording.ts';
import { type Binding, bindingOf, countFor, type Job, JobStore, type Wish } from '../../flows/jobs/job.ts';
import { readJournal } from '../../flows/run/journal.ts';
import { type RunData, renderRun } from '../../flows/run/result.ts';
import { renderUncertain, type Uncertain } from '../../flows/run/resume.ts';
import { RoundKey } from '../../flows/run/round-key.ts';
import { localTime, parseInterval, parseStart, spellInterval } from '../../flows/run/schedule.ts';
import { flag, path, phrase } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { requireOwnOptions } from './actions.ts';
import { hostFor } from './host.ts';
import { loadFlows, mapping, readingData, repeating, reportsOf, running } from './running.ts';

const MAX_WORDS = 10_000;

const OPTIONS = {
  new: ['subject', 'start', 'every', 'notes', ...Object.keys(repeating)],
  bind: ['subject', 'flow', 'by', ...Object.keys(mapping), ...Object.keys(readingData)],
  show: ['subject', 'binding'],
  run: ['subject', 'now', ...Object.keys(running)],
  list: [],
};

const jobArgs = z.strictObject({
  action: z.enum(['new', 'bind', 'show', 'run', 'list']).describe('What to do'),
  subject: z
    .string()
    .trim()
    .min(1)
    .max(MAX_WORDS)
    .optional()
    .describe("With new: the request, in the user's words. Otherwise: the job's id"),
  flow: path('With bind: the flow that does one round'),
  ...repeating,
  start: phrase('With new: when the first round is due, as "2031-03-01 09:00"').meta({ unit: 'TIME' }),
  every: phrase('With new: the time from one round to the next, as 30m or 1d').meta({ unit: 'INTERVAL' }),
  notes: z.string().max(MAX_WORDS).optional().describe("With new: the user's own notes"),
  ...mapping,
  by: phrase('With bind: who chose the binding (default "an agent")').meta({ unit: 'NAME' }),
  binding: flag('With show: add the binding, and who chose what'),
  now: flag('With run: do not wait for the schedule, as when the app schedules each post itself'),
  ...running,
});

type Args = z.output<typeof jobArgs>;

export interface JobView {
  readonly id: string;
  readonly user?: Wish;
  /** `broken` is a job whose file, flow or input data no longer holds. */
  readonly state: 'unbound' | 'ready' | 'started' | 'done' | 'broken';
  readonly rounds?: number;
  readonly done?: number;
  /** Rounds that `--uncertain skip` passed over. Nobody saw them finish. */
  readonly skipped?: number;
  /** Rounds that stopped after input may have been sent. */
  readonly uncertain?: readonly Uncertain[];
  /** These two only where they were asked for. */
  readonly binding?: Binding | undefined;
  readonly fault?: string | undefined;
}

export type JobData = JobView | { readonly jobs: readonly JobView[] } | ({ readonly id: string } & RunData);

async function view(context: Context, store: JobStore, id: string, withBinding = false): Promise<JobView> {
  const { commands, client, session } = context;
  const job = store.read(id);
  const own = { id, user: job.user, ...(withBinding && { binding: job.binding }) };
  if (!job.binding) return { ...own, state: 'unbound' };
  try {
    const { checkRounds, planJob, progressOf, uncertainIn } = await loadFlows();
    const key = new RoundKey(session.address.home);
    const history = readJournal(store.journalOf(job), key);
    const plan = await checkRounds(await planJob(job, commands, localTime(new Date())), client.signal);
    const over = [...progressOf(history, plan, key).values()];
    const skipped = over.filter(({ status }) => status === 'skipped').length;
    const state = over.length === plan.rounds.length ? 'done' : history?.rounds.size ? 'started' : 'ready';
    const uncertain = session.secrets.withhold(uncertainIn(history, plan, key));
    return { ...own, state, rounds: plan.rounds.length, done: over.length - skipped, skipped, uncertain };
  } catch (error) {
    return { ...own, state: 'broken', fault: withBinding ? messageOf(error) : undefined };
  }
}

async function create({ client }: Context, store: JobStore, request: string, args: Args): Promise<Job> {
  const each = args.each && resolve(client.cwd, args.each);
  const { sheet, encoding, rows } = args;
  if (each) await (await loadFlows()).readItems(each, { inputs: [], sheet, encoding, rows });
  else if (sheet ?? encoding ?? rows)
    throw badArgs('--sheet, --encoding and --rows say how to read --each.', 'Add --each FILE.');
  const start = args.start && parseStart(args.start);
  const everyMs = args.every === undefined ? undefined : parseInterval(args.every);
  return store.create({
    request,
    notes: args.notes,
    ...countFor(request, args.times),
    each,
    sheet,
    encoding,
    rows,
    start,
    everyMs,
  });
}

async function bind({ client, commands }: Context, store: JobStore, id: string, args: Args): Promise<void> {
  const { cwd, signal } = client;
  const { flow, app, device, by = 'an agent' } = args;
  if (!flow) throw badArgs('No flow was named.', `Pick one from \`flow list\`, then: tapsight job bind ${id} FLOW`);
  const { checkRounds, parseSet, planJob } = await loadFlows();
  const binding = {
    flow: resolve(cwd, flow),
    set: parseSet(args.set),
    app,
    device,
    cwd,
    by,
    at: localTime(new Date()),
  };
  const old = store.read(id);
  const { sheet = old.user.sheet, encoding = old.user.encoding, rows = old.user.rows } = args;
  const job = { ...old, user: { ...old.user, sheet, encoding, rows }, binding };
  await checkRounds(await planJob(job, commands, binding.at), signal);
  store.write(job);
}

/** A job always goes on from where it stopped, so running it once more never does a round twice. */
async function play(context: Context, store: JobStore, job: Job, args: Args): Promise<RunData> {
  const { app, device, cwd } = bindingOf(job);
  const { planJob, runPlan } = await loadFlows();
  const journal = store.journalOf(job);
  const history = args.restart ? undefined : readJournal(journal, new RoundKey(context.session.address.home));
  const started = history?.started ?? localTime(new Date());
  const plan = await planJob(job, context.commands, started, context.client.secretInputs);
  const how = {
    ...args,
    ...reportsOf(context, args),
    app,
    device,
    journal,
    started,
    wait: !args.now,
    resume: history !== undefined,
    resuming: `run \`tapsight job run ${job.id}\``,
  };
  return runPlan(hostFor(context, cwd), plan, how);
}

async function run(args: Args, context: Context): Promise<JobData> {
  requireOwnOptions('job', args, OPTIONS);
  const { action, subject } = args;
  const store = new JobStore(context.session.address.home);
  if (action === 'list') {
    const unreadable =
      (id: string) =>
      (error: unknown): JobView => ({ id, state: 'broken', fault: messageOf(error) });
    return { jobs: await Promise.all(store.ids().map((id) => view(context, store, id).catch(unreadable(id)))) };
  }
  if (!subject && action === 'new')
    throw badArgs('No request was given.', 'For example: tapsight job new "Claim the reward 5 times"');
  if (!subject) throw badArgs('No job was named.', 'Give its id, from `tapsight job list`.');
  if (action === 'new') return view(context, store, (await create(context, store, subject, args)).id);
  if (action === 'run') return { id: subject, ...(await play(context, store, store.read(subject), args)) };
  if (action === 'bind') await bind(context, store, subject, args);
  return view(context, store, subject, action === 'bind' || args.binding);
}

const renderHead = ({ id, state, user, rounds, done, skipped = 0 }: JobView): string =>
  fields(
    `job ${id}`,
    state,
    rounds !== undefined && `${done} of ${counted(rounds, 'round')} done`,
    skipped > 0 && `${skipped} skipped`,
    user && quote(user.request),
  );

function renderJob(job: JobView): string {
  const { id, user, state, binding, fault, uncertain = [] } = job;
  const { times, timesFrom, each, sheet, encoding, rows, start, everyMs, notes } = user ?? {};
  const chosen = (fact: string | undefined, by = 'the user'): string | undefined =>
    fact && `  ${fact}${binding ? ` (chosen by ${by})` : ''}`;
  const facts = [
    chosen(
      times === undefined ? undefined : `count: ${times}`,
      timesFrom === 'request' ? 'the user, in the request' : undefined,
    ),
    chosen(each && fields(`input data: ${each}`, sheet && `sheet ${sheet}`, encoding, rows && `rows ${rows}`)),
    chosen(start && `start: ${start}`),
    chosen(everyMs === undefined ? undefined : `every: ${spellInterval(everyMs)}`),
    notes && `  notes: ${notes}`,
    chosen(binding && fields(`flow: ${binding.flow}`, binding.app, binding.device), `${binding?.by}, ${binding?.at}`),
    ...Object.entries(binding?.set ?? {}).map(([name, template]) =>
      chosen(`input ${name} = ${quote(template)}`, binding?.by),
    ),
    ...uncertain.map((round) => `uncertain: ${renderUncertain(round)}`),
    uncertain.length > 0 &&
      `next: look at the app, then \`job run ${id} --uncertain skip\` if it took effect, or \`redo\` if not`,
    state === 'unbound' && `next: an agent picks a flow from \`flow list\`, then runs \`job bind ${id} FLOW\``,
    state === 'broken' && `cannot run: ${fault ?? 'its flow or input data has changed. --binding says how'}`,
  ];
  return lines(
    renderHead(job),
    facts.map((fact) => fact && inert(fact)),
  );
}

export const job = command({
  name: 'job',
  group: 'Tooling',
  summary: 'Save a request to repeat a task, attach a flow to it once, and run it with no model',
  example: 'job new "Post these photos" --each photos --every 1h',
  effect: 'manages',
  traced: false,
  args: jobArgs,
  positionals: ['action', 'subject', 'flow'],
  run,
  render(data) {
    if ('jobs' in data) return lines(data.jobs.map(renderHead)) || 'there are no jobs';
    return 'journal' in data ? renderRun(data) : renderJob(data);
  },
});
