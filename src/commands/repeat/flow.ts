import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { badArgs } from '../../core/errors.ts';
import { counted, fields, inert, lines, words } from '../../core/wording.ts';
import type { FlowSummary } from '../../flows/file/list.ts';
import type { Saved } from '../../flows/record/save.ts';
import type { Order } from '../../flows/run/plan.ts';
import { type RunData, renderRun, renderValues } from '../../flows/run/result.ts';
import { count, path } from '../../syntax/arguments.ts';
import { type Context, command } from '../command.ts';
import { requireOwnOptions, requireSuffix } from './actions.ts';
import { hostFor } from './host.ts';
import { loadFlows, mapping, repeating, reportsOf, running, sharing } from './running.ts';
import { openTrace, traceOption } from './trace.ts';

const ordering = ['file', 'set', ...Object.keys(repeating), ...Object.keys(sharing)];
/** Enough to see that the columns and the encoding are right. */
const SHOWN_ROUNDS = 3;

const OPTIONS = {
  save: ['file', 'set', 'from', 'to', 'trace'],
  check: ordering,
  run: [...ordering, 'app', 'device', 'journal', ...Object.keys(running)],
  list: ['file'],
  schema: [],
};

const flowArgs = z.strictObject({
  action: z.enum(['save', 'check', 'run', 'list', 'schema']).describe('What to do'),
  file: path("The flow's YAML file. With list: a folder (default: this one)"),
  ...repeating,
  ...mapping,
  ...running,
  ...sharing,
  journal: path('With run: keep the journal here, and not in the state folder').meta({ unit: 'FILE' }),
  from: count(2 ** 31, 'With save: start at this command of the trace'),
  to: count(2 ** 31, 'With save: end with this command of the trace'),
  trace: traceOption,
});

type Args = z.output<typeof flowArgs>;

export type FlowData =
  | ({ readonly action: 'save' } & Saved)
  /** `rounds` is missing if only the flow was checked, with no inputs. */
  | ({
      readonly action: 'check';
      readonly rounds?: readonly string[] | undefined;
      /** The inputs of the first rounds. */
      readonly values?: readonly Readonly<Record<string, string>>[] | undefined;
    } & FlowSummary)
  | ({ readonly action: 'run' } & RunData)
  | { readonly action: 'list'; readonly flows: readonly FlowSummary[]; readonly complete: boolean }
  | { readonly action: 'schema'; readonly schema: object };

/** The same flow over the same input data is the same run, unless it is another shard's or another device's. */
function journalFor({ session, client }: Context, file: string, { each, shard, sheet }: Order, args: Args): string {
  if (args.journal) return resolve(client.cwd, requireSuffix(args.journal, '.jsonl'));
  const key = createHash('sha256')
    .update(JSON.stringify([file, each, shard, args.device, ...(sheet === undefined ? [] : [sheet])]))
    .digest('hex');
  return join(session.address.folder, 'runs', `${key.slice(0, 12)}.jsonl`);
}

async function run(args: Args, context: Context): Promise<FlowData> {
  requireOwnOptions('flow', args, OPTIONS);
  const { action, times, shard } = args;
  const { client, commands } = context;
  const flows = await loadFlows();
  if (action === 'schema') return { action, schema: flows.jsonSchemaOf(commands) };
  if (action === 'list') return { action, ...flows.listFlows(resolve(client.cwd, args.file ?? ''), commands) };
  if (!args.file) throw badArgs('No flow was named.', `For example: tapsight flow ${action} post.yaml`);
  const [file, set] = [resolve(client.cwd, args.file), flows.parseSet(args.set)];
  if (action === 'save') {
    const trace = openTrace(context, args.trace);
    const entries = trace.entries.filter(({ number }) => number >= (args.from ?? 0) && number <= (args.to ?? Infinity));
    const saved = flows.saveFlow(file, { ...trace, entries }, set);
    return { action, ...saved, warnings: [...saved.warnings, context.trace.fault ?? []].flat() };
  }

  const flow = flows.loadFlow(file, commands);
  const order = { ...args, each: args.each && resolve(client.cwd, args.each), set };
  if (action === 'check') {
    const hasOrder = flow.inputs.length === 0 || [times, args.each, flow.data.each, args.set, shard].some(Boolean);
    const plan = hasOrder ? await flows.planRun(flow, order, { cwd: client.cwd }) : undefined;
    if (plan) await flows.checkRounds(plan, client.signal);
    const values = context.session.secrets.withhold(plan?.rounds.slice(0, SHOWN_ROUNDS).map((round) => round.inputs()));
    return { action, ...flows.summaryOf(flow), rounds: plan?.rounds.map(({ label }) => label), values };
  }
  const resuming = args.resume
    ? 'run the same command again'
    : `run the same command with --resume${args.restart ? ' in place of --restart' : ''}`;
  const how = { ...args, ...reportsOf(context, args), journal: journalFor(context, file, order, args), resuming };
  const plan = await flows.planRun(flow, order, { cwd: client.cwd, env: client.secretInputs });
  return { action, ...(await flows.runPlan(hostFor(context), plan, how)) };
}

function renderSummary({
  file,
  name,
  description,
  tags = [],
  app,
  device,
  steps,
  inputs = [],
  fault,
}: FlowSummary): string {
  const renderInput = (input: (typeof inputs)[number]): string =>
    words(
      `  input ${input.name}`,
      input.secret && '(secret)',
      input.default !== undefined && '(has a default)',
      input.description && `: ${input.description}`,
    );
  const head = fields(
    file,
    name,
    app,
    device,
    tags.length > 0 && `tags: ${tags.join(', ')}`,
    steps !== undefined && counted(steps, 'step'),
    fault && `cannot run: ${fault}`,
  );
  return lines([head, description ? `  ${description}` : '', ...inputs.map(renderInput)].map(inert));
}

function render(data: FlowData): string {
  switch (data.action) {
    case 'schema':
      return JSON.stringify(data.schema);
    case 'run':
      return renderRun(data);
    case 'list':
      return (
        lines(data.flows.map(renderSummary), !data.complete && 'note: not every folder was read') || 'no flows here'
      );
    case 'check':
      return lines(
        `ok: ${renderSummary(data)}`,
        data.rounds ? counted(data.rounds.length, 'round') : 'note: give --set or --each to check its inputs too',
        data.values?.map(
          (values, at) => renderValues(values) && `  ${inert(data.rounds?.[at] ?? '')}: ${renderValues(values)}`,
        ),
      );
    case 'save':
      return lines(
        fields(
          `wrote ${data.file}`,
          counted(data.steps, 'step'),
          data.inputs.length > 0 && `inputs: ${inert(data.inputs.join(', '))}`,
        ),
        data.omitted.map(({ number, command, reason }) => `not saved: ${number} ${command}: ${inert(reason)}`),
        data.warnings.map((warning) => `warning: ${inert(warning)}`),
      );
  }
}

export const flow = command({
  name: 'flow',
  group: 'Tooling',
  summary: "Save the session's actions as a YAML flow, check one, or run it with no model, once or for each item",
  example: 'flow run post.yaml --each photos --report run.html',
  effect: 'manages',
  traced: false,
  args: flowArgs,
  positionals: ['action', 'file'],
  run,
  render,
});
