// Which names a step may use: the flow's inputs, and the variables that earlier steps have read.
import { invalidFile } from '../../session/stored.ts';
import { namesIn, placeholder, plainName } from './placeholders.ts';
import type { Step } from './step.ts';

/** The commands that can take their text from standard input, and so keep it out of their arguments. */
const TAKE_SECRETS = ['type', 'set-value', 'clipboard-set'];
/** Text from the screen must not choose a program, its arguments or a file. */
const PATHS = ['args', 'file', 'files', 'image', 'logFile', 'map', 'marks', 'words', 'detector', 'lang', 'device'];

export interface Input {
  readonly name: string;
  readonly place: string;
  readonly description?: string | undefined;
  readonly default?: string | undefined;
  readonly secret?: boolean | undefined;
}

export const namesUsedBy = ({ places, options, recorded }: Step): string[] => namesIn([places, options, recorded]);

export const variableSetBy = ({ kind, options }: Step): string | undefined =>
  kind.syntax.name === 'read' ? plainName(String(options.as)) : undefined;

const namesInPaths = (data: unknown): string[] =>
  data instanceof Object
    ? Object.entries(data).flatMap(([key, member]) => (PATHS.includes(key) ? namesIn(member) : namesInPaths(member)))
    : [];

/** Checks the step's placeholders, and adds the variable that it reads to `variables`. */
export function checkNames(step: Step, inputs: readonly Input[], variables: Set<string>): void {
  const { place, kind, options } = step;
  const { value, ...others } = options;
  const shown = namesUsedBy(TAKE_SECRETS.includes(kind.syntax.name) ? { ...step, options: others } : step);
  const inPaths = namesInPaths([step.places, options, step.recorded]);
  for (const name of namesUsedBy(step)) {
    const input = inputs.find((candidate) => candidate.name === name);
    if (!input && !variables.has(name)) {
      const fault = name ? `${placeholder(name)} is not a declared input` : 'a placeholder is empty or not closed';
      const hint = 'Declare it under `inputs`, or `read` it earlier in the same list of steps.';
      throw invalidFile(`${place}: ${fault}.`, `${hint} To type a $ before a brace, write $$.`);
    }
    if (input?.secret && shown.includes(name)) {
      const hint = `Only the value of ${TAKE_SECRETS.join(', ')} can be secret.`;
      throw invalidFile(`${place}: the secret "${name}" would show here.`, hint);
    }
    if (variables.has(name) && inPaths.includes(name)) {
      const message = `${place}: ${placeholder(name)} is text from the screen, and cannot name a file or go to a program.`;
      throw invalidFile(message, 'Use an input there.');
    }
  }
  const read = variableSetBy(step);
  if (read === undefined) return;
  if (inputs.some(({ name }) => name === read))
    throw invalidFile(`${place}: "${read}" is the name of an input.`, 'Give the variable another name.');
  variables.add(read);
}
