// The grammar of a flow for editors. Only `flow check` knows the files and inputs that a flow names.
import { z } from 'zod';
import type { Parameter } from '../../syntax/parameters.ts';
import type { Syntax } from '../../syntax/syntax.ts';
import { flowSchema, selectorShape } from './grammar.ts';
import { common, narrowedPlaceOf, type StepKind, stepKinds } from './kinds.ts';

const text = z.union([z.string(), z.number(), z.boolean()]).meta({ id: 'text' });
const filledIn = z.string().regex(/\$\{/);

const VALUES: Readonly<Record<Parameter['type'], z.ZodType>> = {
  string: text,
  boolean: z.union([z.boolean(), filledIn]).meta({ id: 'flag' }),
  number: z.union([z.number(), filledIn]).meta({ id: 'number' }),
  list: z.union([text, z.array(text)]).meta({ id: 'list' }),
};

/** Each gets an id, so that the schema holds it once and not for every kind of step. */
const shared = (shape: Readonly<Record<string, z.ZodType>>): (readonly [string, z.ZodType])[] =>
  Object.entries(shape).map(([key, schema]) => [key, schema.meta({ ...schema.meta(), id: `key-${key}` })]);

const [COMMON, SELECTOR] = [shared(common.shape), shared(selectorShape)];

function stepSchema(name: string, kind: StepKind, steps: z.ZodType): z.ZodType {
  const { syntax, main, places, options, bodies } = kind;
  const values = [
    ...Object.entries(places),
    ...[...options].map(([key, { type }]) => [key, VALUES[type]] as const),
    ...(narrowedPlaceOf(kind) ? SELECTOR : []),
    ...bodies.map((key) => [key, steps] as const),
    ...COMMON.filter(([key]) => kind.common.includes(key)),
  ];
  const isMain = ([key]: readonly [string, unknown]): boolean => key === main;
  return z.strictObject({
    [name]: (values.find(isMain)?.[1].nullable() ?? z.null()).describe(syntax.summary),
    ...Object.fromEntries(values.filter((value) => !isMain(value)).map(([key, schema]) => [key, schema.optional()])),
  });
}

export function jsonSchemaOf(commands: readonly Syntax[]): object {
  const kinds = [...stepKinds(commands)];
  const bare = z.enum(kinds.filter(([, { main }]) => main === '').map(([name]) => name));
  const steps = z.array(z.lazy((): z.ZodType => step));
  const step = z.union([bare, ...kinds.map(([name, kind]) => stepSchema(name, kind, steps))]).meta({ id: 'step' });
  return z.toJSONSchema(flowSchema(step).meta({ title: 'A tapsight flow' }), { io: 'input', target: 'draft-7' });
}
