// Reading a flow, with the flows that it includes. All that can be known without its inputs is checked here.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../../core/decode-text.ts';
import { invalidFile, readBytes, requireKnownVersion, tooMuch } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { flowSchema, MAX_STEPS } from './grammar.ts';
import { SEEING, type StepKinds, stepKinds } from './kinds.ts';
import { namesIn, plainName } from './placeholders.ts';
import { imagesIn, prepareStep } from './prepare.ts';
import { checkNames, type Input, variableSetBy } from './scope.ts';
import { type Path, Source } from './source.ts';
import { mayHaveCutCaptions } from './stamp.ts';
import { everyStep, readStep, type Step } from './step.ts';
import { FLOW_VERSION } from './vocabulary.ts';

export const MAX_FLOW_BYTES = 1 << 20;
/** For flows inside flows, and for `when` and `repeat` inside one another. */
const MAX_DEPTH = 8;

/** A folder or a table, with how to read it. */
export interface DataSource {
  readonly each?: string | undefined;
  readonly sheet?: string | undefined;
  readonly encoding?: string | undefined;
  readonly rows?: string | undefined;
}

export interface Flow {
  readonly file: string;
  readonly name: string;
  readonly description: string | undefined;
  readonly tags: readonly string[];
  readonly app: string | undefined;
  readonly device: string | undefined;
  readonly timeout: number | undefined;
  readonly inputs: readonly Input[];
  /** What it runs over where the caller names nothing. */
  readonly data: DataSource;
  /** The names that a round reads, in their order. */
  readonly variables: readonly string[];
  /** The real paths of the flows that it includes. */
  readonly includes: readonly string[];
  readonly handlers: readonly Step[];
  readonly start: readonly Step[];
  readonly steps: readonly Step[];
  readonly reset: readonly Step[];
}

const fileSchema = flowSchema(z.unknown());
type FlowFile = z.output<typeof fileSchema>;

function inputsOf(source: Source, declared: FlowFile['inputs'] = []): Input[] {
  const inputs = Array.isArray(declared)
    ? declared.map((name, index): Input => ({ name: plainName(name), place: source.place(['inputs', index]) }))
    : Object.entries(declared).map(([name, more]) => ({
        ...more,
        name: plainName(name),
        place: source.place(['inputs', name]),
      }));
  const twice = inputs.find(({ name }, index) => inputs.findIndex((other) => other.name === name) < index);
  if (twice) throw invalidFile(`${twice.place}: the input "${twice.name}" is declared twice.`, 'Remove one.');
  const exposed = inputs.find((input) => input.secret && input.default !== undefined);
  if (exposed) throw invalidFile(`${exposed.place}: a secret cannot have a default.`, 'Give it when the flow is run.');
  return inputs;
}

function dataOf(flow: string, each: FlowFile['each']): DataSource {
  if (each === undefined) return {};
  const { file, ...how } = typeof each === 'string' ? { file: each } : each;
  return { ...how, each: resolve(dirname(flow), file) };
}

function requireImages(step: Step): void {
  const missing = imagesIn([step.places, step.recorded]).find(
    (image) => namesIn(image).length === 0 && !existsSync(resolve(step.folder, image)),
  );
  if (missing) throw invalidFile(`${step.place}: there is no image ${missing}.`, 'Its path starts from the flow.');
}

function requireHandler({ place, kind, options, otherwise }: Step): void {
  const isPlain = Object.keys(options).every((name) => SEEING.includes(name));
  if (kind.syntax.name === 'when' && otherwise.length === 0 && isPlain) return;
  throw invalidFile(
    `${place}: a handler is a \`when\` with a target and \`steps\`. It has no \`else\` and no other check.`,
    'Name something that shows on the popup, and list the steps that close it.',
  );
}

/** Reads one file. */
class Loader {
  readonly #source: Source;
  readonly #head: FlowFile;
  readonly #kinds: StepKinds;
  /** The real paths of the flows that include this one, and its own. */
  readonly #chain: readonly string[];
  readonly #hasCutCaptions: boolean;
  readonly #own: readonly Input[];
  /** With those of the flows that it includes. */
  readonly #inputs: Map<string, Input>;
  readonly #includes = new Set<string>();
  readonly #includedHandlers = new Map<string, Step>();
  #count = 0;

  constructor(file: string, kinds: StepKinds, callers: readonly string[]) {
    const text = decodeText(readBytes(file, MAX_FLOW_BYTES), file);
    const source = new Source(file, text);
    const { version } = (source.data ?? {}) as { version?: unknown };
    requireKnownVersion(source.place(['version']), version, FLOW_VERSION);
    this.#source = source;
    this.#head = source.parse(fileSchema, source.data, []);
    this.#kinds = kinds;
    this.#chain = [...callers, realpathSync(file)];
    this.#hasCutCaptions = mayHaveCutCaptions(text);
    this.#own = inputsOf(source, this.#head.inputs);
    this.#inputs = new Map(this.#own.map((input) => [input.name, input]));
  }

  /** `given` are the variables that an including flow has read. They stand in for inputs of their names. */
  load(given: ReadonlySet<string> = new Set()): Flow {
    const { file } = this.#source;
    const { name, description, tags = [], app, device, timeout, each } = this.#head;
    const part = (key: 'handlers' | 'start' | 'steps' | 'reset', variables = new Set<string>()): Step[] =>
      this.#steps([key], this.#head[key] ?? [], variables);
    const [own, start, steps, reset] = [part('handlers'), part('start'), part('steps', new Set(given)), part('reset')];
    own.forEach(requireHandler);
    const variables = [...new Set(everyStep(steps).flatMap((step) => variableSetBy(step) ?? []))];
    const inputs = [...this.#inputs.values()].filter((input) => !given.has(input.name));
    const clash = inputs.find((input) => variables.includes(input.name));
    if (clash) throw invalidFile(`${clash.place}: "${clash.name}" is also a variable.`, 'Rename one of the two.');
    return {
      ...{ file, name: name ?? basename(file, extname(file)), description, tags: [tags].flat(), app, device, timeout },
      ...{ inputs, data: dataOf(file, each), variables, includes: [...this.#includes] },
      ...{ handlers: [...own, ...this.#includedHandlers.values()], start, steps, reset },
    };
  }

  #steps(path: Path, raws: readonly unknown[], variables: Set<string>): Step[] {
    if (path.length > 2 * MAX_DEPTH + 1)
      throw tooMuch(`${this.#source.place(path)}: steps nest at most ${MAX_DEPTH} deep.`, 'Flatten some.');
    return raws.flatMap((raw, index) => {
      const { step, inner } = readStep(this.#source, [...path, index], raw, this.#kinds);
      checkNames(step, this.#own, variables);
      prepareStep(step);
      requireImages(step);
      const included = step.kind.syntax.name === 'flow' ? this.#include(step, variables) : undefined;
      this.#count += included ? everyStep(included).length : 1;
      if (this.#count > MAX_STEPS) throw tooMuch(`${step.place}: a flow has at most ${MAX_STEPS} steps.`, 'Split it.');
      const nested = (key: string): Step[] =>
        inner[key] ? this.#steps([...path, index, key], inner[key], variables) : [];
      return (
        included ?? { ...step, body: nested('steps'), otherwise: nested('else'), hasCutCaptions: this.#hasCutCaptions }
      );
    });
  }

  #include(step: Step, variables: Set<string>): Step[] {
    const other = resolve(step.folder, String(step.options.file));
    if (!existsSync(other))
      throw invalidFile(`${step.place}: there is no flow ${other}.`, 'Its path starts from this flow.');
    if (this.#chain.includes(realpathSync(other))) {
      const circle = [...this.#chain, other].map((path) => basename(path)).join(' → ');
      throw invalidFile(`${step.place}: the flow includes itself: ${circle}.`, 'Use `repeat`, --times or --each.');
    }
    if (this.#chain.length === MAX_DEPTH)
      throw tooMuch(`${step.place}: flows nest at most ${MAX_DEPTH} deep.`, 'Merge some.');
    const flow = new Loader(other, this.#kinds, this.#chain).load(variables);
    for (const input of flow.inputs) {
      const known = this.#inputs.get(input.name) ?? input;
      if (!known.secret !== !input.secret)
        throw invalidFile(
          `${input.place}: "${input.name}" is a secret in only one of two flows.`,
          `Compare ${known.place}.`,
        );
      this.#inputs.set(input.name, known);
    }
    for (const name of flow.variables) variables.add(name);
    for (const path of [realpathSync(other), ...flow.includes]) this.#includes.add(path);
    for (const handler of flow.handlers) this.#includedHandlers.set(handler.place, this.#inItsApp(handler, flow));
    return flow.steps.map((inner) => this.#inItsApp(inner, flow));
  }

  /** An included flow may be for another app, as a sign-in is. A `when` or a `repeat` passes its app on. */
  #inItsApp(step: Step, { app, device }: Flow): Step {
    const surface = {
      ...(app && app !== this.#head.app && step.kind.options.has('app') && { app }),
      ...(device && device !== this.#head.device && step.kind.options.has('device') && { device }),
    };
    return { ...step, options: { ...surface, ...step.options } };
  }
}

export const loadFlow = (file: string, commands: readonly Syntax[]): Flow =>
  new Loader(file, stepKinds(commands), []).load();
