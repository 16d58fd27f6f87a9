// Reading a flow, with the flows that it includes. All that can be known without its inputs is checked here.
import { existsSync, realpathSync } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { z } from 'zod';
import { decodeText } from '../../core/decode-text.ts';
import { invalidFile, readBytes, requireKnownVersion, tooMuch } from '../../session/stored.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { flowSchema, MAX_STEPS, type StepKinds, stepKinds } from './grammar.ts';
import { namesIn, placeholder, plainName } from './placeholders.ts';
import { Source } from './source.ts';
import { mayHaveCutCaptions } from './stamp.ts';
import { imagesIn, prepareStep, readStep, type Step } from './step.ts';
import { FLOW_VERSION } from './vocabulary.ts';

export const MAX_FLOW_BYTES = 1 << 20;
const MAX_DEPTH = 8;
/** The commands that can take their text from standard input, and so keep it out of their arguments. */
const TAKE_SECRETS = ['type', 'set-value', 'clipboard-set'];

export interface Input {
  readonly name: string;
  readonly place: string;
  readonly description?: string | undefined;
  readonly default?: string | undefined;
  readonly secret?: boolean | undefined;
}

export interface Flow {
  readonly file: string;
  readonly name: string;
  readonly description: string | undefined;
  readonly app: string | undefined;
  readonly device: string | undefined;
  readonly timeout: number | undefined;
  readonly inputs: readonly Input[];
  readonly start: readonly Step[];
  readonly steps: readonly Step[];
}

const fileSchema = flowSchema(z.unknown());

function inputsOf(source: Source, declared: z.output<typeof fileSchema>['inputs'] = []): Input[] {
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

function checkInputs({ place, kind, places, options: { value, ...options } }: Step, inputs: readonly Input[]): void {
  const open = namesIn([places, options, TAKE_SECRETS.includes(kind.syntax.name) ? '' : (value ?? '')]);
  for (const name of [...open, ...namesIn(value ?? '')]) {
    const input = inputs.find((candidate) => candidate.name === name);
    if (!input) {
      const fault = name ? `${placeholder(name)} is not a declared input` : 'a placeholder is empty or not closed';
      throw invalidFile(`${place}: ${fault}.`, 'Declare it under `inputs`. To type a $ before a brace, write $$.');
    }
    if (input.secret && open.includes(name)) {
      throw invalidFile(
        `${place}: the secret "${name}" would show here.`,
        `Only the value of ${TAKE_SECRETS.join(', ')} can be secret.`,
      );
    }
  }
}

/** `callers` are the real paths of the flows that include this one. */
function load(file: string, kinds: StepKinds, callers: readonly string[]): Flow {
  const text = decodeText(readBytes(file, MAX_FLOW_BYTES), file);
  const source = new Source(file, text);
  const hasCutCaptions = mayHaveCutCaptions(text);
  requireKnownVersion(source.place(['version']), (source.data as { version?: unknown } | null)?.version, FLOW_VERSION);
  const { name, description, app, device, timeout, ...parts } = source.parse(fileSchema, source.data, []);
  const own = inputsOf(source, parts.inputs);
  const inputs = new Map(own.map((input) => [input.name, input]));
  const chain = [...callers, realpathSync(file)];
  let count = 0;

  function include(step: Step): readonly Step[] {
    const other = resolve(step.folder, String(step.options.file));
    if (!existsSync(other))
      throw invalidFile(`${step.place}: there is no flow ${other}.`, 'Its path starts from this flow.');
    if (chain.includes(realpathSync(other))) {
      const circle = [...chain, other].map((path) => basename(path)).join(' → ');
      throw invalidFile(`${step.place}: the flow reaches itself: ${circle}.`, 'Repeat it with --times or --each.');
    }
    if (chain.length === MAX_DEPTH)
      throw tooMuch(`${step.place}: flows nest at most ${MAX_DEPTH} deep.`, 'Merge some.');
    const flow = load(other, kinds, chain);
    for (const input of flow.inputs) {
      const known = inputs.get(input.name) ?? input;
      if (!known.secret !== !input.secret)
        throw invalidFile(
          `${input.place}: "${input.name}" is a secret in only one of two flows.`,
          `Compare ${known.place}.`,
        );
      inputs.set(input.name, known);
    }
    // An included flow may be for another app, as a sign-in is.
    const surface = (inner: Step): Step['options'] => ({
      ...(flow.app && flow.app !== app && inner.kind.options.has('app') && { app: flow.app }),
      ...(flow.device && flow.device !== device && inner.kind.options.has('device') && { device: flow.device }),
    });
    return flow.steps.map((inner) => ({ ...inner, options: { ...surface(inner), ...inner.options } }));
  }

  const stepsOf = (part: 'start' | 'steps'): Step[] =>
    (parts[part] ?? []).flatMap((raw, index) => {
      const step = { ...readStep(source, [part, index], raw, kinds), hasCutCaptions };
      checkInputs(step, own);
      prepareStep(step);
      const missing = imagesIn(step.places).find(
        (image) => namesIn(image).length === 0 && !existsSync(resolve(step.folder, image)),
      );
      if (missing) throw invalidFile(`${step.place}: there is no image ${missing}.`, 'Its path starts from the flow.');
      const steps = step.kind.syntax.name === 'flow' ? include(step) : [step];
      count += steps.length;
      if (count > MAX_STEPS) throw tooMuch(`${step.place}: a flow has at most ${MAX_STEPS} steps.`, 'Split it.');
      return steps;
    });
  const [start, steps] = [stepsOf('start'), stepsOf('steps')];
  return {
    file,
    name: name ?? basename(file, extname(file)),
    description,
    app,
    device,
    timeout,
    inputs: [...inputs.values()],
    start,
    steps,
  };
}

export const loadFlow = (file: string, commands: readonly Syntax[]): Flow => load(file, stepKinds(commands), []);
