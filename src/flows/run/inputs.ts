// The values of a flow's inputs in one round.
import type { Env } from '../../core/adapter.ts';
import { badArgs } from '../../core/errors.ts';
import { mentions } from '../../core/select/mentions.ts';
import { SECRET_INPUT_PREFIX } from '../../session/secret-inputs.ts';
import { WITHHELD } from '../../session/secrets.ts';
import { invalidFile } from '../../session/stored.ts';
import type { Fields, Lack } from '../data/items.ts';
import { fill, namesIn, placeholder, plainName, type Value } from '../file/placeholders.ts';
import type { Input } from '../file/scope.ts';

/** Templates, by the name of their input. */
export type Given = Readonly<Record<string, string>>;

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

/** The placeholders that an input may take its value from. */
const sourcesOf = (input: Input, set: Given): string[] =>
  Object.hasOwn(set, input.name) ? namesIn(set[input.name]) : [input.name, ...namesIn(input.default ?? '')];

/** The columns that the inputs may take their values from. */
export const columnsFor = (inputs: readonly Input[], set: Given): string[] => [
  ...new Set(inputs.flatMap((input) => sourcesOf(input, set))),
];

const isLack = (found: Value | Lack): found is Lack => typeof found === 'object' && 'lacks' in found;

/** In turn: --set, the item's field of its name, a secret's variable, its default. With no `env`, no secret is asked for. */
export function inputValue(input: Input, fields: Fields, set: Given, env: Env | undefined): Value {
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
        'Fix the item, or move it out.',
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
    : `Give it with --set ${name}=VALUE, or in a column of --each.`;
  throw invalidFile(`${place}: the input "${name}" has no value.`, hint);
}

/** An input may hold a password and not be declared secret. */
const namesPassword =
  mentions(`pass, password*, passw*, passphrase, passcode, pw, pwd, pin, secret*, token, api key, cvv, cvc,
  kennwort, mot de passe, contraseña, senha, пароль, 비밀번호, 비번, 암호, パスワード, 暗証番号, 密码, 密碼`);

/** The values as they may be shown. */
export function shownValues(
  inputs: readonly Input[],
  set: Given,
  values: ReadonlyMap<string, Value>,
): Record<string, string> {
  const mayBePassword = (name: string): boolean => namesPassword(name.replaceAll('_', ' ')) || name.includes('passw');
  const isHidden = (input: Input): boolean =>
    input.secret || [input.name, ...sourcesOf(input, set)].some(mayBePassword);
  return Object.fromEntries(
    inputs.map((input) => [input.name, isHidden(input) ? WITHHELD : [values.get(input.name)].flat().join('\n')]),
  );
}
