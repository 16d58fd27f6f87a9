// Filling in a step's placeholders, and checking the call that it then is.
import { resolve } from 'node:path';
import { parseChords } from '../../core/act/keys.ts';
import { parseComparison } from '../../core/check/number.ts';
import { TapsightError } from '../../core/errors.ts';
import { compile, escapePattern } from '../../core/select/pattern.ts';
import { mapTexts } from '../../core/texts.ts';
import { checkCall } from '../../syntax/check-call.ts';
import type { Parameter } from '../../syntax/parameters.ts';
import { words, yesOrNo } from './grammar.ts';
import { fill, fillText, namesIn, type Value } from './placeholders.ts';
import type { Step } from './step.ts';

/** A step with its placeholders filled in, and its arguments checked. */
export interface ReadyStep extends Omit<Step, 'options'> {
  readonly args: Readonly<Record<string, unknown>>;
}

type LookUp = (name: string) => Value;

const isPattern = (key: string): boolean => /regex$/i.test(key);

/** In a pattern, what is filled in stays plain text. */
const fillAt = (key: string, template: string, lookUp: LookUp): string =>
  fillText(template, isPattern(key) ? (name) => escapePattern(String(lookUp(name))) : lookUp);

/** Text that is not of the parameter's type is left as it is, for the command's schema to refuse. */
function typed({ name, type }: Parameter, template: Value, lookUp: LookUp): unknown {
  if (type === 'list') return [template].flat().flatMap((member) => fill(member, lookUp));
  const filled = fillAt(name, String(template), lookUp);
  if (type === 'boolean') return yesOrNo.safeParse(filled).data ?? filled;
  return type === 'number' && /^\s*-?\d*\.?\d+\s*$/.test(filled) ? Number(filled) : filled;
}

function fillPlace(template: string, key: string, folder: string, lookUp: LookUp): string {
  const filled = fillAt(key, template, lookUp);
  if (!words.safeParse(filled.trim()).success) throw new Error('the text of its target is empty, or too long.');
  if (isPattern(key)) compile(filled);
  return key === 'image' ? resolve(folder, filled) : filled;
}

/** An option is left out, and so unchecked, while `values` lacks one of its placeholders. */
export function prepareStep({ options, ...step }: Step, values: ReadonlyMap<string, Value> = new Map()): ReadyStep {
  const { kind, places, folder, recorded } = step;
  const lookUp: LookUp = (name) => values.get(name) ?? name;
  const known = [...kind.options.values()].filter(
    ({ name }) => name in options && namesIn(options[name]).every((used) => values.has(used)),
  );
  const fillPlaces = <T>(data: T): T => mapTexts(data, (template, key) => fillPlace(template, key, folder, lookUp));
  try {
    const args = Object.fromEntries(
      known.map((parameter) => [parameter.name, typed(parameter, options[parameter.name] ?? '', lookUp)]),
    );
    checkCall([kind.partial], { command: kind.syntax.name, args });
    if (kind.main === 'keys' && typeof args.keys === 'string') parseChords(args.keys);
    if (typeof args.number === 'string') parseComparison(args.number);
    if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(String(args.value))) throw new Error('its value holds a control character.');
    const ready = 'equals' in options ? { target: fillText(String(places.target), lookUp) } : fillPlaces(places);
    return { ...step, args, places: ready, recorded: fillPlaces(recorded) };
  } catch (thrown) {
    const message = TapsightError.from(thrown).message.replace(/(^|; )--/g, '$1');
    throw new TapsightError('INVALID_FILE', `${step.place}: ${message}`, {
      hint: 'Fix the step, or the values that it is given.',
    });
  }
}

/** The image files that a step's selectors name. */
export const imagesIn = (data: unknown): string[] =>
  typeof data === 'object'
    ? Object.entries(data ?? {}).flatMap(([key, member]) => (key === 'image' ? String(member) : imagesIn(member)))
    : [];
