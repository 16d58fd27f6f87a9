// From a flow and its input data to rounds of checked steps. Nothing is sent until all of them are sound.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Env } from '../../core/adapter.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { cancelled } from '../../core/time.ts';
import { invalidFile } from '../../session/stored.ts';
import { type DataItem, type Fields, type Items, readItems } from '../data/items.ts';
import type { DataSource, Flow } from '../file/load.ts';
import { namesIn, placeholder, type Value } from '../file/placeholders.ts';
import { imagesIn, prepareStep, type ReadyStep } from '../file/prepare.ts';
import { namesUsedBy } from '../file/scope.ts';
import type { Step } from '../file/step.ts';
import { columnsFor, type Given, inputValue, shownValues } from './inputs.ts';
import { dueOf, type Schedule } from './schedule.ts';

/** Checking stops this often, so that the session's other commands and timers can run. */
const SLICE_MS = 20;

export interface Order extends DataSource {
  /** With input data: only its first so many items. */
  readonly times?: number | undefined;
  readonly set: Given;
  /** As in `2/3`. */
  readonly shard?: string | undefined;
  readonly schedule?: Schedule | undefined;
  readonly updateBaselines?: boolean | undefined;
}

/** `env` is left out where a plan is only checked, and its secrets are not needed yet. */
export interface Caller {
  readonly cwd: string;
  readonly env?: Env | undefined;
}

export interface PlannedStep extends Omit<ReadyStep, 'body' | 'otherwise'> {
  readonly isSecret: boolean;
  readonly body: readonly PlannedStep[];
  readonly otherwise: readonly PlannedStep[];
  /** For a step that uses variables: fills those in too, once the steps before it have read them. */
  readonly withVariables?: (variables: ReadonlyMap<string, string>) => PlannedStep;
}

export type PlannedRound = Readonly<Record<'handlers' | 'start' | 'steps' | 'reset', readonly PlannedStep[]>>;

export interface Round {
  readonly id: string;
  /** From 1, in the whole run and not in its shard. */
  readonly index: number;
  /** Its row or its file. Empty with no input data. */
  readonly item: string;
  readonly label: string;
  readonly due: ReturnType<typeof dueOf> | undefined;
  /** Its inputs' values, less any password. */
  inputs(): Record<string, string>;
  /** Fills in the inputs and checks the steps. The result is not kept, since all rounds together may not fit in memory. */
  prepare(): PlannedRound;
}

export interface Plan {
  readonly flow: Flow;
  /** The folder or the table, if there is one. */
  readonly data: { readonly kind: Items['kind']; readonly path: string } | undefined;
  readonly rounds: readonly Round[];
  /** With the rounds of other shards. */
  readonly everyRound: readonly Round[];
  /** The ids of all the items, also of those that `--times` leaves out. */
  readonly ids: readonly string[];
}

/** Whether the member with this index, from 0, is the shard's. */
export function shardFilter(shard: string | undefined): (member: unknown, index: number) => boolean {
  const [own = 1, all = 1] = shard?.split('/').map(Number) ?? [];
  if (own < 1 || own > all)
    throw badArgs(`There is no shard ${shard}.`, 'Shards count from 1, as in 1/3, 2/3 and 3/3.');
  return (_, index) => index % all === own - 1;
}

function requireFiles({ kind, places, args, folder, place }: ReadyStep, order: Order, { cwd }: Caller): void {
  const uploads = kind.syntax.name === 'upload' ? (args.files as string[]).map((file) => resolve(cwd, file)) : [];
  const missing = [...imagesIn(places), ...uploads].find((file) => !existsSync(file));
  if (missing) throw invalidFile(`${place}: there is no file ${missing}.`, 'Check the path.');
  if (kind.syntax.name !== 'compare' || order.updateBaselines || existsSync(resolve(folder, String(args.file)))) return;
  throw invalidFile(`${place}: there is no baseline ${args.file}.`, 'Make it with `flow run --update-baselines`.');
}

/** In an address, text from the screen is encoded, so that it stays one part of it. */
function valuesOfVariables(
  step: Step,
  names: readonly string[],
  variables: ReadonlyMap<string, string>,
): [string, string][] {
  const inAddress = namesIn(step.options.url ?? '');
  return names.map((name) => {
    const value = variables.get(name);
    if (value !== undefined) return [name, inAddress.includes(name) ? encodeURIComponent(value) : value];
    throw new TapsightError(
      'ACTION_FAILED',
      `${placeholder(name)} has no value, since its \`read\` step did not run.`,
      {
        hint: 'Put this step under the same `when` as the `read`.',
        details: { reason: 'unread' },
      },
    );
  });
}

function stepPlanner(
  flow: Flow,
  order: Order,
  caller: Caller,
): (step: Step, values: ReadonlyMap<string, Value>) => PlannedStep {
  const secrets = flow.inputs.filter((input) => input.secret).map(({ name }) => name);
  const unchanging = new Map<Step, PlannedStep>();
  return function plan(step, values): PlannedStep {
    const known = unchanging.get(step);
    if (known) return known;
    const names = namesUsedBy(step);
    const unread = names.filter((name) => !values.has(name));
    const ready = prepareStep(step, values);
    requireFiles(ready, order, caller);
    const own = {
      isSecret: names.some((name) => secrets.includes(name)),
      body: step.body.map((inner) => plan(inner, values)),
      otherwise: step.otherwise.map((inner) => plan(inner, values)),
    };
    const withVariables: PlannedStep['withVariables'] = (variables) => ({
      ...prepareStep(step, new Map([...values, ...valuesOfVariables(step, unread, variables)])),
      ...own,
    });
    const planned = { ...ready, ...own, ...(unread.length > 0 && { withVariables }) };
    if (names.length === 0 && step.kind.bodies.length === 0) unchanging.set(step, planned);
    return planned;
  };
}

/** The caller's input data, or else the flow's own. */
function sourceOf(flow: Flow, order: Order): DataSource {
  const own = order.each === undefined ? flow.data : {};
  const { each = own.each, sheet = own.sheet, encoding = own.encoding, rows = own.rows } = order;
  if (each === undefined && (sheet ?? encoding ?? rows) !== undefined)
    throw badArgs('--sheet, --encoding and --rows say how to read --each.', 'Add --each FILE.');
  return { each, sheet, encoding, rows };
}

/** The rounds are not checked yet. See `checkRounds`. */
export async function planRun(flow: Flow, order: Order, caller: Caller): Promise<Plan> {
  const { times, set, schedule } = order;
  const stray = Object.keys(set).find((name) => !flow.inputs.some((input) => input.name === name));
  if (stray)
    throw badArgs(
      `${flow.file} has no input "${stray}".`,
      `Its inputs: ${flow.inputs.map(({ name }) => name).join(', ') || 'none'}.`,
    );
  const { each, ...how } = sourceOf(flow, order);
  const data =
    each === undefined
      ? undefined
      : { path: each, ...(await readItems(each, { ...how, inputs: columnsFor(flow.inputs, set) })) };
  const items =
    data?.items ??
    Array.from({ length: times ?? 1 }, (_, at): DataItem => ({ id: `${at + 1}`, label: '', fields: new Map() }));
  if (times && times > items.length)
    throw badArgs(
      `${times} rounds were asked for, and ${each} has ${items.length} items.`,
      'Lower the count, or add items.',
    );

  const planStep = stepPlanner(flow, order, caller);
  const rounds = items.slice(0, times).map((item, at): Round => {
    const [index, due] = [at + 1, schedule && dueOf(schedule, at + 1)];
    const label = `round ${index}${item.label && ` (${item.label})`}`;
    const own = new Map([['index', () => `${index}`], ...(due ? [['schedule', () => due.text] as const] : [])]);
    const fields: Fields = {
      get: (name) => item.fields.get(name) ?? own.get(name),
      keys: () => [...own.keys(), ...item.fields.keys()],
    };
    const valuesOf = (): Map<string, Value> =>
      new Map(flow.inputs.map((input) => [input.name, inputValue(input, fields, set, caller.env)]));
    function prepare(): PlannedRound {
      try {
        const values = valuesOf();
        const plan = (steps: readonly Step[]): PlannedStep[] => steps.map((step) => planStep(step, values));
        return {
          handlers: plan(flow.handlers),
          start: plan(flow.start),
          steps: plan(flow.steps),
          reset: plan(flow.reset),
        };
      } catch (thrown) {
        const { code, message, hint } = TapsightError.from(thrown);
        throw new TapsightError(code, `${message}${data ? ` That is in ${label} of ${each}.` : ''}`, { hint });
      }
    }
    const inputs = (): Record<string, string> => shownValues(flow.inputs, set, valuesOf());
    return { id: item.id, index, item: item.label, label, due, inputs, prepare };
  });
  return {
    flow,
    data: data && { kind: data.kind, path: data.path },
    rounds: rounds.filter(shardFilter(order.shard)),
    everyRound: rounds,
    ids: items.map(({ id }) => id),
  };
}

/** Throws the first fault in any round. */
export async function checkRounds(plan: Plan, signal?: AbortSignal): Promise<Plan> {
  let pausedAt = performance.now();
  for (const round of plan.everyRound) {
    try {
      round.prepare();
    } catch (thrown) {
      const { code, message, hint } = TapsightError.from(thrown);
      throw new TapsightError(code, `${message} Nothing was sent.`, { hint });
    }
    if (performance.now() - pausedAt < SLICE_MS) continue;
    await setImmediate();
    if (signal?.aborted) throw cancelled();
    pausedAt = performance.now();
  }
  return plan;
}
