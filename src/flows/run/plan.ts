// From a flow, its material and its inputs to rounds of checked steps. Nothing is sent until all of them are sound.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Env } from '../../core/adapter.ts';
import { badArgs, TapsightError } from '../../core/errors.ts';
import { cancelled } from '../../core/time.ts';
import { SECRET_INPUT_PREFIX } from '../../session/secret-inputs.ts';
import { invalidFile } from '../../session/stored.ts';
import type { Flow, Input } from '../file/load.ts';
import { fill, namesIn, placeholder, plainName, type Value } from '../file/placeholders.ts';
import { imagesIn, prepareStep, type ReadyStep, type Step } from '../file/step.ts';
import { type Fields, type Lack, type Material, type Piece, readMaterial } from './material.ts';
import { dueOf, type Schedule } from './schedule.ts';

/** Checking stops this often, so that the session's other commands and timers can run. */
const SLICE_MS = 20;

export interface Order {
  /** With material: only its first so many items. */
  readonly times?: number | undefined;
  /** The path of a folder or a CSV file. */
  readonly each?: string | undefined;
  /** Templates, by the name of their input. */
  readonly set: Readonly<Record<string, string>>;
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

export interface Round {
  readonly id: string;
  /** From 1, in the whole run and not in its shard. */
  readonly index: number;
  readonly label: string;
  readonly due: ReturnType<typeof dueOf> | undefined;
  /** Fills in the inputs and checks the steps. The result is not kept, since all rounds together may not fit in memory. */
  prepare(): { readonly start: readonly PlannedStep[]; readonly steps: readonly PlannedStep[] };
}

export interface PlannedStep extends ReadyStep {
  readonly isSecret: boolean;
}

export interface Plan {
  readonly flow: Flow;
  readonly material: Material['kind'] | undefined;
  readonly rounds: readonly Round[];
  /** With the rounds of other shards. */
  readonly everyRound: readonly Round[];
  /** The ids of all the material, also of what `--times` leaves out. */
  readonly ids: readonly string[];
}

export const variableOf = (input: string): string =>
  `${SECRET_INPUT_PREFIX}${input.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '_')}`;

/** `NAME=VALUE` words. No message repeats one, since it may be a password. */
export function parseSet(words: readonly string[] = []): Record<string, string> {
  const pairs = words.map(
    (word) => [plainName(word.slice(0, Math.max(0, word.indexOf('=')))), word.slice(word.indexOf('=') + 1)] as const,
  );
  if (pairs.some(([name]) => !name)) throw badArgs('--set takes NAME=VALUE.', 'For example: --set title=Hello');
  if (new Map(pairs).size < pairs.length) throw badArgs('--set gives one input twice.', 'Give each once.');
  return Object.fromEntries(pairs);
}

function shardFilter(shard: string | undefined): (round: Round) => boolean {
  const [own = 1, all = 1] = shard?.split('/').map(Number) ?? [];
  if (own < 1 || own > all)
    throw badArgs(`There is no shard ${shard}.`, 'Shards count from 1, as in 1/3, 2/3 and 3/3.');
  return ({ index }) => (index - 1) % all === own - 1;
}

const isLack = (found: Value | Lack): found is Lack => typeof found === 'object' && 'lacks' in found;

/** In turn: --set, the material's field of its name, a secret's variable, its default. */
function inputValue(input: Input, fields: Fields, { set }: Order, { env }: Caller): Value {
  const { name, place } = input;
  const field = (wanted: string): Value => {
    const found = fields.get(wanted)?.();
    if (found === undefined) {
      const known = `Known here: ${[...new Set(fields.keys())].map(placeholder).join(', ')}.`;
      throw invalidFile(`${place}: "${name}" is set from ${placeholder(wanted)}, which is not known.`, known);
    }
    if (isLack(found))
      throw invalidFile(
        `${place}: the item has no ${placeholder(wanted)}: ${found.lacks}.`,
        'Mend the item, or move it out.',
      );
    return found;
  };
  if (Object.hasOwn(set, name)) return fill(set[name] ?? '', field);
  const own = fields.get(name)?.();
  if (own !== undefined && !(isLack(own) && input.default !== undefined)) return isLack(own) ? field(name) : own;
  const secret = input.secret ? (env ? env[variableOf(name)] : name) : undefined;
  if (secret) return secret;
  if (input.default !== undefined) return fill(input.default, field);
  const hint = input.secret
    ? `Put it in the variable ${variableOf(name)}.`
    : `Give it with --set ${name}=VALUE, or in the material of --each.`;
  throw invalidFile(`${place}: the input "${name}" has no value.`, hint);
}

function requireFiles({ kind, places, args, folder, place }: ReadyStep, order: Order, { cwd }: Caller): void {
  const uploads = kind.syntax.name === 'upload' ? (args.files as string[]).map((file) => resolve(cwd, file)) : [];
  const missing = [...imagesIn(places), ...uploads].find((file) => !existsSync(file));
  if (missing) throw invalidFile(`${place}: there is no file ${missing}.`, 'Check the path.');
  if (kind.syntax.name !== 'compare' || order.updateBaselines || existsSync(resolve(folder, String(args.file)))) return;
  throw invalidFile(`${place}: there is no baseline ${args.file}.`, 'Make it with `flow run --update-baselines`.');
}

/** The rounds are not checked yet. See `checkRounds`. */
export function planRun(flow: Flow, order: Order, caller: Caller): Plan {
  const { times, each, schedule } = order;
  const stray = Object.keys(order.set).find((name) => !flow.inputs.some((input) => input.name === name));
  if (stray)
    throw badArgs(
      `${flow.file} has no input "${stray}".`,
      `Its inputs: ${flow.inputs.map(({ name }) => name).join(', ') || 'none'}.`,
    );
  const material = each === undefined ? undefined : readMaterial(each);
  const pieces =
    material?.pieces ??
    Array.from({ length: times ?? 1 }, (_, at): Piece => ({ id: `${at + 1}`, label: '', fields: new Map() }));
  if (times && times > pieces.length)
    throw badArgs(
      `${times} rounds were asked for, and ${each} has ${pieces.length} items.`,
      'Lower the count, or add material.',
    );

  const secrets = flow.inputs.filter((input) => input.secret).map(({ name }) => name);
  const unchanging = new Map<Step, PlannedStep>();
  function planStep(step: Step, values: ReadonlyMap<string, Value>): PlannedStep {
    const known = unchanging.get(step);
    if (known) return known;
    const names = namesIn([step.places, step.options]);
    const planned = {
      ...prepareStep(step, (name) => values.get(name) ?? ''),
      isSecret: names.some((name) => secrets.includes(name)),
    };
    requireFiles(planned, order, caller);
    if (names.length === 0) unchanging.set(step, planned);
    return planned;
  }

  const rounds = pieces.slice(0, times).map((piece, at): Round => {
    const [index, due] = [at + 1, schedule && dueOf(schedule, at + 1)];
    const label = `round ${index}${piece.label && ` (${piece.label})`}`;
    const own = new Map([['index', () => `${index}`], ...(due ? [['schedule', () => due.text] as const] : [])]);
    const fields: Fields = {
      get: (name) => piece.fields.get(name) ?? own.get(name),
      keys: () => [...own.keys(), ...piece.fields.keys()],
    };
    function prepare(): ReturnType<Round['prepare']> {
      try {
        const values = new Map(flow.inputs.map((input) => [input.name, inputValue(input, fields, order, caller)]));
        const plan = (steps: readonly Step[]): PlannedStep[] => steps.map((step) => planStep(step, values));
        return { start: plan(flow.start), steps: plan(flow.steps) };
      } catch (thrown) {
        const { code, message, hint } = TapsightError.from(thrown);
        throw new TapsightError(code, `${message}${material ? ` That is in ${label} of ${each}.` : ''}`, { hint });
      }
    }
    return { id: piece.id, index, label, due, prepare };
  });
  return {
    flow,
    material: material?.kind,
    rounds: rounds.filter(shardFilter(order.shard)),
    everyRound: rounds,
    ids: pieces.map(({ id }) => id),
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
